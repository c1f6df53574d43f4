"""The bootstrap: resample the sample, and watch the statistic vary (chapter 4)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from coursekit.engine.aliases import Floats, Seed, Value
from coursekit.engine.batches import as_seed, replicate, run_definition
from coursekit.engine.checks import check_level, check_reps, choose
from coursekit.engine.grouping import as_groups
from coursekit.methods.intervals.answers import confidence_interval, p_value_of_interval
from coursekit.methods.intervals.fit import Fit
from coursekit.methods.intervals.table import METHODS
from coursekit.methods.jackknife_after_bootstrap import (
    JackknifeAfterBootstrap,
    jackknife_after_bootstrap,
)
from coursekit.reports import estimates as report
from coursekit.reports.interval import Interval, each_or_refusal, side_by_side
from coursekit.reports.text import describe_sample
from coursekit.schemes import Scheme, check_scheme
from coursekit.schemes.scheme import Prepared
from coursekit.statistics import prepare
from coursekit.statistics.custom import as_numbers, plain_function

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def bootstrap_replicates(
    statistic: Callable[..., Any], x: np.ndarray, reps: int, rng: np.random.Generator
) -> Floats:
    """The statistic of `reps` resamples of x. Efron and Tibshirani, Algorithm 6.1.

    A plain function of an array runs through here. For names, tables and other schemes, the
    engine reaches the same distribution by quicker routes.
    """
    n = len(x)
    rows = rng.integers(n, size=(reps, n))  # for each resample, n draws with replacement
    return as_numbers([statistic(resample) for resample in x.take(rows, axis=0)])


def bootstrap(
    *data: Any,
    by: Any = None,
    order: Any = None,
    statistic: Any = None,
    scheme: Scheme | None = None,
    paired: bool = False,
    reps: int = 10_000,
    rng: Seed = None,
    vectorized: bool = False,
) -> "Bootstrap":
    """Estimate how a statistic varies from sample to sample, by resampling the data.

    Parameters
    ----------
    *data
        One sample; one table, whose rows are resampled whole; or several independent groups.
    by
        For one column or table, each row's group.
    order
        The groups' order: `order=("a", "b")` makes a difference a - b.
    statistic
        A name such as "median" or "correlation", or a function with one argument for each
        sample. By default, the mean of one sample or the difference in means of two.
    scheme
        How to draw, such as `Clusters(labels)`. By default, rows are drawn with replacement.
    paired
        Whether the samples' values belong together, position by position.
    reps
        The number of resamples, B.
    rng
        A seed or a NumPy generator. One seed always gives one answer.
    vectorized
        Whether your function takes arrays with one resample in each row, and works on `axis=1`.

    Examples
    --------
    >>> import coursekit as ck
    >>> fit = ck.bootstrap(ck.datasets.load("law"), statistic="correlation", rng=1)
    >>> round(fit.estimate, 3), round(fit.se, 2)
    (0.776, 0.13)
    """
    reps, scheme = check_reps(reps), check_scheme(scheme)
    given = as_groups(data, paired, by, order)
    prepared = scheme.prepare(*prepare(given, statistic, vectorized))
    return run_bootstrap(prepared, reps, as_seed(rng), describe_sample(given))


def run_bootstrap(
    prepared: Prepared, reps: int, seed: int, data: str, shortcuts: bool = True
) -> "Bootstrap":
    """The plain case runs the definition above. The engine does the same for all the others."""
    sample, theta, scheme = prepared
    estimate, ses = theta.observe(sample), None
    if scheme.is_simple and len(sample) == 1 and (function := plain_function(theta, sample)):
        replicates = run_definition(bootstrap_replicates, function, sample, reps, seed)
    else:
        # Bootstrap-t needs each resample's own standard error, which is cheapest to compute now.
        compute = theta.with_se() if theta.se else theta
        sampler = scheme.sampler(sample, compute if shortcuts else None)
        replicates = replicate(compute, sampler, reps, seed, threads=not theta.is_custom)
        replicates, ses = replicates.T.copy() if theta.se else (replicates, None)
    if not np.isfinite(replicates[:2]).all() and np.isfinite(replicates).sum(axis=0).max() < 2:
        raise ValueError(
            f"The {theta.label} is undefined in nearly every resample. Check that it can be "
            "computed when some rows are repeated and others are left out."
        )
    return Bootstrap(estimate, replicates, ses, sample, theta, scheme, seed, data, shortcuts)


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap(Fit):
    """The result of `bootstrap`: the `estimate`, its `replicates`, and what follows from them.

    >>> import coursekit as ck
    >>> fit = ck.bootstrap([94, 197, 16, 38, 99, 141, 23], statistic="mean", rng=1)
    >>> fit.replicates.shape, round(fit.se)
    ((10000,), 23)
    """

    data: str
    shortcuts: bool = True

    def interval(self, level: float = 0.95, method: str = "auto") -> Interval:
        """A confidence interval. "auto" takes the method that measured best, and names it.

        The classic methods are "normal", "basic", "t", "percentile", "expanded", "bc" and "bca".
        "auto" may also pick "lengthened", "expanded t", "expanded bca", "student", "jackknife",
        "wilson" or "order", and you can ask for those by name. If one of several outputs has no
        interval, its ends are NaN and a note says why.

        >>> import coursekit as ck
        >>> low, high = ck.bootstrap([1] * 3 + [0] * 17, statistic="prop").interval()
        >>> round(low, 3), round(high, 3)
        (0.052, 0.36)
        """
        level, method = check_level(level), choose(method, ["auto", *METHODS], "method")
        if self.statistic.outputs is None:
            return confidence_interval(self, level, method)
        found = each_or_refusal(lambda fit: fit.interval(level, method), self._outputs)
        return side_by_side(found, self.estimate, self.statistic.label, self.statistic.outputs)

    def p_value(self, null: float | None = None, alternative: str = "two-sided") -> Value:
        """The p-value that agrees with the default interval: below 0.05 just outside the 95% one.

        `null` is by default 0; or 1 for a named ratio, and 0.5 for "auc". With several outputs
        there is one for each, and NaN for any that has no interval.

        >>> import coursekit as ck
        >>> fit = ck.bootstrap([94, 197, 16, 38, 99, 141, 23], statistic="mean", rng=1)
        >>> round(fit.p_value(null=fit.interval().high), 4)
        0.05
        """
        if self.statistic.outputs is None:
            value = self.statistic.neutral if null is None else null
            return p_value_of_interval(self, value, alternative)
        found = each_or_refusal(lambda fit: fit.p_value(null, alternative), self._outputs)
        return np.array([np.nan if isinstance(p, Exception) else p for p in found])

    def jackknife_after_bootstrap(
        self, of: str = "se", level: float = 0.95
    ) -> JackknifeAfterBootstrap:
        """How uncertain the bootstrap's own answer is: the standard error of a standard error.

        `of` is "se", "bias", or "low" or "high" for an end of the percentile interval at `level`.

        >>> import coursekit as ck
        >>> fit = ck.bootstrap([94, 197, 16, 38, 99, 141, 23], reps=100_000, rng=1)
        >>> round(fit.jackknife_after_bootstrap().se)
        6
        """
        return jackknife_after_bootstrap(self, of, level, self.data, self.shortcuts)

    def output(self, index: int) -> "Bootstrap":
        """The bootstrap of one of the several numbers that the statistic returns."""
        return replace(
            self,
            estimate=float(self.estimate[index]),
            replicates=self.replicates[:, index],
            statistic=self.statistic.output(index),
            _whole=(self, index),
        )

    def summary(self) -> list[str]:
        return report.bootstrap_summary(self, self._outputs)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the bootstrap distribution (of the first number, if there are several)."""
        return report.bootstrap_plot(self.output(0) if self.statistic.outputs else self, ax)

    @property
    def _outputs(self) -> list["Bootstrap"]:
        return [self.output(k) for k in range(len(self.statistic.outputs or ()))]
