"""A quantile depends on a resample only through one or two of its order statistics."""

from collections.abc import Callable, Sequence

import numpy as np

from coursekit.engine.aliases import Floats, Integers
from coursekit.engine.resamples import Resamples, between, quantile_ranks
from coursekit.engine.samples import Group


class Ranked(Resamples):
    """Resamples known only by the order statistics at the ranks that a statistic asks for."""

    def __init__(self, group: Group, n: int, at: Callable[[Integers], Floats]) -> None:
        self.group, self.n, self._at = group, n, at

    def quantiles(self, levels: Sequence[float]) -> Floats:
        below, above, fraction = quantile_ranks(self.n, levels)
        ranks = np.union1d(below, above)
        values = self._at(ranks)
        low, high = values[ranks.searchsorted(below)], values[ranks.searchsorted(above)]
        return between(low, high, fraction)


def bootstrap_ranks(
    ordered: Floats, n: int, ranks: Integers, size: int, rng: np.random.Generator
) -> Floats:
    """Order statistics of bootstrap resamples, without drawing the resamples.

    A resample is the sorted data read at n uniform positions, and the gaps between sorted
    uniform numbers are independent gamma variables divided by their total.
    """
    gaps = [rng.standard_gamma(shape, size) for shape in np.diff([-1, *ranks, n])]
    ends = np.cumsum(gaps, axis=0)
    return ordered.take((ends[:-1] * (len(ordered) / ends[-1])).astype(np.intp), mode="clip")


def ranks_without_each(x: Floats, ranks: Integers) -> Floats:
    """Order statistics with each value left out: the next one moves down if it was no higher."""
    ordered = np.sort(x)
    here, above = ordered[ranks, np.newaxis], ordered[ranks + 1, np.newaxis]
    return np.where(x <= here, above, here)
