"""From a table of counts to one row a unit, which is what gets resampled."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

MAX_UNITS = 10_000_000


def from_counts(
    table: pd.DataFrame | pd.Series | Mapping[Any, Any],
    count: str | None = None,
    total: str | None = None,
) -> pd.DataFrame | pd.Series:
    """Repeat each row of a table of counts, so that there is one row for each unit.

    Name the column of counts with `count`:

    >>> import coursekit as ck, pandas as pd
    >>> ck.from_counts(pd.DataFrame({"colour": ["red", "blue"], "n": [2, 1]}), count="n")
      colour
    0    red
    1    red
    2   blue

    If the counts are out of a `total`, the column of counts becomes 1 for the units that were
    counted and 0 for the rest:

    >>> vaccine = ck.datasets.load("vaccine")
    >>> people = ck.from_counts(vaccine, count="cases", total="participants")
    >>> len(people), int(people.cases.sum())
    (43448, 170)

    A dict of counts, or the result of `value_counts()`, gives a single column:

    >>> ck.from_counts({"heads": 2, "tails": 1}).tolist()
    ['heads', 'heads', 'tails']

    A cross-tabulation, from `pd.crosstab` or as a dict of rows, gives two:

    >>> ck.from_counts({"drug": {"well": 2, "ill": 0}, "placebo": {"well": 0, "ill": 1}})
           row column
    0     drug   well
    1     drug   well
    2  placebo    ill
    """
    if not isinstance(table, pd.DataFrame | pd.Series | Mapping):
        raise TypeError(
            "from_counts needs counts with labels: a DataFrame, or a dict such as "
            f"{{'heads': 7, 'tails': 3}}. It was given a {type(table).__name__}."
        )
    if count is not None:
        return _from_count_column(pd.DataFrame(table), count, total)
    if total is not None:
        raise ValueError("total= needs count= too: the column that is counted out of the total.")
    if isinstance(table, Mapping):
        nested = any(isinstance(row, Mapping) for row in table.values())
        table = pd.DataFrame.from_dict(dict(table), orient="index") if nested else pd.Series(table)
    counts = _cells(table) if isinstance(table, pd.DataFrame) else table
    units = counts.index.repeat(_whole(counts, "The counts")).to_frame(index=False)
    return units if units.shape[1] > 1 else units.iloc[:, 0].rename(counts.index.name)


def _from_count_column(table: pd.DataFrame, count: str, total: str | None) -> pd.DataFrame:
    for name in (count, total):
        if name is not None and name not in table:
            raise ValueError(f"There is no column {name!r}. The columns are {list(table)}.")
    counted = _whole(table[count], f"Column {count!r}")
    sizes = counted if total is None else _whole(table[total], f"Column {total!r}")
    if np.any(counted > sizes):
        raise ValueError(f"{count!r} is more than {total!r} in some rows. Are they swapped?")
    units = table.iloc[np.repeat(np.arange(len(table)), sizes)].reset_index(drop=True)
    if total is None:
        return units.drop(columns=count)
    ones_then_zeros = np.column_stack([counted, sizes - counted]).ravel()
    units[count] = np.repeat(np.tile([1, 0], len(table)), ones_then_zeros)
    return units.drop(columns=total)


def _cells(crosstab: pd.DataFrame) -> pd.Series:
    """A cross-tabulation's counts, labelled by row and column."""
    if isinstance(crosstab.index, pd.RangeIndex) and crosstab.index.name is None:
        raise ValueError(
            f"Say which of the columns {list(crosstab)} holds the counts, with count=. "
            "For a cross-tabulation, make its row labels the index first, with .set_index(...)."
        )
    last_row, others = crosstab.iloc[-1], crosstab.iloc[:-1]
    if str(last_row.name).lower() in ("all", "total") and (last_row == others.sum()).all():
        raise ValueError(
            f"The row {last_row.name!r} is the sum of the others, so every unit would be counted "
            "twice. Leave the totals out."
        )
    named = crosstab.rename_axis(
        index=[name or "row" for name in crosstab.index.names],
        columns=[name or "column" for name in crosstab.columns.names],
    )
    return named.stack(list(range(named.columns.nlevels)), future_stack=True)


def _whole(counts: pd.Series, what: str) -> np.ndarray:
    numbers = pd.to_numeric(counts, errors="coerce").astype(float)
    wrong = counts[~((numbers >= 0) & (numbers % 1 == 0))]
    if len(wrong):
        raise ValueError(
            f"{what} must hold whole numbers, 0 or more, but the entry for {wrong.index[0]} is "
            f"{wrong.iloc[0]}. Give counts, not proportions, and name their column with count=."
        )
    if numbers.sum() > MAX_UNITS:
        raise ValueError(
            f"The counts add up to {numbers.sum():,.0f} units, and the limit is {MAX_UNITS:,}."
        )
    return numbers.to_numpy().astype(np.intp)
