"""Chapter 3: one shuffle at a time, building a null distribution."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from coursekit import plots
from coursekit.engine.aliases import Floats, Integers, Seed
from coursekit.engine.batches import as_seed, stream
from coursekit.engine.intake import as_sample
from coursekit.engine.replicates import Replicates
from coursekit.explore.frame import Choice, Control, Explorer, Slider
from coursekit.explore.inputs import mice
from coursekit.methods.p_values import p_value
from coursekit.methods.permutation import shuffle_for
from coursekit.methods.testing import observe
from coursekit.plots.bins import span
from coursekit.reports.text import as_label, number
from coursekit.schemes import Ordinary
from coursekit.schemes.nulls import Independent, Null, Trial
from coursekit.schemes.nulls.tails import choose_alternative
from coursekit.schemes.shuffles import Shuffle
from coursekit.statistics import Statistic

REPS = [0, 1, 2, 3, 4, 5, 10, 20, 50, 200, 1000, 5000]
CENTERS: dict[str, Any] = {"difference in means": np.mean, "difference in medians": np.median}
MOST_VALUES = 500


def shuffle(
    z: Any = None,
    y: Any = None,
    statistic: Any = None,
    *,
    alternative: str | None = None,
    paired: bool = False,
    rng: Seed = 1,
) -> Explorer:
    """Shuffle two groups' labels one deal at a time, and watch the p-value settle.

    With no data it tests whether the treated mice lived longer, and lets you add to their
    lives. Otherwise give two columns of numbers. With no ``statistic`` it offers the raw
    differences in means and in medians. The rest is as for ``permutation_test``.

    >>> shuffle([5, 6, 7], [1, 2, 3], alternative="greater").frame(reps=5000).caption
    'Shuffle 5,000 gives ..., against the observed 4.00. ... one-sided p-value is 0.0...'
    """
    seed = as_seed(rng)
    controls: dict[str, Control] = {"reps": Slider("Shuffles B", REPS, start=5, play=True)}
    predict = "Where will the shuffled values pile up: around the observed one, or elsewhere?"
    names, label = _names(z, y)
    if z is None and y is None:
        z, y = mice()
        names, label, alternative = ["treated", "control"], "Days", alternative or "greater"
        controls["added"] = Slider("Days added to treated", [0, 30, 60])
        predict = "Where will the shuffled differences pile up? Will adding days move the pile?"
    if statistic is None:
        options = {"means": "diff in means", "medians": "diff in medians"}
        controls["statistic"] = Choice("Difference in", options)
    first, second = _checked(z, y, paired)
    additions = controls["added"].values if "added" in controls else [0]
    limits = span(np.concatenate([first, first + max(additions), second]))

    @cache
    def run(added: int, statistic: Any) -> _Run:
        return _shuffle(z + added if added else z, y, statistic, paired, seed)

    def draw(
        top: Axes, bottom: Axes, *, reps: int, added: int = 0, statistic: Any = statistic
    ) -> str:
        now = run(added, statistic)
        groups = dict(zip(names, (first + added, second), strict=True))
        center = CENTERS.get(now.statistic.label)
        order = now.orders[reps - 1] if reps else np.arange(now.orders.shape[1])
        plots.shuffled(groups, order, label=label, center=center, limits=limits, ax=top)
        top.set_title(f"Shuffle {reps:,}" if reps else "The real labels")
        # Every addition shares one scale, or it would not show that the pile stays put.
        every = [run(each, statistic) for each in additions]
        reach = span(np.concatenate([np.append(each.null, each.observed) for each in every]))
        side, _ = choose_alternative(alternative, now.claim, now.trial, now.replicates(REPS[-1]))
        _draw_null(bottom, now, reps, side, reach)
        return _caption(now, reps, side)

    return Explorer(draw, controls, predict=predict, panels="A;B")


@dataclass(frozen=True)
class _Run:
    claim: Null
    trial: Trial
    observed: float
    orders: Integers  # for each shuffle, the positions in the pooled sample as they were dealt
    null: Floats

    @property
    def statistic(self) -> Statistic:
        return self.trial.statistic

    def replicates(self, reps: int) -> Replicates:
        return Replicates.of(self.null[:reps], self.observed, self.trial.sample, self.statistic)


def _checked(z: Any, y: Any, paired: bool) -> list[Floats]:
    if z is None or y is None:
        raise TypeError("This explorer compares two groups. Give both, or neither.")
    groups = as_sample([z, y], paired)
    if sum(len(group.raw_columns) for group in groups) != 2:
        raise ValueError("This explorer draws one column for each group. Choose a column.")
    if not all(group.is_numeric for group in groups):
        raise TypeError('This explorer draws numbers. For labels, pass (column == "yes").')
    values = [column for group in groups for column in group.columns]
    if (n := sum(map(len, values))) > MOST_VALUES:
        raise ValueError(
            f"This explorer draws at most {MOST_VALUES} values, but was given {n:,}. "
            "Use ck.permutation_test, or .sample() some rows."
        )
    return values


def _names(z: Any, y: Any) -> tuple[list[str], str]:
    """Two different column names name the groups. One shared name names the axis."""
    first, second = (str(x.name or "") if isinstance(x, pd.Series) else "" for x in (z, y))
    if first and second and first[:10] != second[:10]:
        return [as_label(first[:10]), as_label(second[:10])], ""
    return ["first", "second"], as_label(first) if first == second else ""


def _shuffle(z: Any, y: Any, statistic: Any, paired: bool, seed: int) -> _Run:
    claim, theta = shuffle_for(as_sample([z, y], paired), statistic, Ordinary(), paired)
    if isinstance(claim, Independent):
        raise ValueError(
            'This explorer compares two columns. Use a statistic like "diff in means".'
        )
    _, theta, world, scheme = trial = claim.trial(theta)
    assert isinstance(scheme, Shuffle)
    observed, ways = observe(trial), scheme.arrangements(world)
    orders = ways.random(REPS[-1], stream(seed, 0))
    null = theta(*scheme.arranger(world)(orders))
    if paired:  # Each row says which pairs to swap.
        swaps, places = orders.astype(int) * ways.n, np.arange(ways.n)
        orders = np.hstack([places + swaps, places + ways.n - swaps])
    return _Run(claim, trial, observed, orders, null)


def _draw_null(ax: Axes, run: _Run, reps: int, side: str, limits: tuple[float, float]) -> None:
    label = run.statistic.label[:1].upper() + run.statistic.label[1:]
    if reps:
        plots.null_distribution(run.null[:reps], run.observed, side, limits=limits, ax=ax)
        color = plots.COLORS["observed"]
        ax.plot(run.null[reps - 1], 0, "^", color=color, ms=9, clip_on=False, label="latest")
    else:
        plots.mark(run.observed, "observed", ax=ax)
        ax.set(xlim=limits, ylim=(0, 1), yticks=[0, 1], ylabel="Count")
    ax.set_xlabel(label)
    plots.legend(ax)


def _caption(run: _Run, reps: int, side: str) -> str:
    observed = number(run.observed)
    if not reps:
        return f"With the real labels, the {run.statistic.label} is {observed}."
    p = p_value(run.replicates(reps), side)
    return (
        f"Shuffle {reps:,} gives {number(run.null[reps - 1], run.observed)}, against the observed "
        f"{observed}. So far, the {'two' if side == 'two-sided' else 'one'}-sided p-value is "
        f"{number(p, digits=2)}."
    )
