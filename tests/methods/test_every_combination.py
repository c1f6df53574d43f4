"""Every statistic with every scheme, null and interval, as a name and as a function.

Each combination agrees with a plain definition, or is refused in words of our own.
"""

import itertools
import traceback

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import coursekit as ck
from coursekit.engine.grouping import as_groups
from coursekit.methods.bootstrap import run_bootstrap
from coursekit.methods.intervals.table import METHODS
from coursekit.schemes import check_scheme
from coursekit.statistics import NAMED, prepare

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # of the plain functions


def counts(*groups):
    return np.array([[np.sum(x == 1), np.sum(x != 1)] for x in groups], dtype=float)


def chi_square(*groups):
    table = counts(*groups)
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return np.nansum((table - expected) ** 2 / expected)


def odds_ratio(z, y):
    (a, b), (c, d) = counts(z, y)
    return a * d / (b * c)


def welch(z, y):
    return (z.mean() - y.mean()) / np.sqrt(z.var(ddof=1) / len(z) + y.var(ddof=1) / len(y))


def f_ratio(*groups):
    values = np.concatenate(groups)
    within = sum(len(x) * x.var() for x in groups)
    return (
        (len(values) * values.var() / within - 1) * (len(values) - len(groups)) / (len(groups) - 1)
    )


def lag_one(x):
    x = x - x.mean()
    return x[1:] @ x[:-1] / (x[:-1] @ x[:-1])


def auc(t):
    return np.mean(np.sign(t[t[:, 1] == 1, :1] - t[t[:, 1] == 0, 0]) / 2 + 0.5)


def difference(z, y):
    return z.mean() - y.mean()


DEFINITIONS = {
    "mean": ("numbers", lambda x: x.mean()),
    "sum": ("numbers", lambda x: x.sum()),
    "median": ("numbers", lambda x: np.median(x)),
    "iqr": ("numbers", lambda x: np.ptp(np.quantile(x, [0.25, 0.75]))),
    "sd": ("numbers", lambda x: x.std(ddof=1)),
    "var": ("numbers", lambda x: x.var(ddof=1)),
    "autocorrelation": ("numbers", lag_one),
    "prop": ("successes", lambda x: x.mean()),
    "count": ("successes", lambda x: x.sum()),
    "diff in means": ("groups of numbers", difference),
    "diff in medians": ("groups of numbers", lambda z, y: np.median(z) - np.median(y)),
    "ratio of means": ("groups of numbers", lambda z, y: z.mean() / y.mean()),
    "t": ("groups of numbers", welch),
    "pooled t": (
        "groups of numbers",
        lambda z, y: np.sign(difference(z, y)) * f_ratio(z, y) ** 0.5,
    ),
    "F": ("groups of numbers", f_ratio),
    "diff in props": ("groups of successes", difference),
    "ratio of props": ("groups of successes", lambda z, y: z.mean() / y.mean()),
    "odds ratio": ("groups of successes", odds_ratio),
    "z": ("groups of successes", lambda z, y: np.sign(difference(z, y)) * chi_square(z, y) ** 0.5),
    "Chisq": ("groups of successes", chi_square),
    "slope": ("table", lambda t: np.cov(t.T)[0, 1] / t[:, 0].var(ddof=1)),
    "correlation": ("table", lambda t: np.corrcoef(t.T)[0, 1]),
    "spearman": ("table", lambda t: np.corrcoef(stats.rankdata(t, axis=0).T)[0, 1]),
    "ratio of sums": ("table", lambda t: t[:, 0].sum() / t[:, 1].sum()),
    "auc": ("table of labels", auc),
}
every_statistic = pytest.mark.parametrize("name", NAMED)


def data_for(name, n, arm):
    """The data, and the keywords that split them."""
    rng, kind = np.random.default_rng(3), DEFINITIONS[name][0]
    x, y = 1 + rng.gamma(3, size=(2, n))
    successes = 1.0 * (y > np.median(y))
    tables = {"table": np.column_stack([x, x / 2 + y]), "table of labels": np.c_[x, successes]}
    data = tables.get(kind, successes if "successes" in kind else x)
    return data, {"by": arm, "order": ("T", "C")} if "groups" in kind else {}


def attempt(call, *arguments, **options):
    """The result; or None for a refusal, which must be in our own words."""
    try:
        return call(*arguments, **options)
    except (ValueError, TypeError) as error:
        last = traceback.extract_tb(error.__traceback__)[-1]
        assert "coursekit" in last.filename and last.line.startswith("raise"), error
        return None


# The bootstrap

