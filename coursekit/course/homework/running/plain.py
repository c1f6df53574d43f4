"""Plain data as JSON: all that may come out of the sandbox.

Decoding builds only the types listed here, so it runs none of a student's code. Any other object
stays in the sandbox, and a reference to it comes out instead.
"""

import base64
import datetime
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

MAX_BYTES = 64 * 2**20
COLLECTIONS = {kind.__name__: kind for kind in (tuple, set, frozenset)}
FROM_TEXT: dict[type, Callable[[str], Any]] = {
    complex: complex,
    Fraction: Fraction,
    Decimal: Decimal,
    pd.Timestamp: pd.Timestamp,
    pd.Timedelta: pd.Timedelta,
    datetime.datetime: datetime.datetime.fromisoformat,
    datetime.date: datetime.date.fromisoformat,
    type(pd.NA): lambda _: pd.NA,
    type(pd.NaT): lambda _: pd.NaT,
}
# How to get at the plain value inside a subclass, past any method that it overrides.
BASES: dict[type, Callable[[Any], Any]] = {
    str: str.__str__,
    int: int.__int__,
    float: float.__float__,
    list: list.copy,
    tuple: lambda value: tuple(tuple.__iter__(value)),
    dict: lambda value: dict(dict.items(value)),
}
VIEWS = {type(getattr({}, name)()): name for name in ("keys", "values", "items")}
ARRAY_TYPE = re.compile(r"[<>|][biufcUSMm]\d+(\[\w+\])?")
COLUMN_TYPE = re.compile(
    r"str|string|boolean|U?Int\d+|Float\d+|(period|datetime64|interval)\[[\w, /+:-]+\]"
)


def encode(value: Any, refer: Callable[[Any], Any]) -> Any:
    """`value` as JSON. `refer` says how to find an object that is not plain data."""

    def each(*values: Any) -> list:
        return [encode(item, refer) for item in values]

    kind = type(value)
    if value is None or kind in (bool, float, str):
        return value
    if kind is int:
        return value if value.bit_length() < 64 else {"int": [hex(value)]}
    if kind is list:
        return each(*value)
    if kind in COLLECTIONS.values():
        return {kind.__name__: each(*value)}
    if kind is dict:
        return {"dict": [each(*pair) for pair in value.items()]}
    if kind in FROM_TEXT:
        return {"text": [kind.__name__, str(value)]}
    if kind in VIEWS:
        return {VIEWS[kind]: each(*value)}
    if kind is pd.Period:
        return {"period": [str(value), value.freqstr]}
    if kind is bytes:
        return {"bytes": [base64.b64encode(value).decode()]}
    if kind is range:
        return {"range": each(value.start, value.stop, value.step)}
    if isinstance(value, np.generic) and ARRAY_TYPE.fullmatch(value.dtype.str):
        return {"scalar": each(np.asarray(value))}
    if isinstance(value, np.ndarray) and not np.ma.is_masked(value):
        if ARRAY_TYPE.fullmatch(value.dtype.str):
            return {"array": each(value.dtype.str, value.shape, np.asarray(value).tobytes())}
        if value.dtype.kind in "OT":
            return {"objects": each(value.shape, list(value.flat))}
    if kind is pd.Interval:
        return {"interval": each(value.left, value.right, value.closed)}
    if kind is pd.Categorical:
        return {"categories": each(value.codes, value.categories, value.ordered)}
    if isinstance(value, pd.api.extensions.ExtensionArray):
        return {"column": each(np.asarray(value, dtype=object), str(value.dtype))}
    if isinstance(value, pd.MultiIndex):
        levels = [value.get_level_values(level) for level in range(value.nlevels)]
        return {"levels": each(*levels)}
    if isinstance(value, pd.Index):
        return {"index": each(_values(value), value.name, getattr(value, "freqstr", None))}
    if isinstance(value, pd.Series):
        return {"series": each(_values(value), value.index, value.name)}
    if isinstance(value, pd.DataFrame):
        columns = [_values(column) for _, column in value.items()]
        return {"table": each(columns, value.index, value.columns)}
    for base, inside in BASES.items():
        if isinstance(value, base):
            return {"subclass": [encode(inside(value), refer), *refer(value)]}
    return {"reference": refer(value)}


def decode(data: Any, references: dict[str, Callable[..., Any]]) -> Any:
    """The value that `encode` was given. `references` builds "reference" and "subclass"."""
    if isinstance(data, list):
        return [decode(item, references) for item in data]
    if not isinstance(data, dict):
        return data
    ((tag, parts),) = data.items()
    parts = decode(list(parts), references)
    if tag in COLLECTIONS:
        return COLLECTIONS[tag](parts)
    return (references.get(tag) or _BUILDERS[tag])(*parts)


def _values(column: pd.Series | pd.Index) -> Any:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _shaped(flat: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    # An empty array could claim any number of rows.
    if max(shape, default=0) > MAX_BYTES:
        raise ValueError("The array is too long.")
    return flat.reshape(shape)


def _array(kind: str, shape: tuple[int, ...], content: bytes) -> np.ndarray:
    # Above all, never an array of objects, whose bytes would be taken for addresses.
    if not ARRAY_TYPE.fullmatch(kind):
        raise ValueError("This is not an array of plain values.")
    return _shaped(np.frombuffer(content, kind).copy(), shape)


def _index(values: Any, name: Any, frequency: str | None) -> pd.Index:
    index = pd.Index(values, name=name, tupleize_cols=False)
    return type(index)(index, freq=frequency) if frequency else index


def _table(columns: list, index: pd.Index, names: pd.Index) -> pd.DataFrame:
    table = pd.DataFrame(dict(enumerate(columns)), index=range(len(index)))
    return table.set_axis(index).set_axis(names, axis="columns")


_BY_NAME = {kind.__name__: build for kind, build in FROM_TEXT.items()}
_BUILDERS: dict[str, Callable[..., Any]] = {
    "int": lambda digits: int(digits, 16),
    "dict": lambda *pairs: dict(pairs),
    "text": lambda kind, text: _BY_NAME[kind](text),
    "bytes": base64.b64decode,
    "range": range,
    "scalar": lambda array: array[()],
    "array": _array,
    "objects": lambda shape, items: _shaped(np.fromiter(items, object, len(items)), shape),
    "interval": pd.Interval,
    "categories": lambda codes, names, ordered: pd.Categorical.from_codes(codes, names, ordered),
    "column": lambda items, kind: pd.array(items, kind) if COLUMN_TYPE.fullmatch(kind) else items,
    "levels": lambda *levels: pd.MultiIndex.from_arrays(levels),
    "index": _index,
    "period": pd.Period,
    "keys": lambda *keys: dict.fromkeys(keys).keys(),
    "values": lambda *values: dict(enumerate(values)).values(),
    "items": lambda *items: dict(items).items(),
    "series": lambda values, index, name: pd.Series(values, index, name=name),
    "table": _table,
}
