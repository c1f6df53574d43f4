"""Choosing a block length from a series.

The rule is that of Politis and White (2004), as corrected by Patton, Politis and White (2009).
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from coursekit.engine.aliases import Floats

QUIET_LAGS = 5  # this many small autocorrelations in a row mark the end of the dependence


def best_length(series: Floats, variance_factor: float) -> float:
    """The length that balances the bias of short blocks against the noise of long ones.

    `variance_factor` is 4/3 for blocks of one length, and 2 for blocks of random length.
    """
    n, most = len(series), math.ceil(math.sqrt(len(series))) + QUIET_LAGS
    size = fft.next_fast_len(n + most + QUIET_LAGS)
    covariances = fft.irfft(np.abs(fft.rfft(series - series.mean(), size)) ** 2, size)
    if covariances[0] <= 0:
        return 1.0
    correlations = covariances[: most + QUIET_LAGS] / covariances[0]
    is_small = np.abs(correlations[1:]) < 2 * math.sqrt(math.log10(n) / n)
    is_quiet = sliding_window_view(is_small, QUIET_LAGS).all(axis=1)
    reach = min(2 * max(int(is_quiet.argmax()), 1), most) if is_quiet.any() else most

    lags = np.arange(1, reach + 1)
    weighted = np.minimum(1, 2 * (1 - lags / reach)) * correlations[lags]
    bias, long_run_variance = 2 * np.sum(lags * weighted), 1 + 2 * np.sum(weighted)
    length = (2 * n * bias**2 / (variance_factor * max(long_run_variance**2, 1e-12))) ** (1 / 3)
    return float(min(length, 3 * math.sqrt(n)))
