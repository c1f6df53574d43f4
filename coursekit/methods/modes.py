"""How many modes? Kernel density estimates and Silverman's test (chapter 13)."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from coursekit.engine.aliases import Floats, Seed
from coursekit.engine.batches import as_seed, replicate
from coursekit.engine.checks import check_count, check_number, check_reps
from coursekit.engine.density import count_peaks, heights, peaks, plotting_grid
from coursekit.engine.intake import as_sample
from coursekit.engine.replicates import Replicates
from coursekit.engine.samples import Group, middle
from coursekit.methods.p_values import monte_carlo_error, p_value
from coursekit.methods.testing import HypothesisTest
from coursekit.reports.text import Result, listed, number
from coursekit.schemes import Smoothed

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def kernel_density(data: Any, bandwidth: float) -> "KernelDensity":
    """Estimate a density by averaging normal curves, one centred on each value.

    The `bandwidth` h is the SD of each curve, in the data's own units.

    >>> import coursekit as ck
    >>> estimate = ck.kernel_density([1, 2, 9], bandwidth=1)
    >>> estimate.modes.round(1).tolist(), round(estimate(9), 3)
    ([1.5, 9.0], 0.133)
    """
    if check_number(bandwidth, "bandwidth") <= 0:
        raise ValueError(f"bandwidth={bandwidth} is the SD of each curve, so it must be above 0.")
    return KernelDensity(np.sort(_one_column(data).columns[0]), float(bandwidth))


def count_modes(data: Any, bandwidth: float) -> int:
    """The number of peaks of the kernel density estimate. It never rises as the bandwidth grows.

    >>> import coursekit as ck
    >>> [ck.count_modes([1, 2, 9], bandwidth=h) for h in (0.1, 1, 10)]
    [3, 2, 1]
    """
    return len(kernel_density(data, bandwidth).modes)


def critical_bandwidth(data: Any, modes: int = 1) -> float:
    """The smallest bandwidth that leaves at most this many modes, good to about 1 part in 10,000.

    >>> import coursekit as ck
    >>> round(ck.critical_bandwidth(ck.datasets.load("stamps").thickness, modes=1), 5)
    0.00673
    """
    group, k = _one_column(data), check_count(modes, "modes")
    _check_enough_values(group, k)
    (x,) = group.columns
    # The range is always enough. Halve it until there are too many modes, then close in.
    too_small = float(np.ptp(x))
    while len(peaks(x, too_small)) <= k:
        too_small /= 2
    enough = 2 * too_small
    while enough - too_small > 1e-6 * enough:
        h = (too_small + enough) / 2
        too_small, enough = (too_small, h) if len(peaks(x, h)) <= k else (h, enough)
    return enough


def multimodality_test(
    data: Any, modes: int = 1, *, reps: int = 10_000, rng: Seed = None
) -> "MultimodalityTest":
    """Silverman's test of whether a population has at most this many modes.

    If it has more, a large bandwidth is needed to smooth them away. So the statistic is the
    critical bandwidth, and the null world is the density estimate at that bandwidth.

    >>> import coursekit as ck
    >>> test = ck.multimodality_test(ck.datasets.load("stamps").thickness, reps=1000, rng=1)
    >>> round(test.statistic, 5), test.p_value < 0.01
    (0.00673, True)
    """
    reps, seed, k = check_reps(reps), as_seed(rng), check_count(modes, "modes")
    (x,) = _one_column(data).columns
    h = critical_bandwidth(data, k)
    # Measured in bandwidths from their middle, the data are the same whatever their units.
    standardised = Group(((x - middle(x)) / h,))
    null_world = Smoothed(bandwidth=1, shrink=True).plain(standardised)
    counts = replicate(lambda batch: count_peaks(batch.columns[0], 1), null_world, reps, seed)
    # A resample needs a larger bandwidth than h just when it has more than k modes at h.
    # Having exactly k is not extreme: the data themselves have k there.
    null = Replicates(counts, observed=k + 1)
    p = p_value(null, "greater")
    se = monte_carlo_error(p, null)
    return MultimodalityTest(
        statistic=h,
        p_value=p,
        p_value_se=se,
        null_distribution=counts,
        alternative="greater",
        title=f"Silverman's test, from {len(x):,} observations",
        null_hypothesis=f"the population has {'one mode' if k == 1 else f'at most {k} modes'}",
        label="critical bandwidth",
        basis=f"It rests on {reps:,} smoothed resamples, of which {np.sum(counts > k):,} had more "
        f"than {_modes(k)} at that bandwidth.",
        notes=(
            "The test is often conservative: a large p-value does not rule out more modes. "
            "But long tails or a flat top can give a small one, so plot the data.",
        ),
        modes=k,
    )


@dataclass(frozen=True, eq=False, repr=False)
class KernelDensity(Result):
    """The result of `kernel_density`. Call it for the density's height at any points.

    >>> import coursekit as ck
    >>> ck.kernel_density([0, 1], bandwidth=0.25)([0, 0.5]).round(2).tolist()
    [0.8, 0.22]
    """

    data: Floats
    bandwidth: float

    def __call__(self, at: Any) -> Any:
        points = np.asarray(at, dtype=float)
        density = heights(self.data, self.bandwidth, points.ravel()).reshape(points.shape)
        return density if points.ndim else float(density)

    @cached_property
    def modes(self) -> Floats:
        """Where the peaks are, from left to right."""
        found = peaks(self.data, self.bandwidth)
        found.flags.writeable = False
        return found

    @property
    def grid(self) -> Floats:
        """Points at which to draw the curve, close enough together to show every peak."""
        return np.union1d(plotting_grid(self.data, self.bandwidth), self.modes)

    def summary(self) -> list[str]:
        places = [number(mode, self.bandwidth, digits=2) for mode in self.modes[:10]]
        places += [f"{len(self.modes) - 10:,} more places"] * (len(self.modes) > 10)
        return [
            f"Kernel density estimate, from {len(self.data):,} observations",
            f"With bandwidth {number(self.bandwidth)} it has {_modes(len(self.modes))}, "
            f"at {listed(places)}.",
        ]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the curve, with the data below it and a pointer at each mode."""
        from coursekit import plots

        grid = self.grid
        return plots.density(grid, self(grid), data=self.data, modes=self.modes, ax=ax)


