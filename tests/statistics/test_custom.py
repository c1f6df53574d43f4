"""A user's own function gets the shuffle, tail and interval that its meaning calls for."""

import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy import signal, stats

import coursekit as ck

RNG = np.random.default_rng(1)
X = RNG.normal(5, size=14)
Y = X + 0.3 + 0.5 * RNG.normal(size=14)
QUICK = {"reps": 199, "exact": False, "rng": 1}

ASSOCIATIONS = {
    "correlation": lambda a, b: np.corrcoef(a, b)[0, 1],
    "slope": lambda a, b: np.polyfit(a, b, 1)[0],
    "kendall": lambda a, b: stats.kendalltau(a, b).statistic,
    "mean product": lambda a, b: np.mean(a * b),
    "mean distance": lambda a, b: np.abs(a - b).mean(),
}
COMPARISONS = {
    "means": lambda a, b: a.mean() - b.mean(),
    "median difference": lambda a, b: np.median(a - b),
    "median ratio": lambda a, b: np.median(a / b),
    "wins": lambda a, b: np.sum(a > b),
    "spreads": lambda a, b: a.var() / b.var(),
    "paired t": lambda a, b: (a - b).mean() / (a - b).std(),
}


@pytest.mark.parametrize("name", ASSOCIATIONS | COMPARISONS)
@pytest.mark.parametrize("offset", [0, 1e6])
def test_pairs_are_shuffled_as_the_function_needs(name, offset):
    function = (ASSOCIATIONS | COMPARISONS)[name]
    test = ck.permutation_test(X + offset, Y + offset, paired=True, statistic=function, **QUICK)
    assert ("interchangeable" in test.null_hypothesis) == (name in COMPARISONS)


def test_a_function_whose_intent_is_unclear_is_asked_about():
    def r_squared(truth, guess):
        return 1 - np.mean((truth - guess) ** 2) / truth.var() + np.cos(truth @ guess)

    with pytest.raises(ValueError, match="not clear"):
        ck.permutation_test(X, Y, paired=True, statistic=r_squared)


def test_a_function_that_ignores_the_shuffled_column_is_refused():
    table = pd.DataFrame({"x": X, "y": Y, "id": range(14)})
    with pytest.raises(ValueError, match="last column"):
        ck.permutation_test(table, statistic=lambda t: t.x.corr(t.y), **QUICK)


@pytest.mark.parametrize("alternative", [None, "two-sided"])
@pytest.mark.parametrize(
    "distance",
    [
        lambda a, b: abs(a.mean() - b.mean()),
        lambda a, b: (np.median(a) - np.median(b)) ** 2,
        lambda a, b: abs(np.log(a.var() / b.var())),
    ],
)
def test_a_distance_does_not_call_alike_groups_different(distance, alternative):
    test = ck.permutation_test(X, X + 1e-3, statistic=distance, alternative=alternative, **QUICK)
    assert test.alternative == "greater" and test.p_value > 0.9


def test_distances_from_other_null_hypotheses_get_the_upper_tail():
    def misfit(counts):
        return np.sum((counts - 10) ** 2)

    tests = [
        ck.permutation_test(np.c_[X, Y], statistic=lambda t: np.corrcoef(t.T)[0, 1] ** 2, **QUICK),
        ck.permutation_test(X, Y, paired=True, statistic=lambda a, b: abs(np.mean(a - b)), **QUICK),
        ck.bootstrap_test(X, mean=5, statistic=lambda x: abs(x.mean() - 5), reps=199),
        ck.simulation_test([10] * 6, model=stats.multinomial(60, [1 / 6] * 6), statistic=misfit),
        ck.simulation_test(X, model=stats.norm(5), statistic=lambda x: abs(x.mean() - 5), reps=199),
    ]
    assert [test.alternative for test in tests] == ["greater"] * 5


@pytest.mark.parametrize(
    "signed", [lambda a, b: a.sum(), lambda a, b: a.var() / b.var(), lambda a, b: a.max()]
)
def test_a_positive_statistic_with_two_tails_keeps_them(signed):
    assert ck.permutation_test(X, Y, statistic=signed, **QUICK).alternative == "two-sided"


def test_a_p_value_as_the_statistic_asks_for_its_tail():
    with pytest.raises(ValueError, match="alternative='less'"):
        ck.bootstrap_test(X, mean=5, statistic=lambda x: stats.ttest_1samp(x, 5).pvalue, reps=30)


