"""A batch of resamples of one group, and the summaries that statistics are built from.

Arrays here have one row for each resample, and every summary has one entry for each resample.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Data, Floats, Integers
from coursekit.engine.samples import Group

T = TypeVar("T")


class computed_once(Generic[T]):
    """`functools.cached_property` without the lock that, in Python 3.11, makes threads queue."""

    def __init__(self, method: Callable[[Any], T]) -> None:
        self.method = method

    def __get__(self, batch: Any, owner: type) -> T:
        if batch is None:
            return self  # type: ignore[return-value]
        return vars(batch).setdefault(self.method.__name__, self.method(batch))


class Resamples:
    """What a statistic may ask of a batch. Shortcuts give the same answers by faster routes."""

    group: Group
    n: Any  # the size of a resample; an array if they differ

    @property
    def columns(self) -> tuple[Floats, ...]:
        raise NotImplementedError

    def each(self) -> Iterator[tuple[Data, ...]]:
        """The resamples one by one, as copies of the types that the user passed."""
        raise NotImplementedError

    def counts(self) -> Integers:
        """How often each resample holds each row of the group."""
        raise NotImplementedError

    def reduce(self, summary: Callable[..., Floats]) -> Floats:
        """Apply a function of the columns that gives one value for each resample."""
        return summary(*self.columns)

    def mean(self, column: int = 0) -> Floats:
        return self.reduce(lambda *columns: columns[column].sum(axis=1)) / self.n

    def moment(self, i: int, j: int = 0) -> Floats:
        """The mean of (x - mean x)**i * (y - mean y)**j, where x and y are the columns."""
        factors = [0] * i + [1] * j
        subscripts = ",".join(["bn"] * len(factors)) + "->b"
        return np.einsum(subscripts, *(self._deviations[k] for k in factors)) / self.n

    def spread(self, column: int = 0) -> Floats:
        """The mean squared deviation, exactly 0 where the values differ only by rounding."""
        square = self.moment(2, 0) if column == 0 else self.moment(0, 2)
        flat = square <= self.group.rounding[column] ** 2
        return np.where(flat, 0.0, square) if flat.any() else square

    def ranks(self, column: int) -> Floats:
        """Each value's rank in its resample, from 1. Ties share their average rank."""
        from scipy.stats import rankdata

        return rankdata(self.columns[column], axis=1)

    def quantiles(self, levels: Sequence[float]) -> Floats:
        """One row for each level."""
        return self.reduce(lambda x: quantiles_of_sorted(np.sort(x, axis=1).T, levels))

    @computed_once
    def _deviations(self) -> list[Floats]:
        # Subtracting a value first makes the deviations of a constant resample exactly 0.
        shifted = [x - x[:, :1] for x in self.columns]
        return [np.subtract(x, x.mean(axis=1, keepdims=True), out=x) for x in shifted]


class Picked(Resamples):
    """Resamples made of the group's own rows."""

    def __init__(self, group: Group, rows: Integers) -> None:
        self.group, self.rows, self.n = group, rows, rows.shape[1]

    @computed_once
    def columns(self) -> tuple[Floats, ...]:
        return tuple(x.take(self.rows) for x in self.group.columns)

    def each(self) -> Iterator[tuple[Data, ...]]:
        if all(isinstance(part, np.ndarray) for part in self.group.parts):
            return zip(*self.group.take(self.rows), strict=True)
        return map(self.group.take, self.rows)

    def counts(self) -> Integers:
        return tally(self.rows, self.group.n)

    def ranks(self, column: int) -> Floats:
        values, codes = np.unique(self.group.columns[column], return_inverse=True)
        counts = tally(drawn := codes.take(self.rows), len(values))  # quicker than sorting each
        return np.take_along_axis(counts.cumsum(axis=1) - (counts - 1) / 2, drawn, axis=1)


class Repaired(Resamples):
    """Copies of a table whose last column comes from other rows than the rest."""

    def __init__(self, group: Group, rest: Integers | None, last: Integers | None) -> None:
        self.group = group
        unmoved = np.arange(group.n)[np.newaxis]
        self._rest, self._last = (Picked(group, unmoved if x is None else x) for x in (rest, last))
        self._shape = np.broadcast_shapes(self._rest.rows.shape, self._last.rows.shape)
        self.n = self._shape[1]

    @computed_once
    def columns(self) -> tuple[Floats, ...]:
        *others, last = self.group.columns
        columns = [*(x.take(self._rest.rows) for x in others), last.take(self._last.rows)]
        return tuple(np.broadcast_to(x, self._shape) for x in columns)

    def ranks(self, column: int) -> Floats:
        source = self._last if column == len(self.group.columns) - 1 else self._rest
        return np.broadcast_to(source.ranks(column), self._shape)

    def each(self) -> Iterator[tuple[Data, ...]]:
        column = self.group.raw_columns[-1]
        values = getattr(column, "array", column)
        for rest, last in zip(*np.broadcast_arrays(self._rest.rows, self._last.rows), strict=True):
            *others, part = self.group.take(rest)
            if isinstance(part, pd.DataFrame):
                part.isetitem(part.shape[1] - 1, values.take(last))
            elif isinstance(part, pd.Series):
                part = pd.Series(values.take(last), part.index, name=part.name)
            else:
                part.reshape(len(part), -1)[:, -1] = values.take(last)
            yield (*others, part)