@dataclass(frozen=True, eq=False, repr=False)
class MultimodalityTest(HypothesisTest):
    """The result of `multimodality_test`.

    `statistic` is the critical bandwidth. `null_distribution` holds each resample's number of
    modes at that bandwidth, so the extreme resamples are those with more than `modes`.

    >>> import coursekit as ck
    >>> test = ck.multimodality_test([1, 2, 3, 11, 12, 13], reps=99, rng=1)
    >>> test.p_value == (int(sum(test.null_distribution > test.modes)) + 1) / 100
    True
    """

    modes: int = 1

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the resamples' numbers of modes, with those above the hypothesis shaded."""
        from coursekit import plots

        label = f"Modes at bandwidth {number(self.statistic)}"
        ax = plots.null_distribution(
            self.null_distribution, self.modes + 0.5, "greater", label=label, ax=ax
        )
        # What was observed is a bandwidth, so the line marks the hypothesis instead.
        ax.lines[-1].set_label(f"limit of {_modes(self.modes)}")
        ax.locator_params(axis="x", integer=True)
        return plots.legend(ax)

    @property
    def _scale(self) -> float:
        return self.statistic


def _one_column(data: Any) -> Group:
    (group,) = as_sample([data])
    if len(group.raw_columns) != 1:
        raise ValueError(
            f"Modes are counted in one column, and this table has {len(group.raw_columns)}. "
            "Choose one, as in table['thickness']."
        )
    return group


def _check_enough_values(group: Group, k: int) -> None:
    distinct = 1 + int(np.sum(np.diff(np.sort(group.columns[0])) > group.rounding[0]))
    if distinct <= k:
        raise ValueError(
            f"The data have {distinct} distinct value{'s' * (distinct > 1)}, so no bandwidth gives "
            f"more than {_modes(k)}. Modes need measurements with more distinct values than that."
        )


def _modes(count: int) -> str:
    return f"{count:,} mode{'s' * (count != 1)}"
