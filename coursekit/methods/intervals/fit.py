"""What the intervals are made from: a bootstrap's replicates, and its jackknife."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from coursekit.engine.aliases import Floats, Integers, Value
from coursekit.engine.replicates import Replicates
from coursekit.engine.samples import Sample
from coursekit.engine.studentizing import influence_t_values, nested_bootstrap, t_values
from coursekit.methods.jackknife import Jackknife, jumps, leave_one_out
from coursekit.reports.interval import NoInterval
from coursekit.reports.text import Result, count_undefined
from coursekit.schemes import Scheme
from coursekit.statistics import Statistic, probing
from coursekit.statistics.statistic import Scale


class Studentized(NamedTuple):
    """All on the `scale` of the standard error's formula, such as the root of a variance."""

    estimate: float
    se: float
    t_values: Floats
    scale: Scale = Scale()


def _where_defined(summary: Callable[[Floats], Any], errors: Floats) -> Value:
    if errors.ndim > 1:
        return np.array([_where_defined(summary, column) for column in errors.T])
    defined = errors if (is_defined := np.isfinite(errors)).all() else errors[is_defined]
    return float(summary(defined)) if len(defined) > 1 else np.nan


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Result):
    estimate: Value
    replicates: Floats
    replicate_ses: Floats | None  # each resample's own standard error, if it has a formula
    sample: Sample
    statistic: Statistic
    scheme: Scheme
    seed: int
    # If this is one of several outputs: the whole fit, whose jackknife they share, and which one.
    _whole: tuple["Fit", int] | None = field(default=None, kw_only=True)

    @property
    def se(self) -> Value:
        """The standard error: the standard deviation of the replicates."""
        return _where_defined(partial(np.std, ddof=1), self.replicates - self.world_value)

    @property
    def bias(self) -> Value:
        """How far the replicates lie, on average, above the true value of the bootstrap world."""
        return _where_defined(np.mean, self.replicates - self.world_value)

    @property
    def reps(self) -> int:
        """The number of replicates, B."""
        return len(self.replicates)

    @property
    def undefined(self) -> int:
        """The number of resamples in which the statistic was NaN or infinite."""
        return count_undefined(self.replicates)

    @cached_property
    def world_value(self) -> Value:
        """The true value in the bootstrap world: the estimate, unless a model stands in for F."""
        value = self.scheme.world_value(self.sample, self.statistic, self.seed)
        return self.estimate if value is None else value

    @cached_property
    def ordered(self) -> Floats:
        """The replicates in order, without any that are NaN."""
        return self.around_truth.ordered

    @cached_property
    def tolerance(self) -> float:
        """The largest gap between replicates that is only rounding."""
        return self.around_truth.tolerance

    @cached_property
    def leave_one_out(self) -> Jackknife:
        """The jackknife that matches the scheme, from which BCa takes its acceleration."""
        if self._whole:
            return self._whole[0].leave_one_out._output(self._whole[1])
        units = self.scheme.jackknife_units(self.sample)
        return leave_one_out(self.sample, self.statistic, self.estimate, units)

    @cached_property
    def around_truth(self) -> Replicates:
        return Replicates.of(self.replicates, self.world_value, self.sample, self.statistic)

    @cached_property
    def change_on_reordering(self) -> Value:
        if self._whole:
            return self._whole[0].change_on_reordering[self._whole[1]]
        return probing.change_on_reordering(self.statistic, self.sample)

    @cached_property
    def has_influence(self) -> bool:
        values = self.leave_one_out.replicates
        return bool(values.max() - values.min() > self.tolerance)

    @cached_property
    def is_smooth(self) -> bool:
        if self.statistic.is_custom:
            return not jumps(self.leave_one_out.replicates, self.sample)
        return self.statistic.is_smooth

    @cached_property
    def variance_shares(self) -> tuple[Integers, Floats]:
        # The number of units in each group or stratum, and its share of the estimate's variance.
        units, *others = self.scheme.jackknife_units(self.sample)
        if not others and units.strata is None:
            return np.array([units.count]), np.ones(1)
        jack = self.leave_one_out
        sizes = np.bincount(jack.strata)
        variances = np.bincount(jack.strata, jack.influence**2) / sizes / (sizes - 1)
        return sizes, variances / variances.sum() if variances.any() else sizes / sizes.sum()

    @cached_property
    def studentized(self) -> Studentized:
        # t* = (replicate - true value) / its own standard error, for every defined replicate.
        se = self.statistic.se
        if se is None or self.replicate_ses is None:
            if not self.scheme.is_simple:
                raise NoInterval(
                    f"Bootstrap-t needs a standard error for each resample, and the "
                    f"{self.statistic.label} has no formula for one here. Use method='auto'."
                )
            values, ses = nested_bootstrap(self.sample, self.statistic, self.reps, self.seed)
            found = t_values(values - self.estimate, ses, self.tolerance)
            return Studentized(self.estimate, self.se, found)
        errors = se.scale.to(self.replicates) - se.scale.to(self.world_value)
        errors[np.abs(self.replicates - self.world_value) <= self.tolerance] = 0
        estimate, own_se = self.statistic.with_se().of(self.sample)
        return Studentized(
            float(se.scale.to(estimate)), own_se, t_values(errors, self.replicate_ses), se.scale
        )

    @cached_property
    def studentized_influence(self) -> Studentized:
        jack = self.leave_one_out
        found = influence_t_values(jack.influence, jack.strata, self.reps, self.seed)
        return Studentized(self.estimate, jack.se, found)
