"""The bootstrap intervals, in two families. Each method repairs a fault of the one before.

`ordered` is the replicates in order. `z` is a pair of normal quantiles, such as -1.96 and 1.96; a
method is "expanded" for a small sample by giving it `widened_z` in their place.
"""

from typing import Any

import numpy as np
from scipy.special import ndtr as normal_cdf
from scipy.special import ndtri as normal_quantile
from scipy.special import stdtrit as t_quantile

from coursekit.engine.aliases import Floats
from coursekit.engine.resamples import quantiles_of_sorted as quantiles


def tails(level: float) -> Floats:
    """0.025 and 0.975, for a level of 0.95."""
    return np.array([(1 - level) / 2, (1 + level) / 2])


def normal(estimate: float, se: float, z: Floats) -> Floats:
    """The estimate plus or minus z standard errors. Efron and Tibshirani, section 12.1."""
    return estimate + z * se


def basic(ordered: Floats, estimate: float, truth: float, level: float) -> Floats:
    """Subtract from the estimate the errors of the bootstrap world, whose `truth` is known."""
    errors = quantiles(ordered, tails(level)) - truth
    return estimate - errors[::-1]


def bootstrap_t(t_values: Floats, estimate: float, se: float, chances: Floats) -> Floats:
    """Subtract errors that were measured in each resample's own standard error. Section 12.5."""
    return estimate - quantiles(np.sort(t_values), chances)[::-1] * se


def percentile(ordered: Floats, chances: Floats) -> Floats:
    """The middle of the replicates. Section 13.3."""
    return quantiles(ordered, chances)


def bca(ordered: Floats, z0: float, a: float, z: Floats) -> Floats:
    """Percentiles corrected for median bias z0 and acceleration a (14.10). BC has a = 0."""
    # Past the formula's pole, the chance has already reached the last replicate.
    chances = normal_cdf(z0 + (z0 + z) / np.maximum(1 - a * (z0 + z), 1e-9))
    return quantiles(ordered, chances)


def median_bias(below: int, ties: int, reps: int) -> float:
    """z0: the share of replicates below the estimate, as a normal score (14.14)."""
    return float(normal_quantile((below + ties / 2) / reps))


def acceleration(influence: Floats) -> float:
    """a: a sixth of the skewness that the influence values give to the estimate (14.15)."""
    squares = influence * influence
    return float((squares * influence).sum() / (6 * squares.sum() ** 1.5))


def lengthened(expanded: Floats, of_influence: Floats, skew: float) -> Floats:
    """The expanded interval, taken further on the side to which the influence values are skewed.

    An estimate's error is nearly the mean of its influence values, and `of_influence` is the
    bootstrap-t interval that rests on them alone.
    """
    low, high = expanded
    if skew > 0:
        return np.array([low, max(high, of_influence[1])])
    return np.array([min(low, of_influence[0]), high])


def student_t(sizes: Any, shares: Any, level: float) -> Floats:
    """Student's quantiles, with n - 1 degrees of freedom for one group and Welch's for several.

    Each group or stratum has its number of units, and its share of the estimate's variance.
    """
    return t_quantile(1 / np.sum(shares**2 / (sizes - 1)), tails(level))


def widened_z(sizes: Any, shares: Any, level: float) -> Floats:
    """Student's quantiles times sqrt(n / (n - 1)), in place of the normal ones.

    The factor undoes the bootstrap's dividing by n, and t allows for not knowing the spread.
    """
    return student_t(sizes, shares, level) / np.sqrt(np.sum(shares * (sizes - 1) / sizes))
