"""Coverage studies: how often does a method's interval hold the truth? (chapter 6)."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Seed
from coursekit.engine.checks import check_count, check_level, check_number, check_reps
from coursekit.studies.populations import as_list, as_populations, size_label
from coursekit.studies.procedures import IntervalOf, as_methods, as_schemes
from coursekit.studies.sampling import try_statistic
from coursekit.studies.study import (
    Study,
    describe_populations,
    without_blanks,
)
from coursekit.studies.trials import Attempt, Trials, cells_of, run_trials
from coursekit.studies.truth import true_value

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def coverage_study(
    population: Any,
    n: Any,
    statistic: Any = None,
    *,
    methods: Any = "auto",
    level: Any = 0.95,
    scheme: Any = None,
    truth: Any = None,
    samples: int = 1000,
    reps: int = 2000,
    replace: bool = True,
    rng: Seed = None,
    executor: Executor | None = None,
) -> "CoverageStudy":
    """Draw many samples, make intervals from each, and count how many hold the truth.

    Parameters
    ----------
    population, statistic, replace, executor
        As in `sampling_distribution`. A dict of populations compares them by name.
    n
        A sample size, or a list of them. For groups: `10`, `(7, 9)` or `[(7, 9), (30, 30)]`.
    methods
        Names such as "percentile", or your own functions; one, a list, or a dict of labels.
        A function takes the sample and returns `(low, high)`. If it has arguments called
        `level`, `reps` or `rng`, the study fills them in. All methods see the same samples.
    level
        A confidence level, or a list of them.
    scheme
        A scheme; a function of the sample that returns one, such as
        `lambda table: ck.Clusters(table.school)`; or a dict of these to compare.
    truth
        The true value, where it cannot be computed. For a dict of populations it may be a dict.
    samples, reps
        The number of samples (at most 1,000,000), and of resamples from each.

    Examples
    --------
    >>> import coursekit as ck
    >>> from scipy import stats
    >>> study = ck.coverage_study(stats.expon(), n=10, methods=["percentile", "t"], rng=1)
    >>> study.coverage("percentile") < 0.9 < study.coverage("t")
    True
    """
    samples, reps = check_count(samples, "samples"), check_reps(reps)
    levels = list(dict.fromkeys(map(check_level, as_list(level, "level"))))
    worlds, schemes = as_populations(population, replace), as_schemes(scheme)
    methods = as_methods(methods, levels)
    rows = list(product(schemes, methods, levels))
    cells = cells_of(worlds, n, samples, reps, len(rows))

    truths = []
    for name, sizes in cells:
        theta, _ = try_statistic(worlds[name], sizes, statistic)
        value = truth.get(name) if isinstance(truth, Mapping) else truth
        value = true_value(worlds[name], statistic, theta, sizes) if value is None else value
        if value is None:
            raise ValueError(
                f"The true {theta.label} of this population cannot be computed, or does not "
                "exist. If you know it, give it with truth=."
            )
        truths.append(check_number(value, "truth"))

    attempts = [
        Attempt(name, IntervalOf(name, methods[name], statistic, schemes[how], each, reps), how)
        for how, name, each in rows
    ]
    trials = [Trials(worlds[name], sizes, attempts, numbers=2) for name, sizes in cells]
    found, notes = run_trials(trials, samples, rng, executor)
    settings, results = [], []
    for (name, sizes), value, ends in zip(cells, truths, found, strict=True):
        cell = {"population": name, "n": size_label(sizes)}
        for k, (how, method, each) in enumerate(rows):
            settings.append(without_blanks(**cell, scheme=how, method=method, level=each))
            results.append((*ends[:, k].T, value))
    source = describe_populations(worlds)
    return CoverageStudy(samples, source, notes, (*settings,), (*results,), theta.label)


@dataclass(frozen=True, eq=False, repr=False)
class CoverageStudy(Study):
    """The result of `coverage_study`: its `table`, and the `intervals` behind each row.

    In the table, `too_low` and `too_high` are the shares of intervals that lie wholly below and
    above the truth. With `coverage` and `refused` they add up to 1. `width` is the median width.

    >>> import coursekit as ck
    >>> study = ck.coverage_study(range(100), n=20, statistic="median", samples=50, rng=1)
    >>> study.truth, list(study.intervals().columns)
    (49.5, ['low', 'high', 'covers'])
    """

    label: str
    rate = "coverage"

    @property
    def truth(self) -> float:
        """The true value that the intervals aim at."""
        if len(values := {truth for _, _, truth in self._results}) > 1:
            raise ValueError("The rows of this study have different true values.")
        return values.pop()

    def coverage(self, method: str | None = None, **which: Any) -> float:
        """One rate from the table. If need be, choose by `n`, `level`, `scheme` or `population`."""
        return float(self.intervals(method, **which).covers.mean())

    def intervals(self, method: str | None = None, **which: Any) -> pd.DataFrame:
        """Each sample's interval, chosen as in `coverage`. A refusal has NaN ends."""
        low, high, truth = self._results[self._only(method=method, **which)]
        return pd.DataFrame({"low": low, "high": high, "covers": (low <= truth) & (truth <= high)})

    def summary(self) -> list[str]:
        lines = [
            f"Coverage of intervals for the {self.label}",
            f"Each row rests on {self.samples:,} samples from {self.source}. A good method's "
            "coverage is within two Monte Carlo errors of the level, and its misses are split "
            "evenly between too low and too high.",
        ]
        if self.table.refused.any():
            lines.append("A refusal to give an interval counts as a miss.")
        return [*lines, *self.notes]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each coverage with two Monte Carlo errors either side, against the level."""
        from coursekit import plots

        table, varying = self.table, self._varying()
        across = next((name for name in ("n", "level") if name in varying), None)
        rates = table.coverage, table.mc_error
        if across is None:
            names = self._names(otherwise="method")
            return plots.rates(*rates, names, table.level[0], label="Coverage", ax=ax)
        labels = {"n": "Sample size", "level": "Confidence level"}[across], "Coverage"
        names = self._names(across, otherwise="method")
        return plots.rate_curves(table[across], *rates, names, table.level, labels=labels, ax=ax)

    def plot_intervals(
        self, method: str | None = None, count: int = 100, ax: "Axes | None" = None, **which: Any
    ) -> "Axes":
        """Draw the first `count` intervals against the truth, chosen as in `coverage`."""
        from coursekit import plots

        low, high, truth = self._results[self._only(method=method, **which)]
        count = check_count(count, "count")
        return plots.intervals(low[:count], high[:count], truth, label=self.label, ax=ax)

    def _rates(self, settings: dict[str, Any], result: Any) -> dict[str, float]:
        low, high, truth = result
        given = ~np.isnan(low)
        return self._with_error((low <= truth) & (truth <= high)) | {
            "too_low": np.mean(high < truth),
            "too_high": np.mean(low > truth),
            "refused": np.mean(~given),
            "width": np.median(high[given] - low[given]) if given.any() else np.nan,
        }
