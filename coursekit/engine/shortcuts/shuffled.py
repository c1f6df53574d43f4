"""Shortcuts for permutation tests: the sums of powers after a shuffle."""

import math
from collections.abc import Callable

import numpy as np

from coursekit.engine.aliases import Floats, Integers
from coursekit.engine.batches import Sampler, batch_for
from coursekit.engine.computation import Computation
from coursekit.engine.resamples import Resamples
from coursekit.engine.samples import Group, Sample, pooled
from coursekit.engine.shortcuts.bits import random_orders, random_words
from coursekit.engine.shortcuts.counts import random_subsets
from coursekit.engine.shortcuts.samplers import (
    MOST_STRATA,
    batch_of_sums,
    by_distinct_values,
    tied_values,
)
from coursekit.engine.shortcuts.sums import PowerTable, Summed, weighted_sums
from coursekit.engine.units import rows_by_label

TWO_PASS_ROWS = 40
MOST_CANCELLING = 30

Listing = Callable[[int, int], list[Resamples]]  # the arrangements numbered from start to stop


def split_in_two(groups: Sample, statistic: Computation) -> Sampler | None:
    """Dealing the pooled rows into two groups as large as these."""
    pool, first = pooled(groups), groups[0].n
    n = pool.n
    # Correcting a very uneven split takes more rounds than it saves.
    if len(groups) > 2 or min(first, n - first) < n / 16:
        return None
    if not _sums_are_safe(pool, groups, statistic, min(first, n - first) > TWO_PASS_ROWS / 2):
        return None
    powers = PowerTable(pool, statistic.moments)
    both = _with_the_rest(powers, first)
    if tied := tied_values(powers):
        table, frequencies = tied

        def draw_tied(size: int, rng: np.random.Generator) -> list[Resamples]:
            counts = rng.multivariate_hypergeometric(frequencies, first, size)
            return both(weighted_sums(table, counts))

        return by_distinct_values(draw_tied, len(frequencies))

    def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
        return both(weighted_sums(powers.table, random_subsets(n, first, size, rng)))

    return Sampler(draw, n, batch_of_sums(n))


def split_strata(groups: Sample, strata: Integers, statistic: Computation) -> Sampler | None:
    """Dealing each stratum's rows into two groups, which keep their shares of it."""
    pool, first = pooled(groups), groups[0].n
    if (
        len(groups) > 2
        or strata.max() >= MOST_STRATA
        or not _sums_are_safe(pool, groups, statistic)
    ):
        return None
    powers, members = PowerTable(pool, statistic.moments), rows_by_label(strata)
    hands = [(powers.table[:, rows], len(rows), int(np.sum(rows < first))) for rows in members]
    both = _with_the_rest(powers, first)

    def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
        sums = np.zeros((len(powers.table), size))
        for table, n, k in hands:
            if 0 < k < n:
                sums += weighted_sums(table, random_subsets(n, k, size, rng))
            elif k:
                sums += table.sum(axis=1, keepdims=True)
        return both(sums)

    return Sampler(draw, pool.n, batch_of_sums(max(map(len, members))))


def every_split(groups: Sample, statistic: Computation) -> Listing | None:
    """Every way of dealing the pooled rows into two groups."""
    pool, first = pooled(groups), groups[0].n
    if len(groups) > 2 or not _sums_are_safe(pool, groups, statistic):
        return None
    powers, smaller = PowerTable(pool, statistic.moments), min(first, pool.n - first)
    sums, both = subset_sums(powers.table, smaller), _with_the_rest(powers, smaller)
    return lambda start, stop: both(sums[:, start:stop])[:: 1 if smaller == first else -1]


def whole_clusters(
    pool: Group, groups: Sample, of_row: Integers, statistic: Computation
) -> Callable[[Integers], Resamples] | None:
    """A group from the numbers of the clusters that it was dealt."""
    if not _sums_are_safe(pool, groups, statistic):
        return None
    powers = PowerTable(pool, statistic.moments)
    sizes, totals = np.bincount(of_row), powers.by_label(of_row)
    return lambda hand: Summed(powers, totals[:, hand].sum(axis=2), sizes[hand].sum(axis=1))


