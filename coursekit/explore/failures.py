"""Chapter 8: the true sampling distribution, beside the bootstraps of several samples."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from coursekit import datasets, plots
from coursekit.engine.aliases import Floats, Seed
from coursekit.engine.batches import as_seed, stream
from coursekit.explore.frame import Choice, Control, Explorer, Slider
from coursekit.explore.inputs import drawable
from coursekit.explore.populations import dependent_series
from coursekit.methods.bootstrap import bootstrap
from coursekit.statistics import quantile
from coursekit.studies import coverage_study, sampling_distribution
from coursekit.studies.populations import as_population

SIZES = [5, 20, 80, 320]
SHOWN = 4  # samples whose bootstraps are drawn
SAMPLES = 200  # samples behind the coverage in the caption


def failures(population: Any = None, *, rng: Seed = 1) -> Explorer:
    """See whether the bootstraps of four samples resemble the true sampling distribution.

    With no ``population`` it offers five troubles. Otherwise give one column of numbers, which is
    sampled with replacement, and choose among its mean, median and maximum.

    >>> failures().frame(case="maximum", n=320).caption
    'The maximum of 320 simulated values from 0 to 10. ... covers the truth in 0 of 200 ...'
    """
    seed = as_seed(rng)
    cases = _troubles() if population is None else _statistics_of(population)

    def draw(ax: Axes, *, case: str, n: int) -> str:
        now = cases[case]
        world = {"population": now.population, "n": n, "statistic": now.statistic, "rng": seed}
        estimates = sampling_distribution(**world, reps=2000).estimates
        samples = as_population(now.population).samples((n,), SHOWN, stream(seed, n))
        fits = [bootstrap(*each, statistic=now.statistic, reps=2000, rng=seed) for each in samples]
        replicates = [fit.replicates for fit in fits]
        label = now.name.capitalize()
        plots.bootstraps_against_truth(estimates, replicates, now.truth, label=label, ax=ax)
        study = coverage_study(
            **world, methods="percentile", truth=now.truth, samples=SAMPLES, reps=400
        )
        return (
            f"The {now.name} of {n} {now.units}. The 95% percentile interval covers the truth in "
            f"{study.intervals().covers.sum()} of {SAMPLES} samples; it should in about "
            f"{0.95 * SAMPLES:.0f}."
        )

    controls: dict[str, Control] = {
        "case": Choice("Trouble" if population is None else "Statistic", list(cases)),
        "n": Slider("Sample size n", SIZES),
    }
    predict = "In which of these cases will a larger sample put the bootstrap right?"
    return Explorer(draw, controls, predict=predict, height=4.4)


@dataclass(frozen=True)
class _Case:
    population: Any
    statistic: Any
    truth: float
    name: str
    units: str


def _troubles() -> dict[str, _Case]:
    houses = datasets.load("houses")
    prices = houses.price.to_numpy() / 1000
    favoured = np.repeat(prices, np.where(houses.fireplace, 3, 1))
    of_prices = partial(_Case, statistic="mean", truth=prices.mean(), name="mean")
    return {
        "small sample": of_prices(prices, units="house prices, in thousands of dollars"),
        "maximum": _Case(_uniform, quantile(1), 10, "maximum", "simulated values from 0 to 10"),
        "heavy tail": _Case(_pareto, "mean", 3, "mean", "simulated values with a heavy tail"),
        "dependence": _Case(dependent_series, "mean", 0, "mean", "values of a simulated series"),
        "biased sample": of_prices(favoured, units="house prices, drawn to favour fireplaces"),
    }


def _uniform(n: int, rng: np.random.Generator) -> Floats:
    return rng.uniform(0, 10, n)


def _pareto(n: int, rng: np.random.Generator) -> Floats:
    return 1 + rng.pareto(1.5, n)


def _statistics_of(population: Any) -> dict[str, _Case]:
    (group,) = drawable(population)
    (values,) = group.columns
    of_values = partial(_Case, values, units="values")
    return {
        "mean": of_values("mean", values.mean(), "mean"),
        "median": of_values("median", float(np.median(values)), "median"),
        "maximum": of_values(quantile(1), values.max(), "maximum"),
    }
