"""The true size of the default tests. `calibration.py` runs these parts."""

from functools import partial
from itertools import count

import numpy as np
import pandas as pd
import simulated as sim
from page import table
from scipy import stats
from simulated import NORMAL, SHAPES, centred

import coursekit as ck

shuffle = partial(ck.permutation_test, exact=False)


def rates_from(samples, reps, seed):
    """A function that gives each test's rejections in per cent, on the same samples."""
    seeds = count()

    def rates(population, n, tests, **options):
        tests = dict(enumerate(tests if isinstance(tests, list) else [tests]))
        settings = {"samples": samples, "reps": reps, "rng": [seed, next(seeds)]}
        found = ck.power_study(population, n, tests, **settings, **options).table
        assert not found.refused.any(), "A refusal would pass for a test that held its level."
        return [f"{100 * rate:.1f}" for rate in found.rejection_rate]

    return rates


def welch(*groups):
    return stats.f_oneway(*groups, equal_var=False)


def groups(*settings):
    rates = rates_from(*settings)
    designs = [((10, 10), (1, 1)), ((10, 10), (3, 1)), ((10, 30), (3, 1)), ((30, 10), (3, 1))]
    designs += [((10, 10, 10), (3, 1, 1)), ((10, 20, 30), (3, 2, 1))]
    rows = []
    for name, shape in SHAPES.items():
        for sizes, sds in designs:
            raw = partial(shuffle, statistic="diff in means" if len(sizes) == 2 else "F")
            tests = [shuffle, ck.bootstrap_test, raw, welch, stats.f_oneway]
            found = rates([centred(shape, sd) for sd in sds], sizes, tests)
            rows.append([name, *(", ".join(map(str, each)) for each in (sizes, sds)), *found])
    tests = ["Permutation", "Bootstrap", "Raw shuffle", "Welch's formula", "Pooled formula"]
    return table(["Population", "Sizes", "SDs", *tests], rows)


def one_sample(*settings):
    def point(x, reps, rng, stat, **null):
        asked = ck.specify(pd.DataFrame({"x": x}), "x").hypothesize("point", **null)
        return asked.generate(reps, rng=rng).calculate(stat).get_p_value()

    def chi_square_of_sd(x):
        below = stats.chi2.cdf((len(x) - 1) * x.var(ddof=1), len(x) - 1)
        return 2 * min(below, 1 - below)

    rates, rows = rates_from(*settings), []
    for name, shape in SHAPES.items():
        median = (shape.median() - shape.mean()) / shape.std()
        tests = [partial(ck.bootstrap_test, mean=0), ck.theory.t_test]
        tests += [lambda x, reps, rng: shuffle(x, 0 * x, paired=True, reps=reps, rng=rng)]
        tests += [partial(point, stat="median", med=median), partial(point, stat="t", sigma=1)]
        rows += [[name, n, *rates(centred(shape), n, [*tests, chi_square_of_sd])] for n in (10, 30)]
    tests = ["Bootstrap", "t formula", "Sign flips", "`med=`", "`sigma=`", "χ² formula for an SD"]
    return table(["Population", "n", *tests], rows)


def association(*settings):
    def term(d, reps, rng):
        model = ck.specify(d, "y ~ a + b", success=True if d.y.dtype == bool else None)
        null = model.hypothesize("independence").generate(reps, rng=rng)
        return null.fit().term("b").get_p_value()

    def robust_formula(d):
        *predictors, y = np.asarray(d, dtype=float).T
        x = np.column_stack([y**0, *predictors])
        weights = np.linalg.pinv(x)
        errors = (y - x @ (weights @ y)) / (1 - np.diag(x @ weights))
        t = weights[-1] @ y / np.linalg.norm(weights[-1] * errors)
        return 2 * stats.t.sf(abs(t), len(y) - x.shape[1])

    rates, rows = rates_from(*settings), []
    for name, shape in SHAPES.items():
        for scatter, fanned in ("equal", False), ("fanning", True):
            pairs, table_of = sim.line(shape, fanned, slope=0), sim.confounded(shape, 0, fanned)
            found = rates(pairs, 30, [shuffle, robust_formula])
            rows.append(["Correlation", name, scatter, 30, *found])
            found = rates(table_of, 40, [term, robust_formula])
            rows.append(["A term, given another", name, scatter, 40, *found])
    found = rates(sim.confounded(NORMAL, 0, logistic=True), 80, term)
    rows.append(["A logistic term, given another", "normal", "", 80, *found, ""])
    return table(["Test", "Population", "Scatter", "n", "Default", "HC3 formula"], sorted(rows))


