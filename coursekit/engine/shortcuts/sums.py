"""Means, variances and correlations depend on a resample only through its sums of powers."""

import math
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from coursekit.engine.aliases import Floats, Integers
from coursekit.engine.resamples import Resamples
from coursekit.engine.samples import Group, middle

Power = tuple[int, int]
CACHE_VALUES = 2**17
SMALL_PRODUCT = 10**6  # OpenBLAS has a faster route for up to this many multiplications


class PowerTable:
    """The powers x**i * y**j of each row of a group, taken about the middle of the data."""

    def __init__(self, group: Group, moments: Sequence[Power]) -> None:
        self.group = group
        self.centres = [middle(x) for x in group.columns]
        self.powers = _powers_within(tuple(moments))

    @cached_property
    def table(self) -> Floats:
        """A row for each power, and a column for each of the group's rows."""
        return self.of(*self.group.columns)

    def of(self, *columns: Floats) -> Floats:
        deviations = [x - centre for x, centre in zip(columns, self.centres, strict=True)]
        rows: dict[Power, Any] = {(0, 0): 1.0}
        table = np.empty((len(self.powers), len(columns[0])))
        for (i, j), row in zip(self.powers, table, strict=True):
            lower, column = ((i, j - 1), 1) if j else ((i - 1, j), 0)
            rows[i, j] = np.multiply(rows[lower], deviations[column], out=row)
        return table

    def by_label(self, labels: Integers) -> Floats:
        """The sums over each set of rows that share a label."""
        return np.array([np.bincount(labels, weights=row) for row in self.table])


class Summed(Resamples):
    """Resamples known only by their size and their sums of powers."""

    def __init__(
        self, source: PowerTable, sums: Iterable[Floats], n: Any, counts: Any = None
    ) -> None:
        self.group, self.n, self._counts = source.group, n, counts
        self._centres = source.centres
        self._raw: dict[Power, Any] = {
            power: row / n for power, row in zip(source.powers, sums, strict=True)
        }
        self._raw[0, 0] = 1.0
        self._about_x: dict[Power, Floats] = {}
        self._central: dict[Power, Floats] = {}

    def counts(self) -> Integers:
        return self._counts()

    def mean(self, column: int = 0) -> Floats:
        return self._centres[column] + self._raw[(0, 1) if column else (1, 0)]

    def moment(self, i: int, j: int = 0) -> Floats:
        if (i, j) not in self._central:
            terms = [self._centred_in_x(i, k) for k in range(j + 1)]
            value = _recentre(terms, self._raw[0, 1]) if j else terms[0]
            if (i, j) in ((2, 0), (0, 2)):
                # A constant resample leaves only the rounding of this subtraction.
                value[value < 1e-13 * self._raw[i, j]] = 0.0
            self._central[i, j] = value
        return self._central[i, j]

    def _centred_in_x(self, i: int, j: int) -> Floats:
        if (i, j) not in self._about_x:
            terms = [self._raw[k, j] for k in range(i + 1)]
            self._about_x[i, j] = _recentre(terms, self._raw[1, 0])
        return self._about_x[i, j]


def weighted_sums(table: Floats, counts: Integers) -> Floats:
    """`table @ counts.T`, converting the counts to floats a cacheful at a time."""
    size, n = counts.shape
    values = min(CACHE_VALUES, SMALL_PRODUCT // len(table))
    span = min(n, values // min(size, 16))
    step = values // span
    sums = np.zeros((len(table), size))
    for first in range(0, n, span):
        part = np.ascontiguousarray(table[:, first : first + span])
        for start in range(0, size, step):
            weights = counts[start : start + step, first : first + span].astype(float)
            # Unlike @, dot lets other threads run even when its result is small.
            sums[:, start : start + step] += np.dot(part, weights.T)
    return sums


def sums_without_each(sums: Floats) -> Floats:
    """For each column, the total of all the others."""
    # Adding what lies before and after avoids subtracting an outlier from a total it swamped.
    others = np.zeros_like(sums)
    np.cumsum(sums[:, :-1], axis=1, out=others[:, 1:])
    others[:, :-1] += np.cumsum(sums[:, :0:-1], axis=1)[:, ::-1]
    return others


def _recentre(raw: list[Any], mean: Floats) -> Floats:
    """E (x - mean)**k from E x**0, ..., E x**k, by the binomial theorem and Horner's rule."""
    k, total = len(raw) - 1, raw[0]
    for power in range(1, k):
        total = math.comb(k, power) * raw[power] - total * mean
    return raw[k] - total * mean if k else total


@cache
def _powers_within(moments: tuple[Power, ...]) -> list[Power]:
    lower = {(a, b) for i, j in moments for a in range(i + 1) for b in range(j + 1)}
    return sorted(lower - {(0, 0)})
