"""The jackknife: leave out one observation at a time (chapter 5)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from coursekit.engine.aliases import Floats, Integers, Value
from coursekit.engine.intake import as_sample
from coursekit.engine.leave_out import leave_each_out
from coursekit.engine.samples import Sample
from coursekit.engine.units import Units, rows_by_label
from coursekit.reports import estimates as report
from coursekit.reports.text import Result, count_undefined, describe_sample, plain
from coursekit.schemes import Scheme, check_scheme
from coursekit.statistics import Statistic, prepare

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_CALLS = 1000  # where the jackknife only serves an interval or a test
FEW_VALUES = 6  # for each group: an interquartile range has up to five

# In these formulas, replicates[i] is the estimate without observation i.


def influence(replicates: Floats) -> Floats:
    """How hard each observation pulls the estimate upwards."""
    changes = replicates - replicates[0]  # exactly 0 if the replicates all agree
    return (len(replicates) - 1) * (changes.sum(axis=0) / len(changes) - changes)


def jackknife_variance(replicates: Floats) -> Value:
    """The square of the standard error. Efron and Tibshirani (11.5)."""
    n = len(replicates)
    changes = replicates - replicates[0]  # exactly 0 if the replicates all agree
    deviations = changes - changes.sum(axis=0) / n
    # Leave-one-out samples barely differ, so their spread is inflated by n - 1.
    return (n - 1) / n * (deviations**2).sum(axis=0)


def jackknife_bias(replicates: Floats, estimate: Value) -> Value:
    """Efron and Tibshirani (11.3)."""
    return (len(replicates) - 1) * np.mean(replicates - estimate, axis=0)


def jackknife(
    *data: Any, statistic: Any = None, paired: bool = False, scheme: Scheme | None = None
) -> "Jackknife":
    """Estimate a statistic's standard error and bias by leaving out each observation in turn.

    The data and `statistic` are as for `bootstrap`. With `scheme=Clusters(...)` or a block
    scheme, whole clusters or blocks are left out.

    >>> import coursekit as ck
    >>> jack = ck.jackknife(ck.datasets.load("law"), statistic="correlation")
    >>> round(jack.se, 4), round(jack.bias, 4)
    (0.1425, -0.0065)
    """
    scheme = check_scheme(scheme)
    if not scheme.has_jackknife:
        raise ValueError(
            "The jackknife leaves out observations, clusters or blocks, and cannot follow "
            f"{type(scheme).__name__}. Use ck.bootstrap with that scheme."
        )
    given = as_sample(data, paired)
    sample, theta, scheme = scheme.prepare(*prepare(given, statistic))
    estimate = theta.observe(sample)
    replicates, strata = leave_each_out(sample, theta, [scheme.units(group) for group in sample])
    if replicates.shape[1:] != np.shape(estimate):
        raise ValueError("The statistic must return as many numbers when a row is left out.")
    if not np.isfinite(replicates).all(axis=0).any():  # An output that is undefined gets NaN.
        undefined = count_undefined(replicates)
        raise ValueError(
            f"The {theta.label} is undefined in {undefined} of the {len(strata)} leave-one-out "
            "samples, so the jackknife has no answer. It needs more data, or more varied data."
        )
    is_smooth = theta.is_smooth and not (theta.is_custom and jumps(replicates, sample))
    notes = () if is_smooth else (report.NOT_SMOOTH,)
    described = describe_sample(given)
    return Jackknife(estimate, replicates, strata, theta.label, described, notes, theta.outputs)


def leave_one_out(
    sample: Sample, theta: Statistic, estimate: Value, units: Sequence[Units]
) -> "Jackknife":
    """The jackknife that serves another method. A unit that cannot be left out has no influence."""
    replicates, strata = leave_each_out(sample, theta, units, MOST_CALLS)
    if replicates.shape[1:] != np.shape(estimate):  # It returns a number for each row.
        replicates = np.full((len(strata), len(estimate)), np.nan)
    defined = np.where(np.isfinite(replicates), replicates, estimate)
    return Jackknife(estimate, defined, strata, theta.label, outputs=theta.outputs)


def jumps(replicates: Floats, sample: Sample) -> bool:
    """Whether leaving out different rows gives only a few values, as it does for a median."""
    if replicates.ndim > 1:
        return any(jumps(each, sample) for each in replicates.T)
    if (values := len(set(replicates[:MOST_CALLS].tolist()))) > FEW_VALUES * len(sample):
        return False
    distinct = sum(max(len(set(x[:MOST_CALLS])) for x in group.raw_columns) for group in sample)
    return 2 * values <= min(distinct, len(replicates))


@dataclass(frozen=True, eq=False, repr=False)
class Jackknife(Result):
    """The result of `jackknife`. `replicates[i]` is the estimate without observation i.

    Independent groups and strata each have their own n and their own mean in the formulas.

    >>> import coursekit as ck
    >>> ck.jackknife([1, 2, 6], statistic="mean").influence
    array([-2., -1.,  3.])
    """

    estimate: Value
    replicates: Floats
    strata: Integers
    label: str
    data: str = ""
    notes: tuple[str, ...] = ()
    outputs: tuple[str, ...] | None = None

    @cached_property
    def influence(self) -> Floats:
        """How hard each observation pulls the estimate upwards."""
        values = np.empty_like(self.replicates)
        for rows in self._members:
            values[rows] = influence(self.replicates[rows])
        values.flags.writeable = False
        return values

    @property
    def se(self) -> Value:
        """Jackknife standard error."""
        return plain(np.sqrt(sum(jackknife_variance(self.replicates[r]) for r in self._members)))

    @property
    def bias(self) -> Value:
        """Jackknife estimate of bias: n - 1 times the average change on leaving one out."""
        return plain(sum(jackknife_bias(self.replicates[r], self.estimate) for r in self._members))

    @cached_property
    def sizes(self) -> Integers:
        """For each replicate, the size of its stratum."""
        return np.bincount(self.strata)[self.strata]

    def summary(self) -> list[str]:
        return report.jackknife_summary(self)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each observation's influence (on the first number, if there are several)."""
        return report.jackknife_plot(self, ax)

    def _output(self, k: int) -> "Jackknife":
        values = self.replicates[:, k]
        return replace(self, estimate=float(self.estimate[k]), replicates=values, outputs=None)

    @property
    def _members(self) -> Sequence[Any]:
        return rows_by_label(self.strata) if self.strata.any() else [slice(None)]
