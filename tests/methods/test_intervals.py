"""The rules of method="auto", and a few cells of the published calibration."""

import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats

import coursekit as ck

RNG = np.random.default_rng(1)
X, Y = RNG.exponential(size=(2, 40))
TABLE, LABELS = np.column_stack([X, X + Y]), np.arange(40) % 10


@pytest.mark.parametrize(
    ("data", "statistic", "scheme", "method"),
    [
        ([X], "mean", None, "t"),
        ([X, Y], "diff in means", None, "t"),
        ([X > 1], "prop", None, "wilson"),
        ([X], "median", None, "order"),
        ([X, Y], "diff in medians", None, "percentile"),
        ([X], "sd", None, "expanded t"),
        ([TABLE], "correlation", None, "expanded"),
        ([TABLE], "slope", None, "expanded"),
        ([X], np.std, None, "lengthened"),
        ([X], lambda x: np.median(x), None, "expanded"),
        ([TABLE], "slope", ck.Residuals(), "t"),
        ([TABLE], "slope", ck.Wild(), "jackknife"),
        ([X], "mean", ck.MovingBlocks(3), "jackknife"),
        ([X], "median", ck.MovingBlocks(3), "expanded"),
        ([X], "mean", ck.Clusters(LABELS), "lengthened"),
        ([X], "mean", ck.Strata(LABELS), "lengthened"),
        ([X], "sd", ck.Parametric(stats.expon), "t"),
        ([X], np.std, ck.Parametric(stats.expon), "expanded"),
        ([[1, 1, 1, 1, 1, 1, 2, 5]], "mean", None, "lengthened"),
        ([[1, 2, 4]], "mean", None, "student"),
    ],
)
def test_the_default_method(data, statistic, scheme, method):
    fit = ck.bootstrap(*data, statistic=statistic, scheme=scheme, reps=2000, rng=1)
    interval = fit.interval()
    assert interval.method == method
    assert interval == fit.interval(method=method)
    assert -np.inf < interval.low < fit.estimate < interval.high < np.inf


def test_the_jackknife_interval_of_means_is_students_or_welchs():
    one, two = stats.ttest_1samp(X, 0), stats.ttest_ind(X, Y[:9], equal_var=False)
    for data, test in (([X], one), ([X, Y[:9]], two)):
        found = ck.bootstrap(*data, reps=10, rng=1).interval(method="jackknife")
        np.testing.assert_allclose([*found], test.confidence_interval())


def test_the_correlations_jackknife_interval_is_made_on_fishers_scale():
    z = np.arctanh([np.corrcoef(np.delete(TABLE, i, 0).T)[0, 1] for i in range(40)])
    margins = stats.t(39).ppf([0.025, 0.975]) * np.sqrt(39 * z.var())
    fit = ck.bootstrap(TABLE, statistic="correlation", reps=100, rng=1)
    np.testing.assert_allclose(
        [*fit.interval(method="jackknife")], np.tanh(np.arctanh(fit.estimate) + margins)
    )


def test_a_mean_of_0s_and_1s_says_what_it_assumes():
    assert "only 0s and 1s" in ck.bootstrap([0, 1, 0, 0], statistic="mean").interval().notes[0]


def test_the_variances_interval_is_the_square_of_the_sds():
    sd, var = (ck.bootstrap(X[:12], statistic=name, rng=1).interval() for name in ("sd", "var"))
    np.testing.assert_allclose(np.square([*sd]), [*var])


def test_an_outlier_leaves_the_sds_interval_within_reason():
    x = [1, 1.1, 1.2, 1.15, 1.3, 1.05, 1.22, 1.17, 1.12, 9]
    low, high = ck.bootstrap(x, statistic="sd", rng=1).interval()
    assert 0 <= low < np.std(x) < high < 100 * np.ptp(x)


def test_an_sd_that_no_resample_exceeds_has_no_interval():
    with pytest.raises(ck.NoInterval, match="beyond the estimate"):
        ck.bootstrap([1, 2] * 10, statistic="sd", rng=1).interval()


def skewed_line(n, rng):
    x, errors = rng.exponential(size=(2, n))
    return np.column_stack([x, 0.6 * x + 0.8 * errors])


def series(n, rng):
    return signal.lfilter([1], [1, -0.5], rng.normal(size=n + 50))[50:]


@pytest.mark.parametrize(
    ("population", "n", "statistic", "options", "least"),
    [
        (stats.expon(), 10, "mean", {}, 0.92),
        (stats.expon(), 10, "median", {}, 0.92),
        (stats.t(5), 10, "sd", {}, 0.92),
        (skewed_line, 30, "slope", {"truth": 0.6}, 0.92),
        (skewed_line, 10, "slope", {"truth": 0.6, "scheme": ck.Wild()}, 0.92),
        (series, 48, "mean", {"truth": 0, "scheme": ck.MovingBlocks(3)}, 0.90),
    ],
)
def test_the_default_keeps_its_coverage(population, n, statistic, options, least):
    # With 800 samples the Monte Carlo error is about 0.008.
    study = ck.coverage_study(population, n, statistic, samples=800, reps=999, rng=1, **options)
    assert least < study.coverage() < 0.98


@pytest.mark.parametrize("statistic", [np.max, ck.quantile(1)])
def test_the_limit_of_a_bounded_model_lies_beyond_the_data(statistic):
    x = np.random.default_rng(1).uniform(0, 10, 30)
    scheme = ck.Parametric(stats.uniform, loc=0)
    interval = ck.bootstrap(x, statistic=statistic, scheme=scheme, rng=1).interval()
    # The maximum of 30 is below a share s of the limit with probability s**30.
    expected = x.max() * (2 - np.array([0.975, 0.025]) ** (1 / 30))
    np.testing.assert_allclose(interval, expected, atol=0.08)


def test_an_unbounded_model_has_no_maximum():
    fit = ck.bootstrap([1, 2, 4, 8], statistic=ck.quantile(1), scheme=ck.Parametric(stats.norm))
    with pytest.raises(ck.NoInterval, match="no maximum"):
        fit.interval()


def test_the_jackknife_within_strata_keeps_their_weights():
    x = pd.Series([1.0, 4, 20, 23, 29, 31, 50, 52, 61])
    strata = x.groupby(labels := list("aabbbbccc"))
    fit = ck.bootstrap(x, scheme=ck.Strata(labels), reps=100)
    assert fit.leave_one_out.se == pytest.approx(np.sqrt((strata.size() * strata.var()).sum()) / 9)
    with pytest.raises(ValueError, match="ck.bootstrap"):
        ck.jackknife(x, scheme=ck.Strata(labels))
