"""Chapter 7: the length of a block, against the dependence that survives resampling."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from coursekit import datasets, plots
from coursekit.engine.aliases import Floats, Seed
from coursekit.engine.batches import as_seed, stream
from coursekit.engine.samples import Group
from coursekit.explore.frame import Choice, Control, Explorer, Slider
from coursekit.explore.inputs import column_names, drawable
from coursekit.explore.populations import dependent_series
from coursekit.methods.bootstrap import bootstrap
from coursekit.plots.bins import span
from coursekit.reports.text import number
from coursekit.schemes import MovingBlocks
from coursekit.statistics import prepare

LENGTHS = [1, 2, 3, 4, 6, 8, 12, 16, 24, 48, 96]
REPS = 2000
FEWEST_ROWS, MOST_ROWS = 8, 2000
SIMULATED_N = 192


def blocks(series: Any = None, *, rng: Seed = 1) -> Explorer:
    """Rebuild a series from moving blocks, and see how much of its dependence survives.

    Give one column in time order as the ``series``, or leave it out to choose among the
    luteinizing hormone and two simulated series, whose true standard errors are known.

    >>> blocks().frame(length=1).caption
    'Blocks of 1 leave an autocorrelation of -0.0... of the series’ 0.59. The mean’s ... 0.0...'
    """
    seed = as_seed(rng)
    choices = _examples(seed) if series is None else {"yours": _yours(series)}
    shortest = min(len(each.values) for each in choices.values())
    lengths = [length for length in LENGTHS if length <= shortest / 2]

    @cache
    def run(name: str) -> _Run:
        return _resample(choices[name].values, lengths, seed)

    def draw(top: Axes, left: Axes, right: Axes, *, length: int, series: str = "yours") -> str:
        chosen, now, k = choices[series], run(series), lengths.index(length)
        top.set_ylim(span(chosen.values, 0.08))
        plots.series(now.examples[k], block=length, ylabel=chosen.label, ax=top)
        left.set(title="Autocorrelation", ylim=span(np.append(now.kept, [0, now.original, 0.5])))
        _draw_curve(left, lengths, now.kept[: k + 1], now.original, "the series")
        right.set(title="SE of the mean", ylim=(0, 1.1 * max(*now.errors, chosen.true_se or 0)))
        _draw_curve(right, lengths, now.errors[: k + 1], chosen.true_se, "truth")
        truth = f", and the truth is {number(chosen.true_se, digits=2)}" if chosen.true_se else ""
        return (
            f"Blocks of {length} leave an autocorrelation of {now.kept[k]:.2f}, in place of the "
            f"series’ {now.original:.2f}. The mean’s standard error comes out as "
            f"{number(now.errors[k], digits=2)}{truth}."
        )

    controls: dict[str, Control] = {"length": Slider("Block length", lengths, start=2, play=True)}
    if len(choices) > 1:
        controls["series"] = Choice("Series", list(choices))
    predict = "Longer blocks keep more of the dependence. Will the standard error keep rising too?"
    return Explorer(draw, controls, predict=predict, panels="AA;BC")


@dataclass(frozen=True)
class _Series:
    values: Floats
    label: str
    true_se: float | None = None


@dataclass(frozen=True)
class _Run:
    original: float  # the series' own autocorrelation
    examples: list[Floats]  # one resample for each length
    kept: Floats  # the resamples' average autocorrelation, for each length
    errors: Floats


def _examples(seed: int) -> dict[str, _Series]:
    examples = {"hormone": _Series(datasets.load("luteinizing").level.to_numpy(), "Level")}
    lags = np.abs(np.subtract.outer(range(SIMULATED_N), range(SIMULATED_N)))
    for name, carry in [("dependent", 0.6), ("independent", 0.0)]:
        values = dependent_series(SIMULATED_N, np.random.default_rng(seed), carry)
        covariances = carry**lags / (1 - carry**2)
        examples[name] = _Series(values, "Simulated", np.sqrt(covariances.mean()))
    return examples


def _yours(series: Any) -> _Series:
    (group,) = drawable(series, fewest=FEWEST_ROWS, most=MOST_ROWS)
    return _Series(group.columns[0], column_names(group)[0])


def _resample(values: Floats, lengths: list[int], seed: int) -> _Run:
    # ck.bootstrap would resample lagged pairs. Here the joins are the point, so they stay in.
    (group,), autocorrelation = prepare((Group((values,)),), "autocorrelation")
    original = autocorrelation.observe((group,))
    examples, kept, errors = [], [], []
    for scheme in map(MovingBlocks, lengths):
        (joined,) = scheme.plain(group).draw(REPS, stream(seed, scheme.length))
        examples.append(next(iter(joined.each()))[0])
        kept.append(np.nanmean(autocorrelation(joined)))
        errors.append(bootstrap(values, statistic="mean", scheme=scheme, rng=seed).se)
    return _Run(original, examples, np.array(kept), np.array(errors))


def _draw_curve(
    ax: Axes, lengths: list[int], heights: Floats, target: float | None, name: str
) -> None:
    ax.plot(heights, "o-", color=plots.COLORS["bootstrap"], markevery=[-1])
    if target is not None:
        color = plots.COLORS["truth" if name == "truth" else "sample"]
        ax.axhline(target, color=color, linestyle="--", label=name)
    ax.set_xticks(range(0, len(lengths), 2), map(str, lengths[::2]))
    ax.set(xlim=(-0.4, len(lengths) - 0.6), xlabel="Block length")
    plots.legend(ax)
