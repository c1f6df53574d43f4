import itertools
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import coursekit as ck

quick = settings(derandomize=True, deadline=None, max_examples=80)
groups = st.lists(st.integers(0, 9), min_size=2, max_size=5).map(np.array)
units = st.sampled_from([1e-16, 0.1, 1 / 3, 1, 2.54, 1e12])
offsets = st.sampled_from([0, -7, 986, 1e9])


def exact_upper_tail(z, y):
    sums = [sum(chosen) for chosen in itertools.combinations([*z, *y], len(z))]
    return float(Fraction(sum(total >= z.sum() for total in sums), len(sums)))


@quick
@given(groups, groups, units, offsets)
def test_no_unit_or_offset_changes_a_p_value(z, y, unit, offset):
    moved = (z + offset) * unit, (y + offset) * unit
    # All three rank the arrangements as the first group's sum does.
    for statistic in ("diff in means", "pooled t", lambda z, y: z.mean() - y.mean()):
        test = ck.permutation_test(*moved, statistic=statistic, alternative="greater")
        assert test.p_value == pytest.approx(exact_upper_tail(z, y))


@quick
@given(
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=3, max_size=6),
    units,
    offsets,
)
def test_nor_for_pairs(pairs, unit, offset):
    z, y = np.array(pairs).T
    signs = np.array(list(itertools.product([1, -1], repeat=len(z))))
    moved = (z + offset) * unit, (y + offset) * unit
    for statistic in ("diff in means", "t", lambda z, y: (z - y).mean()):
        test = ck.permutation_test(*moved, statistic=statistic, paired=True, alternative="greater")
        assert test.p_value == pytest.approx(np.mean(signs @ (z - y) >= (z - y).sum()))
    if np.ptp(z) and np.ptp(y):
        products = np.array(list(itertools.permutations(y))) @ z
        test = ck.permutation_test(
            np.column_stack(moved), statistic="correlation", alternative="greater"
        )
        assert test.p_value == pytest.approx(np.mean(products >= z @ y))


@quick
@given(groups, groups, st.sampled_from(["diff in means", "diff in medians", "t"]))
def test_swapping_the_groups_swaps_the_tails(z, y, statistic):
    forward = ck.permutation_test(z, y, statistic=statistic, alternative="greater")
    backward = ck.permutation_test(y, z, statistic=statistic, alternative="less")
    assert forward.p_value == backward.p_value


def test_a_huge_outlier_or_offset_makes_no_false_ties():
    z, y = np.array([8, 7, 4, 10**11]), np.array([1, 6, 3, 8])
    raw = {"statistic": "diff in means", "alternative": "greater"}
    assert ck.permutation_test(z, y, **raw).p_value == exact_upper_tail(z, y)
    z[3] = 9
    moved = ck.permutation_test(z + 10**14, y + 10**14, **raw)
    assert moved.p_value == exact_upper_tail(z, y)


def test_three_groups_agree_with_scipy():
    data = [1.2, 3.4, 2.2], [4.1, 3.9, 6.0, 2.8], [5.5, 7.1]

    def f(*groups, axis):
        return stats.f_oneway(*groups, axis=axis).statistic

    theirs = stats.permutation_test(data, f, alternative="greater")
    ours = ck.permutation_test(*data, statistic="F")
    assert (ours.alternative, ours.p_value) == ("greater", pytest.approx(theirs.pvalue))
    np.testing.assert_allclose(np.sort(ours.null_distribution), np.sort(theirs.null_distribution))


def test_monte_carlo_agrees_with_enumeration():
    days = ck.datasets.load("mouse").days
    test = ck.permutation_test(
        days[:7], days[7:], statistic="diff in means", exact=False, reps=50_000, rng=1
    )
    assert test.p_value == pytest.approx(2 * 0.1409965, abs=4 * test.p_value_se)
    assert test.p_value_se == pytest.approx(2 * np.sqrt(0.141 * 0.859 / 50_000), rel=0.05)


def test_categories_match_by_label():
    first = pd.Series(pd.Categorical(list("aaab"), ["a", "b"]))
    second = pd.Series(pd.Categorical(list("bbba"), ["b", "a"]))
    test = ck.permutation_test(first, second, statistic="Chisq")
    table = pd.DataFrame({"group": list("xxxxyyyy"), "answer": list("aaabbbba")})
    as_table = ck.permutation_test(table, statistic="Chisq")
    assert test.statistic == as_table.statistic == 2
    assert test.p_value == as_table.p_value == pytest.approx(34 / 70)


def test_a_function_of_a_table_sees_only_the_last_column_move():
    law = ck.datasets.load("law")[:5]
    own = ck.permutation_test(law, statistic=lambda table: table.lsat.corr(table.gpa))
    np.testing.assert_allclose(
        own.null_distribution, ck.permutation_test(law, statistic="correlation").null_distribution
    )


def test_impossible_requests_are_refused():
    with pytest.raises(ValueError, match="too many"):
        ck.permutation_test(np.arange(10**5), np.arange(10**5), exact=True)
    with pytest.raises(ValueError, match="bootstrap_test"):
        ck.permutation_test([1, 2, 3])
    with pytest.raises(ValueError, match="'two-sided'"):
        ck.permutation_test([1, 2], [3, 4], alternative="two.sided")
