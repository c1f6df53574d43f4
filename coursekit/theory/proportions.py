"""The z tests of one proportion and of two, with the intervals that agree with them."""

from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtri

from coursekit.engine.aliases import Floats
from coursekit.engine.checks import check_count, check_level
from coursekit.engine.intake import as_sample
from coursekit.methods.intervals.proportions import wilson_ends
from coursekit.statistics import prepare
from coursekit.theory import conditions
from coursekit.theory.result import Parameter, TheoryTest, from_curve


def proportion_test(
    z: Any,
    y: Any = None,
    *,
    n: Any = None,
    p: float | None = None,
    alternative: str = "two-sided",
) -> TheoryTest:
    """Test whether one proportion is `p`, or whether two are equal. No continuity correction.

    Pass samples of 0s and 1s (or False and True). Or pass counts of successes, with the numbers
    of trials as `n`. The interval holds the values that the test would not reject: Wilson's
    interval for one proportion, and the score interval for a difference.

    >>> import coursekit as ck
    >>> round(ck.theory.proportion_test(60, n=100, p=0.5).statistic, 6)
    2.0
    >>> round(ck.theory.proportion_test(21, 14, n=(24, 24)).p_value, 3)
    0.023
    """
    from scipy import stats

    data = [z] if y is None else [z, y]
    successes, trials = _tally(data) if n is None else _check_counts(data, n)
    if len(trials) == 1:
        if p is None:
            raise ValueError("Say what the null hypothesis claims the proportion is, as in p=0.5.")
        p = check_level(p, "p")
        parameter = _one_proportion(successes[0] / trials[0], trials[0], p)
    else:
        if p is not None:
            raise ValueError("With two samples the null hypothesis is equality. Leave out p=.")
        p = successes.sum() / trials.sum()
        parameter = _difference(successes, trials, p)
    remedy = "scipy.stats.binomtest" if len(trials) == 1 else "ck.permutation_test"
    counts = conditions.enough_counts(np.outer(trials, [p, 1 - p]), 10, f"Use {remedy}.")
    outcomes = " and ".join(f"{x:,.0f} in {m:,.0f}" for x, m in zip(successes, trials, strict=True))
    return from_curve(
        (parameter.estimate - parameter.null_value) / parameter.se,
        stats.norm(),
        alternative,
        [conditions.independence(), counts],
        title=f"z test of a {parameter.label}, from {outcomes}",
        null_hypothesis=f"the {parameter.label} is {parameter.null_value:.12g}",
        label="z statistic",
        parameter=parameter,
    )


def _one_proportion(estimate: float, n: int, p: float) -> Parameter:
    se, ends = float(np.sqrt(p * (1 - p) / n)), partial(wilson_ends, estimate, n)
    names = "wilson", "Wilson's method"
    return Parameter("proportion", float(estimate), se, p, ends, *names, limits=(0.0, 1.0))


def _difference(successes: Floats, trials: Floats, pooled: float) -> Parameter:
    if pooled in (0, 1):
        raise ValueError(
            "Every outcome is the same, so the data are constant and z is undefined. For an "
            "interval, use ck.bootstrap with statistic='diff in props'."
        )
    first, second = (successes / trials).tolist()
    se = float(np.sqrt(pooled * (1 - pooled) * np.sum(1 / trials)))
    ends, label = partial(_score_ends, successes, trials), "difference in proportions"
    return Parameter(label, first - second, se, 0, ends, "score", "score method", (-1.0, 1.0))


def _score_ends(successes: Floats, trials: Floats, level: float) -> Floats:
    """The differences at which the z test just rejects."""
    estimate, z = successes[0] / trials[0] - successes[1] / trials[1], ndtri((1 + level) / 2)

    def is_kept(difference: Floats) -> Any:
        p = _likeliest(successes, trials, difference)
        return (estimate - difference) ** 2 <= z**2 * np.sum(p * (1 - p) / trials, axis=1)

    return _boundary(is_kept, np.full(2, estimate), np.array([-1.0, 1.0]))


def _likeliest(successes: Floats, trials: Floats, difference: Floats) -> Floats:
    """The likeliest pair of proportions with each difference. At 0, both are the pooled one."""

    def pair(second: Floats) -> Floats:
        return np.column_stack([second + difference, second]).clip(1e-300, 1 - 1e-16)

    def likelihood_rises(second: Floats) -> Any:
        p = pair(second)
        return np.sum((successes - trials * p) / (p * (1 - p)), axis=1) > 0

    lowest, highest = np.maximum(0, -difference), np.minimum(1, 1 - difference)
    with np.errstate(over="ignore"):
        return pair(_boundary(likelihood_rises, lowest, highest))


def _boundary(holds: Any, inside: Floats, outside: Floats) -> Floats:
    """Where `holds` stops being true, by halving. It may be true right up to `outside`."""
    for _ in range(52):
        middle = (inside + outside) / 2
        is_inside = holds(middle)
        inside, outside = np.where(is_inside, middle, inside), np.where(is_inside, outside, middle)
    return inside


def _tally(data: list[Any]) -> tuple[Floats, Floats]:
    if any(np.isscalar(each) for each in data):
        raise TypeError(
            "A count needs its number of trials, and a null value needs its name: "
            "proportion_test(12, n=40, p=0.5), or proportion_test(12, 20, n=(40, 50))."
        )
    sample = as_sample(data, least=1)
    for group in sample:
        prepare((group,), "prop")  # refuses anything but one column of 0s and 1s
    return np.array([(group.columns[0].sum(), group.n) for group in sample]).T  # type: ignore[return-value]


def _check_counts(data: list[Any], n: Any) -> tuple[Floats, Floats]:
    counts, sizes = [x for each in data for x in np.ravel(each).tolist()], np.ravel(n).tolist()
    if len(counts) > 2 or len(sizes) != len(counts):
        raise ValueError(
            "With n=, give one or two counts of successes, and a number of trials for each: "
            "proportion_test(12, 20, n=(40, 50)). For samples of 0s and 1s, leave out n=."
        )
    labels = [each.index for each in (data[0], n) if hasattr(each, "iloc")]
    if len(labels) == 2 and not labels[0].equals(labels[1]):
        raise ValueError("The counts and n have different labels. Put them in the same order.")
    successes = np.array([check_count(x, "successes", least=0) for x in counts], dtype=float)
    trials = np.array([check_count(m, "n") for m in sizes], dtype=float)
    if (successes > trials).any():
        raise ValueError("There are more successes than trials. Give the trials as n=.")
    return successes, trials
