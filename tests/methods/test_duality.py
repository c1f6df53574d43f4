"""A test's interval, and an interval's p-value."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import coursekit as ck

RNG = np.random.default_rng(6)
Z, Y = RNG.exponential(size=(2, 25)) + [[0.5], [0]]
LABELS = np.arange(25) % 9
SEEDED = {"reps": 1999, "rng": 1}


def point(x, stat, **null):
    asked = ck.specify(pd.DataFrame({"x": x}), "x").hypothesize("point", **null)
    return asked.generate(**SEEDED).calculate(stat).test()


def term(y):
    model = ck.specify(pd.DataFrame({"y": y, "a": Z, "b": LABELS}), "y ~ a + b")
    return model.hypothesize("independence").generate(**SEEDED).fit().term("a").test()


def own_gap(z, y):
    return np.median(y) - np.median(z)


TESTS_AT = {
    "default": lambda d: ck.permutation_test(Z - d, Y, **SEEDED),
    "means": lambda d: ck.permutation_test(Z - d, Y, statistic="diff in means", **SEEDED),
    "medians": lambda d: ck.permutation_test(Z - d, Y, statistic="diff in medians", **SEEDED),
    "function": lambda d: ck.permutation_test(Z - d, Y, statistic=own_gap, reps=199, rng=1),
    "pairs": lambda d: ck.permutation_test(Z - d, Y, paired=True, **SEEDED),
    "slope": lambda d: ck.permutation_test(np.c_[Z, Y - d * Z], **SEEDED),
    "two means": lambda d: ck.bootstrap_test(Z - d, Y, **SEEDED),
    "one mean": lambda d: ck.bootstrap_test(Z, mean=d, **SEEDED),
    "rescaled": lambda d: ck.bootstrap_test(
        Z, mean=d or 1, null="rescale", statistic="mean", **SEEDED
    ),
    "clusters": lambda d: ck.bootstrap_test(Z, mean=d, scheme=ck.Clusters(LABELS), **SEEDED),
    "sigma": lambda d: point(Z, "t", sigma=d or 1),
    "term": lambda d: term(Y - d * Z),
}


@pytest.mark.parametrize("test_at", TESTS_AT.values(), ids=TESTS_AT)
def test_a_tests_interval_ends_where_it_starts_to_reject(test_at):
    low, high = interval = test_at(0).interval(0.9)
    step = interval.width / 100
    inside, outside = [low + step, high - step], [low - step, high + step]
    assert min(test_at(d).p_value for d in inside) > 0.1 >= max(test_at(d).p_value for d in outside)


@pytest.mark.parametrize(("alternative", "end"), [("greater", 0), ("less", 1)])
def test_a_one_sided_test_bounds_one_side(alternative, end):
    options = {"statistic": "diff in means", **SEEDED}
    bound = ck.permutation_test(Z, Y, alternative=alternative, **options).interval(0.95)
    both = ck.permutation_test(Z, Y, **options).interval(0.9)
    assert bound[end] == approx(both[end], abs=1e-3) and np.isinf(bound[1 - end])


@pytest.mark.parametrize(
    "make",
    [
        lambda: ck.permutation_test([1, 2, 3], [4, 6, 9]),
        lambda: ck.permutation_test(Z, Y, Y + 1, reps=99),
        lambda: ck.permutation_test(Z, Y, statistic="ratio of means", reps=99),
        lambda: ck.permutation_test(Z > 1, Y > 1, statistic="odds ratio", reps=99),
        lambda: ck.permutation_test(Z[:6], Y[:6], statistic=lambda z, y: z.var() / y.var()),
        lambda: ck.simulation_test(Z, model=stats.expon(), reps=99),
        lambda: ck.multimodality_test(Z, reps=9),
    ],
)
def test_a_test_with_no_interval_says_so(make):
    with pytest.raises(ck.NoInterval, match="no interval"):
        make().interval()


@pytest.mark.parametrize(
    ("data", "statistic", "scheme"),
    [
        ([Z], "mean", None),
        ([Z > 1], "prop", None),
        ([Z], "median", None),
        ([Z], "sd", None),
        ([np.c_[Z, Y]], "correlation", None),
        ([Z, Y], "diff in medians", None),
        ([Z], lambda x: x.mean(), None),
        ([Z], "mean", ck.Clusters(LABELS)),
        ([Z], "mean", ck.MovingBlocks()),
    ],
)
@pytest.mark.parametrize("level", [0.8, 0.95])
def test_a_fits_p_value_is_the_level_at_which_its_interval_ends(data, statistic, scheme, level):
    fit = ck.bootstrap(*data, statistic=statistic, scheme=scheme, **SEEDED)
    low, high = interval = fit.interval(level)
    step = 1e-6 * interval.width
    assert min(fit.p_value(low + step), fit.p_value(high - step)) >= 1 - level - 1e-6
    assert max(fit.p_value(low - step), fit.p_value(high + step)) <= 1 - level + 1e-6
    one_sided = fit.p_value(low - step, "greater"), fit.p_value(low - step, "less")
    assert one_sided[0] == approx(fit.p_value(low - step) / 2) == approx(1 - one_sided[1])


def test_a_large_effect_blurs_no_end():
    near, far = (ck.permutation_test(Z + d, Y, **SEEDED).interval() for d in (0, 1e6))
    assert np.subtract([*far], 1e6) == approx([*near], abs=0.01)


@pytest.mark.parametrize("statistic", ["odds ratio", "ratio of means", "diff in props"])
def test_the_default_null_value_is_no_effect(statistic):
    assert ck.bootstrap([0, 1] * 20, [0, 1] * 20, statistic=statistic, reps=9).p_value() > 0.9


def test_a_proportions_p_value_is_the_z_tests():
    fit = ck.bootstrap([1] * 30 + [0] * 70, statistic="prop", reps=9)
    assert fit.p_value(0.5) == approx(ck.theory.proportion_test(30, n=100, p=0.5).p_value)


def test_a_p_value_claims_no_more_than_the_resamples_can_show():
    assert ck.bootstrap(Z, **SEEDED).p_value(-100) == approx(2 / 2000)
    assert ck.bootstrap(Z[:8], statistic="median", **SEEDED).p_value(-100) == approx(2 / 2**8, 1e-3)
    assert ck.bootstrap(Z[:7], statistic=lambda x: np.median(x), **SEEDED).p_value(-100) > 0.005
