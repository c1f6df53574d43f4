"""Chapter 1: a population, one sample, and the sampling distribution of a statistic."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import stats

from coursekit import datasets, plots
from coursekit.engine.aliases import Floats, Seed
from coursekit.engine.batches import as_seed
from coursekit.explore.frame import Choice, Control, Explorer, Slider
from coursekit.explore.inputs import column_names, drawable
from coursekit.reports.text import number
from coursekit.statistics import quantile
from coursekit.studies.sampling import sampling_distribution

SIZES = [1, 2, 4, 9, 25, 100]
LEVELS = {"mean": None, "median": 0.5, "maximum": 1.0}
REPS = 4000


def sampling(population: Any = None, *, rng: Seed = 1) -> Explorer:
    """See the three distributions change with the population, the statistic and n.

    Give one column of numbers as the ``population``, or leave it out to choose among the ages
    of the pennies and three made-up shapes. Samples are drawn with replacement.

    >>> sampling([2, 8, 20]).frame(n=4).caption
    "The population's SD is 7.48. In samples of 4, the mean has standard error 3... and bias ..."
    """
    seed = as_seed(rng)
    worlds = _shapes() if population is None else {"yours": _yours(population)}

    def draw(ax: Axes, *, n: int, statistic: str, population: str = "yours") -> str:
        values, label = worlds[population]
        level = LEVELS[statistic]
        theta = statistic if level is None else quantile(level)
        many = sampling_distribution(values, n, theta, reps=REPS, rng=seed)
        sample = np.random.default_rng([seed, n]).choice(values, n)
        estimate = sample.mean() if level is None else np.quantile(sample, level)
        plots.three_distributions(
            values,
            sample,
            many.estimates,
            truth=many.mean - many.bias,
            estimate=float(estimate),
            statistic=statistic,
            label=label,
            ax=ax,
        )
        # Digits of the bias finer than its Monte Carlo error would be noise.
        noise = 4 * many.se / REPS**0.5
        bias = "close to 0" if abs(many.bias) <= noise else f"about {number(many.bias, digits=2)}"
        return (
            f"The population's SD is {number(values.std())}. In samples of {n}, the {statistic} "
            f"has standard error {number(many.se)} and bias {bias}."
        )

    controls: dict[str, Control] = {
        "n": Slider("Sample size n", SIZES, start=25),
        "statistic": Choice("Statistic", list(LEVELS)),
    }
    if len(worlds) > 1:
        controls["population"] = Choice("Population", list(worlds))
    predict = "As n grows, which of the three distributions will get narrower?"
    return Explorer(draw, controls, predict=predict, height=4.2)


def _shapes() -> dict[str, tuple[Floats, str]]:
    """Each population and its axis label. Evenly spaced quantiles give smooth shapes."""
    levels = (np.arange(2000) + 0.5) / 2000
    hump = stats.norm(0, 4).ppf(levels)
    made_up = "Made-up values"
    return {
        "pennies": (datasets.load("pennies").age.to_numpy(float), "Age of a penny (years)"),
        "bell": (stats.norm(30, 8).ppf(levels), made_up),
        "skewed": (stats.expon(0, 8).ppf(levels), made_up),
        "two humps": (np.concatenate([15 + hump, 45 + hump]), made_up),
    }


def _yours(population: Any) -> tuple[Floats, str]:
    (group,) = drawable(population)
    return group.columns[0], column_names(group)[0]
