"""The independent pieces of a group: its rows, clusters or blocks."""

from dataclasses import dataclass

import numpy as np

from coursekit.engine.aliases import Floats, Integers


@dataclass(frozen=True, eq=False)
class Units:
    """What a jackknife leaves out in turn, and what a shuffle moves whole."""

    count: int
    of_row: Integers | None = None  # each row's unit, unless each row is a unit
    strata: Integers | None = None  # each unit's stratum, if there are several

    def common_values(self, x: np.ndarray) -> np.ndarray | None:
        """The value that each unit's rows share, or None if some unit's rows differ."""
        if self.of_row is None:
            return x
        values = np.asarray(x)[self.first_rows]
        return values if (values[self.of_row] == x).all() else None

    @property
    def first_rows(self) -> Integers:
        if self.of_row is None:
            return np.arange(self.count)
        return np.unique(self.of_row, return_index=True)[1]


def rows_by_label(labels: Integers) -> list[Integers]:
    """The row numbers that carry each of the labels 0, 1, 2, ..."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def means_by_label(x: Floats, labels: Integers) -> Floats:
    """For each row, the mean of the rows that share its label."""
    totals = np.column_stack([np.bincount(labels, column) for column in x.reshape(len(x), -1).T])
    return (totals / np.bincount(labels)[:, np.newaxis])[labels].reshape(x.shape)
