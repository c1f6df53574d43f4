"""The sampling distribution: a statistic in many samples from a known population (chapter 1)."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Floats, Seed
from coursekit.engine.batches import as_seed, check_work, stream
from coursekit.engine.checks import check_number, check_reps
from coursekit.engine.intake import as_sample
from coursekit.engine.samples import Group
from coursekit.reports.text import Result, number
from coursekit.statistics import Statistic, prepare
from coursekit.studies.populations import (
    Population,
    Sizes,
    as_population,
    size_label,
)
from coursekit.studies.running import Job, run
from coursekit.studies.truth import true_value

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def sampling_distribution(
    population: Any,
    n: Any,
    statistic: Any = None,
    *,
    reps: int = 10_000,
    replace: bool = True,
    truth: float | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> "SamplingDistribution":
    """Draw `reps` samples of size `n` from a population, and compute the statistic of each.

    Parameters
    ----------
    population
        Data (a column or a table); a SciPy distribution such as `stats.expon()`; a function
        `simulate(n, rng)` that returns one sample; or a list of these, one for each group.
    n
        The sample size. For groups, one size for all or one for each, as in `n=(7, 9)`.
    statistic
        A name or a function. By default the mean, or the difference in means of two groups.
    replace
        Whether a population of data is sampled with replacement.
    truth
        The parameter's true value. It is computed for data, and for a named statistic of a
        SciPy distribution.
    executor
        A `concurrent.futures` executor to share the work. The answer is the same without it.

    Examples
    --------
    >>> import coursekit as ck
    >>> from scipy import stats
    >>> means = ck.sampling_distribution(stats.norm(100, 15), n=25, statistic="mean", rng=1)
    >>> means.truth, round(means.se), means.estimates.shape
    (100.0, 3, (10000,))
    """
    reps, world = check_reps(reps), as_population(population, replace)
    sizes, *others = world.sizes(n)
    if others:
        raise ValueError(f"n={n!r} is several sizes. Give one, and call again for the next.")
    check_work(reps, sum(sizes))
    theta, in_batches = try_statistic(world, sizes, statistic)
    truth = true_value(world, statistic, theta, sizes) if truth is None else truth
    work = partial(_all_at_once, theta) if in_batches else partial(_one_by_one, statistic)
    job = Job(partial(work, world, sizes), sum(sizes), most_in_a_piece=500)
    (pieces,) = run([job], reps, as_seed(rng), executor)
    if np.isfinite(estimates := np.concatenate(pieces)).sum() < 2:
        raise ValueError(f"The {theta.label} is undefined in nearly every sample. Use a larger n.")
    truth = None if truth is None else check_number(truth, "truth")
    return SamplingDistribution(estimates, truth, size_label(sizes), theta.label, str(world))


def try_statistic(world: Population, sizes: Sizes, statistic: Any) -> tuple[Statistic, bool]:
    """Check the statistic on a trial sample, and say whether it can take whole batches."""
    given = as_sample(world.samples(sizes, 1, stream(0, 0))[0], least=1)
    sample, theta = prepare(given, statistic)
    if theta.outputs:
        raise ValueError("A study needs a statistic that returns one number. Return just one.")
    return theta, sample is given and not any(s.simulate for s in world.sources)


def _all_at_once(
    theta: Statistic, world: Population, sizes: Sizes, count: int, rng: np.random.Generator
) -> Floats:
    return theta(*world.batches(sizes, count, rng))


def _one_by_one(
    statistic: Any, world: Population, sizes: Sizes, count: int, rng: np.random.Generator
) -> Floats:
    def estimate(parts: tuple[Any, ...]) -> float:
        if callable(statistic) and not isinstance(statistic, Statistic):
            return statistic(*parts)
        sample, theta = prepare(tuple(Group((part,)) for part in parts), statistic)
        return theta.of(sample)

    return np.array([estimate(parts) for parts in world.samples(sizes, count, rng)], dtype=float)


@dataclass(frozen=True, eq=False, repr=False)
class SamplingDistribution(Result):
    """The result of `sampling_distribution`: the `estimates`, their `mean`, `se` and `bias`.

    >>> import coursekit as ck
    >>> maxima = ck.sampling_distribution([1, 2, 3], n=2, statistic=max, replace=False, rng=1)
    >>> maxima.truth, round(maxima.bias, 1)
    (3.0, -0.3)
    """

    estimates: Floats
    truth: float | None
    n: int | str
    label: str
    source: str

    @property
    def reps(self) -> int:
        """The number of samples."""
        return len(self.estimates)

    @property
    def mean(self) -> float:
        """The average estimate."""
        return float(self._defined.mean())

    @property
    def se(self) -> float:
        """The standard error: the standard deviation of the estimates."""
        return float(self._defined.std(ddof=1))

    @property
    def bias(self) -> float:
        """How far the estimates lie, on average, above the truth."""
        if self.truth is None:
            raise ValueError("The bias needs the true value. Give it with truth=.")
        return self.mean - self.truth

    @property
    def table(self) -> pd.DataFrame:
        """The mean, standard error and bias, each with its Monte Carlo error."""
        root = np.sqrt(len(self._defined))
        squares = ((self._defined - self.mean) / (self.se or 1)) ** 2
        rows = [
            ("mean", self.mean, self.se / root),
            ("se", self.se, self.se * squares.std() / (2 * root)),
        ]
        if self.truth is not None:
            rows.append(("bias", self.bias, self.se / root))
        return pd.DataFrame(rows, columns=["quantity", "value", "mc_error"])

    def summary(self) -> list[str]:
        mean, error = number(self.mean, self.se), number(self.table.mc_error[0], digits=2)
        lines = [
            f"Sampling distribution of the {self.label}, in samples of {self.n}",
            f"The estimates average {mean} (Monte Carlo error {error}). "
            f"Their standard deviation, the standard error, is {number(self.se)}.",
        ]
        if self.truth is not None:
            truth, bias = number(self.truth, self.se), number(self.bias, self.se)
            lines.append(f"The true value is {truth}, so the bias is about {bias}.")
        lines.append(f"This rests on {self.reps:,} samples from {self.source}.")
        if undefined := self.reps - len(self._defined):
            lines.append(f"It leaves out {undefined:,} whose statistic was undefined or infinite.")
        return lines

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw a histogram of the estimates, with the truth marked."""
        from coursekit import plots

        marks = {} if self.truth is None else {"truth": self.truth}
        return plots.histogram(
            self.estimates, role="sampling", label=self.label, marks=marks, ax=ax
        )

    @property
    def _defined(self) -> Floats:
        return self.estimates[np.isfinite(self.estimates)]
