"""The batch engine: many replicates, in cache-sized batches, on every core.

The batches and their random streams depend only on the job and the seed, so the number of
threads never changes an answer. Memory holds one batch for each thread, and the replicates.
"""

import math
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import LibController, ThreadpoolController
from tqdm import tqdm

from coursekit.engine.aliases import Seed
from coursekit.engine.checks import check_count
from coursekit.engine.resamples import Resamples
from coursekit.engine.samples import Sample
from coursekit.engine.shortcuts.counts import uniform_rows

BATCH_BYTES = 3 * 2**20
BYTES_PER_VALUE = 24  # a row number, the value that it picks, and one working copy
MAX_PLAIN_BATCH = 500  # so that a slow function still moves the progress bar
MAX_VALUES = 10**11
MAX_THREADS = 8

Draw = Callable[[int, np.random.Generator], Sequence[Resamples]]
_alone = ContextVar("alone", default=False)


@dataclass(frozen=True)
class Sampler:
    """A recipe for resamples: `draw(size, rng)` gives one batch for each of its groups."""

    draw: Draw
    values: int  # numbers drawn for each resample
    batch: int  # resamples in a batch
    has_counts: bool = True  # False for a shortcut that never decides which rows are in
    is_thread_safe: bool = True  # False if it calls the user's own model

    @classmethod
    def plain(cls, draw: Draw, values: int) -> "Sampler":
        """A sampler that writes out every resample in full."""
        return cls(draw, values, plain_batch(values))


def plain_batch(values: int) -> int:
    """How many fully written resamples of this size fit in the cache."""
    return min(batch_for(BYTES_PER_VALUE * values), MAX_PLAIN_BATCH)


def batch_for(bytes_each: int) -> int:
    return max(1, BATCH_BYTES // bytes_each)


def independently(samplers: Sequence[Sampler], turns: Sequence[int]) -> Sampler:
    """One sampler with a group from each of several, which take these turns to draw."""

    def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
        batches = {k: samplers[k].draw(size, rng)[0] for k in turns}
        return [batches[k] for k in range(len(samplers))]

    return Sampler(
        draw,
        values=sum(each.values for each in samplers),
        batch=min(each.batch for each in samplers),
        has_counts=all(each.has_counts for each in samplers),
    )


def as_seed(rng: Seed) -> int:
    """Reduce `rng` to one integer, from which the same resamples can be drawn again."""
    try:
        return int(np.random.default_rng(rng).integers(2**63))
    except (TypeError, ValueError):
        raise ValueError(
            f"rng={rng!r} is not a seed. Give a whole number from 0 up, or a NumPy Generator."
        ) from None


def stream(seed: int, index: int) -> np.random.Generator:
    """One of the independent random streams that belong to a seed."""
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(index,))))


def replicate(
    compute: Callable[..., np.ndarray], sampler: Sampler, reps: int, seed: int, threads: bool = True
) -> np.ndarray:
    """Draw `reps` resamples and stack `compute(*batches)`, which has a row for each resample."""
    check_work(reps, sampler.values)

    def work(start: int, stop: int) -> np.ndarray:
        return compute(*sampler.draw(stop - start, stream(seed, start)))

    return in_batches(work, reps, sampler.batch, threads and sampler.is_thread_safe)


def run_definition(
    definition: Callable[..., np.ndarray], function: Any, sample: Sample, reps: int, seed: int
) -> np.ndarray:
    """Run `definition(function, *arrays, reps, rng)` in the batches that `replicate` would use."""
    arrays, rows = [group.parts[0] for group in sample], sum(group.n for group in sample)
    check_work(reps, rows)

    def work(start: int, stop: int) -> np.ndarray:
        rng = _QuickRows(stream(seed, start).bit_generator)
        return definition(function, *arrays, reps=stop - start, rng=rng)

    return in_batches(work, reps, plain_batch(rows), threads=False)


