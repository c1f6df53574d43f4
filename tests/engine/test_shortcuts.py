"""Each shortcut against exact probabilities, and against the plain path that it replaces."""

import math
from itertools import combinations, permutations, product

import numpy as np
import pytest
from scipy import stats

import coursekit as ck
from coursekit.engine.batches import replicate, stream
from coursekit.engine.intake import as_sample
from coursekit.engine.leave_out import leave_each_out
from coursekit.engine.omissions import replicates_and_omissions
from coursekit.engine.resamples import Picked
from coursekit.engine.samples import Group
from coursekit.engine.shortcuts import bits, blocks, counts, ranks, shuffled
from coursekit.engine.shortcuts.sums import weighted_sums
from coursekit.engine.shortcuts.urns import Urn
from coursekit.methods.permutation import shuffle_for
from coursekit.schemes import Ordinary
from coursekit.schemes.rows import FromOnePool
from coursekit.statistics import NAMED, prepare

ALPHA = 1e-5  # a right shortcut fails one of the few hundred checks on under 1% of seeds

AWKWARD = {
    "skewed": lambda x: x,
    "offset": lambda x: x + 1e9,
    "outlier": lambda x: np.append(1e9, x[1:]),
    "ties": lambda x: np.round(2 * x) / 10,
    "tiny": lambda x: x * 1e-30,
}
awkward = pytest.mark.parametrize("change", AWKWARD.values(), ids=AWKWARD)


@pytest.fixture
def rng():
    return stream(1, 0)


def skewed(n, seed=0):
    return np.random.default_rng(seed).lognormal(size=n)


