"""What the engine knows about a statistic: how to compute it, and which shortcuts it allows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from coursekit.engine.aliases import Floats, Value
from coursekit.engine.resamples import Resamples, unchanged
from coursekit.engine.samples import Sample

Formula: TypeAlias = Callable[..., Floats]
Moments: TypeAlias = tuple[tuple[int, int], ...]  # (2, 0) is x's variance, (1, 1) the covariance


@dataclass(frozen=True, repr=False, kw_only=True)
class Computation:
    """A formula that takes a batch of resamples of each group, and gives a value for each."""

    formula: Formula
    # A formula that needs only these moments, or these quantiles, can take a shortcut.
    moments: Moments = ()
    quantiles: tuple[float, ...] = ()
    is_binary: bool = False  # needs data of 0s and 1s
    is_linear: bool = False  # a sum or mean, which resampling leaves unbiased
    ignores_offset: bool = False  # unchanged if the same number is added to all the data
    is_custom: bool = False  # the user's own function
    calls_singly: bool = False  # once for each resample, so that only one need exist at a time

    def __call__(self, *batches: Resamples) -> Floats:
        if self.is_custom:
            return self.formula(*batches)
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.formula(*batches)

    def of(self, sample: Sample) -> Value:
        """The value for the sample itself."""
        value = self(*map(unchanged, sample))[0]
        return float(value) if value.ndim == 0 else value
