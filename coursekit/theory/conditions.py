"""Whether a formula's conditions hold, as far as the data can show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincc

from coursekit.engine.aliases import Floats
from coursekit.reports.text import Result, number

# When an estimate is this skewed, a t test's 2.5% tail is really about 4%, and the other 1%.
MOST_SKEWNESS = 0.2


@dataclass(frozen=True)
class Condition:
    """One condition. `holds` is True, False, or None if the data cannot tell.

    >>> import coursekit as ck
    >>> ck.theory.proportion_test(3, n=12, p=0.5).conditions["counts"].holds
    False
    """

    name: str
    holds: bool | None
    reason: str

    @property
    def sentence(self) -> str:
        verdict = {True: "met", False: "NOT met", None: "the data cannot tell"}[self.holds]
        return f"Condition on {self.name} ({verdict}): {self.reason}"


@dataclass(frozen=True, repr=False)
class Conditions(Result):
    """A test's conditions. Loop over them, look one up by name, or ask which `failed`.

    >>> import coursekit as ck
    >>> ck.theory.proportion_test(3, n=12, p=0.5).conditions.failed
    ('counts',)
    """

    each: tuple[Condition, ...]

    def __iter__(self) -> Iterator[Condition]:
        return iter(self.each)

    def __getitem__(self, name: str) -> Condition:
        by_name = {condition.name: condition for condition in self}
        if name not in by_name:
            raise KeyError(f"There is no condition {name!r}. This test has {list(by_name)}.")
        return by_name[name]

    @property
    def failed(self) -> tuple[str, ...]:
        """The names of the conditions that the data contradict."""
        return tuple(condition.name for condition in self if condition.holds is False)

    def summary(self) -> list[str]:
        return ["Conditions for the formula", *(condition.sentence for condition in self)]


def independence(units: str = "observations") -> Condition:
    return Condition(
        "independence",
        None,
        f"the {units} must be independent, as in a randomised experiment or a random sample of "
        "under 10% of the population. Judge this from how the data were collected.",
    )


def enough_counts(expected: Floats, least: int, remedy: str) -> Condition:
    smallest = float(np.min(expected))
    holds = smallest >= least - 1e-9
    reason = f"every expected count should be at least {least}, and the smallest is "
    return Condition("counts", holds, f"{reason}{number(smallest)}.{'' if holds else f' {remedy}'}")


def shape(*contrasts: Sequence[Floats]) -> Condition:
    """Judge the skewness of an estimate: one sample's mean, or the difference of two.

    That is the data's skewness over the root of n, so no one sample size is always enough.
    Given several estimates, it reports the worst.
    """
    skewness, doubt = np.array([_skewness_of_estimate(groups) for groups in contrasts]).T
    if (skewness > np.maximum(MOST_SKEWNESS, 1.5 * doubt)).any():
        return Condition(
            "shape",
            False,
            "the data are too skewed for their size, so one tail of the curve is too thin and the "
            "other too thick. Compare with ck.bootstrap_test.",
        )
    if (skewness + 2 * doubt < MOST_SKEWNESS).all():
        return Condition("shape", True, "the data show too little skew to matter at their size.")
    return Condition(
        "shape",
        None,
        "the population should be close to normal, and these data are too few to rule out skew "
        "that would matter. Plot them, and compare with ck.bootstrap_test.",
    )


def no_outliers(groups: Sequence[Floats]) -> Condition:
    """Look for one value that dominates its group's variance, further out than chance explains."""
    for x in (x for x in groups if len(x) > 3 and np.ptp(x) > 0):
        n, squares = len(x), ((x - x.mean()) / np.ptp(x)) ** 2
        share = squares.max() / squares.sum()
        chance_if_normal = n * betaincc(0.5, (n - 2) / 2, min(1, share * n / (n - 1)))
        if share > 0.25 and chance_if_normal < 0.01:
            reason = f"one value supplies {share:.0%} of its sample's variance. Check it."
            return Condition("outliers", False, reason)
    if min(map(len, groups)) <= 3:
        return Condition("outliers", None, "three values or fewer cannot show an outlier.")
    return Condition("outliers", True, "no single value stands out enough to drive the result.")


def equal_spread(groups: Sequence[Floats], remedy: str) -> Condition:
    """Unequal spreads matter most when the groups' sizes are unequal too."""
    n, variances = np.array([len(x) for x in groups]), np.array([x.var(ddof=1) for x in groups])
    # How much the means really vary, as a multiple of what pooling assumes.
    distortion = np.average(variances, weights=n.sum() - n) / np.average(variances, weights=n - 1)
    low, high = np.sqrt([variances.min(), variances.max()])
    holds = bool(high <= 2 * low and 0.8 <= distortion <= 1.25)
    verdict = "close enough" if holds else "too far apart"
    return Condition(
        "equal spread",
        holds,
        f"the groups' standard deviations run from {number(low)} to {number(high)}, which is "
        f"{verdict} for groups of these sizes.{'' if holds else f' {remedy}'}",
    )


def _skewness_of_estimate(groups: Sequence[Floats]) -> tuple[float, float]:
    """Its size, and its standard error if the populations are normal."""
    scale = max(np.ptp(x) for x in groups)
    if scale == 0:
        return 0.0, np.inf
    n = np.array([len(x) for x in groups], dtype=float)
    deviations = [(x - x.mean()) / scale for x in groups]
    second = np.array([np.mean(d**2) for d in deviations]) / n
    third = np.array([np.mean(d**3) for d in deviations]) / n**2
    cubed_se = second.sum() ** 1.5
    # In a difference, skew in the same direction cancels.
    skewness = abs(third[0] - third[1:].sum()) / cubed_se
    return skewness, np.sqrt(np.sum(6 * second**3 / n**2)) / cubed_se
