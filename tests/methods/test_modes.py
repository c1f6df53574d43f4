import numpy as np
import pytest
from scipy import special, stats

import coursekit as ck
from coursekit.engine.density import count_peaks

STAMPS = ck.datasets.load("stamps").thickness.to_numpy()
NORMAL = np.random.default_rng(1).normal(size=40)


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
def test_units_and_offsets_change_nothing(unit, offset):
    plain = ck.multimodality_test(STAMPS, 2, reps=300, rng=1)
    moved = ck.multimodality_test(STAMPS * unit + offset, 2, reps=300, rng=1)
    assert moved.statistic / unit == pytest.approx(plain.statistic, rel=1e-5)
    assert moved.p_value == plain.p_value


@pytest.mark.parametrize("far", [1e3, 1e12])
def test_an_outlier_is_one_more_mode(far):
    with_outlier = np.append(NORMAL, far)
    alone = ck.critical_bandwidth(NORMAL, 1)
    assert ck.critical_bandwidth(with_outlier, 2) == pytest.approx(alone, rel=1e-4)
    estimate = ck.kernel_density(with_outlier, 1)
    assert estimate.modes[-1] == pytest.approx(far, rel=0, abs=0.01)
    assert len(estimate.grid) < 1000


def test_far_apart_clusters():
    x = np.concatenate([NORMAL, NORMAL + 1e8])
    assert ck.count_modes(x, 1) == 2
    assert ck.multimodality_test(x, 1, reps=200, rng=1).p_value < 0.05
    assert ck.multimodality_test(x, 2, reps=200, rng=1).p_value > 0.05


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
    test = ck.multimodality_test(NORMAL, 2, reps=4000, rng=1)
    bandwidths = ck.bootstrap(
        NORMAL,
        statistic=lambda resample: ck.critical_bandwidth(resample, 2),
        scheme=ck.Smoothed(test.statistic, shrink=True),
        reps=300,
        rng=2,
    ).replicates
    slow = np.mean(bandwidths > test.statistic)
    assert test.p_value == pytest.approx(slow, abs=3 * np.sqrt(slow * (1 - slow) / 300))


def test_results_speak_and_draw():
    from matplotlib.figure import Figure

    test = ck.multimodality_test(STAMPS, 2, reps=200, rng=1)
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
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