@pytest.mark.parametrize(
    ("function", "tail"),
    [
        (lambda a, b: stats.ttest_ind(a, b).pvalue, "less"),
        (lambda a, b: -abs(a.mean() - b.mean()), "less"),
        (lambda a, b: a.var() + b.var(), "less"),
        (lambda a, b: a.mean() ** 2 + b.mean() ** 2, "greater"),
        (lambda a, b: (a.mean() - b.mean()) ** 2 - 0.1, "greater"),
    ],
)
def test_a_function_that_treats_both_directions_alike_has_one_tail(function, tail):
    test = ck.permutation_test(X, X + 1e-3, statistic=function, **QUICK)
    assert test.alternative == tail and test.p_value > 0.9


def test_wilcoxons_smaller_sum_of_ranks_gives_wilcoxons_p_value():
    def smaller_sum(a, b):
        ranks = stats.rankdata(abs(a - b))
        return min(ranks[a > b].sum(), ranks[a < b].sum())

    test = ck.permutation_test(X[:9], Y[:9], paired=True, statistic=smaller_sum)
    assert test.p_value == approx(stats.wilcoxon(X[:9], Y[:9]).pvalue)


TRUTH = np.repeat([1, 0, 1, 0], [20, 20, 4, 6])
GUESS = np.repeat([1, 0, 0, 1], [20, 20, 4, 6])


def lost(a, b):
    return np.sum((a == 1) & (b == 0))


@pytest.mark.parametrize(
    "mcnemar",
    [lost, lambda a, b: (abs(lost(a, b) - lost(b, a)) - 1) ** 2 / (lost(a, b) + lost(b, a))],
)
def test_mcnemars_statistics_swap_within_pairs(mcnemar):
    assert ck.permutation_test(TRUTH, GUESS, paired=True, statistic=mcnemar, **QUICK).p_value > 0.5


def test_a_classifiers_recall_is_not_taken_for_a_comparison():
    with pytest.raises(ValueError, match="not clear"):
        ck.permutation_test(TRUTH, GUESS, paired=True, statistic=lambda y, p: p[y == 1].mean())


def test_a_function_of_the_median_is_no_test_of_a_mean():
    with pytest.raises(ValueError, match="sets the mean"):
        ck.bootstrap_test(np.exp(X), mean=1, statistic=lambda x: np.median(x))


def test_a_strong_correlation_as_a_function_stays_below_1():
    for x, errors in np.random.default_rng(1).normal(size=(10, 2, 15)):
        options = {"statistic": ASSOCIATIONS["correlation"], "paired": True, "reps": 400, "rng": 1}
        assert ck.bootstrap(x, x + errors / 3, **options).interval().high <= 1


def test_a_test_of_a_lambda_can_be_saved():
    test = ck.permutation_test(X, Y, statistic=lambda a, b: a.mean() - b.mean(), **QUICK)
    assert (
        pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(test)))).interval() == test.interval()
    )


@pytest.mark.parametrize("method", [ck.bootstrap, ck.permutation_test, ck.jackknife])
@pytest.mark.parametrize(
    "function", [ASSOCIATIONS["correlation"], COMPARISONS["median difference"]]
)
def test_a_forgotten_paired_is_named(method, function):
    with pytest.raises(ValueError, match="paired=True"):
        method(X, Y, statistic=function)


def series(n, rng):
    return signal.lfilter([1], [1, -0.7], rng.normal(size=n + 100))[100:]


def lag_one(x):
    x = x - x.mean()
    return x[1:] @ x[:-1] / (x @ x)


def test_a_lagged_function_is_covered_under_blocks_and_refused_without():
    options = {"truth": 0.7, "samples": 200, "reps": 199, "rng": 1}
    assert (
        ck.coverage_study(series, 300, lag_one, scheme=ck.MovingBlocks(7), **options).coverage()
        > 0.86
    )
    with pytest.raises(ck.NoInterval, match="MovingBlocks"):
        ck.bootstrap(series(300, RNG), statistic=lag_one, reps=199).interval()


def test_a_bias_that_swamps_the_spread_gives_no_interval():
    def r_squared(t):
        return 1 - np.linalg.lstsq(t[:, :-1], t[:, -1])[1].sum() / np.sum(t[:, -1] ** 2)

    with pytest.raises(ck.NoInterval, match="bias"):
        ck.bootstrap(RNG.normal(size=(80, 25)), statistic=r_squared, reps=300, rng=1).interval()


