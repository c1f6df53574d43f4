"""Statistics: the named ones with their traits, and the user's own functions."""

from coursekit.statistics.matching import find_statistic, prepare
from coursekit.statistics.named import NAMED, quantile, trimmed_mean
from coursekit.statistics.statistic import Statistic

__all__ = ["NAMED", "Statistic", "find_statistic", "prepare", "quantile", "trimmed_mean"]
