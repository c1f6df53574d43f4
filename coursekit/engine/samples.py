"""Checked samples: the user's data, as independent groups of rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Data, Floats, Integers

EPSILON = float(np.finfo(float).eps)


class Origin(NamedTuple):
    """Where a group's rows came from, so that a scheme's labels can be matched to them."""

    row_labels: pd.Index | None = None  # of the whole table
    # For a group that was split from the table by its label:
    rows: Integers | None = None
    label: Any = None
    rank: int = 0  # the label's place among the sorted labels
    is_ordered: bool = True  # whether the user said which group comes first


@dataclass(frozen=True, eq=False)
class Group:
    """Rows that are resampled together: one column, a table, or paired arguments."""

    parts: tuple[Data, ...]
    # Differences and centred values carry the rounding of the numbers that they came from.
    inherited_rounding: tuple[float, ...] | None = None
    origin: Origin = Origin()
    library: str = ""  # whose type the data had, if a function could not be given that type
    keeps_labels: bool = False  # whether a function reads the row labels, so they must not change
    cluster_names_in: tuple[Any, ...] = ()  # where a function reads them

    @property
    def n(self) -> int:
        return len(self.parts[0])

    @cached_property
    def raw_columns(self) -> tuple[Any, ...]:
        """Every column as it was given, text included."""
        return tuple(column for part in self.parts for column in columns_of(part))

    @cached_property
    def columns(self) -> tuple[Floats, ...]:
        """Every column in float64."""
        return tuple(_as_numbers(column) for column in self.raw_columns)

    @cached_property
    def rounding(self) -> tuple[float, ...]:
        """For each column, the largest gap that could be rounding and not a real difference."""
        return self.inherited_rounding or tuple(map(_rounding_of, self.raw_columns))

    @property
    def is_numeric(self) -> bool:
        return all(column.dtype.kind in "biuf" for column in self.raw_columns)

    @property
    def is_binary(self) -> bool:
        return self.is_numeric and all(((x == 0) | (x == 1)).all() for x in self.columns)

    @property
    def is_constant(self) -> bool:
        pairs = zip(self.columns, self.rounding, strict=True)
        return all(x.max() - x.min() <= rounding for x, rounding in pairs)

    def take(self, rows: Integers) -> tuple[Data, ...]:
        """A copy of these rows, in the types that the user passed."""
        if self.keeps_labels:
            return tuple(part.take(rows, axis=0) for part in self.parts)
        return tuple(_take(part, rows) for part in self.parts)

    def holding(self, columns: Sequence[Floats]) -> tuple[Data, ...]:
        """A copy of other numbers, in the types that the user passed."""
        remaining = iter(columns)
        return tuple(
            _shaped_like(part, [next(remaining) for _ in range(width_of(part))])
            for part in self.parts
        )

    def with_columns(self, columns: Sequence[Floats]) -> "Group":
        """The same group after a change, such as a shift, to its numbers."""
        return Group(self.holding(columns), self.rounding, self.origin, self.library)

    def shifted(self, amount: Any) -> "Group":
        """The same group with `amount` added to its last column."""
        *others, last = self.columns
        return self.with_columns([*others, last + amount])

    def differences(self) -> "Group":
        """The first column minus the second."""
        first, second = self.columns
        return Group((first - second,), (sum(self.rounding),), self.origin)


Sample = tuple[Group, ...]


def pooled(sample: Sample) -> Group:
    """All the groups' rows in one group."""
    parts = [group.parts[0] for group in sample]
    if len({width_of(part) for part in parts}) > 1:
        raise ValueError("The samples have different columns. Give each the same columns.")
    if all(isinstance(part, pd.Series | pd.DataFrame) for part in parts):
        joined = pd.concat(parts, ignore_index=not sample[0].keeps_labels)
        if width_of(joined) != width_of(parts[0]):
            raise ValueError("The tables have different column names. Give each the same names.")
    else:
        joined = np.concatenate([np.asarray(part) for part in parts])
    origin = Origin()
    if rows := [group.origin.rows for group in sample if group.origin.rows is not None]:
        origin = Origin(sample[0].origin.row_labels, np.concatenate(rows))
    if not all(group.is_numeric for group in sample):
        return Group((joined,), origin=origin, keeps_labels=sample[0].keeps_labels)
    rounding = tuple(np.max([group.rounding for group in sample], axis=0))
    return Group((joined,), rounding, origin, keeps_labels=sample[0].keeps_labels)


