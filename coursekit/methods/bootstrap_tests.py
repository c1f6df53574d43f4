"""Bootstrap tests: make the data obey the null hypothesis, then resample (chapters 10 and 11)."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from coursekit.engine.aliases import Floats, Seed
from coursekit.engine.batches import as_seed
from coursekit.engine.checks import check_number, check_reps, choose
from coursekit.engine.grouping import as_groups
from coursekit.engine.samples import Group, Sample
from coursekit.engine.units import rows_by_label
from coursekit.methods.bootstrap import bootstrap_replicates
from coursekit.methods.jackknife import leave_one_out
from coursekit.methods.testing import HypothesisTest, Simulation, run_test
from coursekit.reports.text import describe_sample
from coursekit.schemes import Scheme, check_scheme
from coursekit.schemes.nulls import EqualMeans, MeanIs, Null, OfInfluence, SameDistribution
from coursekit.statistics import NAMED, prepare


def shifted_replicates(
    statistic: Callable[..., Any], z: np.ndarray, mean: float, reps: int, rng: np.random.Generator
) -> Floats:
    """Move the sample to the null mean, and bootstrap it. Efron and Tibshirani, section 16.4."""
    return bootstrap_replicates(statistic, z - z.mean() + mean, reps, rng)


def bootstrap_test(
    *data: Any,
    by: Any = None,
    order: Any = None,
    mean: float | None = None,
    null: str = "shift",
    statistic: Any = None,
    scheme: Scheme | None = None,
    alternative: str | None = None,
    paired: bool = False,
    reps: int = 10_000,
    rng: Seed = None,
    vectorized: bool = False,
) -> HypothesisTest:
    """Test one mean, or compare groups, by resampling from a world where the null is true.

    Parameters
    ----------
    *data, by, order
        One sample, or groups, as in `permutation_test`.
    mean
        For one sample, the mean under the null hypothesis. For paired samples, the mean
        difference (by default 0).
    null
        "shift" moves each sample to the null mean, and keeps its shape. "rescale" multiplies
        one non-negative sample instead. "pooled" draws the groups from their union.
    statistic
        "t", "pooled t", "diff in means", "mean", "F", or a function. By default the one-sample t,
        Welch's t, or Welch's F for more than two groups.
    scheme
        Strata, clusters or blocks. The default t then takes its standard error from their design.

    Examples
    --------
    >>> import coursekit as ck
    >>> treated = [94, 197, 16, 38, 99, 141, 23]
    >>> round(ck.bootstrap_test(treated, mean=129, alternative="less", rng=1).p_value, 1)
    0.1
    """
    kind, design = choose(null, ["shift", "rescale", "pooled"], "null"), check_scheme(scheme)
    given = as_groups(data, paired, by, order)
    default = "F" if len(given) > 2 else "t"
    sample, theta = prepare(given, default if statistic is None else statistic, vectorized)
    if paired and theta.is_custom:
        raise ValueError(
            "For a function of paired data, pass the differences as one sample, with mean=0."
        )
    value, claim = _claim(given, kind, mean)
    claimed: Null
    if kind == "pooled":
        claimed = SameDistribution(sample, claim, design, with_replacement=True)
        statistic = statistic or default
    elif statistic is None and not design.is_simple:
        claimed = _about_influence(sample, claim, design, value)
    elif len(sample) == 1:
        claimed = MeanIs(sample, claim, design, value, by_rescaling=kind == "rescale")
    else:
        claimed = EqualMeans(sample, claim, design)
    is_plain = kind == "shift" and len(sample) == 1 and scheme is None
    how = Simulation(
        None if statistic is None else theta,
        check_reps(reps),
        as_seed(rng),
        definition=partial(shifted_replicates, mean=value) if is_plain else None,
    )
    return run_test(claimed, how, alternative, f"Bootstrap test, from {describe_sample(given)}")


def _claim(given: Sample, kind: str, mean: Any) -> tuple[float, str]:
    """The null value, and the claim in words."""
    if len(given) > 1:
        if mean is not None or kind == "rescale":
            raise ValueError(
                "mean= and null='rescale' are for one sample. With two, the null hypothesis is "
                "equal means: to test a difference of d, subtract d from the first sample."
            )
        return 0.0, "the groups have the same " + ("distribution" if kind == "pooled" else "mean")
    is_pairs = len(given[0].raw_columns) == 2
    if mean is None and not is_pairs:
        raise ValueError("Say what the null hypothesis claims the mean is, for example mean=0.")
    if kind == "pooled":
        raise ValueError("null='pooled' needs two independent samples. Use null='shift'.")
    value = 0.0 if mean is None else check_number(mean, "mean")
    return value, f"the mean {'difference ' if is_pairs else ''}is {value:.12g}"


def _about_influence(sample: Sample, claim: str, design: Scheme, value: float) -> Null:
    """An estimate's error is the mean of its units' influence values, so test that mean."""
    if len(sample) > 2 or not design.picks_rows:
        raise ValueError(
            "A bootstrap test can follow strata, clusters or blocks, for one or two groups. "
            "Otherwise use ck.permutation_test, or the .p_value() of ck.bootstrap."
        )
    rows, theta, scheme = design.prepare(sample, NAMED["diff in means" if sample[1:] else "mean"])
    # A cluster that holds both groups counts towards each, but a block is not split between them.
    if reason := scheme.too_few_units(sample if scheme.draws_units else rows):
        raise ValueError(f"There is no bootstrap test: {reason}")
    jack = leave_one_out(rows, theta, theta.of(rows), scheme.jackknife_units(rows))
    first, *others = (Group((jack.influence[own],)) for own in rows_by_label(jack.strata))
    basis = f"resamples of the influence values of {len(jack.strata):,} {scheme.unit}s"
    basis += f", within {len(others) + 1} groups or strata" * bool(others)
    data = (first.shifted(jack.estimate), *others)
    if all(group.is_constant for group in data):
        raise ValueError(f"The {scheme.unit}s' means are constant, so there is no spread to test.")
    return OfInfluence(data, claim, value=value, label=theta.label, basis=basis)
