"""Groups from labels, under strata and clusters; and the default, studentized tests."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import coursekit as ck

RNG = np.random.default_rng(4)
MOUSE = ck.datasets.load("mouse")
Z, Y = MOUSE.days[:7].to_numpy(), MOUSE.days[7:].to_numpy()
ORDER = ("treatment", "control")


@pytest.mark.parametrize("method", [ck.bootstrap, ck.permutation_test, ck.bootstrap_test])
@pytest.mark.parametrize("kind", ["str", "category"])
def test_by_is_the_groups_as_arguments(method, kind):
    mixed = MOUSE.astype({"group": kind}).sample(frac=1, random_state=1)
    forward, back = (
        method(mixed.days, by=mixed.group, order=order, statistic="diff in means", rng=1)
        for order in (ORDER, ORDER[::-1])
    )
    values = "replicates" if method is ck.bootstrap else "null_distribution"
    assert np.sort(getattr(forward, values)) == approx(np.sort(-getattr(back, values)))
    assert "30.6" in str(forward) and "'treatment' and 'control'" in str(forward)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": MOUSE.group}, "which group comes first"),
        ({"by": MOUSE.group, "order": ("treatment", "placebo")}, "name every group"),
        ({"by": "group", "order": ORDER}, "column itself"),
        ({"by": MOUSE.group[1:], "order": ORDER}, "15 labels for 16"),
        ({"by": MOUSE.group[::-1], "order": ORDER}, "different orders"),
        ({"by": MOUSE.group.where(MOUSE.days > 20), "order": ORDER}, "missing"),
        ({"by": ["a"] * 16}, "1 group"),
        ({"by": ["a"] * 15 + ["b"], "order": "ab"}, "name every group"),
        ({"by": ["a"] * 15 + ["b"], "order": ("a", "b")}, "'b' has one observation"),
        ({"order": ORDER}, "by="),
    ],
)
def test_groups_that_cannot_be_made_are_refused(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ck.bootstrap(MOUSE.days, **options)


def test_the_default_for_two_groups_is_the_size_of_welchs_t():
    def welch(z, y, axis):
        return np.abs(stats.ttest_ind(z, y, axis=axis, equal_var=False).statistic)

    theirs = stats.permutation_test((Z, Y), welch, n_resamples=np.inf, alternative="greater")
    ours = ck.permutation_test(Z, Y)
    assert (ours.statistic, ours.p_value) == approx((theirs.statistic, theirs.pvalue))
    assert "difference in means is 30.6" in str(ours)


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (0.1, 98), (1e-16, 0), (1 / 3, 1e9)])
@pytest.mark.parametrize("scheme", [None, ck.Strata([1, 2] * 5), ck.Clusters([*range(9), 8])])
def test_no_unit_or_offset_changes_a_default_p_value(unit, offset, scheme):
    y, options = (
        np.array([3, 5, 4, 4, 1, 2, 3, 1, 4, 2]),
        {"by": [1] * 4 + [0] * 6, "order": (1, 0)},
    )
    moved, whole = (
        ck.permutation_test(x, scheme=scheme, **options) for x in ((y + offset) * unit, y)
    )
    assert moved.p_value == whole.p_value


def test_the_default_for_several_groups_is_welchs_f():
    groups = Z, Y[:5], Y[5:]
    expected = stats.f_oneway(*groups, equal_var=False).statistic
    for method in ck.permutation_test, ck.bootstrap_test:
        assert method(*groups, reps=99).statistic == approx(expected)


def test_the_default_for_a_table_is_the_studentized_correlation():
    table = RNG.exponential(size=(6, 2))
    x, y = (table - table.mean(axis=0)).T
    null = [x @ each / np.sqrt(x**2 @ np.square(each)) for each in itertools.permutations(y)]
    test = ck.permutation_test(table)
    assert test.statistic == approx(null[0])
    assert test.p_value == approx(np.mean(np.abs(null) >= abs(null[0]) - 1e-12))


def test_rare_events_in_a_small_group_are_not_lost_to_studentizing():
    small, large = np.arange(20) < 4, np.arange(200) < 7
    fisher = stats.fisher_exact([[4, 16], [7, 193]]).pvalue
    assert ck.permutation_test(small, large, rng=1).p_value == approx(fisher, abs=0.005)


def fanning(n, rng):
    x, errors = rng.normal(size=(2, n))
    return np.column_stack([x, x * errors])


@pytest.mark.parametrize(
    ("population", "n"), [([stats.norm(0, 3), stats.norm()], (10, 30)), (fanning, 30)]
)
def test_the_default_keeps_its_level_when_only_the_means_agree(population, n):
    # With 1,000 samples the Monte Carlo error is under 0.01. The raw statistics reject about 0.2.
    study = ck.power_study(population, n, "permutation", reps=199, rng=1)
    assert 0.02 < study.rejection_rate() < 0.095


BLOCKS = pd.DataFrame({"block": np.repeat(range(4), 4), "arm": list("TTCC") * 4})
BLOCKS["y"] = 10 * BLOCKS.block + np.tile([2.1, 2.4, 0.2, 0.3], 4)
IN_BLOCKS = {"by": BLOCKS.arm, "order": ("T", "C"), "scheme": ck.Strata(BLOCKS.block)}


@pytest.mark.parametrize("statistic", [None, "diff in means"])
def test_a_blocked_experiment_is_shuffled_within_its_blocks(statistic):
    assert ck.permutation_test(BLOCKS.y, statistic=statistic, **IN_BLOCKS).p_value == 2 / 6**4


def test_the_pipeline_shuffles_within_blocks_too():
    asked = ck.specify(BLOCKS, "y ~ arm").hypothesize("independence")
    shuffles = asked.generate(rng=1, scheme=ck.Strata(BLOCKS.block))
    p = shuffles.calculate("diff in means", ("T", "C")).get_p_value()
    assert p == approx(2 / 6**4, abs=0.002)
    shown = asked.generate(20, scheme=ck.Strata(BLOCKS.block)).to_frame()
    assert set(shown.groupby(["replicate", "arm", shown.y // 10]).size()) == {2}


def test_random_shuffles_within_strata_are_uniform():
    listed = ck.permutation_test(np.arange(16.0) ** 0.5, statistic="diff in means", **IN_BLOCKS)
    drawn = ck.permutation_test(
        np.arange(16.0) ** 0.5, statistic="diff in means", exact=False, rng=1, **IN_BLOCKS
    )
    assert np.isin(drawn.null_distribution.round(9), listed.null_distribution.round(9)).all()
    assert stats.ks_2samp(drawn.null_distribution, listed.null_distribution).pvalue > 1e-4


def test_the_effect_within_strata_is_not_confounded_by_them():
    arm = np.array(list("TTTC" + "TCCC"))
    y = (
        np.repeat([0, 50], 4)
        + 2 * (arm == "T")
        + np.tile([0.1, -0.1, 0, 0], 2)[[0, 1, 2, 3, 6, 4, 5, 7]]
    )
    test = ck.permutation_test(y, by=arm, order=("T", "C"), scheme=ck.Strata(np.repeat([0, 1], 4)))
    assert test.effects == {"difference in means within strata": approx(2)}


def test_a_bootstrap_of_a_blocked_experiment_leaves_out_the_blocks_effects():
    cells = BLOCKS.groupby(["block", "arm"]).y.var(ddof=0)
    assert ck.bootstrap(BLOCKS.y, rng=1, **IN_BLOCKS).se == approx(
        np.sqrt(2 * cells.sum()) / 8, 0.03
    )


@pytest.mark.parametrize(
    ("scheme", "message"),
    [
        (ck.Clusters(BLOCKS.block), "use ck.Strata"),
        (ck.Strata(BLOCKS.arm), "use ck.Clusters"),
        (ck.MovingBlocks(2), "can follow ck.Strata or ck.Clusters"),
    ],
)
def test_the_wrong_design_for_a_shuffle_names_the_right_one(scheme, message):
    with pytest.raises(ValueError, match=message):
        ck.permutation_test(BLOCKS.y, **IN_BLOCKS | {"scheme": scheme})


VILLAGE = np.repeat(np.arange(16), 5)
YIELD = RNG.normal(size=16)[VILLAGE] + RNG.normal(size=80)


def in_villages(treated):
    return {
        "by": treated > VILLAGE,
        "order": (True, False),
        "scheme": ck.Clusters(VILLAGE),
        "rng": 1,
    }


def test_equal_clusters_behave_as_their_means():
    means = np.split(YIELD.reshape(16, 5).mean(axis=1), [7])
    fit = ck.bootstrap(YIELD, **in_villages(7))
    assert fit.se == approx(np.sqrt(sum(x.var() / len(x) for x in means)), rel=0.03)
    welch = stats.ttest_ind(*means, equal_var=False)
    assert tuple(fit.interval(method="jackknife")) == approx(tuple(welch.confidence_interval()))
    assert ck.bootstrap_test(YIELD, **in_villages(7)).statistic == approx(welch.statistic)
    shuffled = ck.permutation_test(YIELD, **in_villages(7))
    assert shuffled.statistic == approx(
        stats.norm.ppf(stats.t(welch.df).cdf(welch.statistic)), 0.01
    )


@pytest.mark.parametrize("treated", [1, 2, 3])
def test_a_few_treated_clusters_give_no_interval_however_they_are_written(treated):
    d = pd.DataFrame({"y": YIELD, "arm": treated > VILLAGE})
    scheme = ck.Clusters(VILLAGE)

    def gap(t):
        return t.y[t.arm].mean() - t.y[~t.arm].mean()

    for call in (
        lambda: ck.bootstrap(YIELD, **in_villages(treated)).interval(),
        lambda: ck.bootstrap_test(YIELD, **in_villages(treated)),
        lambda: ck.bootstrap(d, statistic=gap, scheme=scheme, reps=2000, rng=1).interval(),
        lambda: (
            ck.specify(d, "y ~ arm").generate(99, scheme=scheme).fit().get_confidence_interval()
        ),
    ):
        with pytest.raises(ValueError, match="cluster"):
            call()


def test_the_pipelines_function_sees_a_repeated_cluster_as_two():
    d = pd.DataFrame({"y": YIELD, "village": [f"v{k}" for k in VILLAGE]})
    resamples = ck.specify(d, "y ~ village").generate(30, scheme=ck.Clusters(d.village), rng=1)
    assert set(resamples.calculate(lambda t: t.village.nunique()).replicates) == {16}


def test_clusters_of_pairs_change_sign_together():
    test = ck.permutation_test(Z[:6], Y[:6], paired=True, scheme=ck.Clusters(list("aabbbc")))
    assert len(test.null_distribution) == 8


def test_results_of_designs_can_be_saved():
    for result in (
        ck.permutation_test(YIELD, reps=199, exact=False, **in_villages(7)),
        ck.bootstrap_test(YIELD, reps=199, **in_villages(7)),
        ck.bootstrap(YIELD, **in_villages(7) | {"by": np.arange(80) % 2 == 0}, reps=199),
    ):
        assert pickle.loads(pickle.dumps(result)).interval() == result.interval()