class Simulated(Resamples):
    """Resamples made of new numbers."""

    def __init__(self, group: Group, *columns: Floats) -> None:
        self.group, self.n = group, columns[0].shape[-1]
        self._columns = tuple(np.broadcast_arrays(*columns))

    @property
    def columns(self) -> tuple[Floats, ...]:
        return self._columns

    def each(self) -> Iterator[tuple[Data, ...]]:
        return map(self.group.holding, zip(*self.columns, strict=True))


class Uneven(Resamples):
    """Resamples of different sizes, such as those made of whole clusters."""

    def __init__(self, group: Group, rows: Sequence[Integers]) -> None:
        self.group, self.n = group, np.array([len(picks) for picks in rows])
        self.singles = [Picked(group, picks[np.newaxis]) for picks in rows]

    def each(self) -> Iterator[tuple[Data, ...]]:
        return (next(single.each()) for single in self.singles)

    def counts(self) -> Integers:
        return np.concatenate([single.counts() for single in self.singles])

    def reduce(self, summary: Callable[..., Floats]) -> Floats:
        return np.concatenate([single.reduce(summary) for single in self.singles], axis=-1)

    def moment(self, i: int, j: int = 0) -> Floats:
        return np.concatenate([single.moment(i, j) for single in self.singles])


class Selected(Resamples):
    """The values of each resample that belong to one group, which may be more or fewer."""

    def __init__(self, group: Group, values: Floats, is_member: np.ndarray) -> None:
        self.group, self.n = group, is_member.sum(axis=1)
        self._values, self._is_member = values, is_member

    def reduce(self, summary: Callable[..., Floats]) -> Floats:
        def one(values: Floats, is_member: np.ndarray) -> Floats:
            if is_member.any():
                return summary(values[np.newaxis, is_member])
            return summary(values[np.newaxis]) * np.nan

        return np.concatenate(list(map(one, self._values, self._is_member)), axis=-1)

    def mean(self, column: int = 0) -> Floats:
        return np.vecdot(self._values, self._is_member) / self.n

    def moment(self, i: int, j: int = 0) -> Floats:
        return np.vecdot((self._values - self.mean()[:, np.newaxis]) ** i, self._is_member) / self.n


class LeftOut(Picked):
    """Copies of the group, each without one of its rows."""

    def __init__(self, group: Group, omitted: range) -> None:
        self.group, self.omitted, self.n = group, omitted, group.n - 1

    @computed_once
    def rows(self) -> Integers:  # type: ignore[override]
        kept = np.arange(self.n)
        return kept + (kept >= np.array(self.omitted)[:, np.newaxis])

    def each(self) -> Iterator[tuple[Data, ...]]:
        part, *others = self.group.parts
        if others or not isinstance(part, np.ndarray):
            rows = np.arange(self.group.n)
            return (self.group.take(np.delete(rows, i)) for i in self.omitted)
        return self._copies(part)

    def _copies(self, part: np.ndarray) -> Iterator[tuple[Data, ...]]:
        rest = np.concatenate((part[: self.omitted.start], part[self.omitted.start + 1 :]))
        for i in self.omitted:
            yield (rest.copy(),)
            if i < self.n:
                rest[i] = part[i]  # it takes the place of the next to be left out


def unchanged(group: Group, size: int = 1) -> Picked:
    """The group itself, as a batch of identical resamples."""
    rows = np.arange(group.n)[np.newaxis]
    return Picked(group, rows if size == 1 else np.broadcast_to(rows, (size, group.n)))


def evenly(function: Callable[..., Floats], *batches: Resamples) -> Floats:
    """Apply a function that needs the resamples of each batch to be of one size."""
    uneven = [batch for batch in batches if isinstance(batch, Uneven)]
    if not uneven:
        return function(*batches)
    columns = [getattr(batch, "singles", [batch] * len(uneven[0].n)) for batch in batches]
    return np.concatenate([function(*singles) for singles in zip(*columns, strict=True)])


def tally(codes: Any, kinds: int) -> Integers:
    """Count how often each of 0, 1, ..., kinds - 1 appears in each row."""
    cells = codes.astype(np.intp, copy=False) + kinds * np.arange(len(codes))[:, np.newaxis]
    return np.bincount(cells.ravel(), minlength=len(codes) * kinds).reshape(-1, kinds)


def quantile_ranks(n: int, levels: Any) -> tuple[Integers, Integers, Floats]:
    """The ranks on either side of each quantile, and how far it lies between them."""
    position = (n - 1) * np.asarray(levels, dtype=float)
    below = np.floor(position).astype(np.intp)
    return below, np.ceil(position).astype(np.intp), position - below


def between(low: Floats, high: Floats, fraction: Any) -> Floats:
    """Linear interpolation along the first axis, in which an infinite end stays infinite."""
    weight = np.reshape(fraction, np.shape(fraction) + (1,) * (np.ndim(low) - np.ndim(fraction)))
    with np.errstate(invalid="ignore"):
        return np.where(np.isinf(low), low, low + weight * (high - low))


def quantiles_of_sorted(ordered: Floats, levels: Any) -> Floats:
    """NumPy's default quantiles, for values already sorted along the first axis."""
    below, above, fraction = quantile_ranks(len(ordered), levels)
    return between(ordered[below], ordered[above], fraction)
