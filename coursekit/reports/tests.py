"""The summary and picture of a test."""

from typing import TYPE_CHECKING, Any

import numpy as np

from coursekit.engine.aliases import Floats
from coursekit.engine.replicates import Replicates
from coursekit.reports.text import as_label, listed, number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CHANCE = "the chance, if the null hypothesis is true, of a value"
MEANINGS = {
    "greater": f"{CHANCE} this high or higher",
    "less": f"{CHANCE} this low or lower",
    "two-sided": f"twice {CHANCE} at least this far out on the same side (twice the smaller tail)",
    "by size": f"{CHANCE} at least this far from 0, on either side",
}


def summary(test: Any, scale: float) -> list[str]:
    p = number(test.p_value) if test.p_value >= 1e-4 else f"{test.p_value:.2g}"
    if test.p_value == 0:
        p = "too small to compute"
    rule = _rule(test)
    if _is_smallest_possible(test, rule):
        p += " (the smallest that this many replicates can give)"
    elif test.p_value_se:
        p += f" (Monte Carlo error {number(test.p_value_se, digits=2)})"
    observed = f"The observed {test.label} is {number(test.statistic, scale)}."
    if effects := [f"the {name} is {number(value)}" for name, value in test.effects.items()]:
        observed = f"In the data, {listed(effects)}. {observed}"
    sides = "two-sided" if test.alternative == "two-sided" else "one-sided"
    return [
        test.title,
        f"The null hypothesis is that {test.null_hypothesis}.",
        observed,
        f"The {sides} p-value is {p}: {MEANINGS[rule]}.",
        test.basis,
        *test.notes,
    ]


def plot(test: Any, ax: "Axes | None") -> "Axes":
    from coursekit import plots

    return plots.null_distribution(
        test.null_distribution,
        test.statistic,
        test.alternative,
        label=as_label(test.label),
        curve=test.curve,
        by_size=test.by_size,
        ax=ax,
    )


def basis(replicates: Replicates, how: str) -> str:
    """Where a null distribution came from. `how` is its name for the draws."""
    if replicates.exact:
        return (
            f"It is exact, from all {len(replicates):,} {how.replace('shuffles', 'arrangements')}."
        )
    return f"It rests on {len(replicates):,} {how.replace('shuffles', 'random shuffles')}."


def notes_on(values: Floats) -> list[str]:
    notes = []
    if np.isfinite(values).all():
        return []
    if undefined := np.count_nonzero(np.isnan(values)):
        notes.append(
            f"The statistic was undefined in {undefined:,} of them; those count as extreme."
        )
    if infinite := np.count_nonzero(np.isinf(values)):
        notes.append(f"It was infinite in {infinite:,} of them; those count in their own tail.")
    return notes


def scale(observed: float, null: Floats) -> float:
    """The size against which to round the observed statistic."""
    values = null[np.isfinite(null)]
    if len(values) and float(observed).is_integer() and (values % 1 == 0).all():
        return 100  # counts need no decimal places
    return min(abs(observed), values.std()) if len(values) else observed


def _rule(test: Any) -> str:
    return "by size" if test.by_size and test.alternative == "two-sided" else test.alternative


def _is_smallest_possible(test: Any, rule: str) -> bool:
    if test.null_distribution is None or not test.p_value_se:
        return False
    return test.p_value < 1.5 * (1 + (rule == "two-sided")) / (len(test.null_distribution) + 1)