class _QuickRows(np.random.Generator):
    """A generator that draws a table of row numbers as the schemes do, which is quicker."""

    def integers(self, n: int, *, size: tuple[int, int]) -> np.ndarray:  # type: ignore[override]
        return uniform_rows(n, size, np.random.Generator(self.bit_generator))


def check_work(resamples: int, values: int) -> None:
    """Refuse at once a job that would run for many minutes."""
    if resamples * values > MAX_VALUES:
        raise ValueError(
            f"{resamples:,} resamples of {values:,} values is more than the limit of "
            f"{MAX_VALUES:,} values in all. Use fewer reps, or a formula from ck.theory."
        )


def in_batches(
    work: Callable[[int, int], np.ndarray], total: int, batch: int, threads: bool = True
) -> np.ndarray:
    """Stack `work(start, stop)` over consecutive ranges that cover `total` items."""
    _keep_freed_memory()
    if total <= batch:
        with _one_blas_thread():
            return work(0, total)
    # An even number of equal batches leaves no core idle at the end.
    batch = math.ceil(total / (2 * math.ceil(total / batch / 2)))
    starts = range(0, total, batch)
    waiting, done = iter(starts), {}
    with progress(total, "resamples", quiet=len(starts) <= 8) as bar, _one_blas_thread():

        def drain() -> None:
            try:
                for start in waiting:
                    done[start] = work(start, min(start + batch, total))
                    bar.update(min(batch, total - start))
            finally:
                deque(waiting, maxlen=0)  # after an error or an interrupt, the others stop too

        _on_threads(drain, min(thread_count(), len(starts)) if threads else 1)
    return np.concatenate([done[start] for start in starts])


def progress(total: int, unit: str, quiet: bool = False) -> tqdm:
    """A progress bar that appears only if the work lasts a few seconds."""
    is_watched = "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())  # Not a log.
    options = {"disable": True} if quiet or _alone.get() or not is_watched else {}
    return tqdm(total=total, unit=f" {unit}", delay=2, leave=False, **options)


def thread_count() -> int:
    """The cores that this process may use, unless COURSEKIT_THREADS says otherwise."""
    if _alone.get():
        return 1
    if setting := os.environ.get("COURSEKIT_THREADS"):
        return check_count(int(setting) if setting.isdigit() else setting, "COURSEKIT_THREADS")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_THREADS)


@contextmanager
def as_part_of_a_larger_job() -> Iterator[None]:
    """Use one thread and no progress bar, because the caller has its own."""
    token = _alone.set(True)
    try:
        yield
    finally:
        _alone.reset(token)


def _on_threads(task: Callable[[], None], count: int) -> None:
    if count == 1:
        task()
        return
    with ThreadPoolExecutor(count - 1) as pool:
        others = [pool.submit(task) for _ in range(count - 1)]
        task()
        for other in others:
            other.result()


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """The matrix library's own threads would compete with ours, and could change the rounding."""
    # Only what is changed here is put back, so calls that overlap cannot leave it at one thread.
    libraries, no_libraries = _matrix_libraries()
    changed = [(blas, count) for blas in libraries if (count := blas.num_threads) != 1]
    # threadpoolctl lets other threads set limits again only when one of its own limits ends.
    # A limit on no libraries does that, without the time that it takes to describe them.
    with no_libraries.limit():
        try:
            for blas, _ in changed:
                blas.set_num_threads(1)
            yield
        finally:
            for blas, count in changed:
                blas.set_num_threads(count)


@cache
def _keep_freed_memory() -> None:
    """Stop Linux's allocator from handing back, and then faulting in, every batch's arrays."""
    # It keeps up to twice the largest block yet freed. This one is never touched, so costs nothing.
    np.empty(8 * BATCH_BYTES, np.uint8)


@cache
def _matrix_libraries() -> tuple[list[LibController], ThreadpoolController]:
    every = ThreadpoolController()
    return every.select(user_api="blas").lib_controllers, every.select()
