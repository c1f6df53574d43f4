import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

import coursekit as ck

NULL = [stats.norm(), stats.norm()]


def test_size_and_power_match_the_normal_formula():
    def z_test(x):
        return stats.norm.sf(x.mean() * np.sqrt(len(x)))

    worlds = {shift: stats.norm(shift) for shift in (0, 0.5)}
    study = ck.power_study(worlds, 16, z_test, alpha=[0.05, 0.25], rng=1)
    assert len(study.table) == 4
    for row in study.table.itertuples():
        expected = stats.norm.sf(stats.norm.isf(row.alpha) - 4 * row.population)
        assert row.rejection_rate == pytest.approx(expected, abs=3 * row.mc_error)
    assert len(study.plot(Figure().subplots()).get_legend_handles_labels()[1]) == 3


def test_tests_share_the_samples_and_the_alternative():
    tests = ["pooled t", stats.ttest_ind]
    study = ck.power_study(NULL, (7, 9), tests, alternative="less", samples=20, rng=1)
    np.testing.assert_allclose(study.p_values("pooled t"), study.p_values("ttest_ind"))


def test_a_p_value_equal_to_alpha_rejects():
    apart = [stats.norm(100), stats.norm()]
    study = ck.power_study(apart, 3, "permutation", alternative="greater", samples=5, rng=1)
    assert set(study.p_values()) == {0.05}
    assert study.rejection_rate() == 1


def test_a_refusal_does_not_reject():
    study = ck.power_study([0, 0, 0, 1], 3, "t", mean=50, samples=100, rng=1)
    (row,) = study.table.itertuples()
    assert 0.3 < row.refused < 0.6
    assert row.rejection_rate == pytest.approx(1 - row.refused)


def test_a_test_that_ignores_the_seed_is_pointed_out():
    def unseeded(z, y):
        return np.random.default_rng().random()

    def seeded(z, y, rng):
        return rng.random()

    assert "rng" in ck.power_study(NULL, 8, unseeded, samples=5, rng=1).notes[0]
    assert not ck.power_study(NULL, 8, seeded, samples=5, rng=1).notes


@pytest.mark.parametrize(
    ("population", "tests", "options", "message"),
    [
        (NULL, "permutaton", {}, "permutation"),
        (NULL, "t", {"alpha": 5}, "0.05"),
        (NULL, lambda z, y: z.mean() > 0, {}, "p-value"),
        (NULL, lambda z, y: 0.5, {"alternative": "less"}, "would ignore"),
        (stats.norm(), "bootstrap", {}, "mean=0"),
    ],
)
def test_bad_input_names_its_cause(population, tests, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ck.power_study(population, 5, tests, samples=5, **options)
