"""calculate: the statistic of every resample, and the p-values and intervals that follow."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Floats, Value
from coursekit.engine.checks import ALTERNATIVES, choose
from coursekit.methods.bootstrap import Bootstrap
from coursekit.methods.testing import HypothesisTest
from coursekit.pipeline.step import Step
from coursekit.reports import pipeline as report
from coursekit.reports.interval import Interval, NoInterval
from coursekit.statistics import Statistic

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Test = Callable[[str | None], HypothesisTest]  # takes the direction

NO_INTERVAL = (
    "A null distribution is centred on the null hypothesis, not on the data, so it gives "
    "no confidence interval. Run the same pipeline without .hypothesize()."
)


def check_direction(direction: str | None) -> str | None:
    return None if direction is None else choose(direction, ALTERNATIVES, "direction")


@dataclass(frozen=True, eq=False, repr=False)
class Distribution(Step):
    """A null or bootstrap distribution: the `replicates`, and the `observed` statistic.

    After `fit`, or a function that returns several numbers, each of the `terms` has a column.
    """

    replicates: Floats
    observed: Value
    statistic: Statistic
    order: Any
    basis: str  # such as "1,000 resamples drawn with replacement"
    curve: Callable[[], Any]  # the one that theory gives
    bootstrap: Bootstrap | None = None
    claim: str = ""  # the null hypothesis, if there is one
    tests: dict[str, Test] = field(default_factory=dict)  # by the label of what is tested
    is_fit: bool = False

    @property
    def terms(self) -> tuple[str, ...]:
        """The names of the numbers, if there are several for each resample."""
        return self.statistic.outputs or ()

    @property
    def se(self) -> Value:
        """The standard deviation of the replicates, leaving out any that are undefined."""
        if self.terms:
            return pd.Series({name: self.term(name).se for name in self.terms}, name="se")
        return float(pd.Series(self.replicates[np.isfinite(self.replicates)]).std())

    def get_p_value(self, direction: str | None = None) -> Value:
        """The p-value: a float, or a Series with one for each term that was tested.

        `direction` is "greater", "less" or "two-sided". By default it is two-sided, except for a
        distance such as "F" or "Chisq".

        >>> import coursekit as ck
        >>> law = ck.specify(ck.datasets.load("law"), "gpa ~ lsat").hypothesize("independence")
        >>> law.generate(rng=1).calculate("slope").get_p_value("greater") < 0.01
        True
        """
        if not (self.terms and self.tests):
            return self.test(direction).p_value
        p_values = {name: self.term(name).get_p_value(direction) for name in self.tests}
        return pd.Series(p_values, name="p_value")

    def test(self, direction: str | None = None) -> HypothesisTest:
        """The whole test, which explains its p-value and gives the Monte Carlo error."""
        if not self.claim:
            raise ValueError(
                "A bootstrap distribution is centred on the estimate, so it gives no p-value. Add "
                ".hypothesize(...) before .generate(), to make a null distribution; or use "
                ".bootstrap.p_value(), which agrees with the confidence interval."
            )
        if self.terms:
            if not self.tests:
                raise ValueError("No term varies within the strata, so none can be tested.")
            raise ValueError(f"Choose one term first, as in .term({self.terms[-1]!r}).")
        if self.statistic.label not in self.tests:
            raise ValueError(
                f"These resamples keep {self.statistic.label!r} in the model, so they do not test "
                "it. Use its confidence interval, from a pipeline without .hypothesize()."
            )
        return self.tests[self.statistic.label](check_direction(direction))

    def get_confidence_interval(self, level: float = 0.95, method: str = "auto") -> Interval:
        """A confidence interval, by any method of `Bootstrap.interval`.

        >>> import coursekit as ck
        >>> hours = ck.specify(ck.datasets.load("gss"), "hours").generate(rng=1).calculate("mean")
        >>> [round(end) for end in hours.get_confidence_interval()]
        [40, 43]
        """
        if self.bootstrap is None:
            raise NoInterval(NO_INTERVAL)
        return self.bootstrap.interval(level, method)

    def visualize(
        self,
        direction: str | None = None,
        *,
        level: float | None = None,
        method: str = "auto",
        theory: bool = False,
        ax: "Axes | None" = None,
    ) -> Any:
        """Draw the distribution and return its Axes; with several terms, one Axes for each.

        `direction` shades the p-value. `level` shades the confidence interval from `method`.
        `theory=True` lays the theoretical curve on top.

        >>> import coursekit as ck
        >>> gss = ck.specify(ck.datasets.load("gss"), "age ~ partyid").hypothesize("independence")
        >>> ax = gss.generate(reps=500).calculate("F").visualize("greater", theory=True)
        >>> ax.get_xlabel()
        'F statistic'
        """
        return report.visualize(self, direction, level, method, theory, ax)

    def plot(self, ax: "Axes | None" = None) -> Any:
        """Draw the distribution with nothing shaded. `visualize` has more choices."""
        return self.visualize(ax=ax)

    def term(self, name: str) -> "Distribution":
        """The distribution of one of the `terms`."""
        if name not in self.terms:
            raise ValueError(f"There is no term {name!r}. The terms are {list(self.terms)}.")
        k = self.terms.index(name)
        return replace(
            self,
            replicates=self.replicates[:, k],
            observed=float(self.observed[k]),
            statistic=self.statistic.output(k),
            bootstrap=self.bootstrap and self.bootstrap.output(k),
        )

    def to_frame(self) -> pd.DataFrame:
        """Columns `replicate` and `stat`; with several terms, `replicate`, `term`, `estimate`."""
        numbers = np.arange(1, len(self.replicates) + 1)
        if not self.terms:
            return pd.DataFrame({"replicate": numbers, "stat": self.replicates})
        rows = pd.MultiIndex.from_product([numbers, self.terms], names=["replicate", "term"])
        return pd.DataFrame({"estimate": self.replicates.ravel()}, rows).reset_index()

    def summary(self) -> list[str]:
        return report.summary(self)
