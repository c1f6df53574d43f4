"""The one loop of every study: draw samples, and try every procedure on each."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from coursekit.engine.aliases import Floats, Seed
from coursekit.engine.batches import as_seed, check_work
from coursekit.reports.interval import NoInterval
from coursekit.studies.populations import Population, Sizes
from coursekit.studies.running import Job, check_repeatable, check_results, run
from coursekit.studies.study import describe_refusals

Cell = tuple[Any, Sizes]  # a population's name, and the sizes of its groups


class Attempt(NamedTuple):
    """One row of a study. `run(sample, seed, shared)` gives its numbers for one sample."""

    name: str
    run: Callable[[tuple[Any, ...], int, dict[Any, Any]], Any]
    kind: Any = None  # attempts with one name and kind differ only in their level


@dataclass
class Outcomes:
    """The numbers of each attempt for each sample, NaN where it refused, and the first reasons."""

    values: Floats
    reasons: dict[str, str] = field(default_factory=dict)
    faults: dict[Any, list[ValueError]] = field(default_factory=dict)


@dataclass(frozen=True)
class Trials:
    world: Population
    sizes: Sizes
    attempts: list[Attempt]
    numbers: int  # from each attempt

    def __call__(self, count: int, rng: np.random.Generator) -> Outcomes:
        outcomes = Outcomes(np.full((count, len(self.attempts), self.numbers), np.nan))
        samples = self.world.samples(self.sizes, count, rng)
        # Attempts get a seed of their own, so adding one changes no sample and no other attempt.
        for i, seed in enumerate(rng.integers(2**63, size=count).tolist()):
            shared: dict[Any, Any] = {}
            for k, (name, attempt, kind) in enumerate(self.attempts):
                try:
                    outcomes.values[i, k] = attempt(samples[i], seed, shared)
                except ValueError as refusal:
                    outcomes.reasons.setdefault(name, str(refusal))
                    if not isinstance(refusal, NoInterval):
                        errors = outcomes.faults.setdefault((name, kind), [])
                        errors.append(errors[0] if errors else refusal.with_traceback(None))
        return outcomes


def cells_of(
    worlds: Mapping[Any, Population], n: Any, samples: int, reps: int, rows: int
) -> list[Cell]:
    """Every population with every size, if the whole study is within the limits."""
    cells = [(name, sizes) for name, world in worlds.items() for sizes in world.sizes(n)]
    check_results(samples, len(cells) * rows)
    check_work(samples * reps, sum(sum(sizes) for _, sizes in cells))
    return cells


def run_trials(
    trials: list[Trials], samples: int, rng: Seed, executor: Executor | None
) -> tuple[list[Floats], tuple[str, ...]]:
    """Each cell's numbers, and the notes for the study's summary."""
    jobs = [Job(each, sum(each.sizes)) for each in trials]
    found = zip(trials, run(jobs, samples, as_seed(rng), executor), strict=True)
    outcomes = [_joined(pieces, each.attempts) for each, pieces in found]
    reasons = {name: why for each in outcomes for name, why in each.reasons.items()}
    return [each.values for each in outcomes], describe_refusals(reasons) + check_repeatable(
        jobs[0]
    )


def _joined(pieces: Iterable[Outcomes], attempts: list[Attempt]) -> Outcomes:
    """An error in every sample, at every level, is the caller's mistake, and is raised."""
    pieces = list(pieces)
    whole = Outcomes(np.concatenate([piece.values for piece in pieces]))
    for piece in pieces:
        whole.reasons = piece.reasons | whole.reasons
        for key, errors in piece.faults.items():
            whole.faults.setdefault(key, []).extend(errors)
    for key, errors in whole.faults.items():
        if len(errors) >= len(whole.values) * sum((a.name, a.kind) == key for a in attempts):
            raise errors[0]
    whole.values.flags.writeable = False
    return whole
