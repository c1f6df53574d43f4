"""The values of a statistic in many resamples, and the one rule for which of them are ties."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coursekit.engine.aliases import Floats
from coursekit.engine.computation import Computation
from coursekit.engine.samples import EPSILON, Sample, precision_of


@dataclass(frozen=True, eq=False)
class Replicates:
    """B `values`, and the `observed` one that they are compared with."""

    values: Floats
    observed: float
    tolerance: float = 0.0  # values that are closer than this differ only by rounding
    exact: bool = False  # whether they are every possible arrangement, and not random ones

    @classmethod
    def of(
        cls,
        values: Floats,
        observed: float,
        sample: Sample = (),
        statistic: Computation | None = None,
        exact: bool = False,
    ) -> "Replicates":
        """With the tolerance that suits this sample and statistic, or a typical one."""
        return cls(values, observed, _tie_tolerance(sample, statistic, observed, values), exact)

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def ordered(self) -> Floats:
        """The values in order, without any that are NaN."""
        ordered = np.sort(self.values)
        return ordered[: ordered.searchsorted(np.nan)]

    @property
    def below(self) -> int:
        """How many are smaller than the observed value. A tie is not, and nor is NaN."""
        return int(np.count_nonzero(self.values < self.observed - self.tolerance))

    @property
    def above(self) -> int:
        """How many are larger than the observed value."""
        return int(np.count_nonzero(self.values > self.observed + self.tolerance))

    def __abs__(self) -> "Replicates":
        return Replicates(np.abs(self.values), abs(self.observed), self.tolerance, self.exact)


def _tie_tolerance(
    sample: Sample, statistic: Computation | None, value: float, replicates: Floats
) -> float:
    """How far a replicate may lie from `value` and still count as equal to it.

    Rounding errors are shuffled and resampled along with the data, so they make up the same
    share of the replicates' spread as of the data's spread, in any unit and at any offset.
    """
    if not math.isfinite(value):
        return 0.0
    gaps = np.abs(replicates[:: 1 + len(replicates) // 2000] - value)  # enough for their spread
    if not (finite := np.isfinite(gaps)).all():
        gaps = gaps[finite]
    spread = float(gaps.sum()) / max(len(gaps), 1)
    return (1e-13 + 4 * share_of_rounding(sample, statistic)) * spread + 16 * EPSILON * abs(value)


def share_of_rounding(sample: Sample, statistic: Computation | None) -> float:
    """How much of the data's spread could be rounding."""
    if statistic is None or not all(group.is_numeric for group in sample):
        return 1e-10
    share = 0.0
    for k in range(min(len(group.columns) for group in sample)):
        rounding = max(group.rounding[k] for group in sample)
        # Two means round at the size of the data, which may be far above their difference.
        subtracts = statistic.is_linear and len(sample) > 1
        if not (rounding or statistic.is_custom or subtracts):
            continue
        x = np.concatenate([group.columns[k] for group in sample])
        if statistic.is_custom:
            # It cannot be centred, so its own arithmetic rounds at the size of the data.
            single = max(precision_of(group.raw_columns[k]) for group in sample)
            rounding += np.abs(x).max() * max(EPSILON * np.sqrt(len(x)) / 4, single / 2)
        elif subtracts:
            rounding += EPSILON * np.abs(x).max()
        # Values that are all alike, such as equal differences, vary by changing sign.
        spread = x.std() if np.ptp(x) > rounding else np.abs(x).max()
        share = max(share, rounding / spread if spread else 0.0)
    return share
