"""Each workload, as coursekit and its peers do it. Every call returns a number to compare."""

import io
import math
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, combinations

import arch.bootstrap
import matplotlib.pyplot as plt
import moderndive
import numpy as np
import pandas as pd
import polars as pl
import resample.bootstrap
import resample.jackknife
from foostrap import foostrap
from scipy import stats

import coursekit as ck

SIZES = (30, 1000, 10_000)
REPS = 10_000
SEEDED = {"reps": REPS, "rng": 1}


@dataclass
class Workload:
    name: str
    n: int
    ours: object
    peers: dict  # for each peer, a call for each of its settings; the fastest counts
    also: dict = field(default_factory=dict)  # more rows of ours against the same peers
    unchecked: str = ""  # a peer whose answer is known to differ
    target: float = 2  # 1 where the user's own function takes nearly all the time


def generator():
    return np.random.Generator(np.random.SFC64(1))


def skewed(n):
    return np.random.default_rng(n).lognormal(0, 0.5, n)


def table(n):
    """Two columns whose correlation is one standard error above 0."""
    x, noise = skewed(n), np.random.default_rng(0).normal(size=n)
    noise -= np.polyval(np.polyfit(x, noise, 1), x)
    return np.column_stack([x, stats.zscore(noise) + stats.zscore(x) / math.sqrt(n)])


def groups(n):
    """Two halves whose means are one standard error apart."""
    z, y = np.split(skewed(n), 2)
    return z - z.mean() + y.mean() + math.sqrt((z.var() + y.var()) / len(z)), y


