from functools import partial

import numpy as np
import pytest
from scipy import special, stats

import coursekit as ck
from coursekit.engine.density import count_peaks, valley_depths

STAMPS = ck.datasets.load("stamps").thickness.to_numpy()
NORMAL = np.random.default_rng(1).normal(size=40)
METHODS = ["valleys", "silverman"]
silverman = partial(ck.multimodality_test, method="silverman")


def modes_by_definition(x, h):
    grid = np.arange(x.min() - h, x.max() + h, h / 100)
    # On the log scale, so that nothing underflows between far-apart points.
    density = special.logsumexp(-0.5 * ((grid[:, None] - x) / h) ** 2, axis=1)
    middle = density[1:-1]
    return grid[1:-1][(middle > density[:-2]) & (middle >= density[2:])]


def test_the_density_is_scipys():
    estimate = ck.kernel_density(STAMPS, 0.003)
    scipys = stats.gaussian_kde(STAMPS, 0.003 / STAMPS.std(ddof=1))
    np.testing.assert_allclose(estimate(estimate.grid), scipys(estimate.grid), rtol=1e-9)
    assert np.trapezoid(estimate(estimate.grid), estimate.grid) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("h", [0.0004, 0.001, 0.002, 0.0031, 0.005, 0.01, 1])
def test_the_modes_are_the_peaks_of_the_exact_density(h):
    found = ck.kernel_density(STAMPS, h).modes
    np.testing.assert_allclose(found, modes_by_definition(STAMPS, h), atol=h / 50)


@pytest.mark.parametrize("k", [1, 2, 3, 5, 9])
def test_the_critical_bandwidth_is_the_edge(k):
    h = ck.critical_bandwidth(NORMAL, k)
    assert ck.count_modes(NORMAL, h) == k
    assert len(modes_by_definition(NORMAL, h * 1.0002)) == k
    assert len(modes_by_definition(NORMAL, h * 0.9998)) == k + 1


def test_two_points_merge_at_half_their_distance():
    assert ck.critical_bandwidth([3, 7]) == pytest.approx(2, rel=2e-4)


@pytest.mark.parametrize(("unit", "offset"), [(1e-150, 0), (1e150, 0), (1000, 1e9), (2, -273)])
@pytest.mark.parametrize("method", METHODS)
def test_units_and_offsets_change_nothing(unit, offset, method):
    plain = ck.multimodality_test(STAMPS, 2, method=method, reps=300, rng=1)
    moved = ck.multimodality_test(STAMPS * unit + offset, 2, method=method, reps=300, rng=1)
    assert moved.bandwidth / unit == pytest.approx(plain.bandwidth, rel=1e-5)
    in_units = unit if method == "silverman" else 1
    assert moved.statistic / in_units == pytest.approx(plain.statistic, rel=1e-5)
    assert moved.p_value == plain.p_value


@pytest.mark.parametrize("far", [1e3, 1e12])
def test_an_outlier_is_one_more_mode(far):
    with_outlier = np.append(NORMAL, far)
    alone = ck.critical_bandwidth(NORMAL, 1)
    assert ck.critical_bandwidth(with_outlier, 2) == pytest.approx(alone, rel=1e-4)
    estimate = ck.kernel_density(with_outlier, 1)
    assert estimate.modes[-1] == pytest.approx(far, rel=0, abs=0.01)
    assert len(estimate.grid) < 1000


@pytest.mark.parametrize("method", METHODS)
def test_far_apart_clusters(method):
    x = np.concatenate([NORMAL, NORMAL + 1e8])
    assert ck.count_modes(x, 1) == 2
    assert ck.multimodality_test(x, 1, method=method, reps=200, rng=1).p_value < 0.05
    assert ck.multimodality_test(x, 2, method=method, reps=200, rng=1).p_value > 0.05


@pytest.mark.parametrize("h", [0.2, 0.5, 3, 1e6])
def test_a_flat_top_is_one_mode(h):
    estimate = ck.kernel_density(np.arange(300) * 0.1 + 1e6, h)
    assert estimate.modes == pytest.approx([1e6 + 14.95], rel=0, abs=h / 50)


def test_a_flat_shoulder_is_not_a_mode():
    assert ck.count_modes(np.concatenate([np.arange(300), np.arange(100, 200)]), 3) == 1


