"""Claims about a parameter, made true by moving the data. Efron and Tibshirani, 16.3 and 16.4."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import ndtri, stdtr

from coursekit.engine.samples import Group, Sample, pooled
from coursekit.schemes.nulls.null import AboutGroups, Null, Trial
from coursekit.schemes.rows import FromOnePool, Ordinary
from coursekit.schemes.scheme import Scheme
from coursekit.statistics import NAMED, Statistic, named
from coursekit.statistics.freedom import MOST_WIDENING, degrees_of_freedom
from coursekit.statistics.probing import try_on


def shift(group: Group, mean: float) -> Group:
    """The same shape, moved to have this mean."""
    (x,) = group.columns
    return group.with_columns([x - x.mean() + mean])


def rescale(group: Group, mean: float) -> Group:
    """The same proportions, stretched to have this mean."""
    (x,) = group.columns
    if x.min() < 0 or mean <= 0:
        raise ValueError(
            "Rescaling needs data with no negative values, and a positive mean. Use null='shift'."
        )
    return group.with_columns([x * (mean / x.mean())])


def stretch(group: Group, factor: float) -> Group:
    """The same mean, with the distances from it multiplied by `factor`."""
    (x,) = group.columns
    stretched = group.with_columns([x.mean() + (x - x.mean()) * factor])
    return replace(stretched, inherited_rounding=(group.rounding[0] * factor,))


@dataclass(frozen=True, eq=False)
class Moved(Null):
    parameter = "mean"

    def __post_init__(self) -> None:
        if any(len(group.raw_columns) > 1 for group in self.data):
            raise ValueError(
                "A bootstrap test takes one column for each sample. "
                "To test an association in a table, use ck.permutation_test."
            )
        if all(group.is_constant for group in self.data):
            raise ValueError(
                "The data are constant, so resamples have no spread to compare with. "
                "For 0s and 1s use ck.theory.proportion_test; for two groups, ck.permutation_test."
            )
        if not self.design.keeps_means:
            raise ValueError(
                f"Under {self.design!r} it would not be true that {self.claim}. Use strata, "
                "clusters or blocks with circular=True; to test a model, use ck.simulation_test."
            )
        self.design.check_rows(self.data)
        if reason := self.design.too_few_units(self.data):
            raise ValueError(f"There is no bootstrap test: {reason}")

    def trial(self, statistic: Statistic | None) -> Trial:
        if statistic is None:
            return self.studentized()
        if not (self._follows(statistic) if statistic.is_custom else self._suits(statistic)):
            raise ValueError(
                f"The {statistic.label} does not test the null hypothesis that {self.claim}: this "
                f"way of resampling sets the {self.parameter} and nothing else. Choose another "
                "statistic, use ck.permutation_test, or use a confidence interval."
            )
        sample, statistic, world, design = super().trial(statistic)
        if design.is_simple:
            return Trial(sample, statistic, world, design)
        sample, statistic, design = design.prepare(sample, original := statistic)
        return Trial(sample, statistic, design.prepare(world, original).sample, design)

    def describe(self) -> str:
        how = "of the data,"
        if not self.design.is_simple:
            sample, _, scheme = self.design.prepare(
                self.data, NAMED["F" if self.data[1:] else "mean"]
            )
            how = f"{scheme.describe(sample)}, from data"
        return f"resamples {how} {self._how} to make that hypothesis true"

    def cautions(self, statistic: Statistic | None) -> tuple[str, ...]:
        if self.design.is_simple or statistic is None:
            return ()
        return (
            f"The {statistic.label} is not divided by a standard error that knows the design, so "
            "small samples reject too often. Use ck.bootstrap_test, with no statistic.",
        )

    @property
    def _how(self) -> str:
        return "shifted"

    def _suits(self, statistic: Statistic) -> bool:
        return statistic.about == self.parameter

    def _follows(self, statistic: Statistic) -> bool:
        """Whether the function moves with the parameter, and is no other measure of the centre."""
        first, *others = self.data
        x = pooled(self.data).columns[0]
        reach, here = float(np.ptp(x)) or 1.0, statistic.of(self.data)
        steps = np.array([2, -2]) * reach
        changes = np.array([try_on(statistic, (first.shifted(d), *others)) - here for d in steps]).T
        if (1e-9 * np.minimum(abs(here), reach) >= np.abs(changes).T).all():
            return False  # as for an SD
        if statistic.outputs or not np.allclose(np.abs(changes), 2 * reach, rtol=1e-6, atol=0):
            return True
        # It is a centre, in the data's units. Only this one stays put in a mirror at the parameter.
        centre = NAMED[self.parameter]
        mirrored = tuple(g.with_columns([2 * centre.of((g,)) - g.columns[0]]) for g in self.data)
        rounding = (
            1e-6 * reach + 16 * max(group.rounding[0] for group in self.data) + 1e-14 * abs(here)
        )
        return bool(abs(try_on(statistic, mirrored) - here) <= rounding)


@dataclass(frozen=True, eq=False)
class MeanIs(Moved):
    """One mean has this `value`."""

    by_rescaling: bool = False

    def world(self) -> tuple[Sample, Scheme]:
        return ((rescale if self.by_rescaling else shift)(self.data[0], self.value),), self.design

    def trial(self, statistic: Statistic | None) -> Trial:
        if statistic and not statistic.against:
            return super().trial(statistic)
        # Both null worlds give t the same distribution. Measuring from the null keeps precision.
        self.world()
        data = (self.data[0].shifted(-self.value),)
        t = replace(named.t_against(0.0), label=statistic.label if statistic else "t statistic")
        return replace(self, data=data, value=0.0, by_rescaling=False).trial(t)

    def effects(self) -> dict[str, float]:
        return {"mean": self.data[0].columns[0].mean()}

    def at(self, value: float) -> Self:
        (group,) = self.data
        if self.by_rescaling:
            return replace(
                self, data=(group.with_columns([group.columns[0] * self.value / value]),)
            )
        return replace(self, data=(group.shifted(self.value - value),))

    @property
    def lowest(self) -> float:  # type: ignore[override]
        return 0.0 if self.by_rescaling else -np.inf

    @property
    def _how(self) -> str:
        return "rescaled" if self.by_rescaling else "shifted"


class EqualMeans(Moved, AboutGroups):
    """The groups have one mean, though their shapes and spreads may differ."""

    def world(self) -> tuple[Sample, Scheme]:
        common_mean = float(np.concatenate([group.columns[0] for group in self.data]).mean())
        return tuple(shift(group, common_mean) for group in self.data), self.design

    def studentized(self) -> Trial:
        return self.trial(NAMED["t"] if len(self.data) == 2 else named.WELCH_F)


@dataclass(frozen=True, eq=False)
class OfInfluence(Null):
    """An estimate under a design has this `value`.

    The data stand in for it: one group of influence values for each stratum, with the estimate
    added to the first. So their means add up to the estimate, and vary as it does.
    """

    label: str = ""  # of the estimate that they stand for
    basis: str = ""

    def world(self) -> tuple[Sample, Scheme]:
        return tuple(shift(group, 0.0) for group in self.data), Ordinary()

    def studentized(self) -> Trial:
        sample = (self.data[0].shifted(-self.value), *self.data[1:])
        return Trial(sample, named.T_OF_INFLUENCE, *self.world())

    def describe(self) -> str:
        return self.basis

    def effects(self) -> dict[str, float]:
        return {self.label: sum(group.columns[0].mean() for group in self.data)}

    def at(self, value: float) -> Self:
        return replace(self, value=value)


class MedianIs(Moved):
    """One median has this `value`. The data are joined by their mirror image in it.

    Shifting would set the median too, but that test rejects a true null far too often: it rests
    on the few gaps beside the sample's median, which need not resemble those at the true one.
    """

    parameter = "median"

    def world(self) -> tuple[Sample, Scheme]:
        if not self.design.is_simple:
            raise ValueError(
                "This null hypothesis has its own way of resampling. Leave out scheme=; or "
                "bootstrap with it, and use the interval or its .p_value()."
            )
        (group,), (x,) = self.data, self.data[0].columns
        both = Group((np.concatenate([x, self.value - (x - self.value)]),), group.rounding)
        return (both,), FromOnePool((group.n,))

    def describe(self) -> str:
        return "resamples drawn from the data and their mirror image in the hypothesised median"

    def effects(self) -> dict[str, float]:
        return {"median": NAMED["median"].of(self.data)}

    def at(self, value: float) -> Self:
        return replace(self, data=(self.data[0].shifted(self.value - value),))


class SdIs(Moved):
    """One standard deviation has this `value`."""

    parameter, lowest = "sd", 0.0

    def world(self) -> tuple[Sample, Scheme]:
        # The resamples' population is these n values, so its SD divides by n.
        return (stretch(self.data[0], self.value / self.data[0].columns[0].std()),), self.design

    def stand_in_for(self, statistic: Statistic) -> Statistic | None:
        is_raw = statistic.about == "sd" and not statistic.is_standardised
        return named.t_of_sd_against(self.value) if is_raw else None

    def check_tested_by(self, statistic: Statistic) -> None:
        if not (statistic.is_standardised and self.design.is_simple):
            raise ValueError(
                "With skewed data this test would reject a true null hypothesis far too often. Use "
                "stat='sd', without a scheme; or the .p_value(null=...) of a bootstrap of the 'sd'."
            )

    def corrected(self, p: float, alternative: str) -> float:
        (x,), sides = self.data[0].columns, 2 if alternative == "two-sided" else 1
        freedom = degrees_of_freedom((x - x.mean()) ** 2)
        return min(sides * float(stdtr(freedom, ndtri(p / sides))), MOST_WIDENING * p)

    def cautions(self, statistic: Statistic | None) -> tuple[str, ...]:
        return (
            "The p-value is larger than the share of resamples, since a few large values set a "
            "standard deviation. With very skewed data, distrust one that is only just small.",
        )

    def effects(self) -> dict[str, float]:
        return {"standard deviation": NAMED["sd"].of(self.data)}

    def at(self, value: float) -> Self:
        return replace(self, data=(stretch(self.data[0], self.value / value),))

    @property
    def _how(self) -> str:
        return "stretched"

    def _follows(self, statistic: Statistic) -> bool:
        return True