def batches(call, n):
    """The call at batch sizes from well inside the cache to well past it."""
    return [partial(call, batch=max(1, values // n)) for values in (2**14, 2**16, 2**18, 2**20)]


def width(interval):
    low, high = interval
    return high - low


def pearson(x, y, axis=-1):
    x, y = x - x.mean(axis, keepdims=True), y - y.mean(axis, keepdims=True)
    return np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y))


def difference(z, y, axis=-1):
    return z.mean(axis) - y.mean(axis)


def welch(z, y, axis=-1):
    variance = z.var(axis, ddof=1) / z.shape[axis] + y.var(axis, ddof=1) / y.shape[axis]
    return difference(z, y, axis) / np.sqrt(variance)


def variation(x):
    return x.std() / x.mean()


def scipy_bootstrap(data, function, batch, rng=None, **options):
    options = {"n_resamples": REPS, "vectorized": True} | options
    return stats.bootstrap(data, function, batch=batch, rng=rng or generator(), **options)


def scipy_permutation(data, function, batch, **options):
    options = {"n_resamples": REPS, "vectorized": True, "alternative": "greater"} | options
    return stats.permutation_test(data, function, batch=batch, rng=generator(), **options).pvalue


def numpy_test(simulate, observed, batch):
    rng = generator()
    null = [simulate(min(batch, REPS - done), rng) for done in range(0, REPS, batch)]
    return (np.sum(np.concatenate(null) >= observed) + 1) / (REPS + 1)


def our_test(test, *data, **options):
    return lambda: test(*data, alternative="greater", **SEEDED, **options).p_value


def interval(name, statistic, data, function, theirs):
    def ours(method):
        return width(ck.bootstrap(data, statistic=statistic, **SEEDED).interval(method=method))

    def scipy(batch):
        fit = scipy_bootstrap(columns, function, batch, paired=data.ndim == 2)
        return width(fit.confidence_interval)

    def compiled(parallel):
        return width(foostrap(data, statistic=theirs, random_state=1, parallel=parallel).ci)

    n, columns = len(data), tuple(np.atleast_2d(data.T).copy())
    threads = [True, False] if n < 10_000 or statistic == "prop" else [True]
    peers = {"SciPy": batches(scipy, n), "foostrap": [partial(compiled, on) for on in threads]}
    default = {f"{name}, default interval": partial(ours, "auto")}
    unchecked = "foostrap" if statistic == "median" else ""  # its acceleration is not the usual one
    return Workload(f"{name}, BCa", n, partial(ours, "bca"), peers, default, unchecked)


def intervals(n):
    x = skewed(n)
    yield interval("Mean", "mean", x, np.mean, "mean")
    yield interval("Proportion", "prop", (x > 1.2) * 1.0, np.mean, "mean")
    yield interval("Median", "median", x, np.median, "quantile")
    yield interval("Correlation", "correlation", table(n), pearson, "pearson")


def own_functions(n):
    def ours(data):
        return lambda: ck.bootstrap(data, statistic=variation, **SEEDED).se

    def by_arch(data):
        return [
            lambda: arch.bootstrap.IIDBootstrap(data, seed=generator()).apply(variation, REPS).std()
        ]

    def scipy(batch):
        options = {"vectorized": False, "method": "percentile"}
        return scipy_bootstrap((x,), variation, batch, **options).standard_error

    def by_resample():
        return resample.bootstrap.variance(variation, x, size=REPS, random_state=generator()) ** 0.5

    def jackknife(ours, theirs):
        peers = {"resample": [lambda: resample.jackknife.variance(theirs, x) ** 0.5]}
        return lambda: ck.jackknife(x, statistic=ours).se, peers

    x = skewed(n)
    series = pd.Series(x)
    peers = {"SciPy": batches(scipy, n), "resample": [by_resample], "arch": by_arch(x)}
    yield Workload("Own function of an array", n, ours(x), peers, target=1)
    yield Workload("Own function of a Series", n, ours(series), {"arch": by_arch(series)}, target=1)
    yield Workload("Jackknife, mean", n, *jackknife("mean", np.mean))
    yield Workload("Jackknife, own function", n, *jackknife(variation, variation), target=1)


def permutation_tests(n):
    (z, y), xy = groups(n), table(n)
    pool, (u, v) = np.concatenate([z, y]), stats.zscore(xy).T.copy()

    def shuffled(values, size, rng):
        return rng.permuted(np.broadcast_to(values, (size, n)), axis=1)

    def sums(size, rng):  # the first group's sum ranks the shuffles as the difference does
        return shuffled(pool, size, rng)[:, : len(z)].sum(axis=1)

    def t_values(size, rng):
        return welch(*np.split(shuffled(pool, size, rng), [len(z)], axis=1))

    def products(size, rng):
        return shuffled(v, size, rng) @ u

    peers = {
        "SciPy": batches(partial(scipy_permutation, (z, y), difference), n),
        "NumPy": batches(partial(numpy_test, sums, z.sum()), n),
    }
    ours = our_test(ck.permutation_test, z, y, statistic="diff in means")
    yield Workload("Permutation test, two means", n, ours, peers)
    peers = {
        "SciPy": batches(partial(scipy_permutation, (z, y), welch), n),
        "NumPy": batches(partial(numpy_test, t_values, welch(z, y)), n),
    }
    yield Workload("Permutation test, default t", n, our_test(ck.permutation_test, z, y), peers)
    scipy = partial(scipy_permutation, (v,), lambda v, axis: v @ u, permutation_type="pairings")
    peers = {"SciPy": batches(scipy, n), "NumPy": batches(partial(numpy_test, products, v @ u), n)}
    ours = our_test(ck.permutation_test, xy, statistic="correlation")
    yield Workload("Permutation test, correlation", n, ours, peers)


def exact_test(n):
    z, y = groups(n)
    pool = np.concatenate([z, y])

    def numpy():
        rows = np.fromiter(chain.from_iterable(combinations(range(n), len(z))), np.intp)
        return np.mean(pool[rows.reshape(-1, len(z))].sum(axis=1) >= z.sum() - 1e-12)

    scipy = batches(partial(scipy_permutation, (z, y), difference, n_resamples=np.inf), n)
    ours = our_test(ck.permutation_test, z, y, statistic="diff in means", exact=True)
    yield Workload("Permutation test, exact", n, ours, {"SciPy": scipy, "NumPy": [numpy]})


def bootstrap_tests(n):
    z, y = groups(n)
    pool = np.concatenate([z, y])

    def t_values(sources, size, rng):
        return welch(*(x.take(rng.integers(len(x), size=(size, n // 2))) for x in sources))

    for null, sources in ("shift", [z - z.mean(), y - y.mean()]), ("pooled", [pool, pool]):
        numpy = batches(partial(numpy_test, partial(t_values, sources), welch(z, y)), n)
        ours = our_test(ck.bootstrap_test, z, y, null=null)
        yield Workload(f"Bootstrap test, {null}", n, ours, {"NumPy": numpy})


def blocks(n):
    x, length = skewed(n), round(n ** (1 / 3))

    def ours(scheme):
        return ck.bootstrap(x, statistic="mean", scheme=scheme, **SEEDED).se

    def theirs(kind):
        return kind(length, x, seed=generator()).apply(np.mean, REPS).std()

    for name, scheme, kind in [
        ("Moving", ck.MovingBlocks(length), arch.bootstrap.MovingBlockBootstrap),
        ("Circular", ck.MovingBlocks(length, True), arch.bootstrap.CircularBlockBootstrap),
        ("Stationary", ck.StationaryBlocks(length), arch.bootstrap.StationaryBootstrap),
    ]:
        peers = {"arch": [partial(theirs, kind)]}
        yield Workload(f"{name} blocks, mean", n, partial(ours, scheme), peers)


def pipelines(n):
    columns = {"value": np.concatenate(groups(n)), "group": np.repeat(["a", "b"], n // 2)}
    ours, theirs = pd.DataFrame(columns), pl.DataFrame(columns)
    compare = {"stat": "diff in means", "order": ("a", "b")}

    def our_interval():
        means = ck.specify(ours, "value").generate(**SEEDED).calculate("mean")
        return width(means.get_confidence_interval(method="percentile"))

    def their_interval():
        resamples = moderndive.specify(theirs, response="value").generate(REPS, seed=1)
        return width(resamples.calculate("mean").get_confidence_interval().row(0))

    def our_p_value():
        null = ck.specify(ours, "value ~ group").hypothesize("independence")
        return null.generate(**SEEDED).calculate(**compare).get_p_value("greater")

    def their_p_value():
        model = moderndive.specify(theirs, formula="value ~ group")
        null = model.hypothesize("independence").generate(REPS, seed=1).calculate(**compare)
        return null.get_p_value(model.calculate(**compare), "greater").item()

    yield Workload("Pipeline, interval", n, our_interval, {"moderndive": [their_interval]})
    yield Workload("Pipeline, test", n, our_p_value, {"moderndive": [their_p_value]})


def silverman(reps=1000, k=2):
    x = ck.datasets.load("stamps").thickness.to_numpy()

    def modes(values, h):
        grid = np.arange(values.min() - h, values.max() + h, h / 4)
        rising = np.diff(stats.gaussian_kde(values, h / values.std(ddof=1))(grid)) > 0
        return np.sum(rising[:-1] & ~rising[1:])

    def loop():
        low, h, rng = 0, np.ptp(x), generator()
        while h - low > 1e-4 * h:
            middle = (low + h) / 2
            low, h = (middle, h) if modes(x, middle) > k else (low, middle)
        smoothed = (rng.choice(x, len(x)) + rng.normal(0, h, len(x)) for _ in range(reps))
        return np.mean([modes(y / np.sqrt(1 + h**2 / x.var()), h) > k for y in smoothed])

    def ours():
        return ck.multimodality_test(x, modes=k, method="silverman", reps=reps, rng=1).p_value

    yield Workload(f"Silverman's test, {reps:,} resamples", len(x), ours, {"SciPy": [loop]})


def coverage(n, samples, reps=2000):
    def ours():
        options = {"methods": "bca", "samples": samples, "reps": reps, "rng": 1}
        return ck.coverage_study(stats.expon(), n, "mean", **options).coverage("bca")

    def loop(batch):
        rng = generator()
        data = rng.exponential(size=(samples, n))
        fits = (scipy_bootstrap((x,), np.mean, batch, rng, n_resamples=reps) for x in data)
        return np.mean([low <= 1 <= high for low, high in (f.confidence_interval for f in fits)])

    yield Workload(f"Coverage study, {samples:,} samples", n, ours, {"SciPy": batches(loop, n)})


def redraw(n=25):
    """What `interact` does on each move, with the inline backend's way of saving the figure."""
    explorer, ages = ck.explore.sampling(), ck.datasets.load("pennies").age.to_numpy(float)

    def ours():
        return float(len(explorer.canvas.frame(explorer.drawing(explorer.start)).png) > 0)

    def pyplot():
        rng = generator()
        means = stats.monte_carlo_test(
            ages[:n], partial(rng.choice, ages), np.mean, n_resamples=4000
        ).null_distribution
        figure, axes = plt.subplots(3, figsize=(6.4, 4.2), dpi=150, sharex=True)
        panels = {"Population": ages, "One sample": rng.choice(ages, n), "Sample means": means}
        for ax, (title, values) in zip(axes, panels.items(), strict=True):
            ax.hist(values, bins=30)
            ax.axvline(values.mean(), label="mean")
            ax.set(title=title, yticks=[])
        axes[0].legend()
        axes[-1].set_xlabel("Age of a penny (years)")
        figure.savefig(png := io.BytesIO(), format="png", bbox_inches="tight")
        plt.close(figure)
        return float(png.tell() > 0)

    yield Workload("Explorer redraw", n, ours, {"pyplot": [pyplot]})


def workloads():
    kinds = intervals, own_functions, permutation_tests, bootstrap_tests, blocks, pipelines
    for kind in kinds:
        yield from chain.from_iterable(zip(*map(kind, SIZES), strict=True))
    yield from chain(exact_test(16), exact_test(20), silverman())
    yield from chain(coverage(30, 1000), coverage(1000, 100), coverage(10_000, 10), redraw())
