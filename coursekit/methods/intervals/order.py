"""An interval for a median or other quantile, from the order statistics of the sample."""

import numpy as np
from scipy.special import bdtr as binomial_cdf

from coursekit.engine.aliases import Floats
from coursekit.reports.interval import NoInterval


def fewest_observations(q: float, level: float) -> float:
    """Below this n, even the sample's extremes miss the quantile too often."""
    return np.inf if q in (0, 1) else np.ceil(np.log((1 - level) / 2) / np.log(max(q, 1 - q)))


def order_statistics(x: Floats, q: float, level: float) -> Floats:
    """The number of values below the true quantile is binomial, whatever the population."""
    x = np.sort(x)
    if len(x) < (needed := fewest_observations(q, level)):
        remedy = f"That takes {needed:.0f}. Lower the level, or assume"
        if np.isinf(needed):
            remedy = "No sample is large enough. Assume"
        raise NoInterval(
            f"There is no interval: {len(x)} values cannot bracket this quantile with "
            f"this confidence. {remedy} a model, with scheme=ck.Parametric."
        )
    tail = (1 - level) / 2
    return np.array([_lower_end(x, q, tail), -_lower_end(-x[::-1], 1 - q, tail)])


def _lower_end(x: Floats, q: float, tail: float) -> float:
    n = len(x)
    misses = binomial_cdf(np.arange(n + 1), n, q)  # the chance that x[k] lies above the quantile
    k = max(int(misses.searchsorted(tail, side="right")) - 1, 0)
    if k >= n - 1:
        return float(x[-1])
    # No order statistic misses exactly as often as allowed, so go part of the way to the next.
    spare, excess = max(tail - misses[k], 0), misses[k + 1] - tail
    forward, back = (n - k - 1) * q * spare, (k + 1) * (1 - q) * excess
    return float(x[k] + forward / (forward + back) * (x[k + 1] - x[k]))
