"""The result of a test whose null distribution is a curve."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from coursekit.engine.aliases import Floats
from coursekit.engine.checks import ALTERNATIVES, check_level, choose
from coursekit.methods.testing import HypothesisTest
from coursekit.reports.interval import Interval, NoInterval
from coursekit.theory.conditions import Condition, Conditions


@dataclass(frozen=True)
class Parameter:
    """The one quantity that a t or z test is about."""

    label: str
    estimate: float
    se: float  # the one that the test divides by
    null_value: float
    ends: Callable[[float], Floats]  # the two-sided interval at a level
    method: str
    method_name: str
    limits: tuple[float, float] = (-float("inf"), float("inf"))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TheoryTest(HypothesisTest):
    """A test with `degrees_of_freedom`, `conditions`, its null `curve`, and often an `interval`.

    t and z tests also have the `estimate` and its standard error, `se`. A chi-square test has the
    `expected` counts.

    >>> import coursekit as ck
    >>> test = ck.theory.t_test([1, 2, 3, 6])
    >>> test.estimate, test.degrees_of_freedom
    (3.0, 3)
    """

    conditions: Conditions
    degrees_of_freedom: Any = None  # a pair for F, and None for z
    parameter: Parameter | None = None
    expected: Any = None

    @property
    def estimate(self) -> float | None:
        """The mean, proportion or difference in the data."""
        return self.parameter.estimate if self.parameter else None

    @property
    def se(self) -> float | None:
        """The standard error that the test divides by. For proportions it assumes the null."""
        return self.parameter.se if self.parameter else None

    def interval(self, level: float = 0.95) -> Interval:
        """The values that this test would not reject. A one-sided test bounds them on one side.

        >>> import coursekit as ck
        >>> low, high = ck.theory.t_test([1, 2, 3, 6]).interval()
        >>> round(low, 2), round(high, 2)
        (-0.44, 6.44)
        """
        level, theta = check_level(level), self.parameter
        if theta is None:
            raise NoInterval(
                f"There is no interval: the {self.label} estimates no single quantity. "
                "Compare two groups with ck.theory.t_test or ck.theory.proportion_test."
            )
        notes = [each.sentence for each in self.conditions if each.holds is False]
        if self.alternative == "two-sided":
            low, high = map(float, theta.ends(level))
        else:
            if level <= 0.5:
                raise ValueError(f"level={level:g} is too low for a one-sided bound. Try 0.95.")
            low, high = map(float, theta.ends(2 * level - 1))
            is_lower = self.alternative == "greater"
            low, high = (low, theta.limits[1]) if is_lower else (theta.limits[0], high)
            notes.insert(0, "It is one-sided, like the test. A two-sided test gives both ends.")
        names = theta.method, theta.method_name
        return Interval(low, high, level, *names, theta.estimate, theta.label, (*notes,))

    def summary(self) -> list[str]:
        return [*super().summary(), *self.conditions.summary()[1:]]


def from_curve(
    statistic: float,
    curve: Any,
    alternative: str,
    conditions: list[Condition],
    degrees_of_freedom: Any = None,
    **details: Any,
) -> TheoryTest:
    """Read the p-value from the tails of a SciPy distribution."""
    alternative = choose(alternative, ALTERNATIVES, "alternative")
    below, above = float(curve.cdf(statistic)), float(curve.sf(statistic))
    p_values = {"less": below, "greater": above, "two-sided": min(1.0, 2 * min(below, above))}
    return TheoryTest(
        float(statistic),
        p_values[alternative],
        0.0,
        None,
        alternative,
        basis=f"It comes from {describe_curve(curve)}.",
        curve=curve,
        conditions=Conditions((*conditions,)),
        degrees_of_freedom=degrees_of_freedom,
        **details,
    )


def describe_curve(curve: Any) -> str:
    if curve.dist.name == "norm":
        return "the standard normal distribution"
    name = {"t": "Student's t", "f": "the F", "chi2": "the chi-square"}[curve.dist.name]
    freedom = " and ".join(f"{round(value, 1):,.10g}" for value in curve.args)
    return f"{name} distribution with {freedom} degree{'' if freedom == '1' else 's'} of freedom"
