"""Each resample's error in units of its own standard error, where no formula gives that."""

import numpy as np

from coursekit.engine.aliases import Floats, Integers
from coursekit.engine.batches import check_work, in_batches, plain_batch, replicate, stream
from coursekit.engine.computation import Computation
from coursekit.engine.resamples import Picked, Resamples
from coursekit.engine.samples import Group, Sample
from coursekit.engine.shortcuts.samplers import with_replacement
from coursekit.engine.units import rows_by_label

INNER_REPS = 50
MOST_REPS = 10_000


def t_values(errors: Floats, ses: Floats, tolerance: float = 0.0) -> Floats:
    """With no spread a resample's t is infinite, unless it has no error either."""
    with np.errstate(divide="ignore", invalid="ignore"):
        values = errors / np.where(ses <= tolerance, 0, ses)
    values[np.abs(errors) <= tolerance] = 0
    return values[~np.isnan(values)]


def influence_t_values(influence: Floats, strata: Integers, reps: int, seed: int) -> Floats:
    """Resample the influence values within strata: the sum of their means, over its SE.

    This calls no function of the user's. Resamples that have no spread are left out.
    """
    reps, totals = min(reps, MOST_REPS), np.zeros((1, 2))
    values = np.round(influence / (np.abs(influence).max() or 1), 9)  # so that ties are exact
    parts = Computation(formula=_mean_and_its_variance, moments=((2, 0),))
    for k, rows in enumerate(rows_by_label(strata)):
        sampler = with_replacement(Group((values[rows],)), len(rows), parts)
        assert sampler is not None
        totals = totals + replicate(parts, sampler, reps, seed + 2 + k)
    errors, variances = totals[totals[:, 1] > 0].T
    return errors / np.sqrt(variances)


def _mean_and_its_variance(x: Resamples) -> Floats:
    return np.column_stack([x.mean(), x.spread() / (x.n - 1)])


def nested_bootstrap(sample: Sample, statistic: Computation, reps: int, seed: int) -> Floats:
    """A row of replicates, and one of their standard errors from bootstrapping each in turn."""
    reps, rows = min(reps, MOST_REPS), INNER_REPS * sum(group.n for group in sample)
    check_work(reps, rows)

    def work(start: int, stop: int) -> Floats:
        rng, size = stream(seed + 1, start), stop - start
        outer = [Picked(g, rng.integers(g.n, size=(size, g.n))) for g in sample]
        inner = [_resamples_of(batch, rng) for batch in outer]
        values = statistic(*inner).reshape(size, INNER_REPS)
        ses = np.ma.masked_invalid(values).std(axis=1, ddof=1).filled(0)
        return np.column_stack([statistic(*outer), ses])

    return in_batches(work, reps, plain_batch(rows), threads=not statistic.is_custom).T


def _resamples_of(batch: Picked, rng: np.random.Generator) -> Picked:
    rows = np.repeat(batch.rows, INNER_REPS, axis=0)
    return Picked(batch.group, np.take_along_axis(rows, rng.integers(batch.n, size=rows.shape), 1))
