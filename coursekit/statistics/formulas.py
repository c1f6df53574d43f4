"""The formulas of the named statistics. Each gives one value for each resample of a batch.

`x` is one sample, `z` and `y` are two groups, and `xy` is a table of two columns.
"""

from collections.abc import Callable, Sequence

import numpy as np

from coursekit.engine.aliases import Floats
from coursekit.engine.resamples import Resamples, Simulated, evenly, tally


def mean(x: Resamples) -> Floats:
    return x.mean()


def total(x: Resamples) -> Floats:
    return x.n * x.mean()


def proportion(x: Resamples) -> Floats:
    return count(x) / x.n


def count(x: Resamples) -> Floats:
    return np.rint(total(x))


def variance(x: Resamples) -> Floats:
    return x.spread() * x.n / (x.n - 1)


def sd(x: Resamples) -> Floats:
    return np.sqrt(variance(x))


def quantile(x: Resamples, level: float) -> Floats:
    return x.quantiles([level])[0]


def median(x: Resamples) -> Floats:
    return quantile(x, 0.5)


def iqr(x: Resamples) -> Floats:
    lower, upper = x.quantiles([0.25, 0.75])
    return upper - lower


def trimmed_mean(x: Resamples, fraction: float) -> Floats:
    def trim(values: Floats) -> Floats:
        n = values.shape[1]
        cut = int(fraction * n)
        return np.sort(values, axis=1)[:, cut : n - cut].mean(axis=1)

    return x.reduce(trim)


def diff_in_means(z: Resamples, y: Resamples) -> Floats:
    return z.mean() - y.mean()


def diff_in_medians(z: Resamples, y: Resamples) -> Floats:
    return median(z) - median(y)


def diff_in_props(z: Resamples, y: Resamples) -> Floats:
    return proportion(z) - proportion(y)


def ratio_of_means(z: Resamples, y: Resamples) -> Floats:
    return z.mean() / y.mean()


def ratio_of_props(z: Resamples, y: Resamples) -> Floats:
    return proportion(z) / proportion(y)


def odds_ratio(z: Resamples, y: Resamples) -> Floats:
    return count(z) * (y.n - count(y)) / ((z.n - count(z)) * count(y))


def one_sample_t(x: Resamples, null_mean: float = 0.0) -> Floats:
    return _standardised(x.mean() - null_mean, se_of_mean(x), x)


def t_of_sd(x: Resamples, null_sd: float) -> Floats:
    return _standardised(sd(x) - null_sd, se_of_sd(x), x)


def welch_t(z: Resamples, y: Resamples) -> Floats:
    return _standardised(diff_in_means(z, y), se_of_diff_in_means(z, y), z, y)


def welch_z_of_clusters(z: Resamples, y: Resamples) -> Floats:
    """Welch's t from rows that each hold a cluster's total and size, as a normal score.

    With few clusters, t's own tails depend on which group is the noisier. The score's barely do.
    """
    vz, vy = se_of_ratio_of_sums(z) ** 2, se_of_ratio_of_sums(y) ** 2
    t = _standardised(ratio_of_sums(z) - ratio_of_sums(y), np.sqrt(vz + vy), z, y)
    freedom = np.nan_to_num((vz + vy) ** 2 / (vz**2 / (z.n - 1) + vy**2 / (y.n - 1)), nan=1)
    return np.sign(t) * np.sqrt((freedom - 0.5) * np.log1p(t**2 / freedom))


def t_of_summed_means(*groups: Resamples) -> Floats:
    """The sum of the groups' means, over its standard error."""
    se = np.sqrt(sum(variance(x) / x.n for x in groups))
    return _standardised(np.asarray(sum(x.mean() for x in groups)), se, *groups)


def pooled_t(z: Resamples, y: Resamples) -> Floats:
    pooled_variance = (z.n * z.spread() + y.n * y.spread()) / (z.n + y.n - 2)
    se = np.sqrt(pooled_variance * (1 / z.n + 1 / y.n))
    return _standardised(diff_in_means(z, y), se, z, y)


