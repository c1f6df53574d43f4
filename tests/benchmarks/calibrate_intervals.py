"""The coverage of the default intervals. `calibration.py` runs these parts."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
import simulated as sim
from page import table
from scipy import stats
from simulated import HEAVY, NORMAL, SKEWED, centred, line

import coursekit as ck

GRID = {"normal": (NORMAL, 0.5), "skewed": (SKEWED, 0.25), "heavy-tailed": (HEAVY, 0.1)}
# None of these played a part in choosing the rules, except the lognormal for the SD's.
UNSEEN = {
    "lognormal": (stats.lognorm(1), 0.03),
    "logistic": (stats.logistic(), 0.4),
    "beta(5, 1)": (stats.beta(5, 1), 0.85),
}
WAYS = ["Name", "Function", "SciPy"]


def slope(x, y, axis):
    x = x - x.mean(axis, keepdims=True)
    return np.vecdot(x, y, axis=axis) / np.vecdot(x, x, axis=axis)


def correlation(x, y, axis):
    forwards, backwards = slope(x, y, axis), slope(y, x, axis)
    return np.sign(forwards) * np.sqrt(np.abs(forwards * backwards))


FUNCTIONS = {
    "mean": lambda x, axis: x.mean(axis),
    "diff in means": lambda z, y, axis: z.mean(axis) - y.mean(axis),
    "prop": lambda x, axis: x.mean(axis),
    "median": lambda x, axis: np.median(x, axis),
    "sd": lambda x, axis: x.std(axis, ddof=1),
    "correlation": correlation,
    "slope": slope,
}


def by_function(*groups, statistic, reps, rng, library):
    paired = groups[0].ndim == 2
    data, function = tuple(groups[0].T) if paired else groups, FUNCTIONS[statistic]
    with warnings.catch_warnings(action="ignore"):  # SciPy warns, then returns NaN: a refusal
        if library == "SciPy":
            fit = stats.bootstrap(data, function, n_resamples=reps, paired=paired, rng=rng)
            return fit.confidence_interval
        options = {"paired": paired, "reps": reps, "rng": rng, "vectorized": True}
        return ck.bootstrap(*data, statistic=function, **options).interval()


def world(statistic, shape, proportion):
    """A population, and its true value unless the study can compute that."""
    if statistic == "prop":
        return stats.bernoulli(proportion), None
    if statistic == "diff in means":
        return [centred(shape, 2), centred(shape)], 0
    return (line(shape), 0.6) if statistic in ("correlation", "slope") else (shape, None)


def beside_scipy(populations, sizes, multiple, samples, reps, seed):
    cells, samples = [], int(samples * multiple)
    for k, statistic in enumerate(FUNCTIONS):
        methods = {way: partial(by_function, statistic=statistic, library=way) for way in WAYS}
        methods["Name"] = "auto"
        for j, (name, (shape, proportion)) in enumerate(populations.items()):
            population, truth = world(statistic, shape, proportion)
            name = f"p = {proportion}" if statistic == "prop" else name
            for n in sizes:
                settings = {
                    "truth": truth,
                    "samples": samples,
                    "reps": reps,
                    "rng": [seed, k, j, n],
                }
                found = ck.coverage_study(population, n, statistic, methods=methods, **settings)
                cell = {"statistic": statistic, "population": name, "n": n}
                cell |= dict(zip(WAYS, 100 * found.table.coverage, strict=True))
                cells.append(cell | {"width": found.table.width[0] / found.table.width[2]})
    return report(pd.DataFrame(cells), samples)


def report(cells, samples):
    errors = (cells[WAYS] - 95).abs().groupby(cells.statistic, sort=False).mean()
    errors.loc["**all**"] = overall = errors.mean()
    rows = [
        [*names]
        + [
            f"{c.Name:.1f} / {c.Function:.1f} / {c.SciPy:.1f} (×{c.width:.2f})"
            for c in row.itertuples()
        ]
        for names, row in cells.groupby(["statistic", "population"], sort=False)
    ]
    return [
        *table(["Statistic", *WAYS], errors.map("{:.2f}".format).itertuples()),
        "",
        f"As a share of SciPy's error, a name's is {overall.Name / overall.SciPy:.3f} and a "
        f"function's is {overall.Function / overall.SciPy:.3f}. Each cell has {samples:,} samples.",
        "",
        *table(["Statistic", "Population", *(f"n = {n}" for n in cells.n.unique())], rows),
    ]


def coverages(cases, first_column, samples, reps, seed):
    rows = []
    for k, (name, label, population, n, statistic, truth, scheme) in enumerate(cases):
        settings = {"truth": truth, "samples": samples, "reps": reps, "rng": [seed, k]}
        settings |= {"methods": ["auto", "percentile"], "scheme": scheme}
        if isinstance(statistic, tuple):  # a pair of methods, for what only the keywords can ask
            settings["methods"] = {m: partial(statistic[0], method=m) for m in settings["methods"]}
            statistic = statistic[1]
        found = ck.coverage_study(population, n, statistic, **settings).table
        # A refusal is no wrong answer, so it is counted apart.
        given = [f"{100 * each:.1f}" for each in found.coverage / (1 - found.refused)]
        refused, width = f"{100 * found.refused[0]:.0f}", f"×{found.width[0] / found.width[1]:.2f}"
        rows.append([name, label or statistic, n, *given, width, refused])
    return table(
        [first_column, "Statistic", "n", "Default", "Percentile", "Width", "Refused"], rows
    )


def other_statistics(samples, reps, seed):
    def totals(n, rng):
        visits = 1 + rng.poisson(2, n)
        return np.column_stack([rng.exponential(visits), visits])

    coins, rho = [stats.bernoulli(0.4), stats.bernoulli(0.2)], 6 / np.pi * np.arcsin(0.3)
    auc = stats.norm.cdf(0.5**0.5)
    # fmt: off
    cases = [
        ("normal", None, line(NORMAL), 20, "spearman", rho, None),
        ("normal scores, 1 SD apart", None, sim.scored(1), 45, "auc", auc, None),
        ("skewed", None, totals, 30, "ratio of sums", 1, None),
        ("skewed", None, [SKEWED] * 2, 15, "ratio of means", None, None),
        ("skewed", None, [SKEWED] * 2, 15, "diff in medians", None, None),
        ("skewed", None, SKEWED, 30, "iqr", None, None),
        ("skewed", "20% trimmed mean", SKEWED, 30, ck.trimmed_mean(0.2), None, None),
        ("skewed", "0.75 quantile", SKEWED, 30, ck.quantile(0.75), None, None),
        ("p = 0.4 and 0.2", None, coins, 40, "diff in props", None, None),
        ("p = 0.4 and 0.2", None, coins, 40, "ratio of props", None, None),
        ("p = 0.4 and 0.2", None, coins, 40, "odds ratio", None, None),
    ]
    # fmt: on
    return coverages(cases, "Population", samples, reps, seed)


def schemes(samples, reps, seed):
    def smoothed(x):
        return ck.Smoothed(x.std() * len(x) ** -0.2)

    def own_median(x):
        return np.sort(x)[len(x) // 2]

    def own_lag(x):
        x = x - x.mean()
        return x[1:] @ x[:-1] / (x[:-1] @ x[:-1])

    def in_clusters(sizes, shape):
        labels = np.repeat(np.arange(len(sizes)), sizes)
        return sim.clustered(labels, shape), len(labels), "mean", 0, ck.Clusters(labels)

    def in_strata(shape):
        labels = np.repeat([0, 1, 2], 10)
        return sim.stratified(labels, shape, 1 + labels), 30, "mean", 0, ck.Strata(labels)

    def by_arm(kind, labels, arm, draw):
        def interval(y, reps, rng, method):
            fit = ck.bootstrap(y, by=arm, order=(1, 0), scheme=kind(labels), reps=reps, rng=rng)
            return fit.interval(method=method)

        return "diff in means", draw, len(labels), (interval, "mean"), 0, None

    blocks, expon, norm = ck.MovingBlocks, ck.Parametric(stats.expon), ck.Parametric(stats.norm)
    plain, fanned, uneven = line(NORMAL), line(NORMAL, fanned=True), [2, 3, 5, 14, 6]
    half, strong, function = sim.series(0.5), sim.series(0.8), ", as a function"
    village, plot, turn = np.repeat(range(20), 6), np.repeat(range(6), 4), np.arange(120) % 2
    villages = sim.clustered(village, NORMAL)
    # fmt: off
    cases = [
        ("Blocks of 3; AR(0.5)", None, half, 48, "mean", 0, blocks(3)),
        ("Blocks of 6; AR(0.5)", None, half, 200, "mean", 0, blocks(6)),
        ("Blocks of 6; AR(0.8)", None, strong, 200, "mean", 0, blocks(6)),
        ("Chosen blocks; AR(0.5)", None, half, 48, "mean", 0, blocks()),
        ("Chosen blocks; AR(0.8)", None, strong, 200, "mean", 0, blocks()),
        ("Chosen blocks; independent", None, NORMAL, 100, "mean", 0, blocks()),
        ("Chosen blocks; AR(0.5)", None, half, 200, "median", 0, blocks()),
        ("Chosen stationary blocks; AR(0.5)", None, half, 200, "mean", 0, ck.StationaryBlocks()),
        ("Blocks of 3; AR(0.5)", None, half, 48, "autocorrelation", 0.5, blocks(3)),
        ("Blocks of 7; AR(0.5)", "autocorrelation" + function, half, 200, own_lag, 0.5, blocks(7)),
        ("10 equal clusters; normal", None, *in_clusters([6] * 10, NORMAL)),
        ("30 equal clusters; normal", None, *in_clusters([6] * 30, NORMAL)),
        ("10 uneven clusters; skewed", None, *in_clusters(uneven * 2, SKEWED)),
        ("30 uneven clusters; skewed", None, *in_clusters(uneven * 6, SKEWED)),
        ("10 and 10 clusters", *by_arm(ck.Clusters, village, 1 * (village < 10), villages)),
        ("4 and 16 clusters", *by_arm(ck.Clusters, village, 1 * (village < 4), villages)),
        ("6 strata of 2 and 2", *by_arm(ck.Strata, plot, turn[:24], sim.stratified(plot, NORMAL))),
        ("3 strata; normal", None, *in_strata(NORMAL)),
        ("3 strata; skewed", None, *in_strata(SKEWED)),
        ("Residuals; normal", None, plain, 10, "slope", 0.6, ck.Residuals()),
        ("Residuals; skewed", None, line(SKEWED), 30, "slope", 0.6, ck.Residuals()),
        ("Residuals; unequal scatter", None, fanned, 30, "slope", 0.6, ck.Residuals()),
        ("Wild; normal", None, plain, 10, "slope", 0.6, ck.Wild()),
        ("Wild; unequal scatter", None, fanned, 30, "slope", 0.6, ck.Wild()),
        ("Smoothed; normal", None, NORMAL, 15, "median", None, smoothed),
        ("Smoothed; skewed", None, SKEWED, 15, "mean", None, smoothed),
        ("Exponential model, true", None, SKEWED, 10, "mean", None, expon),
        ("Exponential model, true", None, SKEWED, 15, "median", None, expon),
        ("Exponential model, true", "median" + function, SKEWED, 15, own_median, np.log(2), expon),
        ("Normal model, true", None, NORMAL, 10, "sd", None, norm),
        ("Normal model; skewed data", None, SKEWED, 30, "sd", None, norm),
    ]
    # fmt: on
    return coverages(cases, "Scheme; population", samples, reps, seed)


def regression(samples, reps, seed):
    def interval(d, reps, rng, method):
        model = ck.specify(d, "y ~ a + b", success=True if d.y.dtype == bool else None)
        return model.generate(reps, rng=rng).fit().term("b").get_confidence_interval(method=method)

    def case(name, n, shape, **options):
        return name, "coefficient", sim.confounded(shape, 1, **options), n, (interval, len), 1, None

    cases = [
        *(case("normal", n, NORMAL) for n in (15, 40)),
        *(case("normal, unequal scatter", n, NORMAL, fanned=True) for n in (15, 40)),
        case("skewed, unequal scatter", 40, SKEWED, fanned=True),
        *(case("logistic", n, NORMAL, logistic=True) for n in (45, 120)),
    ]
    return coverages(cases, "Population", samples // 4, reps, seed)


PARTS = {
    "grid": partial(beside_scipy, GRID, [10, 30, 100], 1.5),
    "schemes": schemes,
    "unseen": partial(beside_scipy, UNSEEN, [15, 50], 0.5),
    "other statistics": other_statistics,
    "regression": regression,
}