def designs(*settings):
    def test(y, reps, rng, function, **options):
        return function(y, reps=reps, rng=rng, **options)

    village, plot = np.repeat(range(20), [3, 9, 6, 4] * 5), np.repeat(range(8), 8)
    rates, rows = rates_from(*settings), []
    cases = [
        ("10 and 10 clusters", ck.Clusters, sim.clustered, village, village < 10),
        ("6 and 14 clusters", ck.Clusters, sim.clustered, village, village < 6),
        ("8 strata of 4 and 4", ck.Strata, sim.stratified, plot, np.arange(64) % 2 == 0),
        ("8 strata of 2 and 6", ck.Strata, sim.stratified, plot, np.arange(64) % 4 == 0),
    ]
    for design, kind, draw, labels, arm in cases:
        options = {"by": arm, "order": (True, False), "scheme": kind(labels)}
        tests = [partial(test, function=f, **options) for f in (shuffle, ck.bootstrap_test)]
        for name, sd in [("normal", 1), ("normal", 3), ("heavy-tailed", 3), ("skewed", 1)]:
            population = draw(labels, SHAPES[name], np.where(arm, sd, 1))
            rows.append([design, name, f"{sd}, 1", *rates(population, len(labels), tests)])
    in_blocks = partial(ck.bootstrap_test, mean=0, scheme=ck.MovingBlocks())
    rows.append(
        [
            "One mean, chosen blocks",
            "AR(0.5), n = 200",
            "",
            "",
            *rates(sim.series(0.5), 200, in_blocks),
        ]
    )
    return table(["Design", "Population", "SDs", "Permutation", "Bootstrap"], rows)


def counts(*settings):
    def categories(n, rng):
        return rng.integers(3, size=(n, 2))

    def chi_square(table):
        return ck.theory.chi_square_test(table[:, 0], table[:, 1])

    rates, theory, coin = rates_from(*settings), ck.theory, stats.bernoulli(0.3)
    poisson = partial(ck.simulation_test, model=stats.poisson(3), statistic="var")
    cases = [
        ("Permutation, 0s and 1s", "p = 0.3", [coin] * 2, (15, 45), shuffle),
        ("One proportion", "p = 0.3", coin, 30, partial(theory.proportion_test, p=0.3)),
        ("Two proportions", "p = 0.3", [coin] * 2, 30, theory.proportion_test),
        ("Chi-square", "3 by 3, uniform", categories, 60, chi_square),
        ("Simulation, variance", "Poisson(3)", stats.poisson(3), 10, poisson),
    ]
    rows = [[test, name, n, *rates(population, n, run)] for test, name, population, n, run in cases]
    return table(["Test", "Population", "n", "Size"], rows)


def modes(samples, reps, seed):
    rates = rates_from(samples // 4, 99, seed)
    tests = [ck.multimodality_test, partial(ck.multimodality_test, method="silverman")]
    populations = SHAPES | {"lognormal": stats.lognorm(1), "uniform": stats.uniform()}
    populations["a peak beside a flat shelf"] = sim.peak_on_a_shelf
    populations["*two normals, 3.5 SDs apart (power)*"] = sim.humps(3.5)
    rows = [
        [name, *rates(population, 50, tests), *rates(population, 200, tests)]
        for name, population in populations.items()
    ]
    header = [f"{test}, n = {n}" for n in (50, 200) for test in ("Valleys", "Silverman")]
    return table(["Population", *header], rows)


PARTS = {
    "groups": groups,
    "one sample": one_sample,
    "association": association,
    "designs": designs,
    "counts": counts,
    "modes": modes,
}
