"""Chapter 9: the curve that theory predicts, over the null distribution that really arises."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import stats

from coursekit import plots
from coursekit.engine.aliases import Floats, Seed
from coursekit.engine.batches import as_seed
from coursekit.explore.frame import Choice, Control, Explorer, Slider
from coursekit.explore.inputs import varying_column
from coursekit.explore.populations import SKEWS
from coursekit.studies.sampling import sampling_distribution

SIZES = [5, 10, 20, 30, 50, 100, 200, 500]
RATES = {"none": 0.5, "mild": 0.25, "strong": 0.15, "extreme": 0.05}  # about as skewed as SKEWS
REPS = 10_000


def theory(population: Any = None, *, rng: Seed = 1) -> Explorer:
    """See how often a t or z test rejects a true null hypothesis, as n and skew change.

    Give one column of numbers as the ``population`` to try the t test on samples from it.

    >>> theory().frame(n=10, skew="none").caption
    'Samples of 10 from a normal population: the t test rejects a true null 2...% of the time...'
    """
    seed = as_seed(rng)
    yours = None if population is None else varying_column(population)

    def draw(ax: Axes, *, n: int, skew: str = "", test: str = "t") -> str:
        if test == "z":
            source, curve = f"0s and 1s with p = {RATES[skew]}", stats.norm()
            values = _z_values(RATES[skew], n, seed)
        else:
            source, world = _centred_population(yours, skew)
            values = sampling_distribution(world, n, "t", reps=REPS, rng=seed).estimates
            curve = stats.t(n - 1)
        ax.set_ylim(0, 0.48)
        plots.curve_check(values, curve, label=f"{test} statistic, when the null is true", ax=ax)
        low, high = curve.interval(0.95)
        return (
            f"Samples of {n} from {source}: the {test} test rejects a true null "
            f"{np.mean(values < low):.1%} of the time on the left and "
            f"{np.mean(values > high):.1%} on the right. Theory says 2.5% each."
        )

    controls: dict[str, Control] = {"n": Slider("Sample size n", SIZES, start=30)}
    if yours is None:
        controls["skew"] = Choice("Skew", list(SKEWS), start="strong")
        controls["test"] = Choice("Test", {"t, for a mean": "t", "z, for a proportion": "z"})
    predict = "How large must n be for both tails to be near 2.5%? Is 500 enough?"
    return Explorer(draw, controls, predict=predict)


def _centred_population(yours: Floats | None, skew: str) -> tuple[str, Any]:
    """Its description, and the population with mean 0, which is what "t" tests."""
    if yours is not None:
        return "your population", yours - yours.mean()
    name = f"a population with {skew} skew" if SKEWS[skew] else "a normal population"
    return name, stats.pearson3(SKEWS[skew])


def _z_values(p: float, n: int, seed: int) -> Floats:
    shares = sampling_distribution(stats.bernoulli(p), n, "prop", reps=REPS, rng=seed).estimates
    return (shares - p) / np.sqrt(p * (1 - p) / n)
