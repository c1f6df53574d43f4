"""Chapter 5: move or drop one point, and watch its influence."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from coursekit import datasets, plots
from coursekit.engine.aliases import Data, Floats
from coursekit.engine.samples import Group
from coursekit.explore.frame import Choice, Control, Explorer, Slider
from coursekit.explore.inputs import column_names, drawable
from coursekit.methods.jackknife import Jackknife, jackknife
from coursekit.plots.bins import span
from coursekit.reports.text import number

STEPS = range(-3, 4)  # each about one standard deviation
FEWEST_ROWS, MOST_ROWS = 5, 200
RING: dict[str, Any] = {"marker": "o", "ms": 12, "mfc": "none", "color": plots.COLORS["observed"]}


def influence(data: Any = None, statistic: Any = None) -> Explorer:
    """Move or drop one observation, and see the jackknife's influence values and SE respond.

    With no ``data`` it uses the law schools. Otherwise give one column, or a table of two, whose
    second column is moved. ``statistic`` is as for ``jackknife``. The points on offer are those
    with the lowest and highest influence, and the one nearest the middle of the data.

    >>> influence([25, 15, 17, 3, 12], "mean").frame(point=0).caption
    'The mean is 14.40, with jackknife standard error 3.57. Point 0 has influence 10.60.'
    """
    if data is None:
        data = datasets.load("law").rename(columns=str.upper)
    (group,) = drawable(data, pairs=True, fewest=FEWEST_ROWS, most=MOST_ROWS)
    step = float(f"{group.columns[-1].std() or 1:.1g}")
    is_pandas = isinstance(data, pd.Series | pd.DataFrame)
    values = data.astype(float) if is_pandas else np.asarray(data, dtype=float)
    names = column_names(group)
    if statistic is None and len(names) == 2:
        statistic = "correlation"

    @cache
    def run(point: int, shift: float, keep: bool, statistic: Any) -> Jackknife:
        rows = _moved(values, point, shift) if keep else values[np.arange(group.n) != point]
        result = jackknife(rows, statistic=statistic)
        if result.outputs:
            raise ValueError("This explorer needs a statistic that gives one number.")
        return result

    points = _points(group, run(0, 0, True, statistic or "mean").influence)
    shifts = {f"{k * step:+g}" if k else "0": k * step for k in STEPS}
    reach = np.append(group.columns[-1], group.columns[-1][points, None] + list(shifts.values()))

    def draw(
        top: Axes, bottom: Axes, *, point: int, shift: float, keep: bool, statistic: Any = statistic
    ) -> str:
        now = run(point, shift, keep, statistic)
        table = np.reshape(np.asarray(_moved(values, point, shift)), (group.n, -1))
        _draw_data(top, table, point, keep, names, reach)
        pulls = now.influence if keep else np.insert(now.influence, point, np.nan)
        plots.influence(pulls, ax=bottom)
        bottom.plot(point, pulls[point], **RING)
        # One scale for all of this point's moves, or its growing pull would not show.
        every = [run(point, each, True, statistic) for each in shifts.values()]
        every.append(run(point, 0, False, statistic))
        limits = span(np.concatenate([each.influence for each in every]), 0.12)
        bottom.set(ylim=limits, xlim=(-1, group.n), xlabel="Point")
        fit = f"{now.label} is {number(now.estimate, now.se)}"
        fit += f", with jackknife standard error {number(now.se)}"
        if not keep:
            return f"Without point {point}, the {fit}."
        return f"The {fit}. Point {point} has influence {number(pulls[point], now.se)}."

    controls: dict[str, Control] = {
        "point": Choice("Point", points),
        "shift": Slider(f"Move {names[-1] or 'it'} by", shifts, start="0"),
        "keep": Choice("The point is", {"kept": True, "dropped": False}),
    }
    if statistic is None:
        controls["statistic"] = Choice("Statistic", ["mean", "median"])
    predict = "Which way must the ringed point move to lose its influence? What will the SE do?"
    return Explorer(draw, controls, predict=predict, panels="A;B")


def _points(group: Group, pulls: Floats) -> list[int]:
    """The two ends of the influence values, the stronger first, and then the most central point."""
    order = np.argsort(pulls, kind="stable")
    ends = sorted([order[0], order[-1]], key=lambda i: -abs(pulls[i]))
    distance = sum(((x - x.mean()) / (x.std() or 1)) ** 2 for x in group.columns)
    middle = next(i for i in np.argsort(distance, kind="stable") if i not in ends)
    return [int(i) for i in (*ends, middle)]


def _moved(values: Data, point: int, shift: float) -> Data:
    nudge = np.zeros(values.shape)
    nudge.reshape(len(values), -1)[point, -1] = shift
    return values + nudge


def _draw_data(
    ax: Axes, table: Floats, point: int, keep: bool, names: list[str], reach: Floats
) -> None:
    """Pairs are a scatter plot. One column is drawn by position, above its influence values."""
    x, y = table[:, 0] if len(names) == 2 else np.arange(len(table)), table[:, -1]
    shown = (np.arange(len(table)) != point) | keep
    xlabel = names[0] if len(names) == 2 else ""
    plots.scatter(x[shown], y[shown], xlabel=xlabel, ylabel=names[-1], ax=ax)
    ax.plot(x[point], y[point], **RING)
    ax.update_datalim([(x[point], reach.min()), (x[point], reach.max())])
    ax.margins(y=0.08)
    if len(names) == 1:
        ax.set(xlim=(-1, len(table)), xticks=[])
