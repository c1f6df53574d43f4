"""A Gaussian kernel density estimate and its modes, quickly and without false ones.

A mode is where the density's slope turns from rising to falling. The slope is found on a fine
grid by the fast Fourier transform. The constants are in bandwidths.
"""

import numpy as np
from scipy import fft

# Points this far apart add nothing to each other's density in float64.
REACH = 10.0
BINS_PER_BANDWIDTH = 4
MAX_SPAN = 50_000
# A slope below this share of the density's height is flat: its sign is only rounding.
FLAT = 1e-6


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
    positions = _close_gaps(samples, bandwidth)
    steps = 32
    rows = max(1, int(2**17 / (steps * (positions[:, -1].max() + REACH))))  # Stay in the cache.
    counts = []
    for start in range(0, len(positions), rows):
        spectrum, size = _spectrum(positions[start : start + rows], terms=4)
        rising = _on_grid(spectrum, size, 1, steps) > 1e-12 * samples.shape[1]
        counts.append(np.count_nonzero(_turns(rising), axis=1))
    return np.concatenate(counts)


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
