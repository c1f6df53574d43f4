"""Each term of a fit is tested given the others."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import special

import coursekit as ck

LEVEL = np.repeat([0, 1, 2], 20)


def confounded(n, rng):
    z = 2 * LEVEL + rng.normal(size=n)
    return pd.DataFrame({"g": np.array(list("abc"))[LEVEL], "z": z, "y": z + rng.normal(size=n)})


def null_fit(data, formula, reps=199, success=None, **options):
    asked = ck.specify(data, formula, success=success).hypothesize("independence")
    return asked.generate(reps, **options).fit()


def test_the_null_distribution_is_freedman_and_lanes():
    d = confounded(60, np.random.default_rng(1)).assign(x=lambda d: d.z.cumsum() % 3)
    others = np.column_stack([d.z**0, d.z])

    def left(values):
        return values - others @ np.linalg.lstsq(others, values)[0]

    def robust_t(y):
        return left(d.x) @ y / np.sqrt(left(d.x) ** 2 @ left(y) ** 2)

    rows = ck.specify(d.assign(y=range(60)), "y ~ x + z").hypothesize("independence")
    orders = rows.generate(20, rng=1).to_frame().y.to_numpy().reshape(20, 60)
    residuals = left(d.y.to_numpy())
    test = null_fit(d, "y ~ x + z", 20, rng=1).term("x").test()
    assert test.statistic == approx(robust_t(d.y.to_numpy()))
    assert test.null_distribution == approx(
        [robust_t(d.y - residuals + residuals[o]) for o in orders]
    )


@pytest.mark.parametrize("options", [{}, {"variables": "g"}, {"type": "bootstrap"}])
def test_a_confounded_term_with_no_effect_is_seldom_rejected(options):
    def test(d, rng):
        return null_fit(d, "y ~ g + z", 99, rng=rng, **options).term("g[c]").get_p_value()

    # With 300 samples the Monte Carlo error is 0.013. Shuffling g itself rejects a third.
    assert ck.power_study(confounded, 60, test, samples=300, rng=1).rejection_rate() < 0.095


def test_a_small_effect_is_not_hidden_by_a_large_one():
    x, z, errors = np.random.default_rng(1).normal(size=(3, 100))
    d = pd.DataFrame({"x": x, "z": z, "y": 0.5 * x + 10 * z + errors})
    assert null_fit(d, "y ~ x + z", 1999, rng=1).get_p_value().max() < 0.005


def test_a_logistic_term_is_tested_given_the_others():
    rng = np.random.default_rng(1)
    z, noise = rng.normal(size=(2, 400))
    d = pd.DataFrame({"z": z, "x": z + noise, "y": rng.random(400) < special.expit(1.5 * z)})
    p = null_fit(d, "y ~ x + z", 999, True, rng=1).get_p_value()
    design = np.column_stack([z**0, d.x, z])
    b = ck.specify(d, "y ~ x + z", success=True).fit().to_numpy()
    chances = special.expit(design @ b)
    se = np.sqrt(np.linalg.inv(design.T * (chances * (1 - chances)) @ design)[1, 1])
    assert p["z"] == 0.001 and p["x"] == approx(2 * special.ndtr(-abs(b[1] / se)), abs=0.08)


@pytest.mark.parametrize("success", [None, True])
def test_strata_that_confound_a_term_are_allowed_for(success):
    strata = np.repeat(range(6), 15)

    def table(n, rng):
        x, z, y = rng.normal(size=6)[strata] + rng.normal(size=(3, n))
        return pd.DataFrame({"x": x, "z": z, "y": y > 0 if success else y})

    def test(d, rng):
        fits = null_fit(d, "y ~ x + z", 39, success, rng=rng, scheme=ck.Strata(strata))
        return fits.term("x").get_p_value()

    study = ck.power_study(table, 90, test, samples=200, rng=1)
    assert study.rejection_rate() < 0.11 and study.table.refused[0] < 0.05


def test_terms_that_are_the_strata_are_not_tested():
    d = confounded(60, np.random.default_rng(1))
    assert null_fit(d, "y ~ g + z", scheme=ck.Strata(d.g)).get_p_value().index.tolist() == ["z"]


def test_rounding_is_not_tested_when_another_term_fits_perfectly():
    d = confounded(60, np.random.default_rng(1)).assign(y=lambda d: 1.8 * d.z + 32)
    assert null_fit(d, "y ~ g + z").get_p_value().tolist() == [1, 1, 1 / 200]


def test_clusters_point_to_the_interval():
    d = confounded(60, np.random.default_rng(1))
    with pytest.raises(ValueError, match="p_value"):
        null_fit(d, "y ~ z", scheme=ck.Clusters(np.arange(60) // 3)).get_p_value()


def test_a_group_of_one_is_named():
    d = pd.DataFrame({"y": [1, 2, 4, 3, 9], "g": list("aabbc")})
    with pytest.raises(ValueError, match="Group 'c' has one"):
        ck.specify(d, "y ~ g").assume("F")
