"""The signs that a bootstrap cannot support an interval (chapter 8)."""

import numpy as np

from coursekit.methods.intervals.fit import Fit
from coursekit.reports.interval import NoInterval
from coursekit.reports.text import number

MOST_UNDEFINED = 0.025  # any more could fill a whole tail of a 95% interval
FEWEST_IN_A_GROUP = 3
MOST_BIAS = 1.0  # in standard errors
MOST_CHANGE = 0.25  # in standard errors, on putting the rows in another order


def is_constant(fit: Fit) -> bool:
    return all(group.is_numeric and group.is_constant for group in fit.sample)


def check_varies(fit: Fit) -> None:
    """An interval of no width would mislead."""
    if not np.isfinite(fit.estimate):
        raise NoInterval("There is no interval: it is undefined for the data themselves.")
    is_same = len(fit.ordered) < 2 or fit.ordered[-1] - fit.ordered[0] <= fit.tolerance
    if is_same or (fit.scheme.draws_units and is_constant(fit)):
        raise NoInterval(
            "There is no interval: the statistic is the same in every resample, as happens with "
            "constant data, so the bootstrap cannot see any uncertainty. For 0s and 1s use "
            "statistic='prop'; otherwise measure more finely, or use scheme=ck.Parametric."
        )


def check_enough_data(fit: Fit) -> None:
    if reason := fit.scheme.too_few_units(fit.sample):
        raise NoInterval(f"There is no interval, and the standard error is too small: {reason}")
    if len(fit.sample) > 1 and min(group.n for group in fit.sample) < FEWEST_IN_A_GROUP:
        raise NoInterval(
            "There is no interval: a group of 2 observations cannot show its own spread. If the "
            "groups' spreads are alike, use ck.theory.t_test with pooled=True."
        )
    has_undefined = len(fit.ordered) < fit.reps or np.isinf(fit.ordered[[0, -1]]).any()
    if has_undefined and fit.undefined > MOST_UNDEFINED * fit.reps:
        raise NoInterval(
            f"There is no interval: the {fit.statistic.label} is undefined or infinite in "
            f"{fit.undefined / fit.reps:.0%} of the resamples, so it rests on a few "
            f"{fit.scheme.unit}s. Merge rare categories, use a difference in place of a ratio, or "
            "collect more data."
        )


def check_imitates(fit: Fit) -> None:
    """Refuse if the replicates do not stand to the estimate as the estimate does to the truth."""
    theta = fit.statistic
    ignores_order = fit.scheme.independent_rows and not fit.scheme.keeps_predictors
    change = theta.is_custom and ignores_order and fit.change_on_reordering
    if change and change > MOST_CHANGE * fit.se:
        raise NoInterval(
            "There is no interval, and the standard error is wrong: your function depends on the "
            "order of the rows, which resampling destroys. For a series, use "
            "scheme=ck.MovingBlocks(). If the order only breaks ties, break them by a column."
        )
    if _is_one_sided(fit):
        raise NoInterval(
            "There is no interval: no resample gives a value beyond the estimate on one side, as "
            "happens with a maximum or minimum, though the truth may lie there. "
            "Assume a model, with scheme=ck.Parametric."
        )
    if theta.is_custom and _has_one_spike(fit):
        raise NoInterval(
            "There is no interval: many resamples give your function one and the same value, as "
            f"when they lack the few {fit.scheme.unit}s of some group, or it stops at a limit. "
            "Merge rare categories, or collect more data."
        )
    if theta.is_linear or fit.scheme.is_population:
        return
    errors = fit.ordered[np.isfinite(fit.ordered)] - fit.world_value
    # A few resamples can differ in mean by chance, so allow three Monte Carlo errors.
    if abs(errors.mean()) > (MOST_BIAS + 3 / np.sqrt(fit.reps)) * errors.std():
        raise NoInterval(
            f"There is no interval: the bias, {number(fit.bias)}, swamps the standard error, so "
            "repeated rows or joins between blocks distort this statistic. Use longer blocks, "
            "score a model on rows that it was not fitted to, or use a test."
        )


def is_limit_of_model(fit: Fit) -> bool:
    """Whether the parameter is a limit of a fitted model, which every replicate falls short of."""
    limits = fit.scheme.limits(fit.sample[0])
    if limits is None or fit.statistic.quantiles not in ((0,), (1,)):
        is_maximum = fit.ordered[-1] <= fit.world_value + fit.tolerance
        return limits is not None and _is_one_sided(fit) and np.isfinite(limits[int(is_maximum)])
    if not np.isfinite(limits[fit.statistic.quantiles == (1,)]):
        raise NoInterval(
            f"There is no interval: this model has no {fit.statistic.label}. "
            "Estimate a quantile, such as ck.quantile(0.99), or choose a bounded model."
        )
    return True


def check_null_is_inside(fit: Fit, null: float) -> None:
    """An interval for an absolute difference, say, all but never reaches 0, whatever the truth."""
    gaps = (fit.ordered - null) * (1 if fit.estimate > null else -1)
    is_bound = -fit.tolerance <= gaps.min() < fit.se / 50
    if is_bound and np.count_nonzero(gaps < fit.se / 4) >= 5:
        raise NoInterval(
            f"There is no p-value: the replicates pile up against {null:g} and never pass it, "
            "so it is a limit of the statistic. "
            "Use a statistic with a sign, or ck.permutation_test."
        )


def _has_one_spike(fit: Fit) -> bool:
    """Whether one value stands out in replicates that are otherwise all but never tied."""
    starts = np.flatnonzero(np.diff(fit.ordered, prepend=-np.inf) > fit.tolerance + 1e-12 * fit.se)
    second, first = np.sort(np.append(np.diff(starts, append=len(fit.ordered)), 0))[-2:]
    return bool(first > max(MOST_UNDEFINED * fit.reps, 10 * second))


def _is_one_sided(fit: Fit) -> bool:
    lowest, highest = fit.ordered[[0, -1]]
    return min(fit.world_value - lowest, highest - fit.world_value) <= fit.tolerance
