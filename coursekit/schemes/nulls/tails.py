"""Which tail counts against the null hypothesis, when the user has not said."""

import numpy as np

from coursekit.engine.checks import ALTERNATIVES, choose
from coursekit.engine.replicates import Replicates
from coursekit.schemes.nulls.null import Null, Trial
from coursekit.statistics.probing import try_on

NEARLY_ZERO = 0.25  # as a share of the statistic's typical value


def choose_alternative(
    given: str | None, null: Null, trial: Trial, replicates: Replicates
) -> tuple[str, tuple[str, ...]]:
    """Two-sided, unless the statistic is a distance. Also, a note if that was not as asked."""
    alternative = "two-sided" if given is None else choose(given, ALTERNATIVES, "alternative")
    theta = trial.statistic
    if alternative != "two-sided":
        return alternative, ()
    tail = (
        "greater" if theta.is_distance else theta.is_custom and _only_tail(null, trial, replicates)
    )
    if not tail:
        return alternative, ()
    moves, side = ("grows", "upper") if tail == "greater" else ("falls", "lower")
    note = (
        f"The {theta.label} {moves} with a departure in any direction, so its {side} tail is the "
        "two-sided test."
    )
    return tail, (note,) * (theta.is_custom or given is not None)


def _only_tail(null: Null, trial: Trial, replicates: Replicates) -> str:
    """The tail to which a function takes every departure from the claim, or "" if it has two."""
    values, theta = replicates.ordered, trial.statistic
    if not len(values) or values[0] == values[-1]:
        return ""
    lower, middle, upper = np.quantile(values, [0.1, 0.5, 0.9], method="nearest")
    if opposites := null.opposites(trial):
        # A function that scores opposite extremes alike, and far out, has only that tail.
        first, second = (float(try_on(theta, sample)) for sample in opposites)
        if np.isclose(first, second, rtol=1e-6, atol=0) and not lower <= first <= upper:
            return "greater" if first > upper else "less"
    if values[0] < 0 < values[-1]:
        return ""
    # A distance is never negative, and about 0 for data that obey the claim perfectly.
    ideal = float(try_on(theta, null.ideal(trial)))
    if abs(ideal) < NEARLY_ZERO * abs(middle):
        return "greater" if middle > 0 else "less"
    is_highest, is_lowest = ideal >= values[-1] - 1e-9, ideal <= values[0] + 1e-9
    if np.isclose(ideal, 1) and (is_highest or is_lowest) and (values % 1).any():
        raise ValueError(
            f"Your function is at its {'highest' if is_highest else 'lowest'} when the data obey "
            "the null hypothesis, as a p-value or a ratio of extremes is. Say which tail counts "
            f"against it, with alternative={'less' if is_highest else 'greater'!r}."
        )
    return ""
