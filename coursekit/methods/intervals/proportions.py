"""Intervals for data of 0s and 1s, whose few possible resamples make the bootstrap coarse."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtri as normal_quantile

from coursekit.engine.aliases import Floats
from coursekit.reports.interval import NoInterval


def wilson_ends(p: float, n: int, level: float) -> Floats:
    """The proportions that a z test would not reject, given `p` in a sample of `n`."""
    z = normal_quantile((1 + level) / 2)
    centre = p + z**2 / (2 * n)
    margin = z * np.sqrt(p * (1 - p) / n + z**2 / (4 * n**2))
    low, high = np.array([centre - margin, centre + margin]) / (1 + z**2 / n)
    return np.array([low if p > 0 else 0.0, high if p < 1 else 1.0])


def paired_ends(gains: int, losses: int, n: int, level: float) -> Floats:
    """The same idea for `n` pairs (Tango's interval), of which only those that differ count."""
    from scipy.optimize import brentq

    def excess(d: float, z: float) -> float:
        # The likeliest chance of a loss, if the true difference is d, solves a quadratic.
        b = (2 * n - gains + losses) * d - gains - losses
        loss = (np.sqrt(max(b**2 + 8 * n * losses * d * (1 - d), 0)) - b) / (4 * n)
        return gains - losses - n * d - z * np.sqrt(n * max(2 * loss + d * (1 - d), 0))

    z, estimate = normal_quantile((1 + level) / 2), (gains - losses) / n
    step = 1e-6 * z**2 / n  # if all pairs are alike, the estimate itself is a false root
    low = -1 if losses == n else brentq(excess, -1, estimate - step, z)
    high = 1 if gains == n else brentq(excess, estimate + step, 1, -z)
    return np.array([low, high], dtype=float)


def of_one(x: Floats, level: float) -> Floats:
    return wilson_ends(x.mean(), len(x), level)


def of_pairs(changes: Floats, level: float) -> Floats:
    return paired_ends(int(np.sum(changes > 0)), int(np.sum(changes < 0)), len(changes), level)


def of_difference(z: Floats, y: Floats, level: float) -> Floats:
    """Each end combines the margins that push it that way, as standard errors combine."""
    margins = of_one(z, level) - z.mean(), of_one(y, level)[::-1] - y.mean()
    return z.mean() - y.mean() + np.array([-1, 1]) * np.hypot(*margins)


def of_ratio(z: Floats, y: Floats, level: float) -> Floats:
    return _ratio_ends(np.array([z.mean(), y.mean()]), np.array([of_one(x, level) for x in (z, y)]))


def of_odds_ratio(z: Floats, y: Floats, level: float) -> Floats:
    if y.all():
        raise NoInterval(
            "There is no interval: the second group has no failures, so its odds are infinite. "
            "Use 'diff in props'."
        )
    p, ends = np.array([z.mean(), y.mean()]), np.array([of_one(x, level) for x in (z, y)])
    return _ratio_ends(p / (1 - p), ends / (1 - ends))


FORMS: dict[str, Callable[..., Floats]] = {
    "one": of_one,
    "paired": of_pairs,
    "difference": of_difference,
    "ratio": of_ratio,
    "odds": of_odds_ratio,
}


def _ratio_ends(p: Floats, ends: Floats) -> Floats:
    """The ratios r at which the interval for the difference p[0] - r * p[1] just reaches 0."""
    top, bottom = ends[0] * (2 * p[0] - ends[0]), (ends[1] * (2 * p[1] - ends[1]))[::-1]
    root = p[0] * p[1] + np.sqrt(np.maximum((p[0] * p[1]) ** 2 - top * bottom, 0))
    return np.array([top[0] / root[0] if p[0] else 0.0, root[1] / bottom[1]])
