"""The resamples that are shown are those that are used, and they obey the null hypothesis."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import optimize, stats

import coursekit as ck

GSS = ck.datasets.load("gss").iloc[:120]
LOTS = np.arange(len(GSS)) % 10
COLLEGE, SEXES = ("no degree", "degree"), ("female", "male")
NONE, INDEPENDENT = {}, {"null": "independence"}
PARTIES = {"rep": 0.3, "other": 0.05, "ind": 0.3, "green": 0.05, "dem": 0.3}


def point(**value):
    return {"null": "point", **value}


def question(formula, null=NONE, success=None, data=GSS):
    specified = ck.specify(data, formula, success=success)
    return specified.hypothesize(**null) if null else specified


def hours(d):
    return [d.hours[d.college == level] for level in COLLEGE]


def degrees(d):
    return [(d.college[d.sex == level] == "degree").mean() for level in SEXES]


def gap(d):
    return hours(d)[0].mean() - hours(d)[1].mean()


def least_squares(d):
    none = d.college == "no degree"
    return np.linalg.lstsq(np.column_stack([d.age**0, d.age, none, d.age * none]), d.hours)[0]


def chi_square_of_fit(d):
    counts = [(d.partyid == party).sum() for party in PARTIES]
    return stats.chisquare(counts, len(d) * np.array([*PARTIES.values()]))[0]


def anova(d):
    return stats.f_oneway(*(x for _, x in d.groupby("partyid").age))[0]


def odds(p):
    return p / (1 - p)


# fmt: off
CASES = [
    ("hours", NONE, None, {}, "sum", None, lambda d: d.hours.sum()),
    ("hours", NONE, None, {"scheme": ck.MovingBlocks(4)}, "sd", None, lambda d: d.hours.std()),
    ("age", NONE, None, {"scheme": ck.Parametric(stats.norm)}, "mean", None,
     lambda d: d.age.mean()),
    ("hours", point(mu=30), None, {}, "t", None, lambda d: stats.ttest_1samp(d.hours, 30)[0]),
    ("hours", point(mu=30), None, {"scheme": ck.Clusters(LOTS)}, "mean", None,
     lambda d: d.hours.mean()),
    ("age", point(med=30), None, {}, "median", None, lambda d: d.age.median()),
    ("age", point(sigma=3), None, {}, "sd", None, lambda d: d.age.std()),
    ("age", {"null": "paired independence"}, None, {}, "mean", None, lambda d: d.age.mean()),
    ("sex", NONE, "female", {}, "count", None, lambda d: (d.sex == "female").sum()),
    ("partyid", point(p=0.2), "rep", {}, "z", None,
     lambda d: ((d.partyid == "rep").mean() - 0.2) / np.sqrt(0.16 / len(d))),
    ("partyid", point(p=PARTIES), None, {}, "Chisq", None, chi_square_of_fit),
    ("partyid", point(p=PARTIES), "ind", {}, "prop", None, lambda d: (d.partyid == "ind").mean()),
    ("hours ~ college", NONE, None, {}, "diff in means", COLLEGE, gap),
    ("hours ~ college", NONE, None, {"scheme": ck.Clusters(LOTS)}, "diff in means", COLLEGE, gap),
    ("hours ~ college", NONE, None, {"scheme": ck.MovingBlocks(5)}, "diff in means", COLLEGE, gap),
    ("hours ~ college", NONE, None, {"scheme": ck.Wild()}, "diff in means", COLLEGE, gap),
    ("hours ~ college", NONE, None, {}, "ratio of means", COLLEGE,
     lambda d: hours(d)[0].mean() / hours(d)[1].mean()),
    ("hours ~ college", INDEPENDENT, None, {}, "t", COLLEGE,
     lambda d: stats.ttest_ind(*hours(d), equal_var=False)[0]),
    ("hours ~ college", INDEPENDENT, None, {"type": "bootstrap"}, "diff in medians", COLLEGE,
     lambda d: hours(d)[0].median() - hours(d)[1].median()),
    ("hours ~ college", INDEPENDENT, None, {}, lambda z, y: z.mean() - y.mean(), COLLEGE, gap),
    ("hours ~ college", NONE, None, {}, gap, None, gap),
    ("age", NONE, None, {}, lambda x: x.skew(), None, lambda d: d.age.skew()),
    ("age ~ partyid", INDEPENDENT, None, {}, "F", None, anova),
    ("college ~ partyid", INDEPENDENT, None, {}, "Chisq", None,
     lambda d: stats.chi2_contingency(pd.crosstab(d.college, d.partyid))[0]),
    ("college ~ sex", NONE, "degree", {}, "ratio of props", SEXES,
     lambda d: np.divide(*degrees(d))),
    ("college ~ sex", INDEPENDENT, "degree", {}, "odds ratio", SEXES,
     lambda d: odds(degrees(d)[0]) / odds(degrees(d)[1])),
    ("hours ~ age", INDEPENDENT, None, {}, "slope", None,
     lambda d: np.polyfit(d.age, d.hours, 1)[0]),
    ("hours ~ age", INDEPENDENT, None, {"type": "bootstrap"}, "correlation", None,
     lambda d: d.age.corr(d.hours)),
    ("hours ~ age * college", NONE, None, {}, "fit", None, least_squares),
    ("hours ~ age * college", NONE, None, {"scheme": ck.Residuals()}, "fit", None, least_squares),
    ("hours ~ age * college", INDEPENDENT, None, {}, "fit", None, least_squares),
    ("hours ~ age * college", INDEPENDENT, None, {"variables": "age"}, "fit", None, least_squares),
    ("hours ~ college", NONE, None, {}, "fit", None, lambda d: [hours(d)[1].mean(), gap(d)]),
]
# fmt: on


@pytest.mark.parametrize(("formula", "null", "success", "how", "stat", "order", "by_hand"), CASES)
def test_calculate_uses_the_resamples_shown(formula, null, success, how, stat, order, by_hand):
    asked = question(formula, null, success)
    generated = asked.generate(reps=4, **how)
    result = generated.fit() if stat == "fit" else generated.calculate(stat, order)
    expected = [by_hand(d) for _, d in generated.to_frame().groupby("replicate")]
    assert result.replicates == approx(np.array(expected))
    assert result.observed == approx(by_hand(GSS))
    observed = asked.fit() if stat == "fit" else asked.observe(stat, order)
    assert np.asarray(observed) == approx(by_hand(GSS))
    assert "4 resamples" in repr(result) and "4 resamples" in repr(generated)


def test_the_same_holds_over_many_batches():
    generated = question("hours").generate(reps=1200)
    means = generated.to_frame().groupby("replicate").hours.mean()
    assert generated.calculate("mean").to_frame().set_index("replicate").stat.tolist() == approx(
        means.tolist()
    )


@pytest.mark.parametrize(("name", "of"), [("mu", np.mean), ("med", np.median), ("sigma", np.std)])
def test_a_point_null_is_true_of_the_population_that_is_resampled(name, of):
    data = pd.DataFrame({"x": [1, 2, 4, 9, 30]})
    values = question("x", point(**{name: 7}), data=data).generate(50, rng=1).to_frame().x.unique()
    assert len(values) == (10 if name == "med" else 5) and of(values) == approx(7)


def test_the_test_of_a_median_holds_its_level_for_skewed_data_and_has_power():
    rng = np.random.default_rng(1)

    def rejects(med):
        asked = question("x", point(med=med), data=pd.DataFrame({"x": rng.exponential(size=30)}))
        return asked.generate(199, rng=rng).calculate("median").get_p_value() <= 0.05

    assert np.mean([rejects(np.log(2)) for _ in range(300)]) < 0.05 + 3 * np.sqrt(0.0475 / 300)
    assert np.mean([rejects(2) for _ in range(30)]) > 0.8


@pytest.mark.parametrize(("x", "stat"), [("x", "slope"), ("group", "diff in means")])
def test_a_bootstrap_under_independence_breaks_the_link(x, stat):
    data = pd.DataFrame({"y": range(40), "x": range(40), "group": ["a"] * 20 + ["b"] * 20})
    generated = question(f"y ~ {x}", INDEPENDENT, data=data).generate(2000, "bootstrap", rng=1)
    null = generated.calculate(stat, ("b", "a") if x == "group" else None)
    assert abs(null.replicates.mean()) < 4 * null.se / np.sqrt(2000)
    assert null.get_p_value("greater") == 1 / 2001


def test_a_bootstrap_keeps_each_groups_size():
    frame = question("hours ~ college").generate(20).to_frame()
    assert set(pd.crosstab(frame.replicate, frame.college).degree) == {len(hours(GSS)[1])}


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-16, 0), (1, 1e6)])
def test_ties_count_in_any_unit(unit, offset):
    def p_value(y):
        data = pd.DataFrame({"y": y, "g": list("aaaabbbb")})
        generated = question("y ~ g", INDEPENDENT, data=data).generate(500, rng=1)
        return generated.calculate("diff in means", ("a", "b")).get_p_value("greater")

    tenths = np.array([988, 985, 984, 986, 985, 985, 985, 984])
    assert p_value(tenths / 10 * unit + offset) == p_value(tenths)


def test_differences_made_by_the_user_still_tie():
    def p_value(differences):
        asked = question(
            "d", {"null": "paired independence"}, data=pd.DataFrame({"d": differences})
        )
        return asked.generate(500, rng=1).calculate("mean").get_p_value("greater")

    before, change = np.array([9853, 72, 6404, 81, 49, 196]), np.array([1, -1, 1, 1, 1, -1])
    assert p_value((before + change) / 10 - before / 10) == p_value(change)


@pytest.mark.parametrize("order", [SEXES, SEXES[::-1]])
def test_intervals_are_the_engines_and_follow_the_order(order):
    ours = question("college ~ sex", success="degree").generate(50).calculate("odds ratio", order)
    groups = [GSS.college[GSS.sex == level] == "degree" for level in order]
    assert (
        ours.get_confidence_interval() == ck.bootstrap(*groups, statistic="odds ratio").interval()
    )


@pytest.mark.parametrize("method", ["auto", "bca"])
def test_reversing_the_order_mirrors_the_interval(method):
    generated = question("hours ~ college").generate(500, rng=1)
    forward, back = (generated.calculate("diff in means", o) for o in (COLLEGE, COLLEGE[::-1]))
    low, high = forward.get_confidence_interval(method=method)
    assert tuple(back.get_confidence_interval(method=method)) == approx((-high, -low))


def test_logistic_fit_maximises_the_likelihood():
    x, y = np.column_stack([GSS.age**0, GSS.age, GSS.sex == "male"]), GSS.college == "degree"
    best = optimize.root(lambda b: x.T @ (y - stats.logistic.cdf(x @ b)), [0, 0, 0]).x
    assert question("college ~ age + sex", success="degree").fit().to_numpy() == approx(best)


def test_fit_is_free_of_units_and_offsets():
    moved = GSS.assign(age=GSS.age + 1e9, hompop=GSS.hompop * 1e-12)
    slopes = question("hours ~ age + hompop", data=moved).fit().to_numpy()[1:]
    assert slopes * [1, 1e-12] == approx(question("hours ~ age + hompop").fit().to_numpy()[1:])


def test_fit_reports_resamples_that_lack_a_category():
    data = GSS.assign(rare=np.arange(len(GSS)) < 2)
    fits = question("hours ~ age + rare", data=data).generate(300, rng=1).fit()
    assert "undefined" in repr(fits)
    interval = fits.get_confidence_interval()
    assert interval.outputs == ("intercept", "age", "rare[True]")
    assert np.isnan(interval.low).tolist() == [False, False, True]
    assert "rare[True]" in interval.notes[0] and "undefined" in interval.notes[0]
    assert interval.low[1] < fits.observed[1] < interval.high[1]


def test_only_the_permuted_terms_are_tested():
    asked = question("hours ~ age + college", INDEPENDENT)
    null = asked.generate(50, variables="age").fit()
    assert null.get_p_value().index.tolist() == ["age"]
    shown = asked.generate(1, variables="age").to_frame()
    assert [shown[x].tolist() == GSS[x].tolist() for x in ("hours", "age")] == [True, False]
    assert null.to_frame().shape == (150, 3)
    with pytest.raises(ValueError, match="do not test"):
        null.term("intercept").get_p_value()


def test_memory_does_not_grow_with_reps():
    asked = question("x", data=pd.DataFrame({"x": np.arange(20_000.0)}))
    tracemalloc.start()
    asked.generate(1_000_000)
    asked.generate(1000).calculate("mean")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6  # the resamples themselves would take 160 MB
