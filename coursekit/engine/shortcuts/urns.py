"""The total of several columns of a table, drawn with replacement. Columns are rows or blocks."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from coursekit.engine.aliases import Floats, Integers
from coursekit.engine.resamples import tally
from coursekit.engine.shortcuts.bits import FEW_ROWS, narrow_rows
from coursekit.engine.shortcuts.counts import bootstrap_counts
from coursekit.engine.shortcuts.sums import weighted_sums

COUNTS_PAY_FROM = 128
PICKS_AT_ONCE = 2**17
BAND = 4  # NumPy gathers 1, 2 or 4 floats at a time much faster than any other number


class Drawn(NamedTuple):
    sums: Floats  # a column for each resample
    counts: Callable[[], Integers]  # how often each resample drew each of the table's columns


class Urn:
    """Draws `draws` of a table's columns for each resample, by the quickest route."""

    def __init__(self, table: Floats, draws: int) -> None:
        self.table, self.draws, self.n = table, draws, table.shape[1]
        # A short table is squared into a table of pairs, so that one pick makes two draws.
        self.pairs = draws // 2 if self.n**2 <= FEW_ROWS else 0
        counts_pay = self.n >= COUNTS_PAY_FROM or (len(table) > BAND and self.n**2 > FEW_ROWS)
        self.by_counts = draws == self.n and counts_pay
        self._singles = [] if self.by_counts else _bands(table)
        self._pairs = []
        if self.pairs:
            self._pairs = _bands((table[:, :, None] + table[:, None, :]).reshape(len(table), -1))

    def draw(self, size: int, rng: np.random.Generator) -> Drawn:
        if self.by_counts:
            counts = bootstrap_counts(self.n, size, rng)
            return Drawn(weighted_sums(self.table, counts), lambda: counts)
        singles = _picks(self.n, self.draws - 2 * self.pairs, size, rng)
        pairs = _picks(self.n**2, self.pairs, size, rng)
        totals = [np.zeros((size, band.shape[1])) for band in self._singles]
        step = max(1, PICKS_AT_ONCE // size)
        for bands, picks in (self._singles, singles), (self._pairs, pairs):
            for start in range(0, len(picks), step):
                rows = picks[start : start + step].astype(np.intp)
                for band, total in zip(bands, totals, strict=True):
                    total += band.take(rows, axis=0, mode="wrap").sum(axis=0)
        sums = np.array([row for total in totals for row in total.T][: len(self.table)])
        return Drawn(sums, partial(self._tally, singles, pairs))

    def _tally(self, singles: Integers, pairs: Integers) -> Integers:
        return tally(np.vstack([singles, *np.divmod(pairs, self.n)]).T, self.n)


def _picks(n: int, each: int, size: int, rng: np.random.Generator) -> Integers:
    if each == 0:
        return np.empty((0, size), np.intp)
    return narrow_rows(n, each * size, rng).reshape(each, size)


def _bands(table: Floats) -> list[Floats]:
    """The table on its side, cut into strips that are 1, 2 or 4 floats wide."""
    if len(table) % BAND == 3:
        table = np.vstack([table, table[-1]])
    return [table[first : first + BAND].T.copy() for first in range(0, len(table), BAND)]