def one_proportion_z(x: Resamples, null_proportion: float) -> Floats:
    se = np.sqrt(null_proportion * (1 - null_proportion) / x.n)
    return (proportion(x) - null_proportion) / se


def two_proportion_z(z: Resamples, y: Resamples) -> Floats:
    p = (count(z) + count(y)) / (z.n + y.n)
    return _standardised(diff_in_props(z, y), np.sqrt(p * (1 - p) * (1 / z.n + 1 / y.n)), z, y)


def f_ratio(*groups: Resamples) -> Floats:
    n, k = sum(x.n for x in groups), len(groups)
    grand_mean = sum(total(x) for x in groups) / n
    between = sum(x.n * (x.mean() - grand_mean) ** 2 for x in groups) / (k - 1)
    within = sum(x.n * x.spread() for x in groups) / (n - k)
    return np.asarray(between / within)


def welch_f(*groups: Resamples) -> Floats:
    return _welch_f(groups, [x.mean() for x in groups], [se_of_mean(x) for x in groups])


def welch_f_of_clusters(*groups: Resamples) -> Floats:
    return _welch_f(groups, [*map(ratio_of_sums, groups)], [*map(se_of_ratio_of_sums, groups)])


def chi_square_of_groups(*groups: Resamples, kinds: int) -> Floats:
    """Categories are coded 0 to kinds - 1."""
    rows = [x.reduce(lambda codes: tally(codes, kinds).T.astype(float)).T for x in groups]
    return _chi_square(np.stack(np.broadcast_arrays(*rows), axis=1))


def chi_square_of_table(xy: Resamples, shape: tuple[int, int]) -> Floats:
    def statistic(x: Floats, y: Floats) -> Floats:
        cells = tally(x * shape[1] + y, shape[0] * shape[1])
        return _chi_square(cells.reshape(-1, *shape).astype(float))

    return xy.reduce(statistic)


def chi_square_of_fit(x: Resamples, probabilities: Floats) -> Floats:
    def statistic(codes: Floats) -> Floats:
        expected = codes.shape[1] * probabilities
        return ((tally(codes, len(probabilities)) - expected) ** 2 / expected).sum(axis=1)

    return x.reduce(statistic)


def slope(xy: Resamples) -> Floats:
    return xy.moment(1, 1) / _if_positive(xy.spread(0))


def correlation(xy: Resamples) -> Floats:
    return np.clip(xy.moment(1, 1) / np.sqrt(_if_positive(xy.spread(0) * xy.spread(1))), -1, 1)


def studentized_correlation(xy: Resamples) -> Floats:
    """Σxy / √Σx²y², where x and y are measured from their means."""
    squares = xy.moment(2, 2)
    is_zero = squares <= 1e-12 * xy.spread(0) * xy.spread(1)
    value = np.where(is_zero, 0.0, xy.moment(1, 1) * np.sqrt(xy.n / squares))
    return np.where(xy.spread(0) * xy.spread(1) > 0, value, np.nan)


def spearman(xy: Resamples) -> Floats:
    """The correlation of the ranks."""

    def statistic(even: Resamples) -> Floats:
        x, y = (even.ranks(column) - (even.n + 1) / 2 for column in (0, 1))
        return np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y))

    return evenly(statistic, xy)


def auc(xy: Resamples) -> Floats:
    """The chance that a row labelled 1 outscores a row labelled 0. A tie counts half."""

    def statistic(even: Resamples) -> Floats:
        ones = even.columns[1].sum(axis=1)
        wins = np.vecdot(even.ranks(0), even.columns[1]) - ones * (ones + 1) / 2
        return wins / (ones * (even.n - ones))

    return evenly(statistic, xy)


def ratio_of_sums(xy: Resamples) -> Floats:
    return xy.mean(0) / xy.mean(1)


def of_columns(formula: Callable[..., Floats], pairs: Resamples) -> Floats:
    """A formula for two groups, applied to the two columns of paired data."""
    return evenly(lambda even: formula(*(Simulated(even.group, x) for x in even.columns)), pairs)


def autocorrelation(x: Resamples) -> Floats:
    def statistic(series: Floats) -> Floats:
        centred = series - series.mean(axis=1, keepdims=True)
        return _slope_through_origin(centred[:, :-1], centred[:, 1:])

    return np.where(x.spread() > 0, x.reduce(statistic), np.nan)


