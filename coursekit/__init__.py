"""Resampling inference: permutation tests, the bootstrap and the jackknife.

>>> import coursekit as ck
>>> ck.bootstrap([2, 4, 9], statistic="mean", rng=1).estimate
5.0
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from coursekit import datasets, theory
from coursekit.datasets import from_counts, read_table
from coursekit.methods.bootstrap import Bootstrap, bootstrap
from coursekit.methods.bootstrap_tests import bootstrap_test
from coursekit.methods.jackknife import Jackknife, jackknife
from coursekit.methods.modes import (
    count_modes,
    critical_bandwidth,
    kernel_density,
    multimodality_test,
)
from coursekit.methods.permutation import permutation_test
from coursekit.methods.simulation import simulation_test
from coursekit.methods.testing import HypothesisTest
from coursekit.pipeline import rep_sample_n, specify
from coursekit.reports.interval import Interval, NoInterval
from coursekit.schemes import (
    Clusters,
    MovingBlocks,
    Parametric,
    Residuals,
    Smoothed,
    StationaryBlocks,
    Strata,
    Wild,
)
from coursekit.statistics import quantile, trimmed_mean
from coursekit.studies import coverage_study, power_study, sampling_distribution

if TYPE_CHECKING:
    from coursekit import explore, plots

__all__ = [
    "Bootstrap",
    "Clusters",
    "HypothesisTest",
    "Interval",
    "Jackknife",
    "MovingBlocks",
    "NoInterval",
    "Parametric",
    "Residuals",
    "Smoothed",
    "StationaryBlocks",
    "Strata",
    "Wild",
    "bootstrap",
    "bootstrap_test",
    "count_modes",
    "coverage_study",
    "critical_bandwidth",
    "datasets",
    "explore",
    "from_counts",
    "jackknife",
    "kernel_density",
    "multimodality_test",
    "permutation_test",
    "plots",
    "power_study",
    "quantile",
    "read_table",
    "sampling_distribution",
    "rep_sample_n",
    "simulation_test",
    "specify",
    "theory",
    "trimmed_mean",
]


def __getattr__(name: str) -> ModuleType:
    # Matplotlib and the widgets are slow to load, so they wait until they are used.
    if name in ("explore", "plots"):
        return import_module(f"coursekit.{name}")
    raise AttributeError(f"module 'coursekit' has no attribute {name!r}")
