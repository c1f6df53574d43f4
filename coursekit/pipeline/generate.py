"""generate: say how the resamples are to be drawn, and hand them to the methods."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Floats, Seed
from coursekit.engine.batches import as_seed, check_work, replicate
from coursekit.engine.checks import check_count, check_reps
from coursekit.engine.resamples import evenly
from coursekit.engine.samples import Group, Origin, Sample
from coursekit.methods.bootstrap import run_bootstrap
from coursekit.methods.testing import HypothesisTest, Simulation, run_test
from coursekit.pipeline.assume import curve_of
from coursekit.pipeline.calculate import Distribution, Test
from coursekit.pipeline.hypothesize import Hypothesis
from coursekit.pipeline.observe import Measure, coefficients, measure
from coursekit.pipeline.rep_sample_n import check_rows, numbered
from coursekit.pipeline.step import Step
from coursekit.pipeline.variables import Variables
from coursekit.reports.text import describe_sample
from coursekit.schemes import Scheme, check_scheme
from coursekit.schemes.nulls import Null, term_is_zero, varies_within
from coursekit.statistics import Statistic, prepare

ANY_STATISTIC = Statistic(label="statistic", formula=np.positive)  # to check a scheme beforehand


def generate(
    variables: Variables,
    null: Hypothesis | None,
    reps: int,
    type: str | None,
    rng: Seed,
    scheme: Scheme | None,
    permute: Any,
) -> "Generated":
    """Check a way of resampling, and fix its seed."""
    reps = 1 if check_count(reps, "reps") == 1 else check_reps(reps)  # one can still be looked at
    check_work(reps, variables.n)
    design, sample = check_scheme(scheme), variables.sample(variables.has_groups)
    null = Hypothesis.generated_by(null, type, variables, permute)
    if not design.picks_rows:
        _check_draws_numbers(variables, design)
    if null is None or not design.draws_units:
        _, _, design = design.prepare(sample, ANY_STATISTIC)  # which may choose a block length
    if null:
        null.of(sample, design, variables)
    return Generated(variables, null, design, reps, as_seed(rng))


@dataclass(frozen=True, eq=False, repr=False)
class Generated(Step):
    """The result of `generate`: resamples that are drawn when needed, and the same each time."""

    variables: Variables
    null: Hypothesis | None
    design: Scheme
    reps: int
    seed: int

    def calculate(self, stat: Any, order: Any = None) -> Distribution:
        """The statistic of every resample.

        `stat` is a name, such as "mean", "diff in props" or "Chisq". `order=("a", "b")` makes a
        difference a - b, and a ratio a / b. `stat` may also be a function: of the column, if there
        is one variable; of the two groups' responses, if you give `order`; otherwise of the table.

        >>> import coursekit as ck
        >>> resamples = ck.specify(ck.datasets.load("law"), "gpa ~ lsat").generate(rng=1)
        >>> round(resamples.calculate("correlation").se, 1)
        0.1
        """
        variables, in_groups = self.variables, self._in_groups
        found = measure(variables, self.null, stat, order, in_groups)
        takes_table = found.statistic.is_custom and variables.explanatory and order is None
        if takes_table and not (self.null or in_groups or self.design.independent_rows):
            # The real table, in which a cluster that is drawn twice can be given a second name.
            table = Group(
                (variables.table().reset_index(drop=True),), origin=Origin(variables.index)
            )
            found = Measure(*prepare((table,), stat))
        return self._distribution(found, order)

    def fit(self) -> Distribution:
        """The regression coefficients of every resample.

        Under "independence", each term is tested given the others. Its p-value and picture come
        from a robust t, on shuffles of the residuals from the fit without that term.

        >>> import coursekit as ck
        >>> model = ck.specify(ck.datasets.load("gss"), "hours ~ age + college")
        >>> model.hypothesize("independence").generate(reps=200).fit().get_p_value().index.tolist()
        ['age', 'college[no degree]']
        """
        fits = self._distribution(coefficients(self.variables, self._in_groups), None)
        if self.null is None:
            return fits
        (table,) = self.variables.sample(in_groups=False)
        columns = dict(zip(self.variables.terms, table.columns, strict=False))
        strata, permuted = self.design.units(table).strata, self.null.tested_terms(self.variables)
        tested = [term for term in permuted if varies_within(columns[term], strata)]
        return replace(fits, tests={t: partial(self._test_term, t) for t in tested}, is_fit=True)

    def to_frame(self) -> pd.DataFrame:
        """The very resamples that `calculate` uses, numbered from 1 in a `replicate` column."""
        variables, in_groups = self.variables, self._in_groups
        check_rows(self.reps * variables.n)
        world, scheme = variables.sample(in_groups), self.design
        if self.null:
            world, scheme = self._null(world).world()
        rows = partial(evenly, partial(variables.of_table, _written_out, in_groups))
        is_first, *columns = replicate(rows, scheme.sampler(world), self.reps, self.seed).T
        return numbered(variables.frame(columns), np.cumsum(is_first).astype(int))

    def summary(self) -> list[str]:
        claim = [f"The null hypothesis is that {self.null.claim}."] if self.null else []
        advice = "See them with .to_frame(), or summarise each with .calculate(...)."
        return [f"Generated {self._basis}", self.variables.describe(), *claim, advice]

    @property
    def _in_groups(self) -> bool:
        """Whether the groups are drawn apart. Some schemes need the whole table."""
        if not self.variables.has_groups:
            return False
        return bool(self.null) or not self.design.joins(self.variables.sample(True))

    @property
    def _basis(self) -> str:
        sample = self.variables.sample(self._in_groups)
        if self.null:
            return f"{self.reps:,} {self.null.describe(self._null(sample), self.variables)}"
        each = " within each group" * (self._in_groups and self.design.is_simple)
        return f"{self.reps:,} resample{'s' * (self.reps > 1)} {self.design.describe(sample)}{each}"

    def _null(self, sample: Sample, coding: Floats | None = None) -> Null:
        assert self.null is not None
        return self.null.of(sample, self.design, self.variables, coding)

    def _distribution(self, found: Measure, order: Any) -> Distribution:
        (sample, theta, coding), reps = found, check_reps(self.reps)
        curve = partial(curve_of, self.variables, self.null, found, order)
        shared = theta, order, self._basis, curve
        # Shortcuts depend on the statistic, and every statistic must see the same resamples.
        if self.null is None:
            prepared = self.design.prepare(sample, theta)
            fit = run_bootstrap(prepared, reps, self.seed, describe_sample(sample), False)
            return Distribution(fit.replicates, fit.estimate, *shared, bootstrap=fit)
        null, how = self._null(sample, coding), Simulation(theta, reps, self.seed, shortcuts=False)
        trial = null.trial(theta)
        observed, values = trial.statistic.of(trial.sample), how.draw(trial)
        if np.isnan(observed).any():
            theta.observe(sample)  # raises, and says why
        tests: dict[str, Test] = {theta.label: partial(self._test, null, how, values)}
        if other := null.stand_in_for(theta):
            tests = {theta.label: partial(self._test, null, replace(how, statistic=other), None)}
        if theta.outputs:
            each = {n: replace(how, statistic=theta.output(k)) for k, n in enumerate(theta.outputs)}
            tests = {
                n: partial(self._test, null, each[n], x)
                for n, x in zip(each, values.T, strict=True)
            }
        return Distribution(values, observed, *shared, claim=null.claim, tests=tests)

    def _test(
        self, null: Null, how: Simulation, values: Floats | None, direction: str | None
    ) -> HypothesisTest:
        title = f"Test by simulation, from {self.variables.n:,} rows"
        return run_test(null, how, direction, title, values)

    def _test_term(self, name: str, direction: str | None) -> HypothesisTest:
        assert self.null is not None
        (table,), theta, _ = coefficients(self.variables, in_groups=False)
        k, with_replacement = list(self.variables.terms).index(name), self.null.type == "bootstrap"
        null = term_is_zero(table, k, name, theta.of_labels, self.design, with_replacement)
        return self._test(null, Simulation(None, self.reps, self.seed), None, direction)


def _written_out(*columns: Floats) -> Floats:
    """A batch as one long table, with a column that marks where each resample starts."""
    is_first = np.zeros(columns[-1].shape)
    is_first[:, 0] = 1
    return np.column_stack([x.ravel() for x in (is_first, *columns)])


def _check_draws_numbers(variables: Variables, scheme: Scheme) -> None:
    simulated = [variables.response]
    if not (variables.has_groups or scheme.keeps_predictors):
        simulated += variables.explanatory
    has_products = variables.interactions and not scheme.keeps_predictors
    if has_products or any(x.levels is not None for x in simulated):
        raise ValueError(
            f"{scheme!r} draws new numbers, so it cannot make categories or interactions. "
            "Leave out scheme=."
        )