def autocorrelation_of_pairs(pairs: Resamples) -> Floats:
    """The same slope, from rows that each hold a centred value and the next."""
    before, after = pairs.mean(0), pairs.mean(1)
    return (pairs.moment(1, 1) + before * after) / (pairs.spread(0) + before**2)


def se_of_mean(x: Resamples) -> Floats:
    return np.sqrt(x.spread() / (x.n - 1))


def se_of_total(x: Resamples) -> Floats:
    return x.n * se_of_mean(x)


def se_of_diff_in_means(z: Resamples, y: Resamples) -> Floats:
    return np.sqrt(z.spread() / (z.n - 1) + y.spread() / (y.n - 1))


def se_of_sd(x: Resamples) -> Floats:
    kurtosis = x.moment(4) / x.spread() ** 2
    se = sd(x) / 2 * np.sqrt((kurtosis - (x.n - 3) / (x.n - 1)) / x.n)
    return np.where(x.spread() > 0, se, 0.0)


def se_of_ratio_of_sums(xy: Resamples) -> Floats:
    """The spread of x - ratio * y, whose mean is 0, in units of the ratio."""
    ratio = ratio_of_sums(xy)
    scale = xy.spread(0) + ratio**2 * xy.spread(1)
    squares = scale - 2 * ratio * xy.moment(1, 1)
    return np.sqrt(np.where(squares < 1e-12 * scale, 0.0, squares) / (xy.n - 1)) / abs(xy.mean(1))


def variance_from_sd(values: Floats) -> Floats:
    return np.maximum(values, 0) ** 2


def se_of_slope(xy: Resamples) -> Floats:
    """The sandwich formula, which does not assume equal scatter about the line."""
    b, scale = slope(xy), xy.moment(2, 2)
    weighted_residuals = scale - 2 * b * xy.moment(3, 1) + b**2 * xy.moment(4, 0)
    weighted_residuals = np.where(weighted_residuals < 1e-12 * scale, 0.0, weighted_residuals)
    return np.sqrt(weighted_residuals / xy.n) / xy.spread(0)


def _standardised(difference: Floats, se: Floats, *groups: Resamples) -> Floats:
    """difference / se. With no spread this is infinite, or 0 if there is no difference either."""
    ratio = difference / se
    if (se > 0).all():
        return ratio
    rounding = sum(x.group.rounding[0] + 1e-14 * np.abs(x.group.columns[0]).max() for x in groups)
    return np.where((se == 0) & (np.abs(difference) <= rounding), 0.0, ratio)


def _welch_f(groups: Sequence[Resamples], means: list[Floats], ses: list[Floats]) -> Floats:
    """Each group's mean is weighted by its own precision."""
    k, variances = len(groups), np.square(ses)
    # A group with no spread would have infinite weight. A huge weight gives the same limit.
    weights = 1 / np.maximum(variances, 1e-10 * variances.max(axis=0))
    shares = weights / weights.sum(axis=0)
    between = np.sum(weights * (means - np.sum(shares * means, axis=0)) ** 2, axis=0) / (k - 1)
    doubt = sum((1 - share) ** 2 / (x.n - 1) for share, x in zip(shares, groups, strict=True))
    value = between / (1 + 2 * (k - 2) / (k**2 - 1) * doubt)
    return np.where(variances.any(axis=0), value, np.where(np.ptp(means, axis=0), np.inf, np.nan))


def _chi_square(observed: Floats) -> Floats:
    rows, columns = observed.sum(axis=2, keepdims=True), observed.sum(axis=1, keepdims=True)
    expected = rows * columns / rows.sum(axis=1, keepdims=True)
    # A category that a resample lacks adds nothing.
    return np.nansum((observed - expected) ** 2 / expected, axis=(1, 2))


def _slope_through_origin(x: Floats, y: Floats) -> Floats:
    return (x * y).sum(axis=1) / (x * x).sum(axis=1)


def _if_positive(values: Floats) -> Floats:
    return np.where(values > 0, values, np.nan)
