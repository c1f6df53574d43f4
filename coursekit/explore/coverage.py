"""Chapter 6: intervals against the truth, by method, sample size and skew."""

from functools import cache
from typing import Any

from matplotlib.axes import Axes
from scipy import stats

from coursekit import plots
from coursekit.engine.aliases import Seed
from coursekit.engine.batches import as_seed
from coursekit.explore.frame import Choice, Control, Explorer, Slider
from coursekit.explore.inputs import varying_column
from coursekit.explore.populations import SKEWS
from coursekit.reports.text import number
from coursekit.studies.coverage import CoverageStudy, coverage_study

METHODS = {
    "normal": "normal",
    "basic": "basic",
    "bootstrap-t": "t",
    "percentile": "percentile",
    "expanded": "expanded",
    "BC": "bc",
    "BCa": "bca",
}
SIZES = [8, 20, 80]
SAMPLES, REPS, SHOWN = 600, 1000, 100


def coverage(population: Any = None, *, rng: Seed = 1) -> Explorer:
    """See how often each kind of 95% interval captures a true mean, and on which side it misses.

    Give one column of numbers as the ``population``, or leave it out to choose how skewed a
    simulated one is. Every method gets the same samples.

    >>> coverage(range(50)).frame(method="BCa", n=20).caption
    'Of 600 BCa intervals, ...% cover the true mean (Monte Carlo error ...'
    """
    seed = as_seed(rng)
    yours = None if population is None else varying_column(population)
    centre, spread = (10, 3) if yours is None else (yours.mean(), yours.std())
    limits = (centre - 2 * spread, centre + 2.5 * spread)

    @cache
    def study(n: int, skew: str) -> CoverageStudy:
        world = stats.pearson3(SKEWS[skew], centre, spread) if yours is None else yours
        methods = list(METHODS.values())
        return coverage_study(world, n, methods=methods, samples=SAMPLES, reps=REPS, rng=seed)

    def draw(ax: Axes, *, method: str, n: int, skew: str = "") -> str:
        found = study(n, skew)
        first = found.intervals(METHODS[method])[:SHOWN]
        label = f"Intervals for the mean, from the first {SHOWN} samples"
        plots.intervals(first.low, first.high, found.truth, label=label, limits=limits, ax=ax)
        return _caption(method, found.table.set_index("method").loc[METHODS[method]])

    controls: dict[str, Control] = {
        "method": Choice("Method", list(METHODS), start="percentile"),
        "n": Slider("Sample size n", SIZES),
    }
    if yours is None:
        controls["skew"] = Choice("Skew", ["none", "strong", "extreme"], start="strong")
    predict = "Which method will come closest to 95% at n = 8? What will it cost?"
    return Explorer(draw, controls, predict=predict, height=4.2)


def _caption(method: str, row: Any) -> str:
    refused = f", {row.refused:.1%} refused" if row.refused else ""
    return (
        f"Of {SAMPLES} {method} intervals, {row.coverage:.1%} cover the true mean (Monte Carlo "
        f"error {row.mc_error:.1%}), with {row.too_low:.1%} too low and {row.too_high:.1%} too "
        f"high{refused}. Median width: {number(row.width)}."
    )
