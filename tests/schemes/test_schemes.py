import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats

import coursekit as ck

DEVICES = ck.datasets.load("devices")
X = DEVICES.amount.to_numpy()
WEAR = DEVICES[["hours", "amount"]]
N = len(X)


def se(data, scheme, statistic="mean"):
    return ck.bootstrap(data, statistic=statistic, scheme=scheme, reps=40_000, rng=1).se


def close_to(value):
    return pytest.approx(value, rel=0.02)  # about five Monte Carlo errors


def resamples(n, scheme):
    fit = ck.bootstrap(np.arange(n), statistic=lambda x: x, scheme=scheme, reps=4000, rng=1)
    return fit.replicates


def test_strata_keep_only_the_variation_within_them():
    within = DEVICES.groupby("lot").amount.var(ddof=0).mean()
    assert se(X, ck.Strata(DEVICES.lot)) == close_to(np.sqrt(within / N))
    assert (resamples(9, ck.Strata(list("abcabcabc"))) % 3 == np.arange(9) % 3).all()


@pytest.mark.parametrize("statistic", ["sum", lambda x: x.sum()])
def test_clusters_of_unequal_size_are_drawn_whole(statistic):
    labels = np.sqrt(4 * np.arange(N)).astype(int)
    totals = pd.Series(X).groupby(labels).sum()
    assert se(X, ck.Clusters(labels), statistic) == close_to(
        np.sqrt(len(totals)) * totals.std(ddof=0)
    )
    jack = ck.jackknife(X, statistic=statistic, scheme=ck.Clusters(labels))
    np.testing.assert_allclose(jack.replicates, X.sum() - totals)


def test_a_handful_of_clusters_gives_no_interval():
    fit = ck.bootstrap(X, scheme=ck.Clusters(DEVICES.lot), rng=1)
    with pytest.raises(ValueError, match="3 clusters.*t_test"):
        fit.interval()
    assert "3 clusters" in " ".join(str(fit).split())


def test_moving_blocks_are_runs_that_wrap_only_if_circular():
    straight, circular = (resamples(10, ck.MovingBlocks(3, circular=c)) for c in (False, True))
    inside = [0, 1, 3, 4, 6, 7]
    assert set(np.diff(straight)[:, inside].ravel()) == {1}
    assert set(np.diff(circular)[:, inside].ravel()) == {1, -9}
    assert set(straight[:, 0]) == set(range(8))


def test_stationary_blocks_have_the_stated_mean_length():
    continues = np.diff(resamples(50, ck.StationaryBlocks(4))) % 50 == 1
    assert continues.mean() == pytest.approx(0.75 + 0.25 / 50, abs=0.005)


def test_lagged_pairs_keep_the_estimate():
    level = ck.datasets.load("luteinizing").level
    fit = ck.bootstrap(level, statistic="autocorrelation", scheme=ck.StationaryBlocks(4), rng=1)
    centred = level.to_numpy() - level.mean()
    assert fit.estimate == pytest.approx(centred[1:] @ centred[:-1] / (centred[:-1] @ centred[:-1]))
    assert abs(fit.bias) < 0.05


def test_an_autocorrelation_is_not_resampled_out_of_order():
    with pytest.raises(ValueError, match="MovingBlocks"):
        ck.bootstrap(X, statistic="autocorrelation")


@pytest.mark.parametrize(
    ("scheme", "sd"),
    [
        (ck.Parametric(stats.norm), X.std()),
        (ck.Parametric(stats.expon), X.mean()),
        (ck.Parametric(stats.norm, scale=2), 2),
        (ck.Parametric(stats.uniform(0, 12)), 12**0.5),
        (ck.Parametric(stats.Normal(mu=0, sigma=3)), 3),
        (ck.Smoothed(5), np.hypot(X.std(), 5)),
        (ck.Smoothed(5, shrink=True), X.std()),
    ],
)
def test_models_give_the_standard_error_of_their_formula(scheme, sd):
    assert se(X, scheme) == close_to(sd / np.sqrt(N))


def test_discrete_and_multivariate_families_are_fitted():
    k = np.array([2, 5, 3, 4, 1, 3, 6, 0])
    assert se(k, ck.Parametric(stats.poisson)) == close_to(np.sqrt(3 / 8))
    assert se(k, ck.Parametric(stats.binom, n=10)) == close_to(np.sqrt(2.1 / 8))
    slope_se = np.sqrt(
        WEAR.amount.var() / WEAR.hours.var() * (1 - WEAR.corr().iloc[0, 1] ** 2) / (N - 3)
    )
    assert se(WEAR, ck.Parametric(stats.multivariate_normal), "slope") == close_to(slope_se)


def test_bias_is_measured_from_the_models_own_truth():
    fit = ck.bootstrap(X, statistic="mean", scheme=ck.Parametric(stats.norm(0, 1)), rng=1)
    assert abs(fit.bias) < 0.2 * fit.se


def test_a_family_that_cannot_give_the_data_is_refused():
    with pytest.raises(ValueError, match="whole"):
        ck.bootstrap(X, scheme=ck.Parametric(stats.poisson))
    with pytest.raises(ValueError, match="cannot produce"):
        ck.bootstrap([-1, 2, 3], scheme=ck.Parametric(stats.poisson))


