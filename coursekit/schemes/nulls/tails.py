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
    if not (theta.is_distance or theta.is_custom and _is_distance(null, trial, replicates)):
        return alternative, ()
    note = (
        f"The {theta.label} grows with a departure in any direction, so its upper tail is the "
        "two-sided test."
    )
    return "greater", (note,) * (theta.is_custom or given is not None)


def _is_distance(null: Null, trial: Trial, replicates: Replicates) -> bool:
    """Whether a function is never negative, and about 0 for data that obey the claim perfectly."""
    values = replicates.ordered
    if not len(values) or values[0] < 0 < values[-1] or values[0] == values[-1]:
        return False
    ideal = float(try_on(trial.statistic, null.ideal(trial)))
    is_highest, is_lowest = ideal >= values[-1] - 1e-9, ideal <= values[0] + 1e-9
    if np.isclose(ideal, 1) and (is_highest or is_lowest) and (values % 1).any():
        raise ValueError(
            f"Your function is at its {'highest' if is_highest else 'lowest'} when the data obey "
            "the null hypothesis, as a p-value or a ratio of extremes is. Say which tail counts "
            f"against it, with alternative={'less' if is_highest else 'greater'!r}."
        )
    return bool(values[0] >= 0 and abs(ideal) < NEARLY_ZERO * np.median(values))
