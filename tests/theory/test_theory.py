"""The classical tests against SciPy's, their intervals, conditions and refusals."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import coursekit as ck
from coursekit.theory import anova, chi_square_test, proportion_test, t_test, z_test

Z = np.array([94, 197, 16, 38, 99, 141, 23.0])
Y = np.array([52, 104, 146, 10, 51, 30, 40, 27, 46.0])
GSS = ck.datasets.load("gss")
ALTERNATIVES = ["two-sided", "less", "greater"]


@pytest.mark.parametrize("side", ALTERNATIVES)
def test_t_tests_and_their_intervals_match_scipy(side):
    way = {"alternative": side}
    for ours, theirs in [
        (t_test(Z, mean=60, **way), stats.ttest_1samp(Z, 60, **way)),
        (t_test(Z, Y, **way), stats.ttest_ind(Z, Y, equal_var=False, **way)),
        (t_test(Z, Y, pooled=True, **way), stats.ttest_ind(Z, Y, **way)),
        (t_test(Z, Y[:7], paired=True, **way), stats.ttest_rel(Z, Y[:7], **way)),
    ]:
        assert (ours.statistic, ours.p_value, ours.degrees_of_freedom) == approx(
            (theirs.statistic, theirs.pvalue, theirs.df)
        )
        assert tuple(ours.interval(0.9)) == approx(tuple(theirs.confidence_interval(0.9)))


def test_z_test_uses_each_groups_sigma():
    test = z_test(Z, Y, sigma=(60, 40), mean=5)
    z = (Z.mean() - Y.mean() - 5) / np.sqrt(3600 / 7 + 1600 / 9)
    assert (test.statistic, test.p_value) == approx((z, 2 * stats.norm.sf(z)))
    assert z_test(Z, Y, sigma=(60, 40), mean=test.interval().low).p_value == approx(0.05)


def test_anova_matches_scipy():
    groups = [ages for _, ages in GSS.groupby("partyid").age]
    test = anova(*groups)
    assert (test.statistic, test.p_value) == approx(tuple(stats.f_oneway(*groups)))


@pytest.mark.parametrize(("unit", "offset"), [(1e-30, 0), (1e30, 0), (1, 1e12)])
def test_units_and_offsets_change_nothing(unit, offset):
    def results(z, y, mean):
        tests = t_test(z, y), t_test(z, mean=mean), anova(z, y), t_test(z, y[:7], paired=True)
        return [t.p_value for t in tests], [[c.holds for c in t.conditions] for t in tests]

    p_values, verdicts = results(*(x * unit + offset for x in (Z, Y, 60)))
    assert p_values == approx(results(Z, Y, 60)[0], rel=1e-9)
    assert verdicts == results(Z, Y, 60)[1]


def test_one_proportion_from_data_or_counts_is_dual_to_wilson():
    test = proportion_test([1] * 3 + [0] * 17, p=0.4)
    assert test.p_value == proportion_test(3, n=20, p=0.4).p_value
    assert test.p_value == approx(stats.chisquare([3, 17], [8, 12]).pvalue)
    assert tuple(test.interval()) == approx((0.0523687459, 0.360418865))
    assert proportion_test(3, n=20, p=test.interval().high).p_value == approx(0.05)


@pytest.mark.parametrize("counts", [(21, 14), (0, 5), (24, 0), (3, 30), (1, 1)])
def test_two_proportions_match_chi_square_and_are_dual_to_their_interval(counts):
    test = proportion_test(*counts, n=(24, 30))
    table = [counts, np.subtract((24, 30), counts)]
    assert test.p_value == approx(stats.chi2_contingency(table, correction=False).pvalue)
    assert min(map(abs, test.interval(1 - test.p_value))) == approx(0, abs=1e-5)
    low, high = test.interval()
    assert -1 <= low <= test.estimate <= high <= 1
    assert tuple(proportion_test(*counts[::-1], n=(30, 24)).interval()) == approx((-high, -low))


def test_chi_square_takes_categories_or_counts():
    table = pd.crosstab(GSS.finrela, GSS.sex)
    expected = stats.chi2_contingency(table, correction=False)
    for test in [
        chi_square_test(GSS.finrela, GSS.sex),
        chi_square_test(GSS[["sex", "finrela"]]),
        chi_square_test(table),
        chi_square_test(table.to_numpy().tolist()),
        chi_square_test(counts=table.assign(unseen=0)),
    ]:
        assert (test.p_value, test.degrees_of_freedom) == approx((expected.pvalue, expected.dof))
        assert test.conditions.failed == ("counts",)


def test_goodness_of_fit_matches_by_label_and_counts_unseen_categories():
    p, letters = {"c": 0.1, "b": 0.6, "a": 0.3}, pd.Series(list("a" * 12 + "b" * 8))
    expected = stats.chisquare([12, 8, 0], [6, 12, 2]).pvalue
    for data in (letters, letters.astype("category"), letters.value_counts(), {"b": 8, "a": 12}):
        assert chi_square_test(data, p=p).p_value == approx(expected)
    assert chi_square_test(counts=[12, 8, 0], p=[0.3, 0.6, 0.1]).p_value == approx(expected)
    assert chi_square_test(counts=[12, 8]).p_value == approx(stats.chisquare([12, 8]).pvalue)


def quantiles(distribution, n):
    return distribution.ppf((np.arange(n) + 0.5) / n)


def test_shape_is_judged_by_skew_and_size_together():
    def verdict(*groups):
        return t_test(*groups).conditions["shape"].holds

    skewed = quantiles(stats.lognorm(1), 100)
    assert verdict(skewed) is False
    assert verdict(skewed, skewed + 1) is True
    assert verdict(quantiles(stats.expon, 2000)) is True
    assert verdict(quantiles(stats.norm, 8)) is None


def test_other_conditions():
    normal = quantiles(stats.norm, 40)
    assert t_test(normal).conditions.failed == ()
    assert t_test(normal).conditions["independence"].holds is None
    assert "outliers" in t_test([*normal, 30]).conditions.failed
    assert anova(normal, 3 * normal).conditions.failed == ("equal spread",)
    assert t_test(normal, 1.7 * normal, pooled=True).conditions.failed == ()
    assert t_test(normal, 1.7 * normal[2::5], pooled=True).conditions.failed == ("equal spread",)
    assert proportion_test(50, n=100, p=0.1).conditions.failed == ()
    assert "NOT met" in repr(proportion_test(50, n=100, p=0.05))


def test_results_can_be_sent_to_another_process():
    for test in (t_test(Z, Y), proportion_test(3, 9, n=(20, 20))):
        assert pickle.loads(pickle.dumps(test)).interval() == test.interval()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: t_test([5, 5, 5]), "constant"),
        (lambda: t_test([1.1, 2.2, 3.3], [1.0, 2.1, 3.2], paired=True), "differences are const"),
        (lambda: t_test(Z, 129), "mean=129"),
        (lambda: t_test(Z, pooled=True), "two independent"),
        (lambda: t_test([1, np.nan, 3]), "missing"),
        (lambda: t_test(GSS[["age", "hours"]]), "one column"),
        (lambda: z_test(Z), "sigma="),
        (lambda: z_test(Z, sigma=0), "positive"),
        (lambda: anova([Z, Y]), "separate argument"),
        (lambda: anova([1, 1], [2, 2]), "constant"),
        (lambda: anova(Z, Y).interval(), "no interval"),
        (lambda: proportion_test([0, 1]), "p=0.5"),
        (lambda: proportion_test([0, 2], p=0.5), "0s and 1s"),
        (lambda: proportion_test(3, 20, p=0.5), "n=40"),
        (lambda: proportion_test(30, n=20, p=0.5), "more successes"),
        (lambda: proportion_test(0, 0, n=(9, 9)), "constant"),
        (lambda: chi_square_test([10, 20, 30]), "counts or categories"),
        (lambda: chi_square_test(GSS.sex, p=[0.4, 0.6]), "by label"),
        (lambda: chi_square_test(GSS.sex, p={"Male": 0.5, "female": 0.5}), "'male'"),
        (lambda: chi_square_test(GSS.sex, p={"male": 0.5, "female": 0.4}), "add up"),
        (lambda: chi_square_test(counts=[0.2, 0.8]), "whole numbers"),
        (lambda: chi_square_test(list("aaa"), list("xyx")), "constant"),
        (lambda: chi_square_test(pd.crosstab(GSS.sex, GSS.college, margins=True)), "totals"),
    ],
)
def test_bad_input_names_the_fix(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
