"""Choosing the shortcut, if there is one, for a statistic and a way of drawing rows."""

from collections.abc import Sequence

import numpy as np

from coursekit.engine.aliases import Floats, Integers
from coursekit.engine.batches import Draw, Sampler, batch_for
from coursekit.engine.computation import Computation
from coursekit.engine.resamples import Resamples
from coursekit.engine.samples import Group
from coursekit.engine.shortcuts.counts import tied_counts
from coursekit.engine.shortcuts.ranks import Ranked, bootstrap_ranks
from coursekit.engine.shortcuts.sums import PowerTable, Summed, weighted_sums
from coursekit.engine.shortcuts.urns import Urn

ROWS_PER_DISTINCT_VALUE = 60  # one binomial draw costs about as much as this many counts
MOST_STRATA = 300  # each stratum costs some calls in every batch
WORKING_BYTES = 64  # for each resample, the arrays that a formula makes


def with_replacement(group: Group, n: int, statistic: Computation) -> Sampler | None:
    """Drawing n of the group's rows with replacement."""
    if statistic.quantiles:
        ordered = np.sort(group.columns[0])

        def draw_ranks(size: int, rng: np.random.Generator) -> list[Resamples]:
            return [Ranked(group, n, lambda ranks: bootstrap_ranks(ordered, n, ranks, size, rng))]

        return Sampler(draw_ranks, 1, batch_for(2 * WORKING_BYTES), has_counts=False)
    if not statistic.moments:
        return None
    powers = PowerTable(group, statistic.moments)
    if tied := tied_values(powers):
        table, frequencies = tied

        def draw_tied(size: int, rng: np.random.Generator) -> list[Resamples]:
            counts = tied_counts(frequencies, n, size, rng)
            return [Summed(powers, weighted_sums(table, counts), n)]

        return by_distinct_values(draw_tied, len(frequencies))
    urn = Urn(powers.table, n)

    def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
        sums, counts = urn.draw(size, rng)
        return [Summed(powers, sums, n, counts)]

    return Sampler(draw, n, batch_of_sums(n))


def within_strata(
    group: Group, strata: Sequence[Integers], statistic: Computation
) -> Sampler | None:
    """The bootstrap within strata, each given as its row numbers."""
    if not statistic.moments or len(strata) > MOST_STRATA:
        return None
    powers = PowerTable(group, statistic.moments)
    return from_urns(powers, [Urn(powers.table.take(rows, axis=1), len(rows)) for rows in strata])


def whole_clusters(group: Group, labels: Integers, statistic: Computation) -> Sampler | None:
    """The bootstrap of clusters, from each cluster's sums."""
    if not statistic.moments:
        return None
    powers = PowerTable(group, statistic.moments)
    sizes = np.bincount(labels)
    urn = Urn(np.vstack([sizes, powers.by_label(labels)]), len(sizes))

    def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
        sums = urn.draw(size, rng).sums
        return [Summed(powers, sums[1:], sums[0])]

    return Sampler(draw, urn.draws, batch_of_sums(urn.draws), has_counts=False)


def from_urns(powers: PowerTable, urns: Sequence[Urn]) -> Sampler:
    """Resamples as large as the group, which take some of their rows from each urn."""

    def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
        sums = np.zeros((len(powers.table), size))
        for urn in urns:
            sums += urn.draw(size, rng).sums
        return [Summed(powers, sums, powers.group.n)]

    draws = sum(urn.draws for urn in urns)
    return Sampler(draw, draws, batch_of_sums(draws), has_counts=False)


def batch_of_sums(draws: int) -> int:
    """A draw takes about a byte, as a count or a share of a pick."""
    # A huge table is read once a batch, so a few resamples share the cost, even past the cache.
    return max(batch_for(draws + WORKING_BYTES), min(16, batch_for(draws // 8 + 1)))


def tied_values(powers: PowerTable) -> tuple[Floats, Integers] | None:
    """The powers and frequency of each distinct value, if there are few enough to pay."""
    if len(powers.group.columns) > 1:
        return None
    (x,) = powers.group.columns
    most = max(2, len(x) // ROWS_PER_DISTINCT_VALUE)
    if len(set(x[: 2 * most].tolist())) > most:
        return None
    values, frequencies = np.unique(x, return_counts=True)
    return (powers.of(values), frequencies) if len(values) <= most else None


def by_distinct_values(draw: Draw, distinct: int) -> Sampler:
    return Sampler(draw, distinct, batch_for(16 * distinct + WORKING_BYTES), has_counts=False)
