"""The interval methods by name: each hands a fit's numbers to its formula."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr as normal_cdf
from scipy.special import ndtri as normal_quantile
from scipy.special import stdtrit as t_quantile

from coursekit.engine.aliases import Floats
from coursekit.methods.intervals import formulas, order, proportions
from coursekit.methods.intervals.fit import Fit
from coursekit.methods.intervals.formulas import tails
from coursekit.reports.interval import NoInterval
from coursekit.statistics.freedom import MOST_WIDENING, degrees_of_freedom
from coursekit.statistics.statistic import Scale

FAR_OUT = np.array([0.005, 0.5, 0.995])
CROWDED = 0.5


class Method(NamedTuple):
    name: str  # as it reads in a sentence
    ends: Callable[[Fit, float], Floats]
    uses_replicates: bool = True
    counts_rows: bool = False  # whether it takes every row for an independent observation
    needs_smooth: bool = False  # whether it rests on the jackknife


def _z(fit: Fit, level: float, widened: bool) -> Floats:
    if widened:
        return formulas.widened_z(*fit.variance_shares, level)
    return normal_quantile(tails(level))


def _normal(fit: Fit, level: float, widened: bool = False) -> Floats:
    return formulas.normal(fit.estimate, fit.se, _z(fit, level, widened))


def _basic(fit: Fit, level: float) -> Floats:
    return formulas.basic(fit.ordered, fit.estimate, fit.world_value, level)


def _bootstrap_t(fit: Fit, level: float, widened: bool = False) -> Floats:
    (estimate, se, t_values, scale), chances = fit.studentized, tails(level)
    if widened:
        freedom = degrees_of_freedom(fit.leave_one_out.influence)
        tail = max(normal_cdf(t_quantile(freedom, chances[0])), chances[0] / MOST_WIDENING)
        chances = np.array([tail, 1 - tail])
    return scale.back(formulas.bootstrap_t(t_values, estimate, se, chances))


def _percentile(fit: Fit, level: float, widened: bool = False) -> Floats:
    chances = normal_cdf(_z(fit, level, True)) if widened else tails(level)
    return formulas.percentile(fit.ordered, chances)


def _lengthened(fit: Fit, level: float) -> Floats:
    expanded = _percentile(fit, level, widened=True)
    skew, (low, middle, high) = _acceleration(fit), formulas.percentile(fit.ordered, FAR_OUT)
    that_side, other_side = (high - middle, middle - low)[:: 1 if skew > 0 else -1]
    # Replicates that crowd up on that side have met a limit, as a correlation's do at 1.
    if not fit.has_influence or that_side < CROWDED * other_side:
        return expanded
    estimate, se, t_values, _ = fit.studentized_influence
    of_influence = formulas.bootstrap_t(t_values, estimate, se, tails(level))
    return formulas.lengthened(expanded, of_influence, skew).clip(*fit.statistic.limits)


def _bca(fit: Fit, level: float, accelerated: bool = True, widened: bool = False) -> Floats:
    reps, ties = len(fit.ordered), fit.world_value + np.array([-1, 1]) * fit.tolerance
    below, above = (
        fit.ordered.searchsorted(ties[0]),
        reps - fit.ordered.searchsorted(ties[1], "right"),
    )
    if reps in (below, above):
        raise NoInterval(
            "There is no interval: every replicate lies on one side of the estimate, so "
            "resampling does not imitate this statistic. Try a model, with scheme=ck.Parametric."
        )
    z0 = formulas.median_bias(below, reps - below - above, reps)
    a = _acceleration(fit) if accelerated else 0.0
    ends = formulas.bca(fit.ordered, z0, a, _z(fit, level, widened))
    # A model's quantile is not the sample's, and the replicates show how the sample's one errs.
    return ends + (fit.estimate - fit.world_value) if widened and fit.statistic.quantiles else ends


def _acceleration(fit: Fit) -> float:
    influence = fit.leave_one_out.influence / fit.leave_one_out.sizes
    largest = np.abs(influence).max()
    return formulas.acceleration(influence / largest) if largest and fit.has_influence else 0.0


def _jackknife_t(fit: Fit, level: float) -> Floats:
    """For a mean this is Student's interval, and for a slope it is close to the HC3 interval."""
    jack, scale = fit.leave_one_out, fit.statistic.variance_stabilising
    if scale.to is np.log and jack.replicates.min() <= 0:
        scale = Scale()
    with np.errstate(divide="ignore", invalid="ignore"):
        estimate, left_out = float(scale.to(fit.estimate)), scale.to(jack.replicates)
    if not (np.isfinite(estimate) and np.isfinite(left_out).all() and fit.has_influence):
        raise NoInterval(
            f"There is no jackknife interval: when one {fit.scheme.unit} is left out, the "
            f"{fit.statistic.label} never changes, or is at its limit. Use method='expanded'."
        )
    se = replace(jack, replicates=left_out).se
    ends = formulas.normal(estimate, se, formulas.student_t(*fit.variance_shares, level))
    with np.errstate(over="ignore"):
        return scale.back(ends).clip(*fit.statistic.limits)


def _wilson(fit: Fit, level: float) -> Floats:
    if not has_wilson(fit):
        raise NoInterval("Wilson's interval is for proportions of 0s and 1s. Use method='auto'.")
    groups = [group.columns[0] for group in fit.sample]
    ends = proportions.FORMS[fit.statistic.of_proportions](*groups, level=level)
    return ends * len(groups[0]) if fit.statistic.is_total else ends


def has_wilson(fit: Fit) -> bool:
    form = fit.statistic.of_proportions
    return form == "paired" or bool(form) and all(group.is_binary for group in fit.sample)


def _order_statistics(fit: Fit, level: float) -> Floats:
    if not has_order(fit):
        raise NoInterval("This interval is for a median or quantile. Use method='auto'.")
    return order.order_statistics(fit.sample[0].columns[0], fit.statistic.quantiles[0], level)


def has_order(fit: Fit) -> bool:
    return len(fit.sample) == len(fit.statistic.quantiles) == 1


_WIDENED = "widened for the sample size"
METHODS = {
    "normal": Method("normal method", _normal),
    "student": Method(f"normal method, {_WIDENED}", partial(_normal, widened=True)),
    "basic": Method("basic method", _basic),
    "t": Method("bootstrap-t method", _bootstrap_t),
    "expanded t": Method(f"bootstrap-t method, {_WIDENED}", partial(_bootstrap_t, widened=True)),
    "percentile": Method("percentile method", _percentile),
    "expanded": Method("expanded percentile method", partial(_percentile, widened=True)),
    "lengthened": Method(
        "expanded percentile method, lengthened for skew", _lengthened, needs_smooth=True
    ),
    "bc": Method("BC method", partial(_bca, accelerated=False)),
    "bca": Method("BCa method", _bca),
    "expanded bca": Method(f"BCa method, {_WIDENED}", partial(_bca, widened=True)),
    "jackknife": Method("jackknife-t method", _jackknife_t, False, needs_smooth=True),
    "wilson": Method("Wilson's method", _wilson, False, counts_rows=True),
    "order": Method("from order statistics", _order_statistics, False, counts_rows=True),
}
