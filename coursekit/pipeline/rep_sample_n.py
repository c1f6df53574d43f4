"""rep_sample_n: many samples from one table, written out in full."""

from typing import Any

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Integers, Seed
from coursekit.engine.batches import as_seed, check_work, stream
from coursekit.engine.checks import check_count
from coursekit.engine.intake import as_sample

MAX_ROWS = 10_000_000
MAX_SAMPLES = 1_000_000


def rep_sample_n(
    table: pd.DataFrame,
    size: int,
    reps: int = 1,
    *,
    replace: bool = False,
    prob: Any = None,
    rng: Seed = None,
) -> pd.DataFrame:
    """Draw `reps` samples of `size` rows, numbered from 1 in a `replicate` column.

    Rows are drawn without replacement unless `replace=True`. `prob` gives each row a weight.

    >>> import coursekit as ck
    >>> samples = ck.rep_sample_n(ck.datasets.load("law82"), size=15, reps=3, rng=1)
    >>> samples.groupby("replicate").size().tolist()
    [15, 15, 15]
    """
    if not isinstance(table, pd.DataFrame | pd.Series) or not len(table):
        raise TypeError("rep_sample_n takes a DataFrame with some rows. Use pd.DataFrame(values).")
    size, reps, n = check_count(size, "size"), check_count(reps, "reps"), len(table)
    check_rows(size * reps)
    if reps > MAX_SAMPLES:
        raise ValueError(f"reps={reps:,} is more than the limit of {MAX_SAMPLES:,}. Use fewer.")
    chances = None if prob is None else _chances(prob, table)
    available = n if chances is None else np.count_nonzero(chances)
    if size > available and not replace:
        raise ValueError(
            f"size={size:,} is more than the {available:,} rows that can be drawn. "
            "Take fewer, or put each row back with replace=True."
        )
    check_work(reps, size if chances is None else n)
    generator = stream(as_seed(rng), 0)
    rows = np.concatenate([generator.choice(n, size, replace, chances) for _ in range(reps)])
    samples = pd.DataFrame(table).take(rows).reset_index(drop=True)
    return numbered(samples, np.repeat(np.arange(1, reps + 1), size))


def numbered(samples: pd.DataFrame, numbers: Integers) -> pd.DataFrame:
    if "replicate" in samples:
        raise ValueError("The table already has a column 'replicate'. Rename or drop it first.")
    samples.insert(0, "replicate", numbers)
    return samples


def check_rows(rows: int) -> None:
    if rows > MAX_ROWS:
        raise ValueError(
            f"That is a table of {rows:,} rows, past the limit of {MAX_ROWS:,}. Use fewer reps. "
            ".calculate() and ck.sampling_distribution never write the samples out."
        )


def _chances(prob: Any, table: pd.DataFrame | pd.Series) -> np.ndarray:
    weights, *others = as_sample([prob], least=1)[0].columns
    if others or len(weights) != len(table) or weights.min() < 0 or not weights.any():
        raise ValueError(f"prob must give each of the {len(table):,} rows a weight, from 0 up.")
    if isinstance(prob, pd.Series) and not prob.index.equals(table.index):
        raise ValueError("prob has other row labels than the table. Take it from the same table.")
    return weights / weights.sum()
