"""Learning what a user's function measures, by trying it on altered copies of the data."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Floats
from coursekit.engine.batches import stream
from coursekit.engine.replicates import share_of_rounding
from coursekit.engine.resamples import Repaired
from coursekit.engine.samples import Group, Sample
from coursekit.statistics.statistic import Statistic

TRIES = 4  # one random alteration could leave the value alone by chance


def try_on(statistic: Statistic, sample: Sample) -> Floats:
    """The value, or NaN if the function cannot take such data."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return np.asarray(statistic.of(sample))
        except Exception:
            return np.array(np.nan)


class _Probe:
    def __init__(self, statistic: Statistic, sample: Sample) -> None:
        self.statistic, self.sample, self.rng = statistic, sample, stream(0, 0)
        self.value = try_on(statistic, sample)

    @cached_property
    def negligible(self) -> Floats:
        """The part of the change made by resampling that could be rounding."""
        resamples = (
            tuple(_of_rows(g, self.rng.integers(g.n, size=g.n)) for g in self.sample)
            for _ in range(TRIES)
        )
        changes = [np.abs(try_on(self.statistic, each) - self.value) for each in resamples]
        largest = np.nan_to_num(np.broadcast_arrays(*changes), posinf=0).max(axis=0)
        share = min(1e-3, 1e-8 + 64 * share_of_rounding(self.sample, self.statistic))
        return share * largest + 1e-14 * np.abs(self.value)

    def is_close(self, first: Floats, second: Floats | float) -> bool:
        if not (np.isfinite(first).all() and np.isfinite(second).all()):
            return False
        gap = np.abs(first - second)
        return bool((gap <= 1e-14 * np.abs(first)).all() or (gap <= self.negligible).all())

    def is_unchanged(self, samples: Iterable[Sample]) -> bool:
        return all(self.is_close(try_on(self.statistic, each), self.value) for each in samples)

    def orders(self) -> list[np.ndarray]:
        return [self.rng.permutation(self.sample[0].n) for _ in range(TRIES)]


def with_labels_if_read(function: Callable[..., Any], sample: Sample) -> Sample:
    """Resamples get unique row labels, unless the function needs the labels that it was given."""
    if all(isinstance(part, np.ndarray) for group in sample for part in group.parts):
        return sample
    kept, rng = tuple(replace(group, keeps_labels=True) for group in sample), stream(0, 0)

    def value(groups: Sample, rows: list[np.ndarray]) -> Any:
        with warnings.catch_warnings(action="ignore"):
            try:
                result = function(
                    *(x for g, r in zip(groups, rows, strict=True) for x in g.take(r))
                )
                return np.sort(pd.Series(result).to_numpy(float))
            except Exception:
                return None

    def is_same(first: Any, second: Any) -> bool:
        is_alike = first is not None and np.shape(first) == np.shape(second) and second is not None
        return is_alike and np.allclose(first, second, rtol=1e-9, atol=0, equal_nan=True)

    given = [np.arange(group.n) for group in sample]
    reordered = [rng.permutation(rows) for rows in given]
    repeated = [np.sort(np.append(rows[:-1], 0)) for rows in given]
    true = value(kept, given)
    reads_them = (
        (not is_same(true, value(sample, reordered)) and is_same(true, value(kept, reordered)))
        or (not is_same(true, value(sample, given)) and is_same(true, value(kept, given)))
        or (value(sample, repeated) is None and value(kept, repeated) is not None)
    )
    return kept if reads_them else sample


def needs_pairs(statistic: Statistic, sample: Sample) -> bool:
    """Whether the function matches the groups' values position by position."""
    if len(sample) < 2 or len({group.n for group in sample}) > 1:
        return False
    probe, (*others, last) = _Probe(statistic, sample), sample
    if probe.is_unchanged((*others, _of_rows(last, rows)) for rows in probe.orders()[:2]):
        return False
    return probe.is_unchanged(tuple(_of_rows(g, rows) for g in sample) for rows in probe.orders())


def change_on_reordering(statistic: Statistic, sample: Sample) -> Floats:
    """How far the value moves when each group's rows are put in another order."""
    rng, value = stream(0, 0), try_on(statistic, sample)
    reordered = (tuple(_of_rows(g, rng.permutation(g.n)) for g in sample) for _ in range(TRIES))
    changes = np.broadcast_arrays(*(try_on(statistic, each) - value for each in reordered))
    is_random = try_on(statistic, sample) != value
    return np.where(is_random, 0.0, np.sqrt(np.mean(np.square(changes), axis=0)))


def _of_rows(group: Group, rows: np.ndarray) -> Group:
    return Group(group.take(rows), keeps_labels=group.keeps_labels)


def ignores_pairing(statistic: Statistic, table: Group) -> bool:
    """Whether the value stays the same when the last column is shuffled against the rest."""
    probe = _Probe(statistic, (table,))
    shuffled = Repaired(table, None, np.array(probe.orders()))
    return probe.is_unchanged((Group(parts),) for parts in shuffled.each())


def compares_columns(statistic: Statistic, pairs: Group) -> bool | None:
    """True if the function compares two columns, False if it measures their association.

    None if it is unclear, or if it is a comparison only when the user has said "paired".
    """
    if not pairs.is_numeric:
        return False
    if ignores_pairing(statistic, pairs):
        return True  # as for a difference in means
    probe, (z, y) = _Probe(statistic, (pairs,)), pairs.columns
    rng, step = probe.rng, 3 * float(np.ptp([z, y]))

    def value(*columns: Floats) -> Floats:
        return try_on(statistic, (pairs.with_columns(columns),))

    def swapped(z: Floats, y: Floats) -> Floats:
        swap = rng.random(len(z)) < 0.5
        return value(np.where(swap, y, z), np.where(swap, z, y))

    def is_same(*columns: Floats) -> bool:
        return probe.is_close(value(*columns), probe.value)

    pairings = [y, *(y[rows] for rows in probe.orders())]
    if all(probe.is_close(swapped(z, other), value(z, other)) for other in pairings):
        return False  # a mean product, or a share of agreements
    if (is_same(z + step, y) and is_same(z - step, y)) or (
        is_same(z, y + step) and is_same(z, y - step)
    ):
        # A correlation or slope ignores each column's level. So does a comparison of spreads.
        return probe.is_close(value(y, z), -probe.value) and not probe.is_close(probe.value, 0)
    if is_same(z + (noise := step * rng.random(len(z))), y + noise):
        return True  # only the differences matter
    if len(pairs.parts) == 1:
        return None
    if is_same(z * (factors := 1 + rng.random(len(z))), y * factors):
        return True  # only the ratios matter
    if probe.is_close(value(np.append(z, y), np.append(y, z)), 0):
        return True  # a distance between the columns
    # What one column wins the other loses, so the two orders' values have a fixed total.
    swaps = [rng.random(len(z)) < 0.5 for _ in range(TRIES)]
    arranged = [(z, y), *((np.where(swap, y, z), np.where(swap, z, y)) for swap in swaps)]
    totals = [value(a, b) + value(b, a) for a, b in arranged]
    if all(probe.is_close(total, totals[0]) for total in totals):
        return True
    # It ignores the pairs that agree, as McNemar's statistic does.
    differs = z != y
    return True if 1 < differs.sum() < len(z) and is_same(z[differs], y[differs]) else None
