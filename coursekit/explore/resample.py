"""Chapter 4: one resample at a time, and what more resamples can and cannot do."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from coursekit import plots
from coursekit.engine.aliases import Floats, Integers, Seed
from coursekit.engine.batches import as_seed, stream
from coursekit.engine.resamples import Picked, tally
from coursekit.engine.samples import Group
from coursekit.explore.frame import Choice, Control, Explorer, Slider
from coursekit.explore.inputs import column_names, drawable
from coursekit.plots.bins import bin_edges, span
from coursekit.reports.text import number
from coursekit.statistics import Statistic, prepare

REPS = [1, 2, 3, 4, 5, 10, 20, 50, 100, 200, 500, 1000, 2000]
REPEATS = 3  # more bootstraps of the same sample, to show how far their SEs disagree
MOST_ROWS = 2000


def resample(data: Any = None, statistic: Any = None, *, rng: Seed = 1) -> Explorer:
    """Build a bootstrap distribution one resample at a time, and compare more B with more n.

    With no ``data`` it uses simulated IQ scores. Otherwise give one column, or a table of two;
    the smaller sample sizes are then random parts of it. ``statistic`` is as for ``bootstrap``.

    >>> resample([94, 197, 16, 38, 99, 141, 23], "mean").frame(reps=2000).caption
    'Resample 2,000 leaves out ... of the 7 values, and its mean is ... standard error of 2...'
    """
    seed = as_seed(rng)
    if data is None:
        scores = np.random.default_rng(seed).normal(100, 15, 160).round()
        whole = Group((pd.Series(scores, name="IQ score (simulated)"),))
        sizes, start = [10, 40, 160], 10
    else:
        (whole,) = drawable(data, pairs=True, most=MOST_ROWS)
        sizes = [n for n in (whole.n // 4, whole.n // 2) if n >= 5] + [whole.n]
        start = whole.n
    order = np.random.default_rng([seed, 1]).permutation(whole.n)
    if statistic is None and len(whole.columns) == 2:
        statistic = "correlation"

    @cache
    def run(n: int, statistic: Any) -> _Run:
        return _bootstrap(Group(whole.take(np.sort(order[:n]))), statistic, seed)

    def draw(
        top: Axes, left: Axes, right: Axes, *, reps: int, n: int = start, statistic: Any = statistic
    ) -> str:
        now = run(n, statistic)
        # Every n shares the same scales, or the shrinking would not show.
        every = [run(size, statistic) for size in sizes]
        _draw_resample(top, now.group, now.counts[REPS.index(reps)], whole)
        _draw_replicates(left, now, reps, every)
        _draw_errors(right, now.errors[:, :reps], every)
        return _caption(now, reps)

    controls: dict[str, Control] = {"reps": Slider("Resamples B", REPS, start=2, play=True)}
    if len(sizes) > 1:
        controls["n"] = Slider("Sample size n", sizes, start=start)
    if statistic is None:
        controls["statistic"] = Choice("Statistic", ["mean", "median"])
    predict = "Will the standard error shrink as B grows?" + " As n grows?" * (len(sizes) > 1)
    return Explorer(draw, controls, predict=predict, panels="AA;BC")


@dataclass(frozen=True)
class _Run:
    group: Group
    statistic: Statistic
    counts: Integers  # how often each row was drawn, in each resample on the slider
    replicates: Floats
    errors: Floats  # the SE after each resample: a row for this bootstrap, then for its repeats


def _bootstrap(group: Group, statistic: Any, seed: int) -> _Run:
    (prepared,), theta = prepare((group,), statistic, False)
    rows = [stream(seed, i).integers(group.n, size=(REPS[-1], group.n)) for i in range(1 + REPEATS)]
    replicates = np.array([theta(Picked(prepared, each)) for each in rows])
    if replicates.ndim > 2 or not np.isfinite(replicates).any():
        raise ValueError("This explorer needs a statistic that gives one finite number.")
    # A running SD skips undefined replicates; the histogram counts them.
    errors = pd.DataFrame(replicates.T).expanding().std().to_numpy().T
    counts = tally(rows[0][np.array(REPS) - 1], group.n)
    return _Run(group, theta, counts, replicates[0], errors)


def _caption(run: _Run, reps: int) -> str:
    omitted = np.sum(run.counts[REPS.index(reps)] == 0)
    units = "values" if len(run.group.columns) == 1 else "pairs"
    latest, se = run.replicates[reps - 1], run.errors[0, reps - 1]
    value = number(latest, run.errors[0, -1], 2) if np.isfinite(latest) else "undefined"
    spread = f"the {reps:,} so far give a standard error of {number(se)}"
    return (
        f"Resample {reps:,} leaves out {omitted} of the {run.group.n:,} {units}, and its "
        f"{run.statistic.label} is {value}; "
        f"{spread if np.isfinite(se) else 'a standard error needs at least two'}."
    )


def _draw_resample(ax: Axes, group: Group, counts: Integers, whole: Group) -> None:
    names = column_names(whole)
    limits = [span(column) for column in whole.columns]
    if len(names) == 1:
        plots.resample(group.columns[0], counts, label=names[0], limits=limits[0], ax=ax)
    else:
        x, y = group.columns
        ax.set(xlim=limits[0], ylim=limits[1])
        plots.scatter(x, y, counts=counts, xlabel=names[0], ylabel=names[1], ax=ax)


def _draw_replicates(ax: Axes, run: _Run, reps: int, every: list[_Run]) -> None:
    name = run.statistic.label
    label = f"Resample {name}s" if name in ("mean", "median") else "Replicates"
    limits = span(np.concatenate([bin_edges(each.replicates) for each in every]))
    plots.histogram(run.replicates[:reps], role="bootstrap", label=label, limits=limits, ax=ax)
    latest = np.clip(run.replicates[reps - 1], *limits)
    ax.plot(latest, 0, "^", color=plots.COLORS["observed"], ms=9, clip_on=False, label="latest")
    plots.legend(ax)


def _draw_errors(ax: Axes, errors: Floats, every: list[_Run]) -> None:
    x = np.log10(np.arange(1, errors.shape[1] + 1))  # far quicker to draw than a log axis
    for i, repeat in enumerate(errors[1:]):
        ax.plot(x, repeat, color="0.6", linewidth=1, label="" if i else "other runs")
    ax.plot(x, errors[0], "o-", color=plots.COLORS["bootstrap"], markevery=[-1])
    ax.set_xticks([0, 1, 2, 3], ["1", "10", "100", "1,000"])
    highest = 1.05 * np.nanmax([each.errors for each in every])
    ax.set(xlim=(0, 3.4), ylim=(0, highest or 1), xlabel="Resamples B", ylabel="SE")
    plots.legend(ax)
