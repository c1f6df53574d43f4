"""Jackknife-after-bootstrap: the standard error of a bootstrap answer (chapter 5).

The resamples that happen to omit observation i are a bootstrap of the sample without it,
so the jackknife of a bootstrap needs no new resamples.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from coursekit.engine.aliases import Floats
from coursekit.engine.checks import MAX_REPS, check_level, choose
from coursekit.engine.leave_out import leave_each_out
from coursekit.engine.omissions import replicates_and_omissions
from coursekit.engine.resamples import quantiles_of_sorted
from coursekit.methods.intervals.fit import Fit
from coursekit.methods.jackknife import Jackknife
from coursekit.reports import estimates as report
from coursekit.reports.text import percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FEWEST_OMITTING = 20

# From replicates and the estimate: an answer, and its Monte Carlo variance.
Answer = Callable[[Floats, float], tuple[float, float]]


def jackknife_after_bootstrap(
    fit: Fit, of: str, level: float, data: str, shortcuts: bool
) -> "JackknifeAfterBootstrap":
    """Efron and Tibshirani, section 19.4."""
    answer, name = _choose_answer(fit, of, level)
    sampler = fit.scheme.sampler(fit.sample, fit.statistic if shortcuts else None)
    if not sampler.has_counts:  # That shortcut never chose rows, so full resamples take its place.
        sampler = fit.scheme.sampler(fit.sample)
    units = [fit.scheme.units(group) for group in fit.sample]
    replicates, omits = replicates_and_omissions(fit.statistic, sampler, units, fit.reps, fit.seed)
    estimates, strata = leave_each_out(fit.sample, fit.statistic, units)
    answers, variances, quantiles = [], [], []
    for omitted, estimate in zip(omits, estimates, strict=True):
        kept = np.sort(replicates.compress(omitted & np.isfinite(replicates)))
        if len(kept) < FEWEST_OMITTING:
            raise ValueError("Too few resamples omit each observation. Use reps=10_000 or more.")
        value, variance = answer(kept, estimate)
        answers.append(value)
        # The subsets overlap, and the noise that they share cancels in the jackknife.
        variances.append(variance * (1 - len(kept) / fit.reps))
        quantiles.append(quantiles_of_sorted(kept, report.PLOTTED_LEVELS) - kept.mean())

    n, defined = np.bincount(strata)[strata], fit.replicates[np.isfinite(fit.replicates)]
    influence = Jackknife(fit.estimate, estimates, strata, "").influence
    overall = np.quantile(defined, report.PLOTTED_LEVELS) - defined.mean()
    result = JackknifeAfterBootstrap(
        fit.se if answer is _se else answer(defined, fit.estimate)[0],
        np.array(answers),
        strata,
        f"{name} of the {fit.statistic.label}",
        data,
        noise=float(np.sum((n - 1) / n * np.array(variances))),
        diagnostic=(influence, np.array(quantiles), overall),
    )
    _check_noise(result, fit)
    return result


@dataclass(frozen=True, eq=False, repr=False)
class JackknifeAfterBootstrap(Jackknife):
    """A jackknife whose `estimate` is a bootstrap answer, such as a standard error.

    >>> import coursekit as ck
    >>> fit = ck.bootstrap([94, 197, 16, 38, 99, 141, 23], rng=1)
    >>> after = fit.jackknife_after_bootstrap()
    >>> after.estimate == fit.se, len(after.replicates)
    (True, 7)
    """

    noise: float = 0.0  # the part of the jackknife variance that is only Monte Carlo error
    diagnostic: tuple[Floats, ...] = field(default=())

    @property
    def raw_se(self) -> float:
        """The standard error before Monte Carlo noise is taken out."""
        return super().se

    @property
    def se(self) -> float:
        """The standard error of the bootstrap answer."""
        return math.sqrt(self.raw_se**2 - self.noise)

    def summary(self) -> list[str]:
        return report.after_bootstrap_summary(self)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw how the bootstrap distribution changes when each observation is omitted."""
        return report.after_bootstrap_plot(self, ax)


def _se(replicates: Floats, estimate: float) -> tuple[float, float]:
    squares = (replicates - replicates.mean()) ** 2
    variance = squares.var() / (4 * squares.mean() * len(squares)) if squares.any() else 0.0
    return float(replicates.std(ddof=1)), float(variance)


def _bias(replicates: Floats, estimate: float) -> tuple[float, float]:
    return float(replicates.mean() - estimate), float(replicates.var() / len(replicates))


def _quantile(replicates: Floats, estimate: float, q: float) -> tuple[float, float]:
    # The share of replicates below a point has a binomial error, which moves the quantile.
    step = math.sqrt(q * (1 - q) / len(replicates))
    levels = np.clip([q - 2 * step, q, q + 2 * step], 0, 1)
    below, value, above = quantiles_of_sorted(np.sort(replicates), levels)
    return float(value), float((above - below) / 4) ** 2


def _choose_answer(fit: Fit, of: str, level: float) -> tuple[Answer, str]:
    if fit.statistic.outputs:
        raise ValueError("The statistic returns several numbers. Choose one with fit.output(0).")
    if not fit.scheme.draws_units:
        raise ValueError(
            "Jackknife-after-bootstrap needs resamples that omit whole observations or clusters, "
            "which this scheme does not draw. Repeat the bootstrap on each reduced sample instead."
        )
    level, interval = check_level(level), f"{percent(level)} percentile interval"
    answers: dict[str, tuple[Answer, str]] = {
        "se": (_se, "standard error"),
        "bias": (_bias, "bias"),
        "low": (partial(_quantile, q=(1 - level) / 2), f"low end of the {interval}"),
        "high": (partial(_quantile, q=(1 + level) / 2), f"high end of the {interval}"),
    }
    return answers[choose(of, answers, "of")]


def _check_noise(result: JackknifeAfterBootstrap, fit: Fit) -> None:
    n, signal = len(result.replicates), result.raw_se**2 - result.noise
    typical = fit.se**2 / (2 * n)  # the variance of a mean's SE, for normal data
    # The noise is itself known only to about sqrt(2 / n) of its size. Where it would hide a
    # typical signal, what stands above it is most likely chance, so ask for more evidence.
    margin = (1.5 if result.noise < 4 * typical else 4) * math.sqrt(2 / n)
    if signal >= result.noise * max(0.2, margin):
        return
    needed = fit.reps * max(4, 2 * result.noise / max(signal, typical))
    needed = round(float(f"{needed:.1g}"))
    beyond = ", which is past the limit" if needed > MAX_REPS else ""
    raise ValueError(
        f"With {fit.reps:,} resamples, Monte Carlo noise swamps the uncertainty in the "
        f"{result.label}. Seeing it would take about reps={needed:_} or more{beyond}."
    )
