"""Chapter 10: two samples beside each world that a bootstrap test might resample."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from coursekit import plots
from coursekit.engine.aliases import Floats, Seed
from coursekit.engine.batches import as_seed
from coursekit.engine.intake import as_sample
from coursekit.engine.samples import Sample, pooled
from coursekit.explore.frame import Choice, Control, Explorer
from coursekit.explore.inputs import drawable, mice
from coursekit.methods.bootstrap import bootstrap
from coursekit.methods.bootstrap_tests import bootstrap_test
from coursekit.methods.testing import HypothesisTest
from coursekit.plots.bins import Limits, bin_edges, span
from coursekit.reports.text import number
from coursekit.schemes.nulls.moved import shift

WORLDS = {"unchanged": "unchanged", "pooled": "pooled", "shifted": "shift"}
STATISTICS = {"difference": "diff in means", "Student's t": "pooled t", "Welch's t": "t"}
TAILS = {"greater": "an upper-tail", "less": "a lower-tail", "two-sided": "a two-sided"}
UNITS = {"mice": "Days survived (z: treated, y: control)", "yours": "Value"}
MOST_ROWS = 2000


def null_worlds(
    z: Any = None, y: Any = None, *, alternative: str = "two-sided", rng: Seed = 1
) -> Explorer:
    """Resample two groups unchanged, pooled or shifted, and compare the p-values.

    Give two independent samples, or none for the mice and two simulated experiments.

    >>> null_worlds(alternative="greater").frame(world="pooled").caption
    'In the pooled world, ... the observed 30.6 has an upper-tail p-value of 0.1...'
    """
    seed = as_seed(rng)
    examples = _examples(seed) if z is None and y is None else {"yours": _checked(z, y)}
    first = next(iter(examples))

    @cache
    def test(data: str, world: str, statistic: str) -> HypothesisTest:
        groups = [group.columns[0] for group in examples[data]]
        return bootstrap_test(
            *groups, null=world, statistic=statistic, alternative=alternative, rng=seed
        )

    @cache
    def unchanged(data: str, statistic: str) -> Floats:
        groups = [group.columns[0] for group in examples[data]]
        return np.asarray(bootstrap(*groups, statistic=statistic, rng=seed).replicates)

    def draw(top: Axes, bottom: Axes, *, world: str, statistic: str, data: str = first) -> str:
        tests = {null: test(data, null, statistic) for null in ("shift", "pooled")}
        now = tests.get(world, tests["shift"])
        replicates = unchanged(data, statistic)
        # Every world shares one scale, or their differences would not show.
        limits = _shared_limits([replicates, *(each.null_distribution for each in tests.values())])
        label = now.label[0].upper() + now.label[1:]
        _draw_world(top, examples[data], world)
        top.set_xlabel(UNITS.get(data, "Simulated value"))
        if world == "unchanged":
            plots.histogram(replicates, role="bootstrap", label=label, limits=limits, ax=bottom)
            plots.legend(plots.mark(now.statistic, "observed", ax=bottom))
            return (
                "Unchanged, the groups keep their difference: "
                f"{np.mean(replicates >= now.statistic):.0%} of the replicates reach the observed "
                f"{number(now.statistic)}. This is no null world, so that is no p-value."
            )
        null = now.null_distribution
        plots.null_distribution(
            null, now.statistic, now.alternative, label=label, limits=limits, ax=bottom
        )
        return _caption(now, world)

    controls: dict[str, Control] = {
        "world": Choice("Resample from", WORLDS, start="shifted"),
        "statistic": Choice("Statistic", STATISTICS),
    }
    predict = "Which world will give the wider null distribution: pooled or shifted?"
    if len(examples) > 1:
        controls["data"] = Choice("Data", list(examples))
        predict = "If the small group is the noisy one, which world gives the smaller p-value?"
    return Explorer(draw, controls, predict=predict, panels="A;B", height=5.2)


def _examples(seed: int) -> dict[str, Sample]:
    rng = np.random.default_rng(seed)

    def simulated(n: int, mean: float, sd: float) -> Floats:
        # The mean and SD are exact, so that the two experiments differ only in who is noisy.
        values = rng.normal(size=n)
        return mean + sd * (values - values.mean()) / values.std(ddof=1)

    return {
        "mice": as_sample(mice()),
        "small group noisy": as_sample([simulated(10, 112, 30), simulated(30, 100, 10)]),
        "large group noisy": as_sample([simulated(10, 112, 10), simulated(30, 100, 30)]),
    }


def _checked(z: Any, y: Any) -> Sample:
    if z is None or y is None:
        raise TypeError("Give two samples, as in null_worlds(z, y). For one, use duality.")
    return drawable(z, y, most=MOST_ROWS)


def _draw_world(ax: Axes, sample: Sample, world: str) -> None:
    data = {name: group.columns[0] for name, group in zip("zy", sample, strict=True)}
    pool = pooled(sample).columns[0]
    shifted = [shift(group, pool.mean()).columns[0] for group in sample]
    limits = span(np.concatenate([pool, *shifted]), 0.04)
    if world == "unchanged":
        rows = {f"{name} as it is": row for name, row in data.items()}
        means = {name: row.mean() for name, row in (data | rows).items()}
        plots.dots(data | rows, centers=means, limits=limits, ax=ax)
    else:
        rows = {"pool for z": pool, "pool for y": pool}
        if world == "shift":
            rows = {"z shifted": shifted[0], "y shifted": shifted[1]}
        plots.null_world(data, rows, pool.mean(), limits=limits, ax=ax)


def _shared_limits(distributions: list[Any]) -> Limits:
    edges = np.concatenate([bin_edges(values) for values in distributions])
    return edges.min(), edges.max()


def _caption(test: HypothesisTest, world: str) -> str:
    null = np.asarray(test.null_distribution)
    return (
        f"In the {'pooled' if world == 'pooled' else 'shifted'} world, the {test.label} has SD "
        f"{number(null[np.isfinite(null)].std())}, and the observed {number(test.statistic)} has "
        f"{TAILS[test.alternative]} p-value of {number(test.p_value, digits=2)}."
    )