def random_signs(differences: Group, statistic: Computation) -> Sampler | None:
    """Giving each difference a random sign."""
    if not (powers := _with_both_signs(differences, statistic)):
        return None
    n = differences.n
    kept, flipped = powers.table[:, :n], powers.table[:, n:]
    total, gain = kept.sum(axis=1, keepdims=True), flipped - kept

    def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
        bits = np.unpackbits(random_words(rng, -(-size * n // 8), np.uint8), count=size * n)
        return [Summed(powers, total + weighted_sums(gain, bits.reshape(size, n)), n)]

    return Sampler(draw, n, batch_of_sums(n))


def every_sign(differences: Group, statistic: Computation) -> Listing | None:
    """Every way of giving the differences signs."""
    if not (powers := _with_both_signs(differences, statistic)):
        return None
    n, sums = differences.n, np.zeros((len(powers.table), 1))
    for k in range(n):
        sums = np.hstack([sums + powers.table[:, [k]], sums + powers.table[:, [n + k]]])
    return lambda start, stop: [Summed(powers, sums[:, start:stop], n)]


def broken_pairs(table: Group, statistic: Computation) -> Sampler | None:
    """Shuffling y against x, which changes the sums of their products and no other sums."""
    if not any(i and j for i, j in statistic.moments):
        return None
    n, powers = table.n, PowerTable(table, statistic.moments)
    rows = dict(zip(powers.powers, powers.table, strict=True))
    totals = powers.table.sum(axis=1, keepdims=True)
    products = [(k, i, j) for k, (i, j) in enumerate(powers.powers) if i and j]
    higher = {j for _, _, j in products} - {1}

    def summed(orders: Integers) -> list[Resamples]:
        sums, y = list(totals), rows[0, 1].take(orders, mode="wrap")
        y_powers = {1: y} | {j: y**j for j in higher}
        for k, i, j in products:
            sums[k] = np.dot(y_powers[j], rows[i, 0])
        return [Summed(powers, sums, n)]

    return Sampler(lambda size, rng: summed(random_orders(n, size, rng)), n, batch_for(8 * n))


def subset_sums(table: Floats, k: int) -> Floats:
    """The sum of every set of k columns, in the order of their last, then their next to last..."""
    spare = table.shape[1] - k
    sums = table[:, : spare + 1]
    for size in range(1, k):
        # The sets that lie wholly before a column come first, and that column extends them.
        lasts = range(size, size + spare + 1)
        sums = np.hstack(
            [sums[:, : math.comb(last, size)] + table[:, last, None] for last in lasts]
        )
    return sums


def _with_the_rest(powers: PowerTable, first: int) -> Callable[[Floats], list[Resamples]]:
    total, rest = powers.table.sum(axis=1, keepdims=True), powers.group.n - first
    return lambda sums: [Summed(powers, sums, first), Summed(powers, total - sums, rest)]


def _with_both_signs(differences: Group, statistic: Computation) -> PowerTable | None:
    if not statistic.moments or len(differences.columns) > 1:
        return None
    (x,) = differences.columns
    both = Group((np.concatenate([x, -x]),), differences.rounding)
    is_safe = _sums_are_safe(both, (differences,), statistic, differences.n > TWO_PASS_ROWS)
    return PowerTable(both, statistic.moments) if is_safe else None


def _sums_are_safe(
    pool: Group, groups: Sample, statistic: Computation, is_large: bool = False
) -> bool:
    """A shuffle of a small sample can repeat the data, and must then tie with the observed value.

    A variance or ratio from sums is not accurate enough for that if the groups lie far apart.
    """
    if not statistic.moments or is_large:
        return bool(statistic.moments)
    if statistic.moments == ((1, 0),):
        return statistic.is_linear or statistic.is_binary
    spreads = [group.columns[0].var() for group in groups]
    return len(pool.columns) == 1 and MOST_CANCELLING * min(spreads) > pool.columns[0].var()