def in_drawing_order(sample: Sample) -> list[int]:
    """The groups' positions by sorted label, so that `order=` changes no resample."""
    return sorted(range(len(sample)), key=lambda k: sample[k].origin.rank)


def centred(sample: Sample) -> Sample:
    """Subtract a typical value of each column, the same in every group."""
    centres = [middle(x) for x in sample[0].columns]
    return tuple(
        group.with_columns([x - centre for x, centre in zip(group.columns, centres, strict=True)])
        for group in sample
    )


def middle(x: Floats) -> float:
    """A middle value that is one of the data, so that subtracting it is often exact."""
    return float(np.partition(x, len(x) // 2)[len(x) // 2])


def _as_numbers(column: Any) -> Floats:
    if column.dtype.kind in "biuf":
        return np.ascontiguousarray(column, dtype=float)
    values = pd.Series(np.asarray(column, dtype=object))
    words = values[pd.to_numeric(values, errors="coerce").isna()]
    example = (words if len(words) else values).iloc[0]
    label = getattr(column, "name", None)
    raise TypeError(
        f"{'The sample' if label is None else f'Column {label!r}'} holds text or categories, "
        f"such as {example!r}, where numbers are needed. Choose columns of numbers; or, for a "
        f"proportion, compare with the category that counts as a success: values == {example!r}."
    )


def _rounding_of(column: Any) -> float:
    x = _as_numbers(column)
    largest = float(np.abs(x).max())
    if largest < 2**50 and (x == np.rint(x)).all():
        return 0.0  # whole numbers are stored exactly
    return 2 * largest * precision_of(column)


def precision_of(column: Any) -> float:
    """The relative gap between neighbouring numbers of this column's type."""
    is_single = column.dtype.kind == "f" and column.dtype.itemsize == 4
    return 2.0**-23 if is_single else EPSILON


def width_of(part: Data) -> int:
    return 1 if part.ndim == 1 else part.shape[1]


def columns_of(part: Data) -> list[Any]:
    if isinstance(part, pd.DataFrame):
        return [column for _, column in part.items()]
    return [part] if part.ndim == 1 else list(part.T)


def _take(part: Data, rows: Integers) -> Data:
    if isinstance(part, np.ndarray):
        return part.take(rows, axis=0)
    # pandas matches rows by label, so with a label repeated, `t.y[mask] * t.w` multiplies rows.
    if part.index.dtype.kind != "i" or part.index.name:
        taken = part.take(rows, axis=0)
        if not taken.index.is_unique:
            labels = map(taken.index.get_level_values, range(taken.index.nlevels))
            taken.index = pd.MultiIndex.from_arrays([*labels, np.arange(len(taken))])
        return taken
    if isinstance(part, pd.Series) and isinstance(part.dtype, np.dtype) and part.dtype != object:
        return pd.Series(part.values.take(rows), name=part.name, copy=False)  # twice as quick
    taken = part.take(rows, axis=0)
    taken.index = pd.RangeIndex(len(taken))
    return taken


def _shaped_like(part: Data, columns: list[Floats]) -> Data:
    if isinstance(part, pd.Series):
        return pd.Series(columns[0], name=part.name, copy=True)
    if part.ndim == 1:
        return columns[0].copy()
    table = np.column_stack(columns)
    return pd.DataFrame(table, columns=part.columns) if isinstance(part, pd.DataFrame) else table
