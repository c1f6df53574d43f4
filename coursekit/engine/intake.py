"""Turning whatever the user passed into a checked sample, or saying what is wrong with it."""

from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Data
from coursekit.engine.checks import check_flag
from coursekit.engine.samples import Group, Origin, Sample, columns_of, width_of

# Standard errors take fourth powers of the data, which must not overflow or round to 0.
LARGEST, SMALLEST = 1e60, 1e-60


def as_sample(
    data: Sequence[Any], paired: bool = False, least: int = 2, any_size: bool = False
) -> Sample:
    """Check the data arguments of a method. Each is one group, unless they are paired.

    `any_size` is for a method that takes no powers of the data.
    """
    if not data:
        raise TypeError("No data were given. Pass a list, an array, a column or a table.")
    names = ["The sample"] if len(data) == 1 else [f"Sample {i + 1}" for i in range(len(data))]
    parts = tuple(
        _checked(part, name, least, any_size) for part, name in zip(data, names, strict=True)
    )
    if not check_flag(paired, "paired"):
        return tuple(_group([part], [given]) for part, given in zip(parts, data, strict=True))
    _check_pairing(parts)
    return (_group(parts, data),)


def is_misaligned(first: pd.Index, second: pd.Index) -> bool:
    """Whether the two share row labels but not in the same places, as after separate .dropna()."""
    if first.equals(second) or len(first) != len(second):
        return False
    # 0, 1, 2, ... is what pandas gives rows that have no labels, and may share some by chance.
    is_numbered = any(index.equals(pd.RangeIndex(len(index))) for index in (first, second))
    return bool(first.isin(second).mean() > (0.5 if is_numbered else 0))


def with_plain_numbers(column: pd.Series) -> pd.Series:
    """A column in its natural type. Decimals, which databases return, become floats."""
    if column.dtype != object:
        return column
    is_decimal = pd.api.types.infer_dtype(column) == "decimal"
    return column.astype(float) if is_decimal else column.infer_objects()


def _group(parts: Sequence[Data], given: Sequence[Any]) -> Group:
    index, library = None, ""
    for part, original in zip(parts, given, strict=True):
        if not isinstance(part, np.ndarray):
            index = part.index if index is None else index
        elif hasattr(original, "to_numpy"):
            library = type(original).__module__.split(".")[0].replace("pandas", "") or library
    return Group((*parts,), None, Origin(index), library)


def _checked(data: Any, name: str, least: int, any_size: bool) -> Data:
    part = _as_data(data, name)
    if len(part) < least or width_of(part) == 0:
        count = len(part) if width_of(part) else 0
        raise ValueError(
            f"{name} has {count} observation{'' if count == 1 else 's'}. "
            f"This method needs at least {least}."
        )
    sizes = [_largest(column) for column in columns_of(part)]
    if all(size == 0 or SMALLEST <= size <= LARGEST for size in sizes):
        return part
    missing = np.asarray(pd.isna(part))
    if missing.any():
        raise ValueError(
            f"{name} has {_values(missing, 'missing')} (NaN or None){_where(part, missing)}. "
            "Decide what to do with them first: pandas' .dropna() removes their rows."
        )
    infinite = np.column_stack([_is_infinite(column) for column in columns_of(part)])
    if infinite.any():
        raise ValueError(
            f"{name} has {_values(infinite, 'infinite')}{_where(part, infinite)}. "
            "Look for a division by zero or a log of zero, and correct or remove those rows."
        )
    if any_size:
        return part
    size = next(size for size in sizes if size and not SMALLEST <= size <= LARGEST)
    raise ValueError(
        f"{name} has a column whose largest size is {size:.3g}, outside the limits of {SMALLEST:g} "
        f"to {LARGEST:g}. Change its unit, or take logarithms."
    )


def _largest(column: Any) -> float:
    """The largest size in a column of floats, 0 for other types, and NaN if any is missing."""
    if column.dtype.kind == "f":
        return float(np.abs(np.asarray(column)).max())
    is_whole = isinstance(column.dtype, np.dtype) and column.dtype.kind in "biu"
    return np.nan if not is_whole and pd.isna(column).any() else 0.0


def _as_data(data: Any, name: str) -> Data:
    """A private copy, with whole numbers widened so that arithmetic cannot wrap round."""
    if isinstance(data, str) or callable(data):
        raise TypeError(
            f"{data!r} is not data. To choose a statistic, name the argument: statistic=..."
        )
    if isinstance(data, Mapping | Set):
        raise TypeError(
            f"{name} is a {type(data).__name__}. Pass a list, an array, a column or a DataFrame."
        )
    if isinstance(data, pd.Series | pd.DataFrame):
        if isinstance(data, pd.Series):
            data = with_plain_numbers(data)
            return data.astype(_widened(data)).copy()
        if not data.columns.is_unique:
            raise ValueError(f"{name} has two columns of the same name. Rename one of them.")
        if (data.dtypes == "object").any():
            data = data.apply(with_plain_numbers)
        wider = {label: kind for label, x in data.items() if (kind := _widened(x)) is not x.dtype}
        return (data.astype(wider) if wider else data).copy()
    if np.ma.is_masked(data):
        data = data.astype(float).filled(np.nan)
    try:
        array = np.array(data)
    except ValueError:
        raise ValueError(
            f"{name} has rows of different lengths. Pass separate groups as separate arguments."
        ) from None
    if array.dtype.kind in "US":
        array = np.array(data, dtype=object)  # or a NaN among labels would become "nan"
    if array.ndim not in (1, 2):
        raise TypeError(
            f"{name} is not a column or a table of values. "
            "Pass a list, an array, a column or a DataFrame, and name any other argument."
        )
    if array.dtype == object:
        array = with_plain_numbers(pd.Series(array.ravel())).to_numpy().reshape(array.shape)
    return array.astype(_widened(array))


def _widened(column: Any) -> Any:
    dtype = column.dtype
    if dtype == np.float16:
        return np.float32
    if dtype.kind not in "iu" or (dtype.kind, dtype.itemsize) == ("i", 8):
        return dtype
    if dtype.itemsize == 8 and (column >= 2**63).any():
        return np.float64
    return np.int64 if isinstance(dtype, np.dtype) else "Int64"


def _check_pairing(parts: tuple[Data, ...]) -> None:
    if sum(map(width_of, parts)) < 2:
        raise ValueError("paired=True needs two samples, with one value in each for every pair.")
    lengths = [len(part) for part in parts]
    if len(set(lengths)) > 1:
        raise ValueError(
            f"Paired samples must have the same length, but these have lengths {lengths}. "
            "If they are independent groups, leave out paired=True."
        )
    labels = [part.index for part in parts if isinstance(part, pd.Series | pd.DataFrame)]
    if any(is_misaligned(labels[0], other) for other in labels[1:]):
        raise ValueError(
            "The paired samples have row labels in different orders, so a row would be paired with "
            "another's. Take both from one table, after any sorting or .dropna(). To pair them by "
            "position all the same, use .to_numpy()."
        )


def _is_infinite(column: Any) -> np.ndarray:
    if column.dtype.kind == "f":
        return np.isinf(np.asarray(column, dtype=float))
    return np.zeros(len(column), dtype=bool)


def _values(flags: np.ndarray, kind: str) -> str:
    return f"{flags.sum():,} {kind} value{'' if flags.sum() == 1 else 's'}"


def _where(part: Data, flags: np.ndarray) -> str:
    if not isinstance(part, pd.DataFrame):
        return ""
    return " in " + ", ".join(repr(label) for label in part.columns[flags.any(axis=0)])
