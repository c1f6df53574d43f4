"""A Gaussian kernel density estimate and its modes and valleys, quickly and without false ones.

A mode is where the density's slope turns from rising to falling. The slope is found on a fine
grid by the fast Fourier transform. The constants are in bandwidths.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import fft

# Points this far apart add nothing to each other's density in float64.
REACH = 10.0
BINS_PER_BANDWIDTH = 4
MAX_SPAN = 50_000
# A slope below this share of the density's height is flat: its sign is only rounding.
FLAT = 1e-6
# A dip below this share of its peak's height is within the error of the coarser calculation.
SHALLOW = 1e-4


def heights(x: np.ndarray, bandwidth: float, at: np.ndarray) -> np.ndarray:
    """The density at these points: the mean of normal curves centred on the values."""
    values, counts = np.unique(x, return_counts=True)
    blocks = np.array_split(at, 1 + len(at) * len(values) // 2**17)
    sums = [np.exp(-0.5 * ((t[:, None] - values) / bandwidth) ** 2) @ counts for t in blocks]
    return np.concatenate(sums) / (len(x) * bandwidth * np.sqrt(2 * np.pi))


def plotting_grid(x: np.ndarray, bandwidth: float) -> np.ndarray:
    """Points across the data, with none wasted in the empty stretch before an outlier."""
    ordered = np.sort(x)
    clusters = np.split(ordered, 1 + np.flatnonzero(np.diff(ordered) > REACH * bandwidth))
    spans = [(cluster[0] - 4 * bandwidth, cluster[-1] + 4 * bandwidth) for cluster in clusters]
    step = min(bandwidth / 4, sum(high - low for low, high in spans) / 400)
    return np.concatenate([np.linspace(a, b, 1 + round((b - a) / step)) for a, b in spans])


def peaks(x: np.ndarray, bandwidth: float) -> np.ndarray:
    """Where one sample's density has its modes. The density is exact to rounding error."""
    positions = _close_gaps(x[np.newaxis], bandwidth)
    spectrum, size = _spectrum(positions, terms=11)
    steps = 128
    height, slope = (_on_grid(spectrum, size, derivative, steps)[0] for derivative in (0, 1))
    # The transform leaves noise in proportion to n, even where the density is nothing.
    sloping = np.flatnonzero(np.abs(slope) > FLAT * height + 1e-12 * len(x))
    turns = np.flatnonzero(_turns(slope[sloping] > 0))
    tops = (sloping[turns] + sloping[turns + 1]) / 2 / steps
    # Gaps were shortened, so measure from the nearest point to get back to the data's scale.
    nearest = np.searchsorted((positions[0, :-1] + positions[0, 1:]) / 2, tops)
    return np.sort(x)[nearest] + (tops - positions[0, nearest]) * bandwidth


def count_peaks(samples: np.ndarray, bandwidth: float) -> np.ndarray:
    """The number of modes for each row of smoothed resamples.

    Random data have no flat stretches, so a coarser calculation serves. It can differ from
    `peaks` only for a row that gains or loses a mode within 0.05% of this bandwidth.
    """
    counts = []
    for _, slope in _curves(samples, bandwidth, derivative=1, steps=32):
        counts.append(np.count_nonzero(_turns(slope > 1e-12 * samples.shape[1]), axis=1))
    return np.concatenate(counts)


def valley_depths(samples: np.ndarray, bandwidth: float, k: int, fewest: int) -> np.ndarray:
    """For each row, the depth of its k-th valley, or 0 if it has fewer than k.

    Cut the row at its deepest valley that has `fewest` values on each side, then at the deepest
    such valley within any piece, and so on. A valley's depth is sqrt(peak) - sqrt(floor), where
    the peak is the lower of the highest points to its left and right. Heights are in values per
    bandwidth. Like counts, their square roots are about equally noisy at any height.
    """
    steps, depths = 8, []
    for positions, height in _curves(samples, bandwidth, derivative=0, steps=steps):
        cells = (positions * steps).astype(np.intp) + 1
        cells += height.shape[1] * np.arange(len(height))[:, np.newaxis]
        below = np.bincount(cells.ravel(), minlength=height.size).reshape(height.shape).cumsum(1)
        # Only the turning points and the two ends matter, and there are few of them.
        falling = np.diff(height, axis=1) < 0
        keep = np.ones(height.shape, dtype=bool)
        keep[:, 1:-1] = falling[:, :-1] != falling[:, 1:]
        roots = np.sqrt(np.maximum(_packed(height, keep, fill=0), 0))
        depths.append(_last_cut(roots, _packed(below, keep, samples.shape[1]), k, fewest))
    return np.concatenate(depths)


