"""Drawing a bootstrap's resamples again from its seed, to see which units each one omits."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from coursekit.engine.aliases import Floats
from coursekit.engine.batches import Sampler, replicate
from coursekit.engine.computation import Computation
from coursekit.engine.resamples import Resamples
from coursekit.engine.units import Units

MAX_FLAGS = 4 * 10**9  # one bit for each unit in each resample


def replicates_and_omissions(
    statistic: Computation, sampler: Sampler, units: Sequence[Units], reps: int, seed: int
) -> tuple[Floats, Iterator[np.ndarray]]:
    """The replicates and, for each unit in turn, a mask of the resamples that omit it."""
    count = sum(each.count for each in units)
    if count * reps > MAX_FLAGS:
        raise ValueError(
            f"Tracking {count:,} observations through {reps:,} resamples is past the limit of "
            f"{MAX_FLAGS:,}. For a large sample, ck.jackknife shows each observation's influence."
        )
    first_rows = [slice(None) if each.of_row is None else each.first_rows for each in units]
    record = np.dtype([("replicate", float), ("omits", np.uint8, (-(-count // 8),))])

    def compute(*batches: Resamples) -> np.ndarray:
        counts = [batch.counts()[:, rows] for batch, rows in zip(batches, first_rows, strict=True)]
        records = np.empty(len(counts[0]), record)
        records["replicate"] = statistic(*batches)
        records["omits"] = np.packbits(np.hstack(counts) == 0, axis=1)
        return records

    records = replicate(compute, sampler, reps, seed, threads=not statistic.is_custom)
    eights = (column.copy() for column in records["omits"].T)
    masks = islice((bits & (128 >> k) > 0 for bits in eights for k in range(8)), count)
    return records["replicate"].copy(), masks
