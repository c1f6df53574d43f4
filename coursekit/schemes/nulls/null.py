"""What every null hypothesis must say."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Floats
from coursekit.engine.batches import stream
from coursekit.engine.samples import Group, Sample, centred, pooled
from coursekit.schemes.rows import Ordinary
from coursekit.schemes.scheme import Scheme
from coursekit.statistics import Statistic

IDEAL_DRAWS = 200


class Trial(NamedTuple):
    """What a test compares: the statistic of the `sample`, and of draws from the `world`."""

    sample: Sample
    statistic: Statistic
    world: Sample
    scheme: Scheme


@dataclass(frozen=True, eq=False)
class Null:
    """A claim about the `data`, and a world that obeys it."""

    data: Sample
    claim: str  # to follow the words "The null hypothesis is that"
    design: Scheme = Ordinary()  # how the data arose
    value: Any = 0.0  # what it claims the parameter is

    lowest = -np.inf  # the least value that the parameter can take

    def world(self) -> tuple[Sample, Scheme]:
        """A sample and a scheme whose draws obey the claim."""
        raise NotImplementedError

    def describe(self) -> str:
        """What the draws are, to follow their number: "shuffles", say."""
        world, scheme = self.world()
        return f"{scheme.draws} {scheme.describe(world)}".strip()

    def trial(self, statistic: Statistic | None) -> Trial:
        """The test with this statistic, or else with the studentized one that suits the claim."""
        if statistic is None:
            return self.studentized()
        null = self
        if statistic.ignores_offset:  # Centred data keep more precision, and need no new checks.
            object.__setattr__(null := copy(self), "data", centred(self.data))
        return Trial(null.data, statistic, *null.world())

    def studentized(self) -> Trial:
        raise NotImplementedError

    def effects(self) -> dict[str, float]:
        """What the data show, in their own units. The first is the parameter of `at`."""
        return {}

    def at(self, value: float) -> Self | None:
        """The same claim at another value: the data are moved, so that it is this claim again."""
        return None

    @property
    def scale(self) -> float:
        """Roughly how far the parameter must move to matter."""
        columns = [group.columns[0] - sum(group.columns[1:]) for group in self.data]
        return typical_error([x - x.mean() for x in columns], self.data)

    def ideal(self, trial: Trial) -> Sample:
        """Data that obey the claim perfectly, from which any distance is 0."""
        return trial.world

    def opposites(self, trial: Trial) -> tuple[Sample, Sample] | None:
        """The same values, arranged to go as far against the claim as they can each way."""
        sample = trial.sample
        if len(sample) == 1 or len(sample[0].raw_columns) > 1:
            return None
        pool = pooled(sample)
        order = np.argsort(pd.factorize(pd.Series(pool.raw_columns[0]), sort=True)[0])
        hands = np.split(order, np.cumsum([group.n for group in sample])[:-1])
        groups = tuple(Group(pool.take(rows)) for rows in hands)
        return groups, groups[::-1]

    def stand_in_for(self, statistic: Statistic) -> Statistic | None:
        """A statistic to test with, if this one's p-value would not hold its level."""
        return None

    def check_tested_by(self, statistic: Statistic) -> None:
        """Refuse a statistic whose p-value would not hold its level."""

    def corrected(self, p: float, alternative: str) -> float:
        """The p-value, allowing for what the resamples cannot see in a small sample."""
        return p

    def cautions(self, statistic: Statistic | None) -> tuple[str, ...]:
        """What to tell a user who asked for this statistic, or for none."""
        return ()


def typical_error(residuals: list[Floats], data: Sample) -> float:
    """The standard error of a mean of such values, which is never quite 0."""
    values, size = np.concatenate(residuals), max(np.abs(g.columns[-1]).max() for g in data)
    return float(max(values.std(), 1e-9 * size) or 1) / np.sqrt(len(values))


class AboutGroups(Null):
    """A claim that groups agree. Its parameter is the shift between two of them."""

    def effects(self) -> dict[str, float]:
        if not all(group.is_numeric and len(group.raw_columns) == 1 for group in self.data):
            return {}
        if len(self.data) == 2:
            z, y = (group.columns[0] - self.data[0].columns[0][0] for group in self.data)
            return {"difference in means": z.sum() / len(z) - y.sum() / len(y)}
        means = [group.columns[0].mean() for group in self.data]
        return {"lowest group mean": min(means), "highest": max(means)}

    def at(self, value: float) -> Self | None:
        if len(self.data) > 2:
            return None
        return replace(self, data=(self.data[0].shifted(-value), self.data[1]))


@dataclass(frozen=True, eq=False)
class FromModel(Null):
    """The data come from a model, and `design` draws from it."""

    def world(self) -> tuple[Sample, Scheme]:
        return self.data, self.design

    def describe(self) -> str:
        return "samples simulated from that model"

    def ideal(self, trial: Trial) -> Sample:
        (group,), rng = self.data, stream(0, 0)
        sampler = self.design.sampler(self.data)
        (batch,) = sampler.draw(min(IDEAL_DRAWS, sampler.batch), rng)
        if len(batch.columns) > 1:
            return self.data
        (draws,) = batch.columns
        if len(draws) > 1 and np.ptp(draws.sum(axis=1)) == 0:  # counts, with a fixed total
            return (group.with_columns([draws.mean(axis=0)]),)
        quantiles = np.sort(draws, axis=None)[len(draws) // 2 :: len(draws)]
        return (group.with_columns([rng.permutation(quantiles)]),)
