"""Populations for the explorers that put a method to the test."""

from itertools import accumulate

import numpy as np

from coursekit.engine.aliases import Floats

#: Skewness, for `scipy.stats.pearson3`: 0 is the normal distribution and 2 the exponential.
SKEWS = {"none": 0, "mild": 1, "strong": 2, "extreme": 4}


def dependent_series(n: int, rng: np.random.Generator, carry: float = 0.6) -> Floats:
    """A series with mean 0, in which each value is `carry` times the last plus normal noise."""
    noise = rng.normal(size=n)
    noise[0] /= np.sqrt(1 - carry**2)  # the first value varies as much as the later ones
    return np.array(list(accumulate(noise.tolist(), lambda last, new: carry * last + new)))
