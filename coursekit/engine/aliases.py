"""Names for the kinds of value that the library passes around."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.integer[Any]]
Data: TypeAlias = np.ndarray | pd.Series | pd.DataFrame
Seed: TypeAlias = int | np.random.Generator | np.random.SeedSequence | None
# A float, or an array with one entry for each number that the statistic returns.
Value: TypeAlias = Any
