"""Confidence intervals (chapter 6). Read `classic.py` first; `auto.py` chooses the default."""

from typing import TYPE_CHECKING

import numpy as np

from coursekit.core.checks import check_level, choose
from coursekit.methods.intervals.auto import best_interval, check_informative
from coursekit.methods.intervals.interval import Interval, NoInterval
from coursekit.methods.intervals.table import METHODS

if TYPE_CHECKING:
    from coursekit.methods.bootstrap import Bootstrap

__all__ = ["METHODS", "Interval", "NoInterval", "confidence_interval"]

STEADY_TAIL = 10  # replicates beyond each end


def confidence_interval(fit: "Bootstrap", level: float, method: str) -> Interval:
    """The interval of a bootstrap, by the named method."""
    level, method = check_level(level), choose(method, ["auto", *METHODS], "method")
    if fit.statistic.outputs:
        outputs = range(len(fit.statistic.outputs))
        return _side_by_side(fit, [fit.output(k).interval(level, method) for k in outputs])
    if method == "auto":
        method, (low, high), notes = best_interval(fit, level)
    else:
        if METHODS[method].counts_rows and fit.scheme.unit != "observation":
            raise NoInterval(
                f"method={method!r} takes the rows to be independent, and would be too narrow for "
                f"rows in {fit.scheme.unit}s. Use method='auto'."
            )
        if METHODS[method].uses_replicates:
            check_informative(fit)
        (low, high), notes = METHODS[method].ends(fit, level), []
    if METHODS[method].uses_replicates:
        notes += _cautions(fit, level)
    name = METHODS[method].name
    return Interval(
        float(low), float(high), level, method, name, fit.estimate, fit.statistic.label, (*notes,)
    )


def _cautions(fit: "Bootstrap", level: float) -> list[str]:
    notes = []
    if fit.reps * (1 - level) / 2 < STEADY_TAIL:
        needed = max(10_000, round(2 * STEADY_TAIL / (1 - level)))
        notes.append(f"With {fit.reps:,} resamples its ends are rough: use reps={needed:_}.")
    if left_out := fit.reps - len(fit.ordered):
        notes.append(f"It leaves out {left_out:,} resamples in which the statistic was undefined.")
    return notes


def _side_by_side(fit: "Bootstrap", intervals: list[Interval]) -> Interval:
    return Interval(
        np.array([each.low for each in intervals]),
        np.array([each.high for each in intervals]),
        intervals[0].level,
        ", ".join(dict.fromkeys(each.method for each in intervals)),
        ", ".join(dict.fromkeys(each.method_name for each in intervals)),
        fit.estimate,
        fit.statistic.label,
        tuple(dict.fromkeys(note for each in intervals for note in each.notes)),
        fit.statistic.outputs,
    )
