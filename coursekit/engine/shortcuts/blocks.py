"""A resample of a time series needs only the sums over its blocks, not their rows."""

import math

import numpy as np

from coursekit.engine.aliases import Floats, Integers
from coursekit.engine.batches import Sampler, batch_for
from coursekit.engine.computation import Computation
from coursekit.engine.resamples import Resamples
from coursekit.engine.samples import Group
from coursekit.engine.shortcuts.counts import uniform_rows
from coursekit.engine.shortcuts.samplers import from_urns
from coursekit.engine.shortcuts.sums import PowerTable, Summed
from coursekit.engine.shortcuts.urns import Urn

SHORTEST_MEAN_LENGTH = 3  # shorter random blocks are as quick to write out
MOST_SWAMPING = 1e4


def fixed_blocks(group: Group, length: int, places: int, statistic: Computation) -> Sampler | None:
    """Blocks that start at any of the first `places` rows. The last is cut to fit."""
    if not statistic.moments:
        return None
    powers = PowerTable(group, statistic.moments)
    whole, rest = divmod(group.n, length)
    urns = [Urn(run_sums(powers.table, length)[:, :places], whole)]
    if rest:
        urns.append(Urn(run_sums(powers.table, rest)[:, :places], 1))
    return from_urns(powers, urns)


def random_blocks(group: Group, mean_length: float, statistic: Computation) -> Sampler | None:
    """Circular blocks of geometric length, each summed as a difference of running totals."""
    if not statistic.moments or mean_length < SHORTEST_MEAN_LENGTH:
        return None
    n, powers = group.n, PowerTable(group, statistic.moments)
    sizes = np.abs(powers.table)
    # An outlier in the running total would round away every block that comes after it.
    if (sizes.mean(axis=1) > MOST_SWAMPING * np.median(sizes, axis=1)).any():
        return None
    running = np.zeros((len(sizes), 2 * n + 1))
    np.cumsum(np.tile(powers.table, 2), axis=1, out=running[:, 1:])

    def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
        lengths = block_lengths(n, mean_length, size, rng)
        starts = uniform_rows(n, lengths.shape, rng)
        stops = starts + lengths
        sums = [(row.take(stops) - row.take(starts)).sum(axis=1) for row in running]
        return [Summed(powers, np.array(sums), n)]

    blocks = math.ceil(n / mean_length)
    return Sampler(draw, n, batch_for(32 * (blocks + 4)), has_counts=False)


def block_lengths(n: int, mean_length: float, size: int, rng: np.random.Generator) -> Integers:
    """Rows of geometric lengths, cut off where they add up to n. Any after that are 0."""
    scale, typical = -1 / math.log1p(-1 / mean_length), n / mean_length
    ends, wanted = np.zeros((size, 1), np.intp), typical + 3 * math.sqrt(typical)
    while ends[:, -1].min() < n:
        lengths = rng.exponential(scale, (size, math.ceil(wanted))).astype(np.intp) + 1
        ends = np.hstack([ends, ends[:, -1:] + lengths.cumsum(axis=1)])
        wanted = 1 + math.sqrt(typical)
    return np.diff(np.minimum(ends, n))


def run_sums(table: Floats, length: int) -> Floats:
    """For each column, the sum of the `length` columns from it on, wrapping round at the end."""
    # Doubling the runs never subtracts, so an outlier stays inside its own blocks.
    if length == 1:
        return table
    half = run_sums(table, length // 2)
    sums = half + np.roll(half, -(length // 2), axis=1)
    return sums + np.roll(table, 1 - length, axis=1) if length % 2 else sums