def test_wild_resampling_gives_the_sandwich_standard_error():
    x = WEAR.hours - WEAR.hours.mean()
    residuals = X - np.polyval(np.polyfit(x, X, 1), x)
    assert se(WEAR, ck.Wild(), "slope") == close_to(np.sqrt(np.sum((x * residuals) ** 2)) / (x @ x))


USERS = np.repeat(np.arange(1, 61), 3)
NAMES = {
    "numbers": USERS,
    "text": [f"u{n}" for n in USERS],
    "categories": pd.Categorical([f"u{n}" for n in USERS]),
    "days": pd.Timestamp("2027-01-01") + pd.to_timedelta(USERS, "D"),
}


@pytest.mark.parametrize("kind", NAMES)
@pytest.mark.parametrize("place", ["column", "index", "argument"])
def test_a_cluster_drawn_twice_is_two_clusters(kind, place):
    table = pd.DataFrame({"user": NAMES[kind], "y": np.random.default_rng(1).normal(size=180)})
    options = {"scheme": ck.Clusters(table["user"].to_numpy()), "reps": 40, "rng": 1}

    def by_user(t, user="user"):
        means = t.groupby(user, observed=True).mean()
        return [len(means), np.mean(means)]

    data = {"column": [table], "index": [table.set_index("user")]}.get(place, [table.y, table.user])
    fit = ck.bootstrap(*data, statistic=by_user, paired=len(data) == 2, **options)
    plain = ck.bootstrap(table.y, statistic=lambda y: y.mean(), **options)
    assert set(fit.replicates[:, 0]) == {60}
    np.testing.assert_allclose(fit.replicates[:, 1], plain.replicates)


def test_row_labels_do_not_change_a_functions_answer():
    table = pd.DataFrame(np.random.default_rng(1).uniform(1, 50, (30, 2)), columns=["w", "y"])

    def replicates(data):
        def total_of_large(t):
            return (t.y[t.w > 20] * t.w).sum()

        return ck.bootstrap(data, statistic=total_of_large, reps=50, rng=1).replicates

    for labels in ([f"s{n}" for n in range(30)], pd.date_range("2027-01-01", periods=30)):
        np.testing.assert_allclose(replicates(table.set_axis(labels)), replicates(table))


@pytest.mark.parametrize(("statistic", "method"), [("prop", "wilson"), ("median", "order")])
@pytest.mark.parametrize("scheme", [ck.Clusters(USERS), ck.MovingBlocks(3)])
def test_an_interval_for_independent_rows_is_refused_for_others(statistic, method, scheme):
    fit = ck.bootstrap(USERS % 2, statistic=statistic, scheme=scheme, reps=99)
    with pytest.raises(ck.NoInterval, match="independent"):
        fit.interval(method=method)


@pytest.mark.parametrize(
    "function",
    [
        lambda t: np.polyfit(t.year, t.y, 1)[0],
        lambda t: t.y[t.year > 30].mean(),
        lambda t: t.year.std(),
        lambda t: np.mean(t.y * np.arange(61)[t.year]),
    ],
    ids=["as numbers", "in a comparison", "for their spread", "to look something up"],
)
def test_a_function_that_uses_the_clusters_names_as_values_sees_them_unchanged(function):
    table = pd.DataFrame({"year": USERS, "y": np.random.default_rng(1).normal(size=180)})
    found, expected = (
        ck.bootstrap(table, statistic=function, scheme=ck.Clusters(labels), reps=40, rng=1)
        for labels in (USERS, -USERS)
    )
    np.testing.assert_array_equal(found.replicates, expected.replicates)


@pytest.mark.parametrize(
    ("scheme", "factor"), [(ck.MovingBlocks(), 4 / 3), (ck.StationaryBlocks(), 2)]
)
def test_the_chosen_block_length_is_near_the_best_for_an_autoregression(scheme, factor):
    n, phi = 50_000, 0.6
    x = signal.lfilter([1], [1, -phi], np.random.default_rng(1).normal(size=n))
    fit = ck.bootstrap(x, scheme=scheme, reps=9)
    best = (2 * n / factor * (2 * phi / (1 - phi**2)) ** 2) ** (1 / 3)
    assert fit.scheme.typical_length == pytest.approx(best, rel=0.2)
    assert "chosen from the series" in " ".join(str(fit).split())


def test_the_chosen_length_follows_the_dependence_that_matters_to_the_statistic():
    rng = np.random.default_rng(1)
    x = rng.normal(size=2000) * np.repeat(rng.exponential(size=40), 50)  # calm and stormy spells
    mean, sd, own = (
        ck.bootstrap(x, statistic=statistic, scheme=ck.MovingBlocks(), reps=9).scheme.length
        for statistic in ("mean", "sd", np.std)
    )
    assert min(sd, own) > max(25, mean)


@pytest.mark.parametrize("x", [[1, 2], [3] * 30, range(30), [0, 1] * 15])
def test_any_series_gets_a_block_length(x):
    assert (
        1 <= ck.bootstrap(x, scheme=ck.MovingBlocks(), reps=9).scheme.length <= max(1, len(x) // 4)
    )


def test_a_change_of_group_is_not_taken_for_dependence():
    after = np.repeat([0, 1], 100)
    options = {"by": after, "order": (1, 0), "scheme": ck.MovingBlocks(), "reps": 9}
    many = np.random.default_rng(1).normal(size=(20, 200)) + 5 * after
    assert np.median([ck.bootstrap(y, **options).scheme.length for y in many]) < 5
