"""Formulas, theory, pictures, repeated samples and refusals."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from pytest import approx
from scipy import stats

import coursekit as ck

GSS = ck.datasets.load("gss")
SEXES = ("male", "female")
HOURS, BY_SEX = ck.specify(GSS, "hours"), ck.specify(GSS, "hours ~ sex")
FEMALE, DEGREES = (ck.specify(GSS, "sex", success="female"), ck.specify(GSS, "college ~ sex"))
MU = HOURS.hypothesize("point", mu=40)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def test_awkward_names_and_unused_missing_values():
    data = pd.DataFrame({"wt (kg)": [1, 3, 2, 5], "a + b": [1, 2, 3, 4], "my x": [0, 1, 0, 0]})
    data["unused"] = np.nan
    assert ck.specify(data, "wt (kg) ~ a + b").observe("slope") == approx(1.1)
    terms = ck.specify(data, "wt (kg)~`a + b` + my x").fit().index.tolist()
    assert terms == ["intercept", "a + b", "my x"]
    with pytest.raises(ValueError, match="4 missing.*'unused'"):
        ck.specify(data, "my x ~ unused")


@pytest.mark.parametrize("dtype", ["int64", "uint8", "float64", "bool", "boolean", "category"])
def test_zeros_and_ones_of_any_type(dtype):
    for values, share in [([1, 0, 0, 0], 0.25), ([0, 0, 0], 0), ([1, 1], 1)]:
        asked = ck.specify(pd.DataFrame({"y": values}).astype(dtype), "y", success=1)
        assert asked.observe("prop") == share
        null = asked.hypothesize("point", p=0.5).generate(50, rng=1)
        assert set(null.to_frame().y) == {0, 1}
        assert share in asked.assume("z").get_confidence_interval()


def test_steps_keep_their_own_copy_and_ignore_unused_categories():
    data = GSS.astype({"sex": pd.CategoricalDtype(["unused", "male", "female"])})
    asked = ck.specify(data, "hours ~ sex")
    data.loc[:, "hours"] = 0
    assert asked.observe("t", SEXES) == approx(BY_SEX.observe("t", SEXES))
    assert asked.fit().index.tolist() == ["intercept", "sex[female]"]
    assert asked.to_frame().hours.tolist() == GSS.hours.tolist()


def test_assume_gives_the_classical_tests():
    groups = [GSS.hours[GSS.sex == level] for level in SEXES]
    welch = stats.ttest_ind(*groups, equal_var=False)
    assert tuple(BY_SEX.assume("t", SEXES).get_confidence_interval()) == approx(
        tuple(welch.confidence_interval())
    )
    independence = stats.chi2_contingency(pd.crosstab(GSS.college, GSS.sex), correction=False)
    fit = stats.chisquare([237, 263], [200, 300])
    for assumed, expected in [
        (BY_SEX.hypothesize("independence").assume("t", SEXES), welch),
        (BY_SEX.assume("F"), stats.f_oneway(*groups)),
        (MU.assume("t"), stats.ttest_1samp(GSS.hours, 40)),
        (DEGREES.assume("Chisq"), independence),
        (ck.specify(GSS, "college ~ sex", success="degree").assume("z", SEXES), independence),
        (FEMALE.hypothesize("point", p=0.4).assume("z"), fit),
        (FEMALE.hypothesize("point", p=0.4).assume("Chisq"), fit),
        (FEMALE.hypothesize("point", p={"male": 0.6, "female": 0.4}).assume("Chisq"), fit),
    ]:
        assert assumed.get_p_value() == approx(expected.pvalue, rel=1e-6, abs=0)
        assert "Condition on independence" in repr(assumed)


def test_pictures_shade_and_overlay():
    def legend(ax):
        return set(ax.get_legend_handles_labels()[1])

    null, boot = (asked.generate(300, rng=1).calculate("mean") for asked in (MU, HOURS))
    assert legend(null.visualize()) == {"observed"}
    assert legend(boot.visualize(level=0.9)) == {"estimate", "90% interval"}
    assert legend(MU.assume("t").visualize("less")) == {"observed", "as extreme"}
    assert legend(HOURS.assume("t").visualize(level=0.9)) == {"estimate", "90% interval"}
    for distribution, centre in [(null, 40), (boot, GSS.hours.mean())]:
        lines = distribution.visualize(theory=True).lines
        x, y = next(line for line in lines if line.get_label() == "theory").get_data()
        assert y == approx(stats.norm.pdf(x, centre, GSS.hours.sem()), abs=0.002)
    fits = ck.specify(GSS, "hours ~ age + sex").hypothesize("independence").generate(50).fit()
    assert [ax.get_xlabel() for ax in fits.visualize("two-sided")] == [
        "robust t of age",
        "robust t of sex[male]",
    ]


def test_rep_sample_n():
    table = pd.DataFrame({"x": range(6)})
    assert (ck.rep_sample_n(table, 6, 20).groupby("replicate").x.nunique() == 6).all()
    weighted = ck.rep_sample_n(table, 50, replace=True, prob=[0, 0, 0, 0, 1, 1], rng=1)
    assert set(weighted.x) == {4, 5}
    assert ck.rep_sample_n(table, 3, 5, rng=2).equals(ck.rep_sample_n(table, 3, 5, rng=2))


def test_a_verb_out_of_turn_says_where_it_belongs():
    with pytest.raises(AttributeError, match="use .observe"):
        HOURS.calculate("mean")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ck.specify(GSS, "Hours ~ sex"), "Did you mean 'hours'"),
        (lambda: ck.specify(GSS, "log(hours) ~ age"), "assign"),
        (lambda: ck.specify(GSS, "sex", success="Female"), "'female', 'male'"),
        (lambda: ck.specify(GSS, "sex").observe("prop"), "success="),
        (lambda: ck.specify(GSS, "sex").hypothesize("point", p=0.5), "success="),
        (lambda: ck.specify(GSS, "age ~ partyid").observe("diff in means"), "keep only"),
        (lambda: ck.specify(GSS, "age ~ hompop").observe("F"), "astype"),
        (lambda: ck.specify(GSS.assign(b=2 * GSS.age), "hours ~ age + b").fit(), "combination"),
        (lambda: ck.specify(GSS.assign(b=GSS.age > 40), "b ~ age", success=1).fit(), "perfectly"),
        (lambda: BY_SEX.observe("t", ("male", "women")), r"order=\('female', 'male'\)"),
        (lambda: BY_SEX.observe(lambda z, y: 0), "With order="),
        (lambda: BY_SEX.assume("t"), "order="),
        (lambda: BY_SEX.hypothesize("point", mu=1), "one variable"),
        (lambda: BY_SEX.hypothesize("paired independence"), "differences"),
        (lambda: BY_SEX.generate(type="permute"), "hypothesize"),
        (lambda: BY_SEX.hypothesize("independence").generate(scheme=ck.Wild()), "Leave out"),
        (lambda: HOURS.hypothesize("independence"), "two variables"),
        (lambda: HOURS.hypothesize("point", mu=1, med=1), "exactly one"),
        (lambda: HOURS.observe("t"), "mu="),
        (lambda: HOURS.assume("t").get_p_value(), "hypothesize"),
        (lambda: HOURS.generate(9).calculate("mean").get_p_value(), "hypothesize"),
        (lambda: HOURS.generate(9).calculate("median").visualize(theory=True), "no theoretical"),
        (lambda: HOURS.generate(10**6).to_frame(), "limit"),
        (lambda: HOURS.generate(scheme=ck.Strata(GSS.sex[::-1])), "different orders"),
        (lambda: FEMALE.generate(scheme=ck.Smoothed(1)), "categories"),
        (lambda: FEMALE.hypothesize("point", p=50), "0.5"),
        (lambda: FEMALE.hypothesize("point", p=0.5).generate(type="bootstrap"), "draw"),
        (lambda: MU.generate(scheme=ck.MovingBlocks(5)), "circular=True"),
        (lambda: MU.generate(9).calculate("median"), "does not test"),
        (lambda: MU.generate(9).calculate("mean").visualize(level=0.9), "null distribution"),
        (lambda: MU.assume("t").get_confidence_interval(), "null distribution"),
        (lambda: DEGREES.assume("Chisq").get_p_value("less"), "greater"),
        (lambda: ck.rep_sample_n(GSS, 501), "replace=True"),
    ],
)
def test_bad_input_names_the_fix(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