@pytest.mark.parametrize(("function", "least"), [(lambda x: x.mean(), 0.92), (np.std, 0.87)])
def test_a_functions_interval_allows_for_skew(function, least):
    # BCa, widened, covers an SD here 81% of the time. The Monte Carlo error is about 0.013.
    study = ck.coverage_study(stats.expon(), 30, function, truth=1, samples=400, reps=299, rng=1)
    assert least < study.coverage() < 0.985


def test_one_output_without_an_interval_leaves_the_others():
    d = pd.DataFrame({"g": ["a"] * 40 + ["b"] * 3, "ok": [0, 1] * 20 + [1, 1, 1]})
    fit = ck.bootstrap(d, statistic=lambda t: t.groupby("g").ok.mean(), reps=300, rng=1)
    interval = fit.interval()
    assert 0.28 < interval.low[0] < 0.4 and np.isnan([interval.low[1], fit.p_value(0.5)[1]]).all()
    assert "For b: There is no interval" in str(interval) and "nan" not in str(interval)
    assert interval.plot(Figure().subplots()).has_data()


def test_outputs_share_one_jackknife():
    calls = []
    fit = ck.bootstrap(
        X, statistic=lambda x: calls.append(1) or np.cumsum(np.sort(x))[2:9], reps=99
    )
    calls.clear()
    repr(fit), fit._repr_html_(), fit.interval()
    assert len(calls) <= len(X) + 6  # and a few to see whether the order of the rows matters


def test_a_function_with_a_number_for_each_row_can_be_shown():
    assert "value 14" in str(ck.bootstrap(X, statistic=np.sort, reps=50))


def test_one_output_can_be_saved():
    table = pd.DataFrame({"x": X, "y": Y})
    model = ck.specify(table, "y ~ x")
    for result in (
        ck.bootstrap(table, statistic=pd.DataFrame.mean, reps=20).output(0),
        model.generate(50).fit().term("x"),
        model.hypothesize("independence").generate(50).fit().term("x"),
    ):
        assert str(pickle.loads(pickle.dumps(result))) == str(result)


def test_another_librarys_column_is_not_passed_off_as_numpys():
    class Column(list):
        to_numpy = np.array

    assert ck.bootstrap(Column(X), statistic="sd", reps=9).estimate == approx(X.std(ddof=1))
    with pytest.raises(TypeError, match="to_pandas"):
        ck.bootstrap(Column(X), statistic=lambda column: column.std())


def test_a_built_in_that_cannot_take_two_samples_says_so():
    with pytest.raises(TypeError, match=r"max\(z\) - max\(y\)"):
        ck.bootstrap(X, Y, statistic=max)


def test_the_jackknife_warns_of_a_function_that_jumps():
    assert "unreliable" in str(ck.jackknife(X, statistic=lambda x: np.median(x)))
    assert "unreliable" not in str(ck.jackknife([Decimal(k) for k in range(9)], statistic=np.std))


def test_a_name_with_dollar_signs_can_be_drawn():
    name = "US$ #1 vs AU$"
    table = pd.DataFrame({name: X, "y": Y})
    null = ck.specify(table, f"y ~ {name}").hypothesize("independence").generate(50).fit()
    fit = ck.bootstrap(table, statistic=pd.DataFrame.mean, reps=50)
    for result in (fit, fit.output(0).interval(), null.term(name), null.term(name).test()):
        result.plot(Figure().subplots()).figure.draw_without_rendering()
    for explorer in (ck.explore.influence(table), ck.explore.modes(table[name])):
        assert explorer.frame().png


@pytest.mark.parametrize("labels", [range(8), list("abcdefgh")])
@pytest.mark.parametrize("gaps", [(0, 7), (3, 4)])
def test_columns_that_lost_different_rows_are_not_lined_up(labels, gaps):
    first, second = (pd.Series(X[:8], labels).drop(labels[k]) for k in gaps)
    with pytest.raises(ValueError, match="different orders"):
        ck.bootstrap(first, second, paired=True)
    with pytest.raises(ValueError, match="different orders"):
        ck.bootstrap(first, by=second > 5, order=(True, False))


WEIGHTS = pd.Series(np.arange(1.0, 15))
DAYS = pd.date_range("2027-01-25", periods=14)


