"""The table of named statistics. The names follow R's infer."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from coursekit.engine.aliases import Floats
from coursekit.engine.checks import check_number
from coursekit.statistics import formulas as f
from coursekit.statistics import parameters as true
from coursekit.statistics.statistic import Scale, StandardError, Statistic

FIRST, SECOND, FOURTH = ((1, 0),), ((2, 0),), ((4, 0),)
BOTH = ((2, 0), (1, 1), (0, 2))
LOG = Scale(np.log, np.exp)


def _statistic(label: str, formula: Any, *kinds: dict[str, Any], **traits: Any) -> Statistic:
    shared = {name: value for kind in kinds for name, value in kind.items()}
    return Statistic(label=label, formula=formula, **shared | traits)


def t_against(null_mean: float) -> Statistic:
    """The one-sample t statistic."""
    return _statistic("t statistic", partial(f.one_sample_t, null_mean=null_mean), _T)


def t_of_sd_against(null_sd: float) -> Statistic:
    formula = partial(f.t_of_sd, null_sd=null_sd)
    return _statistic("t statistic of the standard deviation", formula, _TEST, about="sd")


def _z_against(p: float) -> Statistic:
    formula = partial(f.one_proportion_z, null_proportion=p)
    return replace(NAMED["z"], formula=formula, groups=(1, 1), against=None)


def _chi_square_against(probabilities: Floats) -> Statistic:
    formula = partial(f.chi_square_of_fit, probabilities=probabilities)
    return _statistic("chi-square statistic", formula, _TEST, is_distance=True, curve="Chisq")


# fmt: off
_MEAN: dict[str, Any] = {
    "moments": FIRST, "is_linear": True, "about": "mean", "intervals": ("t",), "curve": "t",
    "se": StandardError(f.se_of_mean, SECOND), "population": true.mean, "of_proportions": "one",
}
_TOTAL = {"is_total": True, "se": StandardError(f.se_of_total, SECOND), "curve": ""}
_BINARY = {"is_binary": True, "about": "", "moments": FIRST}
_SPREAD = {"moments": SECOND, "ignores_offset": True, "about": "sd", "variance_stabilising": LOG,
           "intervals": ("expanded t", "t"), "limits": (0, np.inf)}
_TWO = {"groups": (2, 2)}
_DIFFERENCE = {**_MEAN, **_TWO, "se": StandardError(f.se_of_diff_in_means, SECOND),
               "population": true.diff_in_means, "of_proportions": "difference"}
_RATIO = {**_TWO, "moments": FIRST, "population": true.ratio_of_means, "of_proportions": "ratio",
          "neutral": 1,
          "variance_stabilising": LOG}
_TEST = {"is_standardised": True}
_T = {**_TEST, "moments": SECOND, "about": "mean", "curve": "t"}
_MANY = {**_TEST, "groups": (2, None), "is_distance": True}
_TABLE = {"columns": 2, "ignores_offset": True, "about": "slope", "intervals": ("expanded",)}

_MEAN_DIFFERENCE = _statistic("difference in means", f.mean, _MEAN,
                              population=true.mean_difference, of_proportions="paired")

NAMED = {
    "mean": _statistic("mean", f.mean, _MEAN),
    "sum": _statistic("sum", f.total, _MEAN, _TOTAL),
    "prop": _statistic("proportion", f.proportion, _MEAN, _BINARY, curve="z", limits=(0, 1)),
    "count": _statistic("count", f.count, _MEAN, _TOTAL, _BINARY),
    "median": _statistic("median", f.median, quantiles=(0.5,), is_smooth=False, about="median",
                         population=true.median, intervals=("order",)),
    "iqr": _statistic("interquartile range", f.iqr, quantiles=(0.25, 0.75), is_smooth=False,
                      ignores_offset=True, population=true.iqr),
    # Logs would cover no better, and one outlier could then push the upper end into the millions.
    "sd": _statistic("standard deviation", f.sd, _SPREAD, population=true.sd, divisor_power=0.5,
                     se=StandardError(f.se_of_sd, FOURTH, Scale(back=partial(np.maximum, 0)))),
    "var": _statistic("variance", f.variance, _SPREAD, population=true.variance, divisor_power=1,
                      se=StandardError(f.se_of_sd, FOURTH, Scale(np.sqrt, f.variance_from_sd))),
    "autocorrelation": _statistic(
        "lag-one autocorrelation", f.autocorrelation, ignores_offset=True,
        population=true.autocorrelation,
        of_lagged_pairs=_statistic("lag-one autocorrelation", f.autocorrelation_of_pairs,
                                   columns=2, moments=((2, 0), (1, 1)))),

    "diff in means": _statistic("difference in means", f.diff_in_means, _DIFFERENCE,
                                ignores_offset=True, of_differences=_MEAN_DIFFERENCE),
    "diff in medians": _statistic("difference in medians", f.diff_in_medians, _TWO, about="median",
                                  quantiles=(0.5,), is_smooth=False, ignores_offset=True,
                                  population=true.diff_in_medians, intervals=("percentile",)),
    "ratio of means": _statistic("ratio of means", f.ratio_of_means, _RATIO),
    "diff in props": _statistic(
        "difference in proportions", f.diff_in_props, _DIFFERENCE, _BINARY, curve="z",
        of_differences=replace(_MEAN_DIFFERENCE, label="difference in proportions",
                               is_binary=True)),
    "ratio of props": _statistic("ratio of proportions", f.ratio_of_props, _RATIO, _BINARY),
    "odds ratio": _statistic("odds ratio", f.odds_ratio, _RATIO, _BINARY,
                             population=true.odds_ratio, of_proportions="odds"),

    "z": _statistic("z statistic", f.two_proportion_z, _TWO, _TEST, _BINARY, curve="z",
                    against=_z_against),
    "t": _statistic("Welch t statistic", f.welch_t, _TWO, _T, ignores_offset=True,
                    against=t_against,
                    of_differences=replace(t_against(0.0), label="paired t statistic",
                                           against=t_against)),
    "pooled t": _statistic("pooled t statistic", f.pooled_t, _TWO, _T, ignores_offset=True,
                           curve="pooled t"),
    "F": _statistic("F statistic", f.f_ratio, _T, _MANY, ignores_offset=True, curve="F"),
    "Chisq": _statistic("chi-square statistic", f.chi_square_of_groups, _MANY, of_categories=True,
                        curve="Chisq", against=_chi_square_against),

    "slope": _statistic("slope", f.slope, _TABLE, moments=((2, 0), (1, 1)), population=true.slope,
                        se=StandardError(f.se_of_slope, ((4, 0), (3, 1), (2, 2)))),
    "correlation": _statistic("correlation", f.correlation, _TABLE, moments=BOTH, limits=(-1, 1),
                              population=true.correlation,
                              variance_stabilising=Scale(np.arctanh, np.tanh)),  # Fisher's z
    "spearman": _statistic("rank correlation", f.spearman, _TABLE, ignores_offset=False,
                           intervals=("percentile",), limits=(-1, 1),
                           variance_stabilising=Scale(np.arctanh, np.tanh)),
    "auc": _statistic("area under the ROC curve", f.auc, columns=2, of_labels=True,
                      limits=(0, 1), neutral=0.5),
    "ratio of sums": _statistic("ratio of sums", f.ratio_of_sums, columns=2, compares_columns=True,
                                moments=((1, 0), (0, 1)), population=true.ratio_of_sums,
                                variance_stabilising=LOG, neutral=1),
}

# What a test uses when no statistic is named. See `schemes/nulls/exchangeable.py`.
_BY_SIZE = {**_TEST, "by_size": True}
WELCH_T = replace(NAMED["t"], by_size=True)
POOLED_T = replace(NAMED["pooled t"], by_size=True)
WELCH_F = replace(NAMED["F"], label="Welch F statistic", formula=f.welch_f)
WELCH_Z_OF_CLUSTERS = _statistic("z statistic of the clusters", f.welch_z_of_clusters,
                                 _BY_SIZE, moments=BOTH, about="mean")
WELCH_F_OF_CLUSTERS = _statistic("Welch F statistic of the clusters", f.welch_f_of_clusters,
                                 _MANY, moments=BOTH, about="mean")
STUDENTIZED_CORRELATION = _statistic("studentized correlation", f.studentized_correlation, _TABLE,
                                     _BY_SIZE, moments=((2, 2),))
T_OF_INFLUENCE = _statistic("t statistic", f.t_of_summed_means, _T, _BY_SIZE)
# fmt: on


def quantile(q: float) -> Statistic:
    """The statistic "q-th quantile", computed as `numpy.quantile` does by default.

    >>> import coursekit as ck
    >>> ck.bootstrap([1, 2, 3, 4, 10], statistic=ck.quantile(0.75), rng=1).estimate
    4.0
    """
    level = check_number(q, "q")
    if not 0 <= level <= 1:
        raise ValueError(f"q={q:g} is not between 0 and 1. For the 90th percentile, give 0.9.")
    return replace(
        NAMED["median"],
        label={0.0: "minimum", 1.0: "maximum"}.get(level, f"{level:g} quantile"),
        formula=partial(f.quantile, level=level),
        quantiles=(level,),
        about="median" if level == 0.5 else "",
        population=partial(true.quantile, q=level),
    )


def trimmed_mean(fraction: float) -> Statistic:
    """The statistic "mean of what is left when this fraction is cut from each end".

    >>> import coursekit as ck
    >>> ck.bootstrap([1, 2, 3, 4, 100], statistic=ck.trimmed_mean(0.2), rng=1).estimate
    3.0
    """
    cut = check_number(fraction, "fraction")
    if not 0 <= cut < 0.5:
        raise ValueError(
            f"fraction={cut:g} is not from 0 up to 0.5. To cut 10% from each end, give 0.1."
        )
    return Statistic(
        label=f"{100 * cut:g}% trimmed mean",
        formula=partial(f.trimmed_mean, fraction=cut),
        about="centre",
        population=partial(true.trimmed_mean, fraction=cut),
    )
