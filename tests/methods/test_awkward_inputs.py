"""Types, offsets and slips that could give a wrong answer in silence, in any method."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import optimize, stats

import coursekit as ck
from coursekit.methods.intervals.proportions import paired_ends

X = np.array([3, 5, 4, 9, 1, 7, 7, 12, 2, 6, 8, 15.0])
Y = np.array([4, 8, 4, 11, 3, 2, 9, 14, 1, 9, 13, 20.0])


def gap(z, y):
    return z.mean() - y.mean()


@pytest.mark.parametrize("kind", ["uint64", "UInt8", "UInt64", "Int8"])
def test_a_function_gets_whole_numbers_that_cannot_wrap(kind):
    table = pd.DataFrame({"z": X, "y": Y}).astype(kind)
    fit = ck.jackknife(table.z, table.y, paired=True, statistic=lambda z, y: (100 * (z - y)).mean())
    assert fit.estimate == approx(100 * gap(X, Y))
    assert ck.jackknife(table, statistic=lambda t: (t.z - t.y).mean()).estimate == approx(gap(X, Y))


def test_whole_numbers_too_large_for_a_sign_keep_their_value():
    assert ck.jackknife(np.array([2**63, 2**63], "uint64")).estimate == 2.0**63


@pytest.mark.parametrize("kind", ["float32", "float16"])
@pytest.mark.parametrize("paired", [False, True])
def test_a_function_that_computes_in_single_precision_keeps_its_ties(kind, paired):
    z, y = X[:7], Y[:7]
    test = ck.permutation_test(z.astype(kind), y.astype(kind), statistic=gap, paired=paired)
    assert test.p_value == ck.permutation_test(z, y, paired=paired).p_value


def test_nullable_single_precision_decimals_tie():
    z, y = [98.8, 98.5, 98.4, 98.6], [98.5, 98.5, 98.5, 98.4]
    groups = [pd.Series(each, dtype="Float32") for each in (z, y)]
    assert ck.permutation_test(*groups, alternative="greater").p_value == approx(18 / 70)


@pytest.mark.parametrize("method", ["bc", "bca"])
def test_an_offset_changes_no_interval_for_a_difference(method):
    near, far = (ck.bootstrap(X + c, Y + c, reps=200, rng=1) for c in (0, 1e9))
    assert tuple(far.interval(method=method)) == approx(tuple(near.interval(method=method)), 1e-5)


@pytest.mark.parametrize(("gains", "losses", "n"), [(5, 1, 30), (2, 7, 12), (3, 0, 20), (4, 6, 10)])
def test_the_ends_for_paired_proportions_are_where_the_score_test_rejects(gains, losses, n):
    def z(d):
        def misfit(q):
            return -stats.multinomial.logpmf(
                [gains, losses, n - gains - losses], n, [q + d, q, 1 - 2 * q - d]
            )

        bounds, options = (max(0, -d), (1 - d) / 2), {"xatol": 1e-10}
        q = optimize.minimize_scalar(misfit, bounds=bounds, options=options).x
        return (gains - losses - n * d) / np.sqrt(n * (2 * q + d - d**2))

    after, before = np.arange(n) < gains, np.arange(n) >= n - losses
    for statistic in ("diff in props", None):
        interval = ck.bootstrap(after, before, paired=True, statistic=statistic, reps=9).interval()
        assert [z(end) for end in interval] == approx([1.96, -1.96], abs=1e-3)


def test_pairs_that_are_all_alike_still_have_an_interval():
    wilson = 1 / (1 + 10 / stats.norm.ppf(0.975) ** 2)
    same = [1, 0] * 5
    fit = ck.bootstrap(same, same, paired=True, statistic="diff in props", reps=9)
    assert tuple(fit.interval()) == approx((-wilson, wilson))
    assert paired_ends(10, 0, 10, 0.95) == approx([1 - 2 * wilson, 1])
    assert paired_ends(0, 10, 10, 0.95) == approx([-1, 2 * wilson - 1])


@pytest.mark.parametrize(
    ("n", "gain", "loss"), [(15, 0.15, 0.05), (30, 0.05, 0.05), (30, 0.3, 0.1)]
)
def test_the_exact_coverage_for_paired_proportions(n, gain, loss):
    counts = [(b, c, n - b - c) for b in range(n + 1) for c in range(n + 1 - b)]
    low, high = np.transpose([paired_ends(b, c, n, 0.95) for b, c, _ in counts])
    chances = stats.multinomial.pmf(counts, n, [gain, loss, 1 - gain - loss])
    assert chances[(low <= gain - loss) & (gain - loss <= high)].sum() > 0.94


def test_a_fit_and_a_slope_have_the_same_interval():
    resamples = ck.specify(pd.DataFrame({"x": X, "y": Y}), "y ~ x").generate(200, rng=1)
    slope = resamples.calculate("slope").get_confidence_interval()
    assert tuple(resamples.fit().term("x").get_confidence_interval()) == approx(tuple(slope))


def test_t_for_a_standard_deviation_is_its_distance_in_standard_errors():
    asked = ck.specify(pd.DataFrame({"x": X}), "x").hypothesize("point", sigma=3)
    s, n = X.std(ddof=1), len(X)
    se = s / 2 * np.sqrt((stats.kurtosis(X, fisher=False) - (n - 3) / (n - 1)) / n)
    assert asked.observe("t") == approx((s - 3) / se)
    resamples = asked.generate(50, rng=1)
    assert len({resamples.calculate(stat).get_p_value() for stat in ("t", "sd", "var")}) == 1
    with pytest.raises(ValueError, match="stat='sd'"):
        resamples.calculate(np.std).get_p_value()
    with pytest.raises(ValueError, match="no theoretical curve"):
        asked.assume("t")


@pytest.mark.parametrize("population", [stats.norm(), stats.t(5), stats.expon()])
def test_t_for_a_standard_deviation_holds_its_level(population):
    def test(x, rng):
        asked = ck.specify(pd.DataFrame({"x": x}), "x").hypothesize("point", sigma=population.std())
        return asked.generate(999, rng=rng).calculate("t").get_p_value()

    # With 600 samples the Monte Carlo error is about 0.01.
    assert 0.015 < ck.power_study(population, 30, test, samples=600, rng=1).rejection_rate() < 0.09


@pytest.mark.parametrize(("p_value", "samples", "error"), [(0, 100, 0.00995), (1, 1, 0.5)])
def test_a_rate_of_0_or_1_has_a_monte_carlo_error(p_value, samples, error):
    study = ck.power_study(X, 5, lambda x: p_value, samples=samples, rng=1)
    assert study.table.mc_error[0] == approx(error, rel=1e-3)


@pytest.mark.parametrize(("names", "line"), [(["flat", "skewed"], "None"), ([0, 0.5], "-")])
def test_only_populations_with_an_order_are_joined(names, line):
    from matplotlib.figure import Figure

    study = ck.power_study(dict.fromkeys(names, [X, Y]), 5, "t", samples=5, rng=1)
    assert study.plot(Figure().subplots()).lines[0].get_linestyle() == line


def test_a_category_that_was_never_seen_is_named():
    seen = pd.Series(pd.Categorical(list("abab"), ["a", "b", "z"]))
    assert "'z' (never seen)" in ck.theory.chi_square_test(seen).null_hypothesis


LABELLED = pd.DataFrame({"treated": [0, 1] * 6, "days": X})
TOSSES, THREE = [1, 0, 1, 1, 0], stats.multinomial(20, [0.3, 0.3, 0.4])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ck.permutation_test(LABELLED, statistic="diff in means"), "label groups"),
        (lambda: ck.bootstrap(LABELLED, statistic="diff in medians"), "label groups"),
        (lambda: ck.bootstrap_test(X, Y > 8), "label groups"),
        (lambda: ck.bootstrap(X, Y, paired="no"), "True or False"),
        (lambda: ck.permutation_test(X, Y, exact="no"), "True or False"),
        (lambda: ck.bootstrap(X, Y, statistic=np.std), "2 arguments"),
        (lambda: ck.bootstrap(X, Y, paired=True, statistic="median"), "their differences"),
        (lambda: ck.bootstrap(X, scheme=ck.Parametric(stats.norm(0, -1))), "its parameters"),
        (lambda: ck.simulation_test(TOSSES, model=stats.binom(5, 0.5), statistic="prop"), "bern"),
        (lambda: ck.simulation_test([5, 9, 1], model=THREE, statistic=max), "same total"),
        (lambda: ck.simulation_test(list("HT"), model=stats.bernoulli(0.5)), "success"),
        (lambda: ck.simulation_test(X, model=lambda n: np.zeros(n)), r"model\(n, rng\)"),
        (lambda: ck.simulation_test(LABELLED, model=THREE, statistic="Chisq"), "function"),
    ],
)
def test_a_slip_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize("unit", [1e59, 1e-59])
def test_units_up_to_the_limit_change_no_answer_and_beyond_it_are_refused(unit):
    for statistic in ("correlation", "slope"):
        near, far = (
            ck.bootstrap(np.c_[X, Y] * u, statistic=statistic, rng=1) for u in (1, unit / 20)
        )
        assert tuple(far.interval(method="bca")) == approx(tuple(near.interval(method="bca")))
    with pytest.raises(ValueError, match="Change its unit"):
        ck.bootstrap(np.c_[X, Y] * unit**2, statistic="correlation")


def test_distributions_made_from_values_are_models():
    die = stats.rv_discrete(values=([1, 2, 6], [0.2, 0.5, 0.3]))
    test = ck.simulation_test([1, 2, 6, 6, 6, 2], model=die, rng=1)
    assert test.null_distribution.mean() == approx(die.mean(), abs=0.05)
    assert ck.sampling_distribution(stats.rv_histogram(np.histogram(X)), 5, reps=9).truth > 0


def test_a_distribution_in_scipys_newer_style_shows_its_parameters():
    assert "7" in ck.simulation_test(X, model=stats.Normal(mu=7, sigma=2), reps=9).null_hypothesis