N = 48
ROWS = np.arange(N)
ARM = np.where(ROWS % 4 < 2, "T", "C")
SCHEMES = {
    "ordinary": None,
    "balanced strata": ck.Strata(ROWS // 16),
    "uneven strata": ck.Strata((ROWS % 8 < 1) | (ROWS > 30)),
    "nested clusters": ck.Clusters(ROWS // 2),
    "crossed clusters": ck.Clusters(ROWS // 3),
    "moving blocks": ck.MovingBlocks(3),
    "stationary blocks": ck.StationaryBlocks(3),
    "parametric": ck.Parametric(stats.norm),
    "smoothed": ck.Smoothed(0.3),
    "residuals": ck.Residuals(),
    "wild": ck.Wild(),
}


def plain_ends(fit, method):
    """The classic intervals, from the replicates alone."""
    values, z = fit.replicates[~np.isnan(fit.replicates)], stats.norm.ppf([0.05, 0.95])
    ties = np.isclose(values, fit.world_value, rtol=1e-9, atol=1e-12)
    z0 = stats.norm.ppf(np.mean((values < fit.world_value) & ~ties) + ties.mean() / 2)
    u = fit.leave_one_out.influence / fit.leave_one_out.sizes
    a = np.sum(u**3) / (6 * np.sum(u**2) ** 1.5) if fit.has_influence else 0
    chances = {"percentile": z, "bc": 2 * z0 + z, "bca": z0 + (z0 + z) / (1 - a * (z0 + z))}
    if method == "normal":
        return fit.estimate + z * values[np.isfinite(values)].std(ddof=1)
    ends = np.quantile(values, stats.norm.cdf(chances.get(method, z)))
    return fit.estimate + fit.world_value - ends[::-1] if method == "basic" else ends


@every_statistic
@pytest.mark.parametrize("scheme", SCHEMES.values(), ids=SCHEMES)
def test_a_bootstrap_and_its_intervals(name, scheme):
    data, groups = data_for(name, N, ARM)
    options = {"scheme": scheme, "reps": 120, "rng": 1, **groups}
    quick = attempt(ck.bootstrap, data, statistic=name, **options)
    own = attempt(ck.bootstrap, data, statistic=DEFINITIONS[name][1], **options)
    if quick is None:
        assert scheme is not None or name == "autocorrelation"
        return
    # Without its shortcuts, a name sees the very resamples that the function sees.
    given = as_groups([data], False, groups.get("by"), groups.get("order"))
    prepared = check_scheme(scheme).prepare(*prepare(given, name))
    named = run_bootstrap(prepared, 120, own.seed, "", shortcuts=False)
    assert quick.estimate == approx(own.estimate) == named.estimate
    if name != "autocorrelation":  # whose name resamples lagged pairs
        assert named.replicates == approx(own.replicates, nan_ok=True, abs=1e-7)
        assert named.leave_one_out.replicates == approx(own.leave_one_out.replicates, abs=1e-7)
    assert stats.ks_2samp(quick.replicates.round(9), named.replicates.round(9)).pvalue > 1e-5

    for method in ["auto", *METHODS]:
        # A function's bootstrap-t calls it 50 more times for each resample, and has its own test.
        fits = [named] if method in ("t", "expanded t") else [named, own]
        found = [attempt(fit.interval, 0.9, method) for fit in fits]
        for fit, interval in zip(fits, found, strict=True):
            if interval is None:
                assert method not in ("normal", "basic", "percentile", "expanded", "student")
                continue
            assert interval.low <= interval.high
            if method in ("normal", "basic", "percentile", "bc", "bca"):
                assert tuple(interval) == approx(plain_ends(fit, method), abs=1e-7)
        is_alike = name != "autocorrelation" and named.world_value == named.estimate
        if is_alike and method in ("student", "expanded", "lengthened", "expanded bca"):
            assert tuple(found[0] or ()) == approx(tuple(found[1] or ()), abs=1e-6)
    if interval := attempt(named.interval):
        assert named.p_value(np.mean([*interval])) > 0.05


# Shuffles

ARMS = np.array(list("TTCCTCTCC"))
DESIGNS = {
    "rows": (None, np.arange(9), np.zeros(9)),
    "strata": (ck.Strata, np.arange(9), np.array([0, 0, 0, 0, 1, 1, 1, 1, 1])),
    "clusters": (ck.Clusters, np.array([0, 0, 1, 1, 2, 3, 4, 5, 5]), np.zeros(6)),
}


def plain_p_value(null, observed, alternative):
    null, slack = np.array(null), 1e-9 * max(1, abs(observed))
    above, below = np.mean(~(null < observed - slack)), np.mean(~(null > observed + slack))
    return {"greater": above, "less": below}.get(alternative, min(1, 2 * min(above, below)))


def every_shuffle(name, data, units, strata):
    function, first = DEFINITIONS[name][1], np.unique(units, return_index=True)[1]
    if name == "ratio of sums":  # It compares the columns, so they swap.
        swaps = np.array(list(itertools.product([0, 1], repeat=len(strata))))[:, units]
        return [function(np.where(swap[:, None], data[:, ::-1], data)) for swap in swaps]
    if data.ndim == 2:
        orders = [
            [*o]
            for o in itertools.permutations(range(len(strata)))
            if (strata[[*o]] == strata).all()
        ]
        return [function(np.c_[data[:, 0], data[first, 1][order][units]]) for order in orders]
    is_treated = ARMS[first] == "T"
    choices = np.array(list(itertools.product([False, True], repeat=len(strata))))
    return [
        function(data[chosen[units]], data[~chosen[units]])
        for chosen in choices
        if sorted(strata[chosen]) == sorted(strata[is_treated])
    ]


@every_statistic
@pytest.mark.parametrize("design", DESIGNS)
def test_a_permutation_test(name, design):
    (data, groups), (kind, units, strata) = data_for(name, 9, ARMS), DESIGNS[design]
    if data.ndim == 2:  # six units, each with one value of the response
        units, strata = (units, strata) if design == "clusters" else (units[:6], strata[:6])
        data = np.c_[data[: len(units), 0], data[units, 1]]
    scheme = kind and kind(strata if design == "strata" else units)
    named, own = (
        attempt(ck.permutation_test, data, statistic=statistic, scheme=scheme, **groups)
        for statistic in (name, DEFINITIONS[name][1])
    )
    assert (named is None) == (own is None) == (data.ndim == 1 and not groups)
    if named is not None:
        null = every_shuffle(name, data, units, strata)
        alternative = "greater" if name in ("F", "Chisq") else "two-sided"
        for test in named, own:
            assert (test.null_hypothesis, test.alternative) == (named.null_hypothesis, alternative)
            assert len(test.null_distribution) == len(null)
            assert test.p_value == approx(plain_p_value(null, test.statistic, alternative))


@every_statistic
def test_a_paired_permutation_test(name):
    data, groups = data_for(name, 12, None)
    z, y = data[:6].T if data.ndim == 2 else data.reshape(2, 6)
    function = DEFINITIONS[name][1]
    if data.ndim == 2:
        function = lambda z, y: DEFINITIONS[name][1](np.c_[z, y])  # noqa: E731
    elif name == "t":
        function = lambda z, y: (z - y).mean() / stats.sem(z - y)  # noqa: E731
    if (named := attempt(ck.permutation_test, z, y, paired=True, statistic=name)) is None:
        assert name in ("pooled t", "F", "z") or not (groups or data.ndim == 2)
    elif name != "Chisq":  # whose name tests association, as a table
        own = ck.permutation_test(z, y, paired=True, statistic=function)
        assert (own.null_hypothesis, own.p_value) == (named.null_hypothesis, approx(named.p_value))


# Null worlds


def plain_null_world(function, samples, null, rng):
    pool = np.concatenate(samples)
    mean = 4.2 if len(samples) == 1 else pool.mean()
    move = {"shift": lambda x: x - x.mean() + mean, "rescale": lambda x: x * mean / x.mean()}
    worlds = [pool if null == "pooled" else move[null](x) for x in samples]
    draws = [rng.choice(world, (600, len(x))) for world, x in zip(worlds, samples, strict=True)]
    return np.array([function(*each) for each in zip(*draws, strict=True)])


@every_statistic
@pytest.mark.parametrize("null", ["shift", "rescale", "pooled"])
def test_a_bootstrap_test(name, null):
    (data, groups), function = data_for(name, N, ARM), DEFINITIONS[name][1]
    options = {"null": null, "reps": 600, "rng": 1, **(groups or {"mean": 4.2})}
    named, own = (
        attempt(ck.bootstrap_test, data, statistic=s, **options) for s in (name, function)
    )
    about_means = name in ("mean", "sum", "diff in means", "t", "pooled t", "F")
    allowed = ["pooled", *["shift"] * about_means] if groups else ["shift", "rescale"] * about_means
    assert (named is not None) == (null in allowed)
    if named is not None:
        samples = [data[arm == ARM] for arm in "TC"] if groups else [data]
        plain = plain_null_world(function, samples, null, np.random.default_rng(2))
        for test in named, own:
            assert (test.statistic, test.alternative) == (
                approx(function(*samples)),
                named.alternative,
            )
            assert stats.ks_2samp(test.null_distribution.round(9), plain.round(9)).pvalue > 1e-5


@every_statistic
def test_a_simulation_test(name):
    (data, groups), function = data_for(name, N, ARM), DEFINITIONS[name][1]
    model = stats.bernoulli(0.4) if "successes" in DEFINITIONS[name][0] else stats.gamma(4)
    named = attempt(ck.simulation_test, data, model=model, statistic=name, reps=200, rng=1)
    assert (named is None) == (name != "t" and (bool(groups) or data.ndim == 2))
    if named is not None and name != "t":
        own = ck.simulation_test(data, model=model, statistic=function, reps=200, rng=1)
        assert own.null_distribution == approx(named.null_distribution)
        assert (own.p_value, own.alternative) == (named.p_value, named.alternative)