@pytest.mark.parametrize("x", [STAMPS[::5], np.append(NORMAL, [15, 40])])
def test_the_fast_count_is_that_of_the_exact_density(x):
    rng, h = np.random.default_rng(2), ck.critical_bandwidth(x, 4)
    resamples = rng.choice(x, (100, len(x))) + h * rng.normal(size=(100, len(x)))
    counts = count_peaks(resamples, h)
    assert len(set(counts)) > 1
    for resample, count in zip(resamples, counts, strict=True):
        if count != len(modes_by_definition(resample, h)):
            fewest, most = (len(modes_by_definition(resample, h * f)) for f in (1.0005, 0.9995))
            assert fewest <= count <= most


def test_counting_modes_gives_the_p_value_of_comparing_bandwidths():
    test = silverman(NORMAL, 2, reps=4000, rng=1)
    bandwidths = ck.bootstrap(
        NORMAL,
        statistic=lambda resample: ck.critical_bandwidth(resample, 2),
        scheme=ck.Smoothed(test.statistic, shrink=True),
        reps=300,
        rng=2,
    ).replicates
    slow = np.mean(bandwidths > test.statistic)
    assert test.p_value == pytest.approx(slow, abs=3 * np.sqrt(slow * (1 - slow) / 300))


def depth_by_definition(x, h, k, fewest):
    grid = np.arange(x.min() - h, x.max() + h, h / 50)
    root = np.sqrt(stats.norm.pdf((grid[:, None] - x) / h).sum(axis=1))
    valleys = 1 + np.flatnonzero((root[1:-1] < root[:-2]) & (root[1:-1] <= root[2:]))
    cuts = [0, len(grid) - 1]
    for _ in range(k):
        depths = {}
        for v in set(valleys) - set(cuts):
            a, b = max(c for c in cuts if c < v), min(c for c in cuts if c > v)
            if np.histogram(x, grid[[a, v, b]])[0].min() >= fewest:
                depths[v] = min(root[a:v].max(), root[v:b].max()) - root[v]
        if not depths:
            return 0
        cuts.append(max(depths, key=depths.get))
    return depths[cuts[-1]]


def humps(gap, shape=stats.norm, count=2):
    return lambda n, rng: shape.rvs(size=n, random_state=rng) + gap * rng.integers(count, size=n)


@pytest.mark.parametrize("k", [1, 2, 3])
def test_the_fast_depth_is_that_of_the_definition(k):
    rng = np.random.default_rng(k)
    samples = np.array([humps(4, stats.t(3), count=3)(60, rng) for _ in range(100)])
    slow = np.array([depth_by_definition(x, 0.5, k, 6) for x in samples])
    assert np.mean(slow > 0) > 0.3
    # The coarser grid can put a value that lies on a valley's floor on its other side.
    assert np.mean(abs(valley_depths(samples, 0.5, k, 6) - slow) < 0.01) >= 0.95


@pytest.mark.parametrize("k", [1, 2])
def test_the_valley_test_is_its_definition(k):
    rng = np.random.default_rng(5)
    x = np.sort(humps(3)(50, rng))
    test = ck.multimodality_test(x, k, reps=4000, rng=1)
    h = test.bandwidth
    assert depth_by_definition(x, 1.02 * h, k, 5) == 0 < depth_by_definition(x, 0.98 * h, k, 5)
    assert test.statistic == pytest.approx(depth_by_definition(x, h / 2, k, 5), abs=0.005)
    slow = []
    for _ in range(400):
        noisy = rng.choice(x, 50) + h * rng.normal(size=50)
        folded = np.sort(x[-1] - abs((noisy - x[0]) % (2 * np.ptp(x)) - np.ptp(x)))
        resample = folded * (x[-5] - x[4]) / (folded[-5] - folded[4])
        slow.append(depth_by_definition(resample, h / 2, k, 5))
    assert stats.ks_2samp(np.round(slow, 2), test.null_distribution.round(2)).pvalue > 0.001
    assert test.p_value == (np.sum(test.null_distribution >= test.statistic) + 1) / 4001


def rejection_rate(draw, n, k, samples):
    rng = np.random.default_rng(13)
    tests = (ck.multimodality_test(draw(n, rng), k, reps=99, rng=rng) for _ in range(samples))
    return np.mean([test.p_value <= 0.05 for test in tests])