def valley_bandwidth(x: np.ndarray, k: int, fewest: int, step: float, distinct: int) -> float:
    """The bandwidth at which the k-th valley closes, or 0 if it never opens."""
    return smallest_bandwidth(
        lambda h: valley_depths(x[np.newaxis], h, k, fewest)[0] > 0,
        enough=float(inner_width(x, fewest)),
        precision=0.005,
        # Below this there are only the gaps between neighbouring values to find.
        floor=step * max(0.25, distinct / 1000),
    )


def smallest_bandwidth(
    is_too_small: Callable[[float], bool], enough: float, precision: float, floor: float = 0
) -> float:
    """Halve a bandwidth until it is too small, then close in. It is 0 if `floor` comes first."""
    too_small = enough
    while not is_too_small(too_small):
        too_small /= 2
        if too_small < floor:
            return 0.0
    enough = 2 * too_small
    while enough - too_small > precision * enough:
        h = (too_small + enough) / 2
        too_small, enough = (h, enough) if is_too_small(h) else (too_small, h)
    return enough


def spread_ties(x: np.ndarray, tolerance: float) -> tuple[np.ndarray, float, int]:
    """Undo rounding: the sorted values, each set of ties spread evenly over one step.

    Also returns that step, the median gap between distinct values, and how many those are.
    """
    ordered = np.sort(x)
    starts = np.flatnonzero(np.diff(ordered, prepend=-np.inf) > tolerance)
    step = float(np.quantile(np.diff(ordered[starts]), 0.5, method="lower"))
    ties = np.diff(starts, append=len(x))
    place = (np.arange(len(x)) - np.repeat(starts, ties) + 0.5) / np.repeat(ties, ties)
    return np.sort(ordered + step * (place - 0.5)), step, len(starts)


