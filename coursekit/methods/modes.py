"""How many modes? Kernel density estimates, and two tests that rest on them (chapter 13).

Both tests smooth the data just enough to leave k modes, and draw from that null world.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from coursekit.engine import density
from coursekit.engine.aliases import Floats, Seed
from coursekit.engine.batches import as_seed, replicate
from coursekit.engine.checks import check_count, check_number, check_reps, choose
from coursekit.engine.intake import as_sample
from coursekit.engine.replicates import Replicates
from coursekit.engine.samples import Group, middle
from coursekit.methods.p_values import monte_carlo_error, p_value
from coursekit.methods.testing import HypothesisTest
from coursekit.reports import modes as report
from coursekit.reports.text import Result
from coursekit.schemes import Smoothed

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def silverman_test(group: Group, k: int, reps: int, seed: int) -> "MultimodalityTest":
    """Efron and Tibshirani, section 16.5: does it take unusual smoothing to leave k modes?"""
    (x,) = group.columns
    h = critical_bandwidth(x, k)
    # Measured in bandwidths from their middle, the data are the same whatever their units.
    world = Smoothed(bandwidth=1, shrink=True).plain(Group(((x - middle(x)) / h,)))
    counts = replicate(lambda batch: density.count_peaks(batch.columns[0], 1), world, reps, seed)
    # A resample needs a larger bandwidth than h just when it has more than k modes at h.
    null = Replicates(counts, observed=k + 1)
    p = p_value(null, "greater")
    se = monte_carlo_error(p, null)
    fields = report.silverman(len(x), k, h, counts)
    return MultimodalityTest(statistic=h, p_value=p, p_value_se=se, **fields)


def valley_test(group: Group, k: int, reps: int, seed: int) -> "MultimodalityTest":
    """With half the smoothing that leaves k sizeable modes, is the extra valley unusually deep?"""
    (raw,), n = group.columns, group.n
    fewest = max(3, math.ceil(n / max(10, 2 * (k + 1))))  # The values that a mode must hold.
    if n < (k + 1) * fewest:
        raise ValueError(report.too_few(n, k, fewest))
    x, step, distinct = density.spread_ties(raw - middle(raw), group.rounding[0])
    h = density.valley_bandwidth(x, k, fewest, step, distinct)

    def depths(batch: Any) -> Floats:
        # Folding the noise back at the data's ends keeps a flat top from becoming a dome.
        folded = density.fold(batch.columns[0], x.min() / h, x.max() / h)
        # Restore the width of the middle, not the variance, which one stray could decide.
        scale = density.inner_width(x / h, fewest) / density.inner_width(folded, fewest)
        return density.valley_depths(folded * scale.clip(0.5, 2)[:, np.newaxis], 0.5, k, fewest)

    depth, null, p, se = 0.0, None, 1.0, 0.0  # If no bandwidth gives an extra valley.
    if h > 0:
        depth = float(density.valley_depths(x[np.newaxis], h / 2, k, fewest)[0])
        null = replicate(depths, Smoothed(bandwidth=1).plain(Group((x / h,))), reps, seed)
        p = p_value(replicates := Replicates(null, depth), "greater")
        se = monte_carlo_error(p, replicates)
    fields = report.valleys(n, k, h, null, fewest, step if distinct < n else None)
    return MultimodalityTest(statistic=depth, p_value=p, p_value_se=se, **fields)


def multimodality_test(
    data: Any, modes: int = 1, *, method: str = "valleys", reps: int = 10_000, rng: Seed = None
) -> "MultimodalityTest":
    """Test whether a population has at most this many modes.

    "silverman" is the textbook test, whose statistic is the critical bandwidth. Strays in a tail,
    a flat top and rounding all fool it. "valleys" counts a mode only if it holds a tenth of the
    data (for `modes` above 4, half an equal share) and at least 3 values. Its statistic is the
    depth of the extra valley.

    >>> import coursekit as ck
    >>> stamps = ck.datasets.load("stamps").thickness
    >>> ck.multimodality_test(stamps, reps=1000, rng=1).p_value < 0.01
    True
    >>> round(ck.multimodality_test(stamps, method="silverman", reps=1000, rng=1).statistic, 5)
    0.00673
    """
    reps, seed, k = check_reps(reps), as_seed(rng), check_count(modes, "modes")
    tests = {"valleys": valley_test, "silverman": silverman_test}
    return tests[choose(method, tests, "method")](_varied_column(data, k), k, reps, seed)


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
    k = check_count(modes, "modes")
    (x,) = _varied_column(data, k).columns
    widest = float(np.ptp(x))
    return density.smallest_bandwidth(lambda h: len(density.peaks(x, h)) > k, widest, 1e-6)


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
        heights = density.heights(self.data, self.bandwidth, points.ravel()).reshape(points.shape)
        return heights if points.ndim else float(heights)

    @cached_property
    def modes(self) -> Floats:
        """Where the peaks are, from left to right."""
        found = density.peaks(self.data, self.bandwidth)
        found.flags.writeable = False
        return found

    @property
    def grid(self) -> Floats:
        """Points at which to draw the curve, close enough together to show every peak."""
        return np.union1d(density.plotting_grid(self.data, self.bandwidth), self.modes)

    def summary(self) -> list[str]:
        return report.estimate(len(self.data), self.bandwidth, self.modes)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the curve, with the data below it and a pointer at each mode."""
        return report.plot_estimate(self, ax)


@dataclass(frozen=True, eq=False, repr=False)
class MultimodalityTest(HypothesisTest):
    """The result of `multimodality_test`. Its null world was smoothed with `bandwidth`.

    For "valleys", `statistic` and `null_distribution` are depths. For "silverman", `statistic` is
    the critical bandwidth, and `null_distribution` holds each resample's number of modes there.

    >>> import coursekit as ck
    >>> test = ck.multimodality_test([1, 2, 3, 11, 12, 13], method="silverman", reps=99, rng=1)
    >>> test.p_value == (int(sum(test.null_distribution > test.modes)) + 1) / 100
    True
    """

    modes: int = 1
    method: str = "valleys"
    bandwidth: float = 0.0

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the resamples' depths, or their numbers of modes, with the extreme ones shaded."""
        return report.plot_test(self, ax)

    @property
    def _scale(self) -> float:
        return self.statistic


def _one_column(data: Any) -> Group:
    (group,) = as_sample([data], any_size=True)
    if len(group.raw_columns) != 1:
        raise ValueError(report.not_one_column(len(group.raw_columns)))
    return group


def _varied_column(data: Any, k: int) -> Group:
    group = _one_column(data)
    distinct = 1 + int(np.sum(np.diff(np.sort(group.columns[0])) > group.rounding[0]))
    if distinct <= k:
        raise ValueError(report.too_few_distinct(distinct, k))
    return group