@pytest.mark.parametrize(
    ("labels", "function"),
    [
        (list("ab") * 7, lambda s, labels: s.groupby(labels).mean().std()),
        (DAYS, lambda s, labels: s[labels.month == 1].mean()),
        (range(14), lambda s, labels: np.average(s, weights=WEIGHTS[labels])),
        (range(13, -1, -1), lambda s, labels: np.average(s, weights=WEIGHTS[labels])),
    ],
)
def test_a_function_that_reads_the_row_labels_keeps_them(labels, function):
    options = {"reps": 40, "rng": 1}
    fit = ck.bootstrap(pd.Series(X, labels), statistic=lambda s: function(s, s.index), **options)
    table = pd.DataFrame({"x": X, "label": labels})
    plain = ck.bootstrap(table, statistic=lambda t: function(t.x, pd.Index(t.label)), **options)
    assert fit.estimate == approx(plain.estimate)
    assert fit.replicates == approx(plain.replicates, nan_ok=True)


USERS = pd.DataFrame({"site": np.repeat([1, 2], 30), "user": np.tile(np.repeat(range(10), 3), 2)})
USERS = USERS.assign(y=RNG.normal(size=60), id=np.repeat(range(20), 3))
USERS["name"] = USERS.id.map("u{}".format).astype("category")


@pytest.mark.parametrize("labels", [USERS.id, USERS.id.astype(str), USERS.id // 2])
@pytest.mark.parametrize(
    "keys", [lambda t: "id", lambda t: ["site", "user"], lambda t: t.name.cat.codes]
)
def test_repeated_clusters_stay_apart_however_they_are_named(labels, keys):
    def count(t):
        return t.groupby(keys(t)).ngroups + 1e-9 * t.y.sum()

    fit = ck.bootstrap(USERS, statistic=count, scheme=ck.Clusters(labels), reps=20, rng=1)
    assert fit.replicates == approx(20, abs=1e-3)


def test_a_function_of_the_order_of_the_clusters_names_sees_them_unchanged():
    options = {"scheme": ck.Clusters(USERS.id), "reps": 20, "rng": 1}
    own = ck.bootstrap(USERS, statistic=lambda t: t.id.corr(t.y, method="spearman"), **options)
    named = ck.bootstrap(USERS[["id", "y"]], statistic="spearman", **options)
    assert own.replicates == approx(named.replicates)


def test_a_function_that_must_merge_repeated_clusters_is_refused():
    def weighted(t):
        means = t.groupby("id").y.mean()
        return np.average(means, weights=np.arange(1, 21)[means.index])

    with pytest.raises(ValueError, match="counts a cluster once"):
        ck.bootstrap(USERS, statistic=weighted, scheme=ck.Clusters(USERS.id))


def test_one_treated_unit_in_a_regression_gives_no_interval():
    def coefficient(t):
        return np.linalg.lstsq(np.c_[t[:, 0] ** 0, t[:, 0]], t[:, 1])[0][1]

    options = {"reps": 400, "rng": 1}
    clustered = np.c_[USERS.id == 0, USERS.y]
    for fit in (
        ck.bootstrap(clustered, statistic=coefficient, scheme=ck.Clusters(USERS.id), **options),
        ck.bootstrap(clustered[2:], statistic="slope", scheme=ck.Wild(), **options),
        ck.bootstrap(X[:2], Y, **options),
    ):
        with pytest.raises(ck.NoInterval):
            fit.interval()


def test_an_interval_gives_no_p_value_for_the_limit_of_a_distance():
    fit = ck.bootstrap(X, X + 0.1, statistic=lambda a, b: abs(a.mean() - b.mean()), reps=999, rng=1)
    with pytest.raises(ck.NoInterval, match="limit"):
        fit.p_value()


def test_a_lagged_function_is_not_taken_for_the_limit_of_a_model():
    fit = ck.bootstrap(
        series(200, RNG), statistic=lag_one, scheme=ck.Parametric(stats.norm), reps=99
    )
    with pytest.raises(ck.NoInterval, match="order of the rows"):
        fit.interval()


def test_an_output_that_is_undefined_for_the_data_leaves_the_others():
    d = pd.DataFrame({"g": ["a"] * 13 + ["b"], "x": X})
    options = {"statistic": lambda t: t.groupby("g").x.std()}
    fit, jack = ck.bootstrap(d, reps=200, rng=1, **options), ck.jackknife(d, **options)
    assert np.isnan([fit.interval().low, fit.se, jack.se]).tolist() == [[False, True]] * 3
    assert "undefined" in str(fit) and "undefined" in str(jack)


def test_dates_are_not_taken_for_categories():
    with pytest.raises(TypeError, match="number of days"):
        ck.specify(pd.DataFrame({"y": X, "day": DAYS}), "y ~ day")
