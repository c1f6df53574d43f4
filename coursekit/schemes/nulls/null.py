"""What every null hypothesis must say."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from coursekit.engine.batches import stream
from coursekit.engine.samples import Sample, centred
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
        null = replace(self, data=centred(self.data)) if statistic.ignores_offset else self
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
        values = np.concatenate([group.columns[-1] for group in self.data])
        return float(values.std() or np.abs(values).max() or 1) / np.sqrt(len(values))

    def ideal(self, trial: Trial) -> Sample:
        """Data that obey the claim perfectly, from which any distance is 0."""
        return trial.world

    def check_tested_by(self, statistic: Statistic) -> None:
        """Refuse a statistic whose p-value would not hold its level."""

    def corrected(self, tail: float) -> float:
        """A tail probability, allowing for what the resamples cannot see in a small sample."""
        return tail

    def cautions(self, statistic: Statistic) -> tuple[str, ...]:
        return ()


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
