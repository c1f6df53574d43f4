"""Permutation tests: if the labels make no difference, any shuffle was as likely (chapter 3)."""

from collections.abc import Callable
from typing import Any

import numpy as np

from coursekit.engine.aliases import Floats, Seed
from coursekit.engine.batches import as_seed
from coursekit.engine.checks import check_flag, check_reps
from coursekit.engine.grouping import as_groups
from coursekit.engine.samples import Sample
from coursekit.methods.testing import HypothesisTest, Simulation, run_test
from coursekit.reports.text import describe_sample
from coursekit.schemes import Scheme, check_scheme
from coursekit.schemes.nulls import Independent, Interchangeable, Null, SameDistribution
from coursekit.statistics import Statistic, prepare
from coursekit.statistics.custom import as_numbers
from coursekit.statistics.probing import compares_columns


def shuffled_replicates(
    statistic: Callable[..., Any], z: np.ndarray, y: np.ndarray, reps: int, rng: np.random.Generator
) -> Floats:
    """Pool the two samples, and deal them out again. Efron and Tibshirani, Algorithm 15.1.

    A plain function of two arrays runs through here. `schemes/shuffles.py` has the shuffles of
    pairs, tables, strata and clusters, and `p_values.py` counts the extreme replicates.
    """
    pool = np.concatenate([z, y])
    shuffles = rng.permuted(np.tile(pool, (reps, 1)), axis=1)  # each row in its own random order
    return as_numbers([statistic(row[: len(z)], row[len(z) :]) for row in shuffles])


def permutation_test(
    *data: Any,
    by: Any = None,
    order: Any = None,
    statistic: Any = None,
    scheme: Scheme | None = None,
    alternative: str | None = None,
    paired: bool = False,
    exact: bool | None = None,
    reps: int = 10_000,
    rng: Seed = None,
    vectorized: bool = False,
) -> HypothesisTest:
    """Test whether groups differ, or two columns are associated, by shuffling.

    Parameters
    ----------
    *data
        Two or more groups, whose labels are shuffled; two paired samples, which are swapped
        within pairs; or one table, whose last column is shuffled against the rest.
    by
        For one column of data, each row's group.
    order
        The groups' order: `order=("a", "b")` compares a with b.
    statistic
        A name or a function, which is used as given. By default the effect is divided by its
        standard error: Welch's t for two groups, Welch's F for more, the paired t for pairs, and
        a studentized correlation for a table.
    scheme
        `Strata(labels)` shuffles within each stratum. `Clusters(labels)` moves whole clusters.
    alternative
        "two-sided", "less" or "greater". By default two-sided, except for a distance such as "F"
        or "Chisq", where only large values count.
    exact
        Whether to list every arrangement. By default they are listed when there are at most
        `reps` or 50,000 of them, and otherwise `reps` are drawn at random.

    Examples
    --------
    >>> import coursekit as ck
    >>> mouse = ck.datasets.load("mouse")
    >>> groups = {"by": mouse.group, "order": ("treatment", "control")}
    >>> test = ck.permutation_test(mouse.days, **groups, statistic="diff in means")
    >>> round(test.statistic, 1), round(test.p_value, 3)
    (30.6, 0.282)
    """
    are_groups = not paired and (len(data) > 1 or by is not None)
    given = as_groups(data, paired, by, order, least=1 if are_groups else 2)
    null, theta = shuffle_for(given, statistic, check_scheme(scheme), paired, vectorized)
    how = Simulation(
        None if statistic is None else theta,
        check_reps(reps),
        as_seed(rng),
        None if exact is None else check_flag(exact, "exact"),
        definition=shuffled_replicates if len(given) == 2 and scheme is None else None,
    )
    return run_test(null, how, alternative, f"Permutation test, from {describe_sample(given)}")


def shuffle_for(
    given: Sample, statistic: Any, design: Scheme, paired: bool, vectorized: bool = False
) -> tuple[Null, Statistic]:
    """Decide from the shape of the data, and what the statistic measures, what to shuffle."""
    columns = len(given[0].raw_columns)
    if len(given) == 1 and columns == 1:
        raise ValueError(
            "One sample has nothing to shuffle. Pass two groups, by=, or two samples with "
            "paired=True; to test one mean, use ck.bootstrap_test(sample, mean=...)."
        )
    if paired and columns != 2:
        raise ValueError("A paired permutation test takes two columns of values.")
    if statistic is None:
        statistic = "t" if paired else {1: "correlation", 2: "t"}.get(len(given), "F")
    sample, theta = prepare(given, statistic, vectorized)
    if len(sample) > 1:
        return SameDistribution(sample, "the groups come from the same distribution", design), theta
    compares: bool | None = theta.compares_columns
    if theta.is_custom and columns == 2:
        compares = compares_columns(theta, sample[0])
    if compares is None and paired:
        raise ValueError(
            "It is not clear whether your function compares the two samples or measures their "
            "association, and each needs its own shuffle. For an association, pass one table, "
            "without paired=True. For a comparison, write the function in terms of differences."
        )
    if compares:
        claim = "the two values in each pair are interchangeable"
        return Interchangeable(sample, claim, design), theta
    claim = "the last column is independent of the rest of the table"
    return Independent(sample, claim, design), theta
