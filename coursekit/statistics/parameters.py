"""What each statistic estimates, in a population that is a SciPy distribution."""

import math
from typing import Any

import numpy as np


def mean(model: Any) -> float:
    return model.mean()


def variance(model: Any) -> float:
    return model.var() if hasattr(model, "var") else model.variance()


def sd(model: Any) -> float:
    return np.sqrt(variance(model))


def quantile(model: Any, q: Any) -> Any:
    if not np.any(q):
        return model.support()[0]
    return (model.ppf if hasattr(model, "ppf") else model.icdf)(q)


def median(model: Any) -> float:
    return quantile(model, 0.5)


def iqr(model: Any) -> float:
    return quantile(model, 0.75) - quantile(model, 0.25)


def trimmed_mean(model: Any, fraction: float) -> float:
    middle = fraction + (1 - 2 * fraction) * (np.arange(10_000) + 0.5) / 10_000
    return quantile(model, middle).mean() if fraction else model.mean()


def autocorrelation(model: Any) -> float:
    return 0.0  # the rows are drawn independently


def diff_in_means(z: Any, y: Any) -> float:
    return z.mean() - y.mean()


def diff_in_medians(z: Any, y: Any) -> float:
    return median(z) - median(y)


def ratio_of_means(z: Any, y: Any) -> float:
    return z.mean() / y.mean()


def odds_ratio(z: Any, y: Any) -> float:
    return z.mean() / (1 - z.mean()) / (y.mean() / (1 - y.mean()))


def mean_difference(pairs: Any) -> float:
    return np.subtract(*_centre_and_covariance(pairs)[0])


def ratio_of_sums(pairs: Any) -> float:
    return np.divide(*_centre_and_covariance(pairs)[0])


def slope(pairs: Any) -> float:
    cov = _centre_and_covariance(pairs)[1]
    return cov[0, 1] / cov[0, 0]


def correlation(pairs: Any) -> float:
    cov = _centre_and_covariance(pairs)[1]
    return cov[0, 1] / np.sqrt(cov[0, 0] * cov[1, 1])


def _centre_and_covariance(pairs: Any) -> tuple[np.ndarray, np.ndarray]:
    """For a bivariate normal; or, up to a factor, for a bivariate t that has a variance."""
    if hasattr(pairs, "cov_object"):
        return pairs.mean, pairs.cov
    if hasattr(pairs, "shape_info") and pairs.df > 2:
        return pairs.loc, pairs.shape
    return np.full(2, math.nan), np.full((2, 2), math.nan)
