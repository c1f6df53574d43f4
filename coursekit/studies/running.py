"""Running a study in pieces, here or on an executor.

The pieces and their random streams depend only on the study and its seed, so where they run
never changes an answer.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from coursekit.engine.batches import as_part_of_a_larger_job, progress, stream

MAX_SAMPLES = 1_000_000
MAX_RESULTS = 20_000_000
VALUES_IN_A_PIECE = 100_000
MOST_TASKS = 64  # for each job, since every task carries a copy of the population


@dataclass(frozen=True)
class Job:
    """`work(count, rng)` draws that many samples and returns what became of them."""

    work: Callable[[int, np.random.Generator], Any]
    values: int  # in one sample
    most_in_a_piece: int = 20

    def pieces(self, samples: int) -> list["Piece"]:
        step = max(1, min(self.most_in_a_piece, VALUES_IN_A_PIECE // self.values))
        return [Piece(start, min(step, samples - start)) for start in range(0, samples, step)]


class Piece(NamedTuple):
    start: int
    size: int


def check_results(samples: int, each: int) -> None:
    """Refuse at once a study whose results would not fit in memory."""
    if samples > MAX_SAMPLES or samples * each > MAX_RESULTS:
        raise ValueError(
            f"samples={samples:,} is too many: the limits are {MAX_SAMPLES:,} samples, and "
            f"{MAX_RESULTS:,} results in all. 10,000 samples give a rate to within 0.005."
        )


def run(jobs: Sequence[Job], samples: int, seed: int, executor: Executor | None) -> list[list[Any]]:
    """For each job, the results of its pieces in order."""
    if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
        raise TypeError(
            f"executor={executor!r} is not an executor. Make one, as in "
            "`with concurrent.futures.ProcessPoolExecutor() as pool:`, and pass executor=pool."
        )
    results: list[list[Any]] = [[] for _ in jobs]
    with progress(samples * len(jobs), "samples") as bar:
        if executor is None:
            for job, found in zip(jobs, results, strict=True):
                for piece in job.pieces(samples):
                    found += _work_on(job, [piece], seed)
                    bar.update(piece.size)
            return results
        tasks = []
        try:
            for job, found in zip(jobs, results, strict=True):
                # Plain pickle cannot send a lambda, or a function defined in a notebook.
                packed, pieces = cloudpickle.dumps(job), job.pieces(samples)
                step = -(-len(pieces) // MOST_TASKS)
                for part in (pieces[k : k + step] for k in range(0, len(pieces), step)):
                    tasks.append(
                        (executor.submit(_unpack_and_work, packed, part, seed), part, found)
                    )
            for future, part, found in tasks:
                found += future.result()
                bar.update(sum(piece.size for piece in part))
        except BaseException:  # after an error or an interrupt, leave the workers free
            for future, _, _ in tasks:
                future.cancel()
            raise
    return results


def check_repeatable(job: Job) -> tuple[str, ...]:
    """A caution for the summary, if the same seed gives a trial two different outcomes."""
    first, second = (_work_on(job, [Piece(0, 2)], 0)[0].values for _ in range(2))
    if np.array_equal(first, second, equal_nan=True):
        return ()
    return (
        "One of your functions draws its own random numbers, so no seed can repeat this study. "
        "Give the function an argument called rng, and pass that on.",
    )


def _unpack_and_work(packed: bytes, pieces: list[Piece], seed: int) -> list[Any]:
    return _work_on(cloudpickle.loads(packed), pieces, seed)


def _work_on(job: Job, pieces: list[Piece], seed: int) -> list[Any]:
    with as_part_of_a_larger_job():
        return [job.work(size, stream(seed, start)) for start, size in pieces]
