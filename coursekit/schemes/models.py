"""Schemes that draw new values from a model of the data."""

from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from coursekit.engine import distributions
from coursekit.engine.aliases import Floats
from coursekit.engine.batches import Sampler, stream
from coursekit.engine.checks import check_number
from coursekit.engine.resamples import Resamples, Simulated
from coursekit.engine.samples import Group, Sample
from coursekit.engine.shortcuts.counts import uniform_rows
from coursekit.schemes.scheme import Prepared, Scheme
from coursekit.statistics import Statistic

# A world this many times the sample pins a parameter down to a twentieth of its SE.
WORLD_MULTIPLE = 400
WORLD_ROWS = 2_000_000
TRIAL_DRAWS = 100

_fitted: WeakKeyDictionary[Group, dict[Any, Any]] = WeakKeyDictionary()


class Population(Scheme):
    """A scheme that draws independent rows from a stand-in for the population."""

    is_population = True

    def values(
        self, group: Group, shape: tuple[int, int], rng: np.random.Generator
    ) -> list[Floats]:
        raise NotImplementedError

    def plain(self, group: Group) -> Sampler:
        def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
            return [Simulated(group, *self.values(group, (size, group.n), rng))]

        return Sampler.plain(draw, group.n)

    def world_value(self, sample: Sample, statistic: Statistic, seed: int) -> float | None:
        # A user's function might not cope with huge samples, and a test statistic grows with n.
        if statistic.is_custom or statistic.is_standardised:
            return None
        rng, values = stream(seed, 2**32), []
        rows = [min(WORLD_MULTIPLE * group.n, max(WORLD_ROWS, group.n)) for group in sample]
        for _ in range(-(-WORLD_MULTIPLE * max(group.n for group in sample) // max(rows))):
            world = [
                Simulated(group, *self.values(group, (1, count), rng))
                for group, count in zip(sample, rows, strict=True)
            ]
            values.append(statistic(*world)[0])
        per_sample = sample[0].n / rows[0] if statistic.is_total else 1
        return float(np.mean(values)) * per_sample


class Parametric(Population):
    """Draw from a SciPy distribution in place of the sample.

    A family such as `stats.gamma` is fitted to each group by maximum likelihood. Keywords hold
    parameters fixed, as in `Parametric(stats.binom, n=10)`, and families for positive quantities
    have `loc=0` unless told otherwise. A frozen one such as `stats.norm(0, 1)` is used as it is.

    >>> import coursekit as ck
    >>> from scipy import stats
    >>> fit = ck.bootstrap([2, 4, 6, 8], statistic="mean", scheme=ck.Parametric(stats.expon), rng=1)
    >>> round(fit.se, 1)
    2.5
    """

    def __init__(self, distribution: Any, **fixed: float) -> None:
        if not distributions.is_distribution(distribution):
            raise TypeError(
                f"{distribution!r} is not a SciPy distribution. "
                "Pass a family to fit, such as stats.norm, or one member, such as stats.norm(0, 1)."
            )
        if fixed and not distributions.is_family(distribution):
            raise ValueError(
                "This distribution already has its parameters. Leave out the keywords."
            )
        self.distribution, self.fixed = distribution, fixed

    def __repr__(self) -> str:
        return f"Parametric({distributions.describe(self.distribution)})"

    def model(self, group: Group) -> Any:
        """The distribution that stands in for this group's population."""
        if not distributions.is_family(self.distribution):
            return self.distribution
        models = _fitted.setdefault(group, {})
        if self not in models:
            models[self] = distributions.fit(self.distribution, group.columns, self.fixed)
        return models[self]

    def prepare(self, sample: Sample, statistic: Statistic) -> Prepared:
        for group in sample:
            self.model(group)  # fit once, before any threads start
        if statistic.is_binary or statistic.of_categories or statistic.of_labels:
            self._check_draws_labels(sample, statistic)
        return super().prepare(sample, statistic)

    def intervals(self, sample: Sample, statistic: Statistic) -> tuple[str, ...]:
        if statistic.is_custom:
            return ("expanded",)  # BCa would mistake the gap between model and sample for bias.
        return ("t", "expanded bca") if statistic.se else ("expanded bca",)

    def limits(self, group: Group) -> tuple[float, float] | None:
        model = self.model(group)
        is_fitted = distributions.is_family(self.distribution) and hasattr(model, "support")
        return model.support() if is_fitted else None

    def values(
        self, group: Group, shape: tuple[int, int], rng: np.random.Generator
    ) -> list[Floats]:
        drawn = distributions.draw_from(self.model(group), shape, rng).reshape(*shape, -1)
        if drawn.shape[2] != len(group.columns):
            raise ValueError(
                f"The distribution draws rows of {drawn.shape[2]}, but the data have "
                f"{len(group.columns)} columns. Choose one that matches the data."
            )
        return list(np.moveaxis(drawn, 2, 0))

    def _check_draws_labels(self, sample: Sample, statistic: Statistic) -> None:
        for group in sample:
            drawn = self.values(group, (1, TRIAL_DRAWS), stream(0, 0))[-1]
            if statistic.of_categories or not np.isin(drawn, (0, 1)).all():
                raise ValueError(
                    f"The {statistic.label} needs 0s and 1s or categories, but {self!r} draws "
                    "other values. Leave out scheme=, or use scipy.stats.bernoulli for 0s and 1s."
                )

    def describe(self, sample: Sample) -> str:
        models = " and ".join(distributions.describe(self.model(group)) for group in sample)
        fitted = "the fitted " if distributions.is_family(self.distribution) else ""
        return f"simulated from {fitted}{models}"


@dataclass(frozen=True)
class Smoothed(Population):
    """Draw with replacement, then add normal noise whose SD is `bandwidth`.

    The noise adds to the variance; `shrink=True` pulls the values towards their mean to undo
    that. For a table, give one bandwidth for each column.

    >>> import coursekit as ck
    >>> fit = ck.bootstrap([1, 2, 3, 4, 5], statistic="median", scheme=ck.Smoothed(0.5), rng=1)
    >>> len(set(fit.replicates))
    10000
    """

    bandwidth: Any
    shrink: bool = False

    def __post_init__(self) -> None:
        if any(check_number(h, "bandwidth") < 0 for h in np.ravel(self.bandwidth).tolist()):
            raise ValueError("A bandwidth is the SD of the noise, so it cannot be negative.")

    def prepare(self, sample: Sample, statistic: Statistic) -> Prepared:
        if statistic.is_binary or statistic.of_categories or statistic.of_labels:
            raise ValueError("Categories cannot be smoothed. Leave out scheme=.")
        if any(len(group.columns) != np.size(self.bandwidth) for group in sample):
            raise ValueError("Give one bandwidth for each column, in that column's units.")
        return super().prepare(sample, statistic)

    def intervals(self, sample: Sample, statistic: Statistic) -> tuple[str, ...]:
        with_se = [method for method in statistic.intervals if method in ("t", "expanded t")]
        return (*with_se, "expanded bca")

    def values(
        self, group: Group, shape: tuple[int, int], rng: np.random.Generator
    ) -> list[Floats]:
        rows, columns = uniform_rows(group.n, shape, rng), []
        for x, h in zip(group.columns, np.ravel(self.bandwidth), strict=True):
            smoothed = x[rows] + h * rng.standard_normal(shape)
            if self.shrink and h > 0:
                smoothed = x.mean() + (smoothed - x.mean()) * np.sqrt(x.var() / (x.var() + h**2))
            columns.append(smoothed)
        return columns

    def describe(self, sample: Sample) -> str:
        widths = ", ".join(f"{h:.4g}" for h in np.ravel(self.bandwidth))
        return f"drawn with replacement and smoothed with bandwidth {widths}"


class Regression(Scheme):
    """A scheme that keeps the predictors, and gives the last column new errors about its fit."""

    fewest_units, keeps_predictors = 4, True

    def errors(self, residuals: Floats, size: int, rng: np.random.Generator) -> Floats:
        raise NotImplementedError

    def prepare(self, sample: Sample, statistic: Statistic) -> Prepared:
        if statistic.is_binary or statistic.of_categories or statistic.of_labels:
            raise ValueError(f"{self!r} makes new numbers, not categories. Leave out scheme=.")
        sample, statistic, _ = super().prepare(sample, statistic)
        for group in sample:
            if len(group.columns) < 2:
                raise ValueError(
                    f"{self!r} needs a table with the predictor first and the response last, "
                    "such as table[['x', 'y']]."
                )
            if group.n <= len(group.columns):
                raise ValueError("The fit passes through every point, so no residuals are left.")
        return Prepared(sample, statistic, self)

    def separates(self, sample: Sample) -> bool:
        return False  # The groups are the predictors.

    def plain(self, group: Group) -> Sampler:
        *predictors, y = group.columns
        design = np.column_stack([(x - x.mean()) / (x.std() or 1) for x in predictors])
        fitted = y.mean() + design @ np.linalg.lstsq(design, y - y.mean())[0]
        residuals = y - fitted

        def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
            return [Simulated(group, *predictors, fitted + self.errors(residuals, size, rng))]

        return Sampler.plain(draw, group.n)


@dataclass(frozen=True)
class Residuals(Regression):
    """Keep x, and add resampled raw residuals to the fitted line. Assumes equal scatter.

    >>> import coursekit as ck
    >>> wear = ck.datasets.load("devices")[["hours", "amount"]]
    >>> round(ck.bootstrap(wear, statistic="slope", scheme=ck.Residuals(), rng=1).se, 3)
    0.004
    """

    def errors(self, residuals: Floats, size: int, rng: np.random.Generator) -> Floats:
        return residuals[uniform_rows(len(residuals), (size, len(residuals)), rng)]

    def intervals(self, sample: Sample, statistic: Statistic) -> tuple[str, ...]:
        return ("t",) if statistic.se else ("jackknife",)

    def describe(self, sample: Sample) -> str:
        return "made by adding resampled residuals to the fitted values"


@dataclass(frozen=True)
class Wild(Regression):
    """Keep x, and give each point's own residual a random sign. Allows unequal scatter.

    >>> import coursekit as ck
    >>> wear = ck.datasets.load("devices")[["hours", "amount"]]
    >>> round(ck.bootstrap(wear, statistic="slope", scheme=ck.Wild(), rng=1).se, 3)
    0.004
    """

    def errors(self, residuals: Floats, size: int, rng: np.random.Generator) -> Floats:
        return residuals * (2.0 * uniform_rows(2, (size, len(residuals)), rng) - 1)

    def too_few_units(self, sample: Sample) -> str:
        # A group's own few residuals are all that this scheme knows of its scatter.
        for x in (x for group in sample for x in group.columns[:-1]):
            counts = np.unique(x, return_counts=True)[1]
            if len(counts) == 2 and counts.min() < self.fewest_units:
                return (
                    f"one value of a predictor has only {counts.min()} of the rows (it takes "
                    f"{self.fewest_units}). If the scatter is equal, use ck.Residuals()."
                )
        return super().too_few_units(sample)

    def intervals(self, sample: Sample, statistic: Statistic) -> tuple[str, ...]:
        return ("jackknife",)

    def describe(self, sample: Sample) -> str:
        return "made by giving each residual a random sign"
