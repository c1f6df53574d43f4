"""The rules of method="auto". The guide's calibration page has the measurements behind them."""

import numpy as np

from coursekit.engine.aliases import Floats
from coursekit.methods.intervals import refusals
from coursekit.methods.intervals.fit import Fit
from coursekit.methods.intervals.table import METHODS, has_order, has_wilson
from coursekit.reports.interval import NoInterval

TINY = 5  # with fewer units than this, the histogram is too coarse to read percentiles from


def default_interval(fit: Fit, level: float) -> tuple[str, Floats, list[str]]:
    """The method that suits this statistic and scheme, its ends, and anything to tell the user."""
    theta = fit.statistic
    if (
        fit.scheme.is_simple
        and has_wilson(fit)
        and (theta.is_binary or not refusals.is_constant(fit))
    ):
        note = "The data hold only 0s and 1s, so it assumes that no other value is possible."
        return "wilson", METHODS["wilson"].ends(fit, level), [note] * (not theta.is_binary)
    if fit.scheme.is_simple and has_order(fit) and not refusals.is_constant(fit):
        ends = METHODS["order"].ends(fit, level)
        note = "Its ends are equal because so many of the values are tied there."
        return "order", ends, [note] if ends[0] == ends[1] else []

    refusals.check_varies(fit)
    refusals.check_enough_data(fit)
    if refusals.is_limit_of_model(fit):
        return "basic", METHODS["basic"].ends(fit, level), []
    notes: list[str] = []
    for name in _preferences(fit):
        method = METHODS[name]
        if method.counts_rows or method.needs_smooth and not fit.is_smooth:
            continue
        if method.uses_replicates:
            refusals.check_imitates(fit)
        try:
            ends = method.ends(fit, level)
        except NoInterval:
            continue
        if np.isfinite(ends).all() and ends[0] < ends[1]:
            return name, ends, notes
        if name == "t":
            notes.append("Bootstrap-t was not used: too many resamples have no spread.")
    raise NoInterval(
        f"There is no interval: the {theta.label} is the same in nearly every resample, because "
        "so many values are tied. Compare means or proportions instead."
    )


def _preferences(fit: Fit) -> list[str]:
    """The methods to try, best first: the scheme's favourites, then ones that suit anything."""
    favourites = fit.scheme.intervals(fit.sample, fit.statistic)
    is_tiny = fit.statistic.se and min(group.n for group in fit.sample) < TINY
    if (
        is_tiny
    ):  # One tiny group among others never makes t infinite, yet its interval is too short.
        return [*favourites, "student"] if len(fit.sample) == 1 else ["student"]
    return [*favourites, "lengthened", "expanded"]
