"""assume: take the distribution from theory, in place of generating it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from coursekit import theory
from coursekit.engine.checks import choose
from coursekit.pipeline.calculate import NO_INTERVAL, check_direction
from coursekit.pipeline.hypothesize import Hypothesis
from coursekit.pipeline.observe import Measure, measure
from coursekit.pipeline.step import Step
from coursekit.pipeline.variables import Variables
from coursekit.reports import pipeline as report
from coursekit.reports.interval import Interval, NoInterval
from coursekit.reports.text import number
from coursekit.theory.result import describe_curve

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def assume(
    variables: Variables, null: Hypothesis | None, distribution: str, order: Any
) -> "Assumed":
    """Choose the classical test that matches the variables."""
    name = choose(distribution, ["t", "pooled t", "z", "F", "Chisq"], "distribution")
    run = partial(theory_test, variables, null or _for_an_interval(variables, name), name, order)
    # With an explanatory variable, the only null hypothesis on offer is independence.
    return Assumed(run(), run, null, can_test=bool(null or variables.explanatory))


def theory_test(
    variables: Variables,
    null: Hypothesis | None,
    name: str,
    order: Any,
    direction: str | None = None,
) -> theory.TheoryTest:
    if null and null.kind == "sigma":
        raise ValueError(
            "There is no theoretical curve here for a standard deviation. "
            "Simulate its null distribution, with .generate().calculate('t')."
        )
    sample, _, _ = measure(variables, null, name, order, variables.has_groups)
    groups = [group.parts[0] for group in sample]
    for group in (group for group in sample if group.n < 2 and name in ("t", "pooled t", "F")):
        raise ValueError(
            f"Group {group.origin.label!r} has one observation, which shows no variation. "
            "Merge it with a similar group, or remove it."
        )
    options: dict[str, Any] = {"alternative": direction or "two-sided"}
    if null and not variables.explanatory:
        options["p" if name == "z" else "mean"] = null.value
    if name == "z":
        return theory.proportion_test(*groups, **options)
    if name in ("t", "pooled t"):
        return theory.t_test(*groups, pooled=name == "pooled t", **options)
    if direction == "less":
        raise ValueError(f"Only large values of {name} count against the null. Use 'greater'.")
    return theory.anova(*groups) if name == "F" else _chi_square(variables, null)


def curve_of(variables: Variables, null: Hypothesis | None, found: Measure, order: Any) -> Any:
    """The curve that theory gives for a bootstrap or null distribution."""
    from scipy import stats

    sample, theta, _ = found
    if null is None and theta.se and theta.variance_stabilising.to is np.positive:
        return stats.norm(*theta.with_se().of(sample))  # the central limit theorem
    if null is None or not theta.curve:
        raise ValueError(
            f"There is no theoretical curve here for the {theta.label}. Leave out theory=True. "
            "Means, proportions and their differences have one, as do t, z, F and Chisq."
        )
    test = theory_test(variables, null, theta.curve, order)
    if theta.is_standardised:
        return test.curve
    # An estimate's null curve is that of its test statistic, in the estimate's own units.
    return test.curve.dist(*test.curve.args, loc=null.value, scale=test.se)


@dataclass(frozen=True, eq=False, repr=False)
class Assumed(Step):
    """The result of `assume`: a theoretical `curve`, and the `conditions` for trusting it."""

    _default: theory.TheoryTest
    _run: Callable[..., theory.TheoryTest]
    null: Hypothesis | None
    can_test: bool

    @property
    def curve(self) -> Any:
        """The SciPy distribution."""
        return self._default.curve

    @property
    def degrees_of_freedom(self) -> Any:
        """A number; a pair for F, and None for z."""
        return self._default.degrees_of_freedom

    @property
    def conditions(self) -> theory.Conditions:
        """Whether the data meet the conditions for this curve."""
        return self._default.conditions

    @property
    def observed(self) -> float:
        """The test statistic of the data."""
        return self.test().statistic

    def test(self, direction: str | None = None) -> theory.TheoryTest:
        """The whole test, as `ck.theory` gives it."""
        if not self.can_test:
            raise ValueError("A test needs a null hypothesis. Add .hypothesize() before .assume().")
        return self._run(check_direction(direction))

    def get_p_value(self, direction: str | None = None) -> float:
        """The area under the curve beyond the observed statistic."""
        return self.test(direction).p_value

    def get_confidence_interval(self, level: float = 0.95) -> Interval:
        """The interval that agrees with the t or z test.

        >>> import coursekit as ck
        >>> hours = ck.specify(ck.datasets.load("gss"), "hours").assume("t")
        >>> [round(end, 1) for end in hours.get_confidence_interval()]
        [40.1, 42.7]
        """
        if self.null:
            raise NoInterval(NO_INTERVAL)
        return self._default.interval(level)

    def visualize(
        self, direction: str | None = None, *, level: float | None = None, ax: "Axes | None" = None
    ) -> "Axes":
        """Draw the curve. `direction` shades the p-value, and `level` the confidence interval."""
        return report.visualize_curve(self, self._default, direction, level, ax)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the curve with nothing shaded."""
        return self.visualize(ax=ax)

    def summary(self) -> list[str]:
        test, lines = self._default, [f"Assuming {describe_curve(self.curve)}"]
        if self.null:
            lines.append(f"The null hypothesis is that {self.null.claim}.")
        if self.null or test.parameter is None:
            lines.append(f"The observed {test.label} is {number(test.statistic)}.")
        else:
            theta = test.parameter
            lines.append(f"The observed {theta.label} is {number(theta.estimate, theta.se)}.")
        return lines + self.conditions.summary()[1:]


def _for_an_interval(variables: Variables, name: str) -> Hypothesis | None:
    """One variable's interval is the same whatever value is tested, so take one near the data."""
    y = variables.response
    if variables.explanatory or name not in ("t", "z"):
        return None
    if name == "t" or y.levels is None:
        return Hypothesis("mu", "")
    share = variables.is_success[y.values].mean()
    p = float(np.clip(share, 0.5 / variables.n, 1 - 0.5 / variables.n))
    return Hypothesis("p of success", "", p, np.array([1 - p, p]))


def _chi_square(variables: Variables, null: Hypothesis | None) -> theory.TheoryTest:
    y = variables.response
    if variables.explanatory:
        (x,) = variables.explanatory
        return theory.chi_square_test(*(pd.Series(v.decode(v.values), name=v.name) for v in (y, x)))
    assert null is not None and null.probabilities is not None
    if null.kind == "p of success":
        successes = variables.is_success[y.values].sum()
        counts = [successes, variables.n - successes]
        return theory.chi_square_test(counts=counts, p=[null.value, 1 - null.value])
    p = dict(zip(y.labels, null.probabilities, strict=True))
    return theory.chi_square_test(y.decode(y.values), p=p)