def assert_frequencies(observed, chances):
    """A chi-square test, with the rare outcomes pooled."""
    observed, chances = np.asarray(observed, float), np.asarray(chances, float)
    expected = observed.sum() * chances / chances.sum()
    rare = expected < 20
    pools = (np.cumsum(expected[rare]) // 40).astype(int)
    observed = np.append(observed[~rare], np.bincount(pools, observed[rare]))
    expected = np.append(expected[~rare], np.bincount(pools, expected[rare]))
    statistic = np.sum((observed - expected) ** 2 / np.maximum(expected, 20))
    assert stats.chi2.sf(statistic, len(expected) - 1) > ALPHA


def assert_follows(values, law):
    values = np.ravel(values).astype(int)
    top = max(values.max(), int(law.isf(1e-12))) + 1
    assert_frequencies(np.bincount(values, minlength=top), law.pmf(np.arange(top)))


def assert_draws_from(values, outcomes, weights=None):
    """The values are a random sample from the listed outcomes."""
    support, which = np.unique(np.round(outcomes, 8), return_inverse=True)
    values = np.round(values, 8)
    assert np.isin(values, support).all()
    observed = np.bincount(support.searchsorted(values), minlength=len(support))
    assert_frequencies(observed, np.bincount(which, weights))


def assert_alike(fast, plain):
    """Two samples of replicates agree in shape and in spread."""
    assert stats.ks_2samp(fast.round(9), plain.round(9), method="asymp").pvalue > ALPHA
    assert stats.levene(fast, plain).pvalue > ALPHA


def shuffle_of(data, statistic, paired):
    null, theta = shuffle_for(as_sample(data, paired, 1), statistic, Ordinary(), paired)
    return null.trial(statistic and theta)[1:]


def all_plain(theta, world, shuffle):
    ways = shuffle.arrangements(world)
    return theta(*shuffle.arranger(world)(ways.numbered(np.arange(ways.count))))


def replay(sample, theta, sampler, scheme, reps, seed):
    return replicates_and_omissions(theta, sampler, [*map(scheme.units, sample)], reps, seed)


def fast_replicates(x, statistic, scheme, reps=100_000):
    sample, theta, scheme = scheme.prepare(*prepare(as_sample([x]), statistic))
    assert scheme.shortcut(sample[0], theta) is not None
    return replicate(theta, scheme.sampler(sample, theta), reps, 1)


# The random choices underneath


@pytest.mark.parametrize("n", [2, 3, 30, 1999, 2048, 2049, 50_000])
def test_rows_are_uniform(n, rng):
    rows = counts.uniform_rows(n, (2000, 1000), rng)
    assert_frequencies(np.bincount(rows.ravel(), minlength=n), np.ones(n))


def test_a_lottery_rounds_no_chance():
    chances = stats.poisson.pmf(np.arange(40), 7) / stats.poisson.cdf(39, 7)
    first = bits.Lottery(np.arange(40, dtype=np.uint32), chances)
    implied, reach = np.zeros(40), 1.0
    for level in first, first.rest:
        owned = level.table[level.table != bits.LEFT_OVER]
        implied += reach * np.bincount(owned, minlength=40) / bits.SLOTS
        reach *= 1 - len(owned) / bits.SLOTS
    implied += reach * np.diff(first.rest.ends, prepend=0) / first.rest.ends[-1]
    np.testing.assert_allclose(implied, chances, rtol=1e-9, atol=1e-20)


def test_a_lottery_draws_outcomes_too_rare_for_a_slot(rng):
    weights = rng.random(100_000)  # so many that most draws pass through both tables
    drawn = bits.Lottery(np.arange(len(weights), dtype=np.uint32), weights).draw(2_000_000, rng)
    tenth = (10 * weights).astype(int)
    assert_frequencies(np.bincount(tenth[drawn]), np.bincount(tenth, weights))


@pytest.mark.parametrize("n", [46, 129, 1000, 40_001])
def test_counts_are_multinomial(n, rng):
    drawn = np.vstack([counts.bootstrap_counts(n, 400_000 // n, rng) for _ in range(10)])
    assert (drawn.sum(axis=1) == n).all()
    assert_follows(drawn, stats.binom(n, 1 / n))
    assert_frequencies(drawn.sum(axis=0), np.ones(n))
    assert_follows(drawn[:, : n // 3].sum(axis=1), stats.binom(n, n // 3 / n))
    assert_follows(drawn[:, : n // 4 * 4].reshape(-1, 4).sum(axis=1), stats.binom(n, 4 / n))


@pytest.mark.parametrize("frequencies", [[1, 29], [12, 18], [9000, 1000], [1, 99_999], [5, 1, 9]])
@pytest.mark.parametrize("size", [100, 20_000])
def test_counts_of_tied_values_are_binomial_in_any_part_of_a_batch(frequencies, size, rng):
    n = sum(frequencies) + 3
    batches = [
        counts.tied_counts(np.array(frequencies), n, size, rng) for _ in range(40_000 // size)
    ]
    drawn = np.vstack([batch[: size // 2] for batch in batches])
    assert (drawn.sum(axis=1) == n).all()
    assert_follows(drawn[:, 0], stats.binom(n, frequencies[0] / sum(frequencies)))


@pytest.mark.parametrize("n, k", [(7, 3), (9, 1), (9, 8), (10, 5)])
def test_every_small_subset_is_equally_likely(n, k, rng):
    codes = counts.random_subsets(n, k, 100_000, rng) @ 2 ** np.arange(n)
    assert_draws_from(codes, [sum(2**i for i in each) for each in combinations(range(n), k)])


@pytest.mark.parametrize("n, k", [(64, 4), (64, 37), (65, 5), (301, 150), (301, 280)])
def test_large_subsets_are_hypergeometric(n, k, rng):
    chosen = counts.random_subsets(n, k, 20_000, rng)
    assert (chosen.sum(axis=1) == k).all() and chosen.max() == 1
    assert_frequencies(chosen.sum(axis=0), np.ones(n))
    for part in chosen[:, :2], chosen[:, : n // 2], chosen[:, ::2]:
        law = stats.hypergeom(n, k, part.shape[1])
        assert_frequencies(np.bincount(part.sum(axis=1, dtype=int), minlength=n), law.pmf(range(n)))


def test_every_order_is_equally_likely(rng):
    digits = 5 ** np.arange(5)
    orders = bits.random_orders(5, 100_000, rng)
    assert_draws_from(orders @ digits, np.array(list(permutations(range(5)))) @ digits)


def test_tied_keys_favour_no_order(rng, monkeypatch):
    def coarse_words(rng, count, dtype):
        return rng.integers(32, size=count, dtype=dtype)

    monkeypatch.setattr(bits, "random_words", coarse_words)
    digits = 3 ** np.arange(3)
    orders = bits.random_orders(3, 100_000, rng)
    assert_draws_from(orders @ digits, np.array(list(permutations(range(3)))) @ digits)


@pytest.mark.parametrize("n", [1024, 1025])
def test_long_orders_hold_every_row_anywhere(n, rng):
    orders = bits.random_orders(n, 2000, rng).astype(int)
    assert (np.sort(orders) == np.arange(n)).all()
    assert_follows((orders[:, :100] < 300).sum(axis=1), stats.hypergeom(n, 300, 100))


@pytest.mark.parametrize("n, draws", [(3, 5), (30, 30), (31, 31), (60, 60), (200, 77), (200, 200)])
@pytest.mark.parametrize("width", [1, 2, 3, 5, 11])
def test_an_urn_sums_the_draws_that_it_reports(n, draws, width, rng):
    table = rng.normal(size=(width, n))
    sums, tallies = Urn(table, draws).draw(3000, rng)
    drawn = tallies()
    np.testing.assert_allclose(sums, table @ drawn.T, atol=1e-11)
    assert (drawn.sum(axis=1) == draws).all()
    assert_follows(drawn[:, -1], stats.binom(draws, 1 / n))
    assert_follows(drawn[:, : n // 2].sum(axis=1), stats.binom(draws, n // 2 / n))


@pytest.mark.parametrize("size, n", [(3, 200_001), (40, 20_000), (9000, 40)])
def test_sums_in_pieces_are_the_matrix_product(size, n, rng):
    table, weights = rng.normal(size=(5, n)), rng.integers(4, size=(size, n), dtype=np.uint8)
    np.testing.assert_allclose(weighted_sums(table, weights), table @ weights.T, atol=1e-8)


# The same answers from the same rows


@awkward
@pytest.mark.parametrize("n", [6, 31, 150])
@pytest.mark.parametrize("name", ["mean", "sum", "sd", "var", "correlation", "slope"])
def test_sums_of_powers_give_the_plain_answers(name, n, change, rng):
    theta, x = NAMED[name], change(skewed(n))
    group = Group((x, change(skewed(n) + skewed(n, 1))) if theta.columns == 2 else (x,))
    theta = theta.with_se() if theta.se and theta.columns == 1 else theta
    sampler = Ordinary().shortcut(group, theta)
    (fast,) = sampler.draw(300, rng)
    rows = np.tile(np.arange(n), 300).repeat(fast.counts().ravel()).reshape(300, n)
    plain = theta(Picked(group, rows))
    np.testing.assert_allclose(theta(fast), plain, rtol=1e-6, atol=1e-9 * np.nanmedian(abs(plain)))


@awkward
@pytest.mark.parametrize("clustered", [False, True])
@pytest.mark.parametrize(
    "name, function",
    [
        ("mean", np.mean),
        ("var", lambda x: x.var(ddof=1)),
        ("median", np.median),
        ("iqr", stats.iqr),
    ],
)
def test_leaving_out_gives_the_plain_answers(name, function, clustered, change):
    x, labels = change(skewed(21)), np.arange(21) % 8 if clustered else np.arange(21)
    scheme = ck.Clusters(labels) if clustered else Ordinary()
    values, _ = leave_each_out((group := Group((x,)),), NAMED[name], [scheme.units(group)])
    expected = [function(x[labels != label]) for label in np.unique(labels)]
    np.testing.assert_allclose(values, expected, rtol=1e-6)


@pytest.mark.parametrize("shape", [(2000,), (9, 2)])
def test_a_users_function_gets_each_row_left_out_as_a_copy(shape):
    def total(x):
        value = (x * np.arange(x.size).reshape(x.shape)).sum()
        x[:] = 0
        return value

    x = skewed(shape)
    expected = [total(np.delete(x, i, axis=0)) for i in range(len(x))]
    np.testing.assert_array_equal(ck.jackknife(x, statistic=total).replicates, expected)


@pytest.mark.parametrize("length", [1, 2, 3, 6, 7, 12])
def test_an_outlier_stays_inside_its_own_blocks(length):
    x = np.append(1e18, skewed(12))
    expected = [np.roll(x, -start)[:length].sum() for start in range(13)]
    np.testing.assert_allclose(blocks.run_sums(x[np.newaxis], length)[0], expected, rtol=1e-14)


def test_random_blocks_leave_an_outlier_to_the_plain_path():
    x = np.append(1e9, skewed(50))
    assert ck.StationaryBlocks(4).shortcut(Group((x,)), NAMED["var"]) is None


@awkward
@pytest.mark.parametrize("sizes", [(1, 9), (5, 7), (8, 3), (6, 6), (60, 2), "paired"], ids=str)
def test_listed_sums_are_the_plain_arrangements(sizes, change):
    paired = sizes == "paired"
    z, y = np.split(change(skewed(18 if paired else sum(sizes))), [9 if paired else sizes[0]])
    theta, world, shuffle = shuffle_of([z, y], "diff in means", paired)
    assert shuffle.quick_listing(world, theta) is not None
    plain, fast = all_plain(theta, world, shuffle), shuffle.every(world, theta)
    np.testing.assert_allclose(np.sort(fast), np.sort(plain), rtol=0, atol=1e-14 * np.ptp(plain))


@pytest.mark.parametrize("scale, offset", [(1, 0), (0.1, 0), (0.1, 1e6), (1e-9, 0.3)])
def test_shuffled_sums_keep_their_ties(scale, offset):
    whole = np.random.default_rng(0).integers(3, size=(600, 2))
    for statistic, data in [
        ("correlation", lambda xy: [xy]),
        ("slope", lambda xy: [xy[:9]]),
        ("diff in means", lambda xy: [xy[:8, 0], xy[:9, 1]]),
        ("diff in means", lambda xy: [xy[:20, 0], xy[:25, 1]]),
    ]:
        options = {"statistic": statistic, "alternative": "greater", "reps": 2000, "rng": 1}
        test = ck.permutation_test(*data(whole * scale + offset), **options)
        reference = ck.permutation_test(*data(whole), **options)
        null, extra = reference.null_distribution, bool(reference.p_value_se)
        extreme = np.sum(null >= reference.statistic - 1e-9)
        assert np.sum(abs(null - reference.statistic) < 1e-9) > 5
        assert test.p_value == reference.p_value == (extreme + extra) / (len(null) + extra)


# The same distributions


X = np.array([0.0, 1, 3, 3, 10, 24, 61])


@pytest.mark.parametrize("x", [X[:5], X[:6], np.array([2.0, 2, 2, 7, 7])], ids=len)
@pytest.mark.parametrize("statistic", ["mean", "var", "median", "iqr", ck.quantile(0.9)], ids=str)
def test_the_bootstrap_matches_the_list_of_all_resamples(statistic, x):
    _, theta = prepare(as_sample([x]), statistic)
    everything = Picked(Group((x,)), np.indices([len(x)] * len(x)).reshape(len(x), -1).T)
    assert_draws_from(fast_replicates(x, statistic, Ordinary()), theta(everything))


def test_an_order_statistic_of_a_large_resample_has_its_binomial_law(rng):
    drawn = ranks.bootstrap_ranks(np.arange(1000.0), 400, np.array([10, 300]), 50_000, rng)
    for rank, values in zip([10, 300], drawn.astype(int), strict=True):
        at_most = stats.binom.sf(rank, 400, np.arange(1001) / 1000)
        assert_frequencies(np.bincount(values, minlength=1000), np.diff(at_most))


@pytest.mark.parametrize("circular", [False, True])
@pytest.mark.parametrize("length", [2, 3, 6])
def test_fixed_blocks_match_the_list_of_all_resamples(length, circular):
    runs = [np.roll(X, -start)[:length] for start in range(7 if circular else 8 - length)]
    joined = [np.concatenate(each)[:7] for each in product(runs, repeat=math.ceil(7 / length))]
    fast = fast_replicates(X, "var", ck.MovingBlocks(length, circular))
    assert_draws_from(fast, np.var(joined, axis=1, ddof=1))


def test_random_blocks_match_their_markov_chain():
    x, p = X[[0, 1, 2, 4, 5]], 1 / 3.5
    paths = np.indices([5] * 5).reshape(5, -1).T
    chances = np.prod(p / 5 + (1 - p) * (np.diff(paths) % 5 == 1), axis=1)
    fast = fast_replicates(x, "var", ck.StationaryBlocks(1 / p))
    assert_draws_from(fast, x[paths].var(axis=1, ddof=1), chances)


def test_a_block_ends_after_each_row_by_an_independent_chance(rng):
    lengths = blocks.block_lengths(200, 8, 50_000, rng)
    assert (lengths.sum(axis=1) == 200).all()
    assert_follows(np.count_nonzero(lengths, axis=1) - 1, stats.binom(199, 1 / 8))


def test_strata_and_clusters_match_the_list_of_all_resamples():
    labels = np.array([0, 1, 2, 0, 1, 2, 0])
    within = list(product(*(X[labels == label] for label in labels)))
    assert_draws_from(fast_replicates(X, "var", ck.Strata(labels)), np.var(within, axis=1, ddof=1))
    whole = product([X[labels == label] for label in range(3)], repeat=3)
    outcomes = [np.concatenate(each).var(ddof=1) for each in whole]
    assert_draws_from(fast_replicates(X, "var", ck.Clusters(labels)), outcomes)


def test_drawing_fewer_rows_than_the_pool_has():
    theta = NAMED["var"]
    fast = replicate(theta, FromOnePool((3,)).sampler((Group((X,)),), theta), 100_000, 1)
    assert_draws_from(fast, np.var(list(product(X, repeat=3)), axis=1, ddof=1))


SERIES = np.convolve(skewed(403), np.ones(4), "valid")


@pytest.mark.parametrize(
    "x, statistic, scheme",
    [
        (SERIES, "sd", Ordinary()),
        (np.minimum(SERIES // 4, 3), "sd", Ordinary()),
        (SERIES, "mean", ck.Strata(np.digitize(SERIES, [3, 5]))),
        (SERIES, "mean", ck.Clusters(np.arange(400) // 3)),
        (SERIES, "autocorrelation", ck.MovingBlocks(7)),
        (SERIES, "mean", ck.MovingBlocks(1, circular=True)),
        (SERIES, "autocorrelation", ck.StationaryBlocks(7)),
    ],
    ids=lambda value: "" if isinstance(value, np.ndarray) else str(value),
)
def test_larger_bootstraps_match_the_plain_path(x, statistic, scheme):
    sample, theta, scheme = scheme.prepare(*prepare(as_sample([x]), statistic))
    plain = replicate(theta, scheme.sampler(sample), 6000, 2)
    assert_alike(fast_replicates(x, statistic, scheme, 20_000), plain)


@pytest.mark.parametrize(
    "data, statistic, paired",
    [
        ([X[:3], X[3:]], "diff in means", False),
        ([X[:2] > 0, X[2:] > 3], "diff in props", False),
        ([np.arange(42) % 5, np.array([1.0, 8, 2])], "t", False),
        ([X, X[::-1] / 2], "diff in means", True),
        ([X, X[::-1] / 2], None, True),
        ([X[::2], X[1::2]], None, False),
        ([np.column_stack([X[:6], X[:6] % 7])], None, False),
        ([np.column_stack([X[:6], X[:6] % 7])], "correlation", False),
        ([np.column_stack([X[:6], X[:6] % 7])], "slope", False),
    ],
)
def test_random_shuffles_match_the_list_of_all_arrangements(data, statistic, paired):
    theta, world, shuffle = shuffle_of(data, statistic, paired)
    everything = all_plain(theta, world, shuffle)
    assert_draws_from(replicate(theta, shuffle.quick_draws(world, theta), 50_000, 1), everything)


@pytest.mark.parametrize("x", [SERIES, np.minimum(SERIES // 4, 3)], ids=["distinct", "tied"])
@pytest.mark.parametrize("paired", [False, True])
def test_larger_shuffles_match_the_plain_path(x, paired):
    data = np.split(x, [200 if paired else 70])
    theta, world, shuffle = shuffle_of(data, "t", paired)
    plain = replicate(theta, shuffle.sampler(world), 10_000, 2)
    assert_alike(replicate(theta, shuffle.quick_draws(world, theta), 20_000, 1), plain)


@pytest.mark.parametrize("statistic", ["t", "ratio of means"])
def test_small_groups_far_apart_are_left_to_the_plain_path(statistic):
    groups = Group((X * 1e-9,)), Group((X + 1e6,))
    assert shuffled.split_in_two(groups, NAMED[statistic]) is None
    assert shuffled.every_split(groups, NAMED[statistic]) is None


# Jackknife-after-bootstrap


@pytest.mark.parametrize("n", [9, 30, 61, 700])
def test_a_replay_sees_the_fits_own_resamples(n):
    x = np.append(1e6, skewed(n - 1))  # a resample's mean tells whether it holds the first row
    fit = ck.bootstrap(x, statistic="mean", rng=1)
    sampler = fit.scheme.sampler(fit.sample, fit.statistic)
    again, omits = replay(fit.sample, fit.statistic, sampler, fit.scheme, fit.reps, fit.seed)
    np.testing.assert_allclose(again, fit.replicates, rtol=1e-12)
    masks = list(omits)
    assert len(masks) == n
    np.testing.assert_array_equal(masks[0], fit.replicates < 100)


@pytest.mark.parametrize("scheme", [ck.Strata(np.arange(20) % 2), ck.Clusters(np.arange(20) % 10)])
def test_a_replay_without_counts_pairs_each_replicate_with_its_own_rows(scheme):
    sample = (Group((np.append(1e6, skewed(19)),)),)
    again, omits = replay(sample, NAMED["mean"], scheme.sampler(sample), scheme, 2000, 1)
    np.testing.assert_array_equal(next(omits), again < 100)
