"""The signs that a bootstrap cannot support an interval (chapter 8)."""

import numpy as np

from coursekit.methods.intervals.fit import Fit
from coursekit.reports.interval import NoInterval
from coursekit.reports.text import number

MOST_UNDEFINED = 0.025  # any more could fill a whole tail of a 95% interval
MOST_BIAS = 1.0  # in standard errors
MOST_CHANGE = 0.25  # in standard errors, on putting the rows in another order


def is_constant(fit: Fit) -> bool:
    return all(group.is_numeric and group.is_constant for group in fit.sample)


def check_varies(fit: Fit) -> None:
    """An interval of no width would mislead."""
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
    ignores_order = fit.scheme.draws_units and fit.scheme.independent_rows
    change = theta.is_custom and ignores_order and fit.change_on_reordering
    if change and change > MOST_CHANGE * fit.se:
        raise NoInterval(
            "There is no interval, and the standard error is wrong: your function depends on the "
            "order of the rows, which resampling destroys. Use scheme=ck.MovingBlocks()."
        )
    if _is_one_sided(fit):
        raise NoInterval(
            "There is no interval: no resample gives a value beyond the estimate on one side, as "
            "happens with a maximum or minimum, though the truth may lie there. "
            "Assume a model, with scheme=ck.Parametric."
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
        return limits is not None and _is_one_sided(fit)
    if not np.isfinite(limits[fit.statistic.quantiles == (1,)]):
        raise NoInterval(
            f"There is no interval: this model has no {fit.statistic.label}. "
            "Estimate a quantile, such as ck.quantile(0.99), or choose a bounded model."
        )
    return True


def _is_one_sided(fit: Fit) -> bool:
    lowest, highest = fit.ordered[[0, -1]]
    return min(fit.world_value - lowest, highest - fit.world_value) <= fit.tolerance
