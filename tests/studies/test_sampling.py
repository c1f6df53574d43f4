import numpy as np
import pandas as pd
import pytest
from scipy import stats

import coursekit as ck

PAIRS = stats.multivariate_normal([3, 1], [[4, 1.2], [1.2, 1]])
COINS = [stats.bernoulli(0.5), stats.bernoulli(0.2)]


@pytest.mark.parametrize(
    ("population", "statistic", "truth"),
    [
        (stats.expon(), "median", np.log(2)),
        (stats.expon(), "iqr", np.log(3)),
        (stats.expon(scale=2), "var", 4),
        (stats.Normal(mu=1, sigma=3), "sd", 3),
        (stats.uniform(), ck.quantile(0.9), 0.9),
        (stats.uniform(0, 4), ck.trimmed_mean(0.2), 2),
        (stats.poisson(3), "sum", 120),
        ([stats.norm(5), stats.expon(scale=2)], None, 3),
        (COINS, "odds ratio", 4),
        (COINS, "ratio of props", 2.5),
        (PAIRS, "correlation", 0.6),
        (PAIRS, "slope", 0.3),
        (PAIRS, "diff in means", 2),
        ([0, 0, 2, 2], "var", 1),
        ([True, False, False, False], "count", 10),
        (pd.Series([1, 5, 9]), lambda x: x.max(), 9),
        (stats.cauchy(), "mean", None),
        (stats.norm(), "t", None),
        (stats.norm(), np.std, None),
        (lambda n, rng: rng.random(n), "mean", None),
    ],
)
def test_the_truth_is_computed_where_it_can_be(population, statistic, truth):
    found = ck.sampling_distribution(population, 40, statistic, reps=20, rng=1).truth
    assert found == pytest.approx(truth)


@pytest.mark.parametrize(
    ("population", "replace", "se"),
    [
        (stats.norm(0, 6), True, 2),
        (lambda n, rng: list(rng.normal(0, 6, n)), True, 2),
        (np.arange(12), True, np.arange(12).std() / 3),
        (np.arange(12), False, np.arange(12).std() / 3 * np.sqrt(3 / 11)),
    ],
)
def test_the_standard_error_of_a_mean_matches_theory(population, replace, se):
    means = ck.sampling_distribution(population, 9, "mean", reps=4000, replace=replace, rng=1)
    assert means.se == pytest.approx(se, abs=4 * means.table.mc_error[1])
    assert means.table.mc_error[1] == pytest.approx(se / np.sqrt(8000), rel=0.2)


def test_a_name_and_a_function_see_the_same_samples():
    law = ck.datasets.load("law82")[["lsat", "gpa"]]
    named, own = (
        ck.sampling_distribution(law, 15, statistic, reps=30, rng=1).estimates
        for statistic in ("correlation", lambda table: table.lsat.corr(table.gpa))
    )
    np.testing.assert_allclose(named, own)


def test_groups_have_their_own_sizes():
    sizes = ck.sampling_distribution(COINS, (7, 9), lambda z, y: 10 * len(z) + len(y), reps=5)
    assert set(sizes.estimates) == {79}


def test_undefined_estimates_are_reported():
    ratios = ck.sampling_distribution(COINS, 3, "ratio of props", reps=200, rng=1)
    assert np.isfinite(ratios.se)
    assert f"leaves out {(~np.isfinite(ratios.estimates)).sum()} " in repr(ratios)


@pytest.mark.parametrize(
    ("population", "options", "message"),
    [
        (stats.norm, {}, "parameters"),
        ([1, 2, np.nan], {}, "missing"),
        ([1, 2, 3], {"replace": False}, "without replacement"),
        (stats.norm(), {"replace": False}, "given as data"),
        (stats.norm(), {"n": [5, 10]}, "several sizes"),
        (stats.norm(), {"n": 10**9}, "limit"),
        (COINS, {"n": [5, 10, 20]}, "2 groups"),
        (lambda n: np.ones(n), {}, r"\(n, rng\)"),
        (lambda n, rng: None, {}, "not a column"),
    ],
)
def test_bad_input_names_its_cause(population, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ck.sampling_distribution(population, **{"n": 5} | options)
