"""Size and power studies: how often does a test reject? (chapter 12)."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from coursekit import theory
from coursekit.engine.aliases import Floats, Seed
from coursekit.engine.checks import ALTERNATIVES, check_count, check_level, check_reps, choose
from coursekit.methods.bootstrap_tests import bootstrap_test
from coursekit.methods.inversion import ROUNDING
from coursekit.methods.permutation import permutation_test
from coursekit.studies.populations import as_list, as_populations, size_label
from coursekit.studies.procedures import Procedure, PValueOf, by_name
from coursekit.studies.study import (
    Study,
    describe_populations,
    without_blanks,
)
from coursekit.studies.trials import Attempt, Trials, cells_of, run_trials

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def power_study(
    population: Any,
    n: Any,
    tests: Any,
    *,
    alpha: Any = 0.05,
    alternative: str | None = None,
    mean: float | None = None,
    samples: int = 1000,
    reps: int = 999,
    replace: bool = True,
    rng: Seed = None,
    executor: Executor | None = None,
) -> "PowerStudy":
    """Draw many samples, test each, and count the rejections.

    If the null hypothesis is true of the population, the rejection rate is the test's true size.
    If it is false, the rate is the test's power.

    Parameters
    ----------
    population, n, samples, reps, replace, executor
        As in `coverage_study`. For two groups, `population` is a list of two.
    tests
        "permutation", "bootstrap", "pooled bootstrap", "t" (one-sample or Welch's), "pooled t",
        or your own functions; one, a list, or a dict of labels. A function takes the sample
        and returns a p-value, or a coursekit or SciPy result. If it has arguments called `reps`
        or `rng`, the study fills them in; without `rng` a random test will not repeat exactly.
    alpha
        A nominal level, or a list of them. A test rejects when its p-value is at most this.
    alternative, mean
        The tail, and the null mean for one sample. They are passed on to every test.

    Examples
    --------
    >>> import coursekit as ck
    >>> from scipy.stats import norm
    >>> worlds = {"no effect": [norm(0), norm(0)], "effect": [norm(2), norm(0)]}
    >>> study = ck.power_study(worlds, n=(7, 9), tests="bootstrap", samples=200, rng=1)
    >>> study.rejection_rate(population="no effect") < 0.1
    True
    >>> study.rejection_rate(population="effect") > 0.8
    True
    """
    samples, reps = check_count(samples, "samples"), check_reps(reps)
    alphas = list(dict.fromkeys(check_level(each, "alpha") for each in as_list(alpha, "alpha")))
    if alternative is not None:
        alternative = choose(alternative, ALTERNATIVES, "alternative")
    options = without_blanks(alternative=alternative, mean=mean)
    tests = {name: _as_test(name, test, options) for name, test in by_name(tests, "tests").items()}
    worlds = as_populations(population, replace)
    cells = cells_of(worlds, n, samples, reps, len(tests))

    attempts = [
        Attempt(k, PValueOf(k, test, options | {"reps": reps})) for k, test in tests.items()
    ]
    trials = [Trials(worlds[name], sizes, attempts, numbers=1) for name, sizes in cells]
    found, notes = run_trials(trials, samples, rng, executor)
    settings, results = [], []
    for (name, sizes), p_values in zip(cells, found, strict=True):
        for (k, test), each in product(enumerate(tests), alphas):
            settings.append(
                without_blanks(population=name, n=size_label(sizes), test=test, alpha=each)
            )
            results.append(p_values[:, k, 0])
    return PowerStudy(samples, describe_populations(worlds), notes, (*settings,), (*results,))


def _as_test(name: str, test: Any, options: dict[str, Any]) -> Procedure:
    if isinstance(test, str):
        named: dict[str, Callable[..., Any]] = {
            "permutation": permutation_test,
            "bootstrap": bootstrap_test,
            "pooled bootstrap": partial(bootstrap_test, null="pooled"),
            "t": theory.t_test,
            "pooled t": partial(theory.t_test, pooled=True),
        }
        test = named[choose(test, named, "test")]
    procedure = Procedure(test)
    if ignored := sorted(set(options) - procedure.takes):
        raise ValueError(
            f"The test {name!r} has no free argument called {ignored[0]}, so it would ignore "
            f"{ignored[0]}={options[ignored[0]]!r}. Give it one, or set this inside every test."
        )
    return procedure


@dataclass(frozen=True, eq=False, repr=False)
class PowerStudy(Study):
    """The result of `power_study`: its `table`, and the `p_values` behind each row.

    >>> import coursekit as ck
    >>> study = ck.power_study([range(9), range(9)], n=4, tests="permutation", samples=50, rng=1)
    >>> list(study.table.columns), study.p_values().shape
    (['n', 'test', 'alpha', 'rejection_rate', 'mc_error', 'refused'], (50,))
    """

    rate = "rejection_rate"

    def rejection_rate(self, test: str | None = None, **which: Any) -> float:
        """One rate from the table. If need be, choose by `alpha`, `n` or `population`."""
        row = self._only(test=test, **which)
        return self._rates(self._settings[row], self._results[row])[self.rate]

    def p_values(self, test: str | None = None, **which: Any) -> Floats:
        """Each sample's p-value, or NaN for a refusal. Choose by `n` or `population`."""
        return self._results[self._only(test=test, **{"alpha": self._settings[0]["alpha"]} | which)]

    def summary(self) -> list[str]:
        lines = [
            "How often each test rejects",
            f"Each row rests on {self.samples:,} samples from {self.source}. Where the null "
            "hypothesis is true, the rejection rate is the test's true size, and should be within "
            "two Monte Carlo errors of alpha. Where it is false, the rate is the test's power.",
        ]
        if self.table.refused.any():
            lines.append("A refusal to give a p-value counts as not rejecting.")
        return [*lines, *self.notes]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each rejection rate with two Monte Carlo errors either side, against alpha."""
        from coursekit import plots

        table, varying = self.table, self._varying()
        axis_names = {"alpha": "Nominal level", "n": "Sample size", "population": "Population"}
        across = next((name for name in axis_names if name in varying), None)
        rates = table.rejection_rate, table.mc_error
        if across is None:
            names = self._names(otherwise="test")
            return plots.rates(*rates, names, table.alpha[0], label="Rejection rate", ax=ax)
        labels, names = (
            (axis_names[across], "Rejection rate"),
            self._names(across, otherwise="test"),
        )
        # Populations named by numbers, such as effect sizes, have an order. Others have none.
        joined = across != "population" or table.population.dtype.kind in "iuf"
        return plots.rate_curves(
            table[across], *rates, names, table.alpha, labels=labels, joined=joined, ax=ax
        )

    def _rates(self, settings: dict[str, Any], result: Any) -> dict[str, float]:
        rejected = result <= settings["alpha"] + ROUNDING
        return self._with_error(rejected) | {"refused": float(np.isnan(result).mean())}
