"""Summaries and pictures of a bootstrap or a jackknife."""

from typing import TYPE_CHECKING, Any

import numpy as np

from coursekit.reports.interval import NoInterval
from coursekit.reports.text import as_label, number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

STEADY_TAIL = 10  # replicates beyond each end
PLOTTED_LEVELS = (0.05, 0.16, 0.5, 0.84, 0.95)
NOT_SMOOTH = (
    "The jackknife's standard error is unreliable for a statistic that moves in jumps, as a median "
    "or quantile does, however large the sample. Use ck.bootstrap."
)


def bootstrap_summary(fit: Any, outputs: list[Any]) -> list[str]:
    lines = [f"Bootstrap of the {fit.statistic.label}, from {fit.data}"]
    intervals = [_interval_or_refusal(each) for each in outputs or [fit]]
    for each, interval in zip(outputs or [fit], intervals, strict=True):
        name = each.statistic.label if outputs else None
        sentences = [str(interval)] if isinstance(interval, NoInterval) else interval.sentences()
        sentences.insert(0, _describe_estimate(name, each.estimate, each.se, each.bias))
        lines += [" ".join(sentences)] if outputs else sentences
    by_formula = all(
        getattr(each, "method", "") in ("wilson", "order", "jackknife") for each in intervals
    )
    resamples = f"{fit.reps:,} resamples {fit.scheme.describe(fit.sample)}"
    if by_formula:
        lines.append(f"The standard error and bias rest on {resamples}. The interval does not.")
    else:
        lines.append(f"This rests on {resamples}.")
    if fit.undefined:
        lines.append(
            f"The statistic was undefined or infinite in {fit.undefined:,} of them, "
            "which the standard error and bias leave out."
        )
    return lines


def bootstrap_plot(fit: Any, ax: "Axes | None") -> "Axes":
    from coursekit import plots

    interval = _interval_or_refusal(fit)
    ends, label = None if isinstance(interval, NoInterval) else tuple(interval), fit.statistic.label
    return plots.bootstrap_distribution(
        fit.replicates, fit.estimate, ends, label=as_label(label), ax=ax
    )


def cautions(reps: int, defined: int, level: float) -> list[str]:
    """What to know about an interval that is read from the replicates."""
    notes = []
    if reps * (1 - level) / 2 < STEADY_TAIL:
        needed = max(10_000, round(2 * STEADY_TAIL / (1 - level)))
        notes.append(f"With {reps:,} resamples its ends are rough: use reps={needed:_}.")
    if left_out := reps - defined:
        notes.append(f"It leaves out {left_out:,} resamples in which the statistic was undefined.")
    return notes


def jackknife_summary(jack: Any) -> list[str]:
    lines = [f"Jackknife of the {jack.label}, from {jack.data}"]
    columns = map(np.atleast_1d, (jack.estimate, jack.se, jack.bias))
    for name, *values in zip(jack.outputs or [None], *columns, strict=True):
        lines.append(_describe_estimate(name, *values))
    if jack.outputs is None and jack.se > 0:
        position = np.argmax(np.abs(jack.influence))
        lines.append(
            f"The largest influence is at position {position} (counting from 0): without it, "
            f"the estimate is {number(jack.replicates[position], jack.se)}."
        )
    return [*lines, *jack.notes]


def jackknife_plot(jack: Any, ax: "Axes | None") -> "Axes":
    from coursekit import plots

    influence = jack.influence.reshape(len(jack.strata), -1)[:, 0]
    return plots.influence(influence, label=as_label((jack.outputs or [jack.label])[0]), ax=ax)


def after_bootstrap_summary(after: Any) -> list[str]:
    return [
        f"Jackknife-after-bootstrap of the {after.label}, from {after.data}",
        f"The bootstrap's answer is {number(after.estimate, after.se)}, "
        f"and that has a standard error of its own of {number(after.se)}.",
        f"Monte Carlo noise has been subtracted; with it, the figure is {number(after.raw_se)}.",
    ]


def after_bootstrap_plot(after: Any, ax: "Axes | None") -> "Axes":
    from coursekit import plots

    influence, quantiles, overall = after.diagnostic
    return plots.jackknife_after_bootstrap(influence, quantiles, overall, PLOTTED_LEVELS, ax=ax)


def _interval_or_refusal(fit: Any) -> Any:
    try:
        return fit.interval()
    except NoInterval as refusal:
        return refusal


def _describe_estimate(name: str | None, estimate: float, se: float, bias: float) -> str:
    start = "The estimate is" if name is None else f"For {name}, the estimate is"
    return (
        f"{start} {number(estimate, se)}, with standard error {number(se)} "
        f"and estimated bias {number(bias, se)}."
    )
