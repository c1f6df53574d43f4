"""A fit's interval by any method, and the p-value that agrees with it."""

import math

from coursekit.engine.checks import ALTERNATIVES, check_number, choose
from coursekit.methods.intervals.default import default_interval
from coursekit.methods.intervals.fit import Fit
from coursekit.methods.intervals.refusals import check_null_is_inside, check_varies
from coursekit.methods.intervals.table import METHODS
from coursekit.reports.estimates import NOT_SMOOTH, cautions
from coursekit.reports.interval import Interval, NoInterval

SMALLEST_P = 1e-12  # for a formula; resamples cannot show a tail below 1 / (B + 1)


def confidence_interval(fit: Fit, level: float, method: str) -> Interval:
    """The interval of a statistic that is one number."""
    if method == "auto":
        method, (low, high), notes = default_interval(fit, level)
    else:
        if METHODS[method].counts_rows and not fit.scheme.independent_rows:
            raise NoInterval(
                f"method={method!r} takes the rows to be independent, and would be too narrow for "
                f"rows in {fit.scheme.unit}s. Use method='auto'."
            )
        if METHODS[method].uses_replicates:
            check_varies(fit)
        (low, high), notes = METHODS[method].ends(fit, level), []
    name, _, uses_replicates, *_ = METHODS[method]
    notes += cautions(fit.reps, len(fit.ordered), level) if uses_replicates else []
    notes += [NOT_SMOOTH] if METHODS[method].needs_smooth and not fit.is_smooth else []
    label = fit.statistic.label
    return Interval(float(low), float(high), level, method, name, fit.estimate, label, (*notes,))


def p_value_of_interval(fit: Fit, null: float, alternative: str) -> float:
    """One minus the level at which the default interval just reaches the null value."""
    null, alternative = check_number(null, "null"), choose(alternative, ALTERNATIVES, "alternative")
    method = METHODS[default_interval(fit, 0.95)[0]]
    if method.uses_replicates:
        check_null_is_inside(fit, null)
    smallest = 2 / (fit.reps + 1) if method.uses_replicates else SMALLEST_P

    def ends(p: float) -> tuple[float, float]:
        try:
            return (*method.ends(fit, 1 - p),)  # type: ignore[return-value]
        except NoInterval:  # The data cannot bound the parameter at so high a level.
            return -math.inf, math.inf

    # An interval stops growing at the last replicate, and can say nothing about what lies beyond.
    widest = ends(smallest)
    target = min(max(null, widest[0]), widest[1])
    reaches, misses = smallest, 1 - 1e-9
    for _ in range(40):
        p = math.sqrt(reaches * misses)
        low, high = ends(p)
        reaches, misses = (p, misses) if low <= target <= high else (reaches, p)
    if alternative == "two-sided":
        return reaches
    is_above_null = sum(ends(1 - 1e-9)) / 2 > null
    return reaches / 2 if is_above_null == (alternative == "greater") else 1 - reaches / 2
