"""Chapter 2: how the observed value and the alternative decide the p-value."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from coursekit import plots
from coursekit.engine.aliases import Floats, Seed
from coursekit.engine.batches import as_seed
from coursekit.engine.replicates import Replicates
from coursekit.explore.frame import Choice, Control, Explorer, Slider
from coursekit.methods.p_values import p_value
from coursekit.methods.testing import HypothesisTest
from coursekit.plots.bins import bin_edges, span
from coursekit.reports.text import number

REPS = 10_000


def tails(test: HypothesisTest | None = None, *, rng: Seed = 1) -> Explorer:
    """Move the observed value, choose the alternative, and see the p-value as a shaded tail.

    Give the result of a simulated or exact ``test`` to use its null distribution. Otherwise the
    null hypothesis is that a year's injuries are Poisson with mean 30.

    >>> tails().frame(observed=20, alternative="less").caption
    'Of 10,000 null values, 3... are 20 or lower, so the one-sided p-value is 0.03...'
    """
    if test is None:
        null = np.random.default_rng(as_seed(rng)).poisson(30, REPS).astype(float)
        label, start, side = "Injuries in a year, if the law does nothing", 20.0, "less"
    else:
        null = _null_values(test)
        label, start, side = test.label, test.statistic, test.alternative
    exact, by_size = (not test.p_value_se, test.by_size) if test else (False, False)
    values = _slider_values(null, start)
    texts = {value: text for text, value in values.items()}
    limits = span(np.array([*bin_edges(null)[[0, -1]], *values.values()]), 0.03)

    def draw(ax: Axes, *, observed: float, alternative: str) -> str:
        options = {"label": label, "by_size": by_size, "limits": limits}
        plots.null_distribution(null, observed, alternative, **options, ax=ax)  # type: ignore[arg-type]
        return _caption(
            Replicates.of(null, observed, exact=exact), texts[observed], alternative, by_size
        )

    controls: dict[str, Control] = {
        "observed": Slider("Observed value", values, start=start),
        "alternative": Choice("Alternative", ["less", "greater", "two-sided"], start=side),
    }
    predict = "For each alternative, which observed values will give a p-value below 0.05?"
    return Explorer(draw, controls, predict=predict)


def _null_values(test: HypothesisTest) -> Floats:
    if not isinstance(test, HypothesisTest):
        raise TypeError("This explorer takes a test's result: tails(ck.simulation_test(...)).")
    null = test.null_distribution
    if null is None:
        raise ValueError("This test used a formula, so it has no null values. Simulate the test.")
    if len(np.unique(null[np.isfinite(null)])) < 2 or not np.isfinite(test.statistic):
        raise ValueError("This explorer needs a statistic that is finite and varies. Try another.")
    return null


def _slider_values(null: Floats, observed: float) -> dict[str, float]:
    """Round numbers across the null distribution, and the value really observed."""
    finite = null[np.isfinite(null)]
    whole = bool(np.all(finite == finite.round()))
    locator = MaxNLocator(24, steps=[1, 2, 5, 10], integer=whole)
    ticks = np.asarray(locator.tick_values(*bin_edges(finite)[[0, -1]]))
    step = ticks[1] - ticks[0]
    inside = (finite.min() - step / 2 < ticks) & (ticks < finite.max() + step / 2)
    others = ticks[inside & (np.abs(ticks - observed) > step / 4)]
    decimals = max(0, int(np.ceil(-np.log10(step) - 1e-6))) + (not whole)
    return {f"{x:z,.{decimals}f}": float(x) for x in sorted([*others, observed])}


def _caption(null: Replicates, text: str, alternative: str, by_size: bool) -> str:
    p = p_value(null, alternative, by_size)
    if by_size and alternative == "two-sided":
        return (
            f"Of {len(null):,} null values, {len(null) - abs(null).below:,} are as far from 0 as "
            f"{text}, so the two-sided p-value is {number(p, digits=2)}."
        )
    counts = {"less": len(null) - null.above, "greater": len(null) - null.below}
    side = min(counts, key=counts.__getitem__) if alternative == "two-sided" else alternative
    verdict = "the one-sided p-value is"
    if alternative == "two-sided":
        verdict = "the two-sided p-value, twice this smaller tail but at most 1, is"
    return (
        f"Of {len(null):,} null values, {counts[side]:,} {'is' if counts[side] == 1 else 'are'} "
        f"{text} or {'lower' if side == 'less' else 'higher'}, "
        f"so {verdict} {number(p, digits=2)}."
    )
