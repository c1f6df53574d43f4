"""Tests of means: t, z and the analysis of variance."""

from functools import partial
from typing import Any

import numpy as np

from coursekit.engine.aliases import Floats
from coursekit.engine.checks import check_number
from coursekit.engine.intake import as_sample
from coursekit.engine.samples import Sample, centred
from coursekit.reports.text import describe_sample
from coursekit.statistics import NAMED
from coursekit.theory import conditions
from coursekit.theory.conditions import Condition
from coursekit.theory.result import Parameter, TheoryTest, from_curve


def t_test(
    z: Any,
    y: Any = None,
    *,
    mean: float = 0,
    pooled: bool = False,
    paired: bool = False,
    alternative: str = "two-sided",
) -> TheoryTest:
    """Test one mean, or the difference between two, with Student's t distribution.

    `mean` is what the null hypothesis claims: the mean of `z`, or that of `z` minus that of `y`.
    Two groups get Welch's test, unless `pooled=True` assumes that their spreads are equal.

    >>> import coursekit as ck
    >>> days = ck.datasets.load("mouse").days
    >>> round(ck.theory.t_test(days[:7], days[7:]).p_value, 4)
    0.3155
    """
    from scipy import stats

    sample, data = _one_or_two(z, y, paired)
    groups = [group.columns[0] for group in sample]
    n, variances = np.array([len(x) for x in groups]), np.array([x.var(ddof=1) for x in groups])
    checks, freedom = [], int(np.sum(n - 1))
    name = "Paired t test" if paired else "One-sample t test"
    if pooled:
        if len(groups) == 1:
            raise ValueError("pooled=True is for two independent groups. Leave it out.")
        name, variances = "Pooled t test", np.average(variances, weights=n - 1)
        checks.append(conditions.equal_spread(groups, "Leave out pooled=True."))
    elif len(groups) == 2:
        shares = (variances / n) / np.sum(variances / n)
        name, freedom = "Welch's t test", 1 / np.sum(shares**2 / (n - 1)).item()
    se = np.sqrt(np.sum(variances / n))
    title = f"{name}, from {data}"
    return _test_of_mean(sample, mean, se, stats.t(freedom), alternative, paired, checks, title)


def z_test(
    z: Any,
    y: Any = None,
    *,
    sigma: Any = None,
    mean: float = 0,
    paired: bool = False,
    alternative: str = "two-sided",
) -> TheoryTest:
    """Test one mean, or the difference between two, when the population's SD is known.

    `sigma` is that SD: one number, or one for each group. For pairs it is the differences' SD.

    >>> import coursekit as ck
    >>> ck.theory.z_test([96, 104, 118, 122], mean=100, sigma=10).statistic
    2.0
    """
    from scipy import stats

    sample, data = _one_or_two(z, y, paired)
    if sigma is None:
        raise ValueError(
            "A z test needs the population's standard deviation, as sigma=. If it is not known, "
            "use ck.theory.t_test; for 0s and 1s, use ck.theory.proportion_test."
        )
    sigmas = np.array([check_number(each, "sigma") for each in np.ravel(sigma).tolist()])
    if len(sigmas) not in (1, len(sample)) or sigmas.min() <= 0:
        raise ValueError(f"sigma={sigma} will not do. Give one positive number, or one a group.")
    se = np.sqrt(np.sum(sigmas**2 / [group.n for group in sample]))
    checks = [Condition("sigma", None, "it must be known beforehand, not taken from these data.")]
    title = f"z test, from {data}"
    return _test_of_mean(sample, mean, se, stats.norm(), alternative, paired, checks, title)


def anova(*groups: Any) -> TheoryTest:
    """Test whether several groups have the same mean: the one-way analysis of variance.

    >>> import coursekit as ck
    >>> test = ck.theory.anova([1, 2, 3], [2, 3, 4], [6, 7, 8])
    >>> round(test.statistic, 6), test.degrees_of_freedom
    (21.0, (2, 6))
    """
    from scipy import stats

    if len(groups) < 2:
        raise ValueError(
            "anova compares two or more groups. Pass each as a separate argument: "
            "anova(a, b, c), or anova(*groups) for a list of them."
        )
    sample = centred(_varying(_columns(as_sample(groups))))
    values = [group.columns[0] for group in sample]
    freedom = (len(sample) - 1, sum(group.n - 1 for group in sample))
    checks = [
        conditions.independence(),
        conditions.shape(*([x] for x in values)),
        conditions.no_outliers(values),
        conditions.equal_spread(values, "Use ck.permutation_test, which allows for that."),
    ]
    return from_curve(
        NAMED["F"].of(sample),
        stats.f(*freedom),
        "greater",
        checks,
        freedom,
        title=f"Analysis of variance, from {describe_sample(sample)}",
        null_hypothesis="the groups have the same mean",
        label="F statistic",
    )


def _test_of_mean(
    sample: Sample,
    mean: float,
    se: float,
    curve: Any,
    alternative: str,
    paired: bool,
    checks: list[Condition],
    title: str,
) -> TheoryTest:
    """The statistic is (estimate - null value) / standard error."""
    mean, groups = check_number(mean, "mean"), [group.columns[0] for group in sample]
    # Subtracting before averaging keeps the precision of data that lie far from 0.
    if len(sample) == 1:
        label = "mean difference" if paired else "mean"
        estimate, gap = float(groups[0].mean()), np.mean(groups[0] - mean)
    else:
        label, estimate = "difference in means", NAMED["diff in means"].of(centred(sample))
        gap = estimate - mean
    letter = "t" if curve.args else "z"
    ends = partial(_plus_or_minus, estimate, se, curve)
    usual = [
        conditions.independence("pairs" if paired else "observations"),
        conditions.shape(groups),
        conditions.no_outliers(groups),
    ]
    return from_curve(
        gap / se,
        curve,
        alternative,
        usual + checks,
        *curve.args,
        title=title,
        null_hypothesis=f"the {label} is {mean:.12g}",
        label=f"{letter} statistic",
        parameter=Parameter(label, estimate, float(se), mean, ends, letter, f"{letter} formula"),
    )


def _plus_or_minus(estimate: float, se: float, curve: Any, level: float) -> Floats:
    return estimate + se * np.array(curve.interval(level))


def _one_or_two(z: Any, y: Any, paired: bool) -> tuple[Sample, str]:
    """One sample, two, or the differences of pairs; and the data in words."""
    if y is not None and np.isscalar(y):
        raise TypeError(f"{y!r} is not a second sample. For a null value, write mean={y!r}.")
    given = as_sample([z] if y is None else [z, y], paired)
    if paired and len(given[0].raw_columns) != 2:
        raise ValueError("A paired test takes two columns of values.")
    sample = (given[0].differences(),) if paired else _columns(given)
    return _varying(sample, "differences" if paired else "data"), describe_sample(given)


def _columns(sample: Sample) -> Sample:
    if any(len(group.raw_columns) > 1 for group in sample):
        raise ValueError("Each sample must be one column of numbers. Choose it with table['a'].")
    return sample


def _varying(sample: Sample, what: str = "data") -> Sample:
    if all(group.is_constant for group in sample):
        raise ValueError(
            f"The {what} are constant, so there is no spread to judge a mean against. "
            "For 0s and 1s use ck.theory.proportion_test; for groups, ck.permutation_test."
        )
    return sample
