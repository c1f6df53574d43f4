"""What every test does: simulate the null hypothesis, and compare the data with it (chapter 2)."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from coursekit.engine.aliases import Floats
from coursekit.engine.batches import replicate, run_definition
from coursekit.engine.checks import MAX_REPS, check_level
from coursekit.engine.replicates import Replicates
from coursekit.methods.inversion import Inversion
from coursekit.methods.p_values import monte_carlo_error, p_value
from coursekit.reports import tests as report
from coursekit.reports.interval import Interval, NoInterval
from coursekit.reports.text import Result
from coursekit.schemes.nulls import Null, Trial
from coursekit.schemes.nulls.tails import choose_alternative
from coursekit.statistics import Statistic
from coursekit.statistics.custom import plain_function

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ALWAYS_ENUMERATE = 50_000


@dataclass(frozen=True)
class Simulation:
    """How to simulate a null hypothesis. With no statistic, the null chooses a studentized one."""

    statistic: Statistic | None
    reps: int
    seed: int
    exact: bool | None = False  # None lists every arrangement if there are few
    shortcuts: bool = True
    definition: Callable[..., Floats] | None = None  # the method's plain loop, if it applies

    def lists_all(self, trial: Trial) -> bool:
        if self.exact is False:
            return False
        count = trial.scheme.count(trial.world)
        if self.exact and count > MAX_REPS:
            raise ValueError(
                f"There are more than {MAX_REPS:,} arrangements, too many to list. "
                "Leave out exact=True to draw a random set of them."
            )
        return self.exact or count <= max(self.reps, ALWAYS_ENUMERATE)

    def draw(self, trial: Trial) -> Floats:
        """The statistic in `reps` random draws from the null world."""
        sample, theta, world, scheme = trial
        if self.definition and (function := plain_function(theta, sample)):
            return run_definition(self.definition, function, sample, self.reps, self.seed)
        sampler = scheme.sampler(world, theta if self.shortcuts else None)
        return replicate(theta, sampler, self.reps, self.seed, threads=not theta.is_custom)


def run_test(
    null: Null, how: Simulation, alternative: str | None, title: str, drawn: Floats | None = None
) -> "HypothesisTest":
    """Test a null hypothesis. `drawn` is its null distribution, if that is already known."""
    trial = null.trial(how.statistic)
    null.check_tested_by(trial.statistic)
    replicates = _null_distribution(trial, how, drawn)
    alternative, notes = choose_alternative(alternative, null, trial, replicates)
    how, theta = replace(how, exact=replicates.exact), trial.statistic
    p = p_value(replicates, alternative, theta.by_size)
    is_doubled = alternative == "two-sided" and not theta.by_size
    effects = null.effects() if theta.is_standardised and theta.about else {}
    return HypothesisTest(
        statistic=replicates.observed,
        p_value=null.corrected(p, alternative),
        p_value_se=monte_carlo_error(p, replicates, is_doubled),
        null_distribution=replicates.values,
        alternative=alternative,
        title=title,
        null_hypothesis=null.claim,
        label=theta.label,
        basis=report.basis(replicates, null.describe()),
        notes=(*notes, *report.notes_on(replicates.values), *null.cautions(how.statistic)),
        effects={name: float(value) for name, value in effects.items()},
        by_size=theta.by_size,
        invert=Inversion(null, how.statistic, partial(_retest, how, alternative), replicates.exact),
    )


def observe(trial: Trial) -> float:
    """The observed value. It may be infinite, which is simply the most extreme value there is."""
    sample, theta, _, _ = trial
    if theta.outputs:
        raise ValueError("A test needs a statistic that returns one number. Return just one.")
    value = theta.of(sample)
    return theta.observe(sample) if math.isnan(value) else value


def _null_distribution(trial: Trial, how: Simulation, drawn: Floats | None = None) -> Replicates:
    (sample, theta, world, scheme), observed = trial, observe(trial)
    if exact := how.lists_all(trial):
        drawn = scheme.every(world, theta)
    return Replicates.of(
        how.draw(trial) if drawn is None else drawn, observed, sample, theta, exact
    )


def _retest(how: Simulation, alternative: str, null: Null) -> tuple[float, bool]:
    """The p-value of another claim, from the same draws; and whether the data lie high."""
    trial = null.trial(how.statistic)
    replicates = _null_distribution(trial, how)
    p = null.corrected(p_value(replicates, alternative, trial.statistic.by_size), alternative)
    return p, replicates.below > replicates.above


@dataclass(frozen=True, eq=False, repr=False)
class HypothesisTest(Result):
    """The result of every test: the observed `statistic`, its `p_value` and `null_distribution`.

    `p_value_se` is the Monte Carlo error, which is 0 for an exact test or a formula. If the
    statistic is measured in standard errors, `effects` has what the data show in their own units.

    >>> import coursekit as ck
    >>> test = ck.permutation_test([5, 6, 7], [1, 2, 3], alternative="greater")
    >>> test.effects, test.p_value, test.p_value_se
    ({'difference in means': 4.0}, 0.05, 0.0)
    """

    statistic: float
    p_value: float
    p_value_se: float
    null_distribution: Floats | None
    alternative: str
    title: str
    null_hypothesis: str  # to follow the words "The null hypothesis is that"
    label: str
    basis: str  # a sentence on where the null distribution came from
    notes: tuple[str, ...] = ()
    curve: Any = None  # the theoretical null distribution, frozen, if there is one
    effects: dict[str, float] = field(default_factory=dict)
    by_size: bool = False  # whether two-sided means "as far from 0"
    invert: Inversion | None = None

    def interval(self, level: float = 0.95) -> Interval:
        """The effects that this test does not reject, in the data's units.

        For two groups or pairs these are shifts, for a table slopes, and for one sample means. A
        one-sided test bounds them on one side. The test is run again some twenty times.

        >>> import coursekit as ck
        >>> days = ck.datasets.load("mouse").days
        >>> test = ck.permutation_test(days[:7], days[7:], statistic="diff in means")
        >>> [round(end, 1) for end in test.interval()]
        [-28.5, 89.0]
        """
        if self.invert is None:
            raise NoInterval("There is no interval: this test is not about the size of an effect.")
        return self.invert.interval(check_level(level))

    def summary(self) -> list[str]:
        return report.summary(self, self._scale)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the null distribution, with the p-value shaded."""
        return report.plot(self, ax)

    @property
    def _scale(self) -> float:
        return report.scale(self.statistic, np.asarray(self.null_distribution, dtype=float))