@pytest.mark.parametrize(
    ("draw", "n", "k"),
    [
        pytest.param(humps(0), 50, 1, id="normal"),
        pytest.param(humps(0, stats.lognorm(1)), 50, 1, id="lognormal"),
        pytest.param(humps(0, stats.cauchy), 20, 1, id="Cauchy"),
        pytest.param(humps(0, stats.uniform), 200, 1, id="uniform"),
        pytest.param(humps(0, stats.randint(1, 6)), 200, 1, id="whole numbers"),
        pytest.param(humps(10, stats.cauchy), 20, 2, id="two long-tailed humps"),
    ],
)
def test_the_default_keeps_its_level(draw, n, k):
    assert rejection_rate(draw, n, k, samples=150) <= 0.05 + 3 * np.sqrt(0.05 * 0.95 / 150)


@pytest.mark.parametrize(
    ("draw", "n", "k", "power"),
    [(humps(3.5), 50, 1, 0.3), (humps(3.5), 200, 1, 0.9), (humps(4, count=3), 200, 2, 0.9)],
)
def test_the_default_finds_real_modes(draw, n, k, power):
    assert rejection_rate(draw, n, k, samples=150) >= power - 3 * np.sqrt(power * (1 - power) / 150)


def test_strays_are_a_mode_only_for_silverman():
    x = np.append(NORMAL, 30)
    assert silverman(x, reps=199, rng=1).p_value < 0.05
    assert ck.multimodality_test(x, reps=199, rng=1).p_value > 0.05


@pytest.mark.parametrize("x", [[0, 1] * 50, np.arange(20_000), [0] * 95 + [3, 4, 5, 6, 7]])
def test_with_no_valley_at_any_bandwidth_the_p_value_is_1(x):
    test = ck.multimodality_test(x)
    assert (test.statistic, test.p_value) == (0, 1) and "No bandwidth" in str(test)


def test_many_modes_may_each_hold_less_than_a_tenth():
    x = humps(10, count=12)(600, np.random.default_rng(1))
    eleven, twelve = (ck.multimodality_test(x, k, reps=99, rng=1) for k in (11, 12))
    assert eleven.p_value < 0.05 < twelve.p_value
    assert "at least 25 of the 600 values" in " ".join(eleven.summary())


def test_the_default_rejects_one_mode_for_the_stamps_and_says_what_counts():
    from matplotlib.figure import Figure

    test = ck.multimodality_test(STAMPS, reps=2000, rng=1)
    words = " ".join(test.summary())
    assert test.p_value < 0.01 and "49 of the 485 values" in words and "steps of 0.001" in words
    assert test.plot(Figure().subplots()).get_xlabel() == "Depth of the valley"


def test_results_speak_and_draw():
    from matplotlib.figure import Figure

    test = silverman(STAMPS, 2, reps=200, rng=1)
    assert "at most 2 modes" in str(test) and "0.00323" in str(test)
    legend = test.plot(Figure().subplots()).get_legend()
    assert [text.get_text() for text in legend.texts] == ["as extreme", "limit of 2 modes"]
    estimate = ck.kernel_density(STAMPS, 0.005)
    assert "2 modes" in str(estimate)
    assert estimate.plot(Figure().subplots()).get_legend_handles_labels()[1] == ["2 modes"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ck.critical_bandwidth([5, 5, 5]), "1 distinct value,"),
        (lambda: ck.critical_bandwidth([0.3, 0.1 + 0.2, 1], 2), "2 distinct values"),
        (lambda: ck.critical_bandwidth(NORMAL, 0), "modes=0"),
        (lambda: ck.count_modes(NORMAL, 0), "above 0"),
        (lambda: ck.count_modes([1, np.nan, 2], 1), "missing"),
        (lambda: ck.count_modes(np.arange(10_000), 1e-3), "too small"),
        (lambda: ck.multimodality_test(ck.datasets.load("law")), "one column"),
        (lambda: ck.multimodality_test(NORMAL, method="silvermann"), "Did you mean 'silverman'"),
        (lambda: ck.multimodality_test(NORMAL, 20), "needs at least 63"),
        (lambda: ck.multimodality_test([0, 1] * 20, 2), "2 distinct values"),
        (lambda: ck.multimodality_test([0, 1] * 20).plot(), "nothing to plot"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