def fold(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """Reflect values back between two walls, as often as it takes."""
    while values.min() < low or values.max() > high:
        values = np.where(values < low, low + (low - values), values)
        values = np.where(values > high, high - (values - high), values)
    return values


def inner_width(samples: np.ndarray, fewest: int) -> np.ndarray:
    """The distance from each row's `fewest`-th smallest value to its `fewest`-th largest."""
    ordered = np.sort(samples, axis=-1)
    return ordered[..., -fewest] - ordered[..., fewest - 1]


def _last_cut(roots: np.ndarray, below: np.ndarray, k: int, fewest: int) -> np.ndarray:
    """Make k cuts in each row of turning points, which have `below` values to their left."""
    is_valley = (roots <= np.roll(roots, 1, axis=1)) & (roots <= np.roll(roots, -1, axis=1))
    # How many values lie to the left of the start, and of the end, of each point's piece.
    start, end = np.zeros_like(below), np.full_like(below, below[0, -1])
    for _ in range(k):
        # Lifting each piece above the one before restarts the running maximum there.
        lift = np.cumsum(np.diff(start, axis=1, prepend=0) > 0, axis=1) * (roots.max() + 1)
        left = np.maximum.accumulate(roots + lift, axis=1) - lift
        right = np.maximum.accumulate((roots - lift)[:, ::-1], axis=1)[:, ::-1] + lift
        peak = np.minimum(left, right)
        counted = is_valley & (below - start >= fewest) & (end - below >= fewest)
        depth = np.where(counted & (roots**2 < (1 - SHALLOW) * peak**2), peak - roots, 0)
        deepest, cut = depth.max(axis=1), depth.argmax(axis=1, keepdims=True)
        if not deepest.any():
            break
        at, is_after = np.take_along_axis(below, cut, axis=1), np.arange(roots.shape[1]) > cut
        start = np.where(is_after, np.maximum(start, at), start)
        end = np.where(is_after, end, np.minimum(end, at))
    return deepest


def _packed(values: np.ndarray, keep: np.ndarray, fill: float) -> np.ndarray:
    """Each row's kept values, moved to the left and padded to one length."""
    lengths = np.count_nonzero(keep, axis=1)[:, np.newaxis]
    packed = np.full((len(values), lengths.max()), fill, dtype=values.dtype)
    packed[np.arange(lengths.max()) < lengths] = values[keep]
    return packed


def _curves(
    samples: np.ndarray, bandwidth: float, derivative: int, steps: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows' positions and their curves on a grid, a few rows at a time."""
    positions = _close_gaps(samples, bandwidth)
    rows = max(1, int(2**17 / (steps * (positions[:, -1].max() + REACH))))  # Stay in the cache.
    for start in range(0, len(positions), rows):
        block = positions[start : start + rows]
        spectrum, size = _spectrum(block, terms=4)
        yield block, _on_grid(spectrum, size, derivative, steps)


def _turns(rising: np.ndarray) -> np.ndarray:
    return rising[..., :-1] & ~rising[..., 1:]


def _close_gaps(samples: np.ndarray, bandwidth: float) -> np.ndarray:
    """Sorted positions with long gaps shortened, so that an outlier cannot stretch the grid."""
    ordered = np.sort(samples, axis=1)
    gaps = np.empty_like(ordered)
    gaps[:, 0] = 2 * bandwidth  # Room for the first rise.
    np.subtract(ordered[:, 1:], ordered[:, :-1], out=gaps[:, 1:])
    np.minimum(gaps, REACH * bandwidth, out=gaps)
    gaps /= bandwidth
    positions = np.cumsum(gaps, axis=1, out=gaps)
    if positions[:, -1].max() > MAX_SPAN:
        raise ValueError(
            f"The bandwidth is too small for these data: they cover more than {MAX_SPAN:,} "
            "bandwidths, and would show thousands of modes. Use a larger bandwidth, or fewer modes."
        )
    return positions


def _spectrum(positions: np.ndarray, terms: int) -> tuple[np.ndarray, int]:
    """The Fourier transform of each row's points, and the number of bins that it is over.

    Plain binning would move the points, and so make false modes. Each point's offset from its
    bin's centre is kept instead, through the first `terms` terms of the series for exp(-iωx).
    """
    rows = len(positions)
    size = fft.next_fast_len(int((positions[:, -1].max() + REACH) * BINS_PER_BANDWIDTH), real=True)
    offsets = positions * BINS_PER_BANDWIDTH
    centres = np.rint(offsets)
    offsets -= centres
    bins = (centres.astype(np.intp) + size * np.arange(rows)[:, np.newaxis]).ravel()
    # The points are sorted, so each bin's points lie side by side.
    starts = np.flatnonzero(np.concatenate([[True], bins[1:] != bins[:-1]]))
    occupied = bins[starts]

    moments = np.zeros((terms, rows * size))
    moments[0, occupied] = np.diff(starts, append=len(bins))
    power = offsets.ravel()
    for term in range(1, terms):
        power = power if term == 1 else power * offsets.ravel()
        moments[term, occupied] = np.add.reduceat(power, starts)

    transforms = fft.rfft(moments.reshape(terms, rows, size))
    frequency = 2 * np.pi * fft.rfftfreq(size)
    spectrum = transforms[-1]
    for term in range(terms - 1, 0, -1):  # Horner's rule.
        spectrum = transforms[term - 1] + spectrum * (-1j * frequency / term)
    return spectrum, size


def _on_grid(spectrum: np.ndarray, size: int, derivative: int, steps: int) -> np.ndarray:
    """n times the density, or its derivative, at `steps` points to the bandwidth."""
    frequency = 2 * np.pi * fft.rfftfreq(size, d=1 / BINS_PER_BANDWIDTH)
    kernel = steps * (1j * frequency) ** derivative * np.exp(-(frequency**2) / 2)
    return fft.irfft(spectrum * kernel, n=size * steps // BINS_PER_BANDWIDTH)
