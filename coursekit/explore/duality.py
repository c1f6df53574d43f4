"""Chapter 11: slide the null mean, and the p-value crosses α at the interval's end."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from coursekit import plots
from coursekit.engine.aliases import Floats, Seed
from coursekit.engine.replicates import Replicates
from coursekit.explore.frame import Choice, Control, Explorer, Slider
from coursekit.explore.inputs import drawable, mice
from coursekit.methods.bootstrap import bootstrap
from coursekit.methods.p_values import p_value
from coursekit.plots.bins import span
from coursekit.reports.text import number, percent

ALPHAS = {"0.20": 0.2, "0.10": 0.1, "0.05": 0.05}
MOST_ROWS = 10_000


def duality(data: Any = None, *, rng: Seed = 1) -> Explorer:
    """Test one null mean after another, and compare each verdict with the bootstrap-t interval.

    Give one column of numbers, or nothing for the treated mice.

    >>> duality().frame(mean=120).caption
    'A null mean of 120 gives t = -1.31 and a two-sided p-value of 0..., so it is not rejected...'
    """
    (group,) = drawable(mice()[0] if data is None else data, most=MOST_ROWS)
    fit = bootstrap(group.columns[0], statistic="mean", rng=rng)
    intervals = {alpha: tuple(fit.interval(1 - alpha, method="t")) for alpha in ALPHAS.values()}
    ends = np.ravel(list(intervals.values()))
    if not np.isfinite(ends).all():
        raise ValueError(
            "The bootstrap-t interval is infinite, because many resamples have no spread. "
            "This explorer needs more distinct values."
        )
    # These t values serve the interval and every test, whatever the null mean.
    estimate, se, null, _ = fit.studentized

    def two_sided(mean: float) -> float:
        return p_value(Replicates.of(null, (estimate - mean) / se), "two-sided")

    stops = _stops(ends, se)
    grid = np.union1d(np.linspace(min(stops.values()), max(stops.values()), 200), ends)
    curve = [two_sided(mean) for mean in grid]
    # Room for the shaded tail beyond the furthest observed t, on each side.
    limits = span((estimate - grid) / se, 0.3)

    def draw(top: Axes, bottom: Axes, *, mean: float, alpha: float) -> str:
        t, p = (estimate - mean) / se, two_sided(mean)
        plots.null_distribution(null, t, "two-sided", label="t statistic", limits=limits, ax=top)
        plots.p_value_curve(
            grid, curve, alpha, intervals[alpha], at=(mean, p), label="Null mean", ax=bottom
        )
        text = next(text for text, stop in stops.items() if stop == mean)
        return (
            f"A null mean of {text} gives t = {t:z.2f} and a two-sided p-value of {number(p, 0.1)}"
            f"{_verdict(mean, p, alpha, intervals[alpha], se)}."
        )

    start = min(stops.values(), key=lambda mean: abs(mean - estimate - se))
    controls: dict[str, Control] = {
        "mean": Slider("Null mean", stops, start=start, play=True),
        "alpha": Choice("Level α", ALPHAS, start="0.10"),
    }
    predict = "As the null mean slides, what moves in the top panel? What will a smaller α do?"
    return Explorer(draw, controls, predict=predict, panels="A;B")


def _stops(ends: Floats, se: float) -> dict[str, float]:
    """The slider's null means: every interval's ends, and round numbers between and beyond."""
    locator = MaxNLocator(12, steps=[1, 2, 5, 10])
    ticks = np.asarray(locator.tick_values(*span(ends, 0.1)))
    step = ticks[1] - ticks[0]
    stops = {number(tick, step, 1): float(tick) for tick in ticks}
    stops |= {number(end, se): float(end) for end in ends}
    # An end may happen to be a round number, and a slider lists each value once.
    texts = {value: text for text, value in stops.items()}
    return {texts[value]: value for value in sorted(texts)}


def _verdict(mean: float, p: float, alpha: float, interval: tuple[Any, ...], se: float) -> str:
    low, high = interval
    name = f"the {percent(1 - alpha)} interval, {number(low, se)} to {number(high, se)}"
    if mean in (low, high):
        return f", against α = {alpha:.2f}. It is an end of {name}"
    return (
        f", so it is {'rejected' if p <= alpha else 'not rejected'} at α = {alpha:.2f}. "
        f"It lies {'inside' if low < mean < high else 'outside'} {name}"
    )
