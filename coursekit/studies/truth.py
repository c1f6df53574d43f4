"""The true value of a statistic's parameter in a population, where it can be computed."""

import math
from typing import Any

import numpy as np

from coursekit.statistics import Statistic, prepare
from coursekit.studies.populations import Population, Sizes


def true_value(population: Population, statistic: Any, theta: Statistic, n: Sizes) -> float | None:
    """The parameter that `theta`, the prepared `statistic`, estimates; or None if unknown."""
    data, models = ([getattr(s, kind) for s in population.sources] for kind in ("data", "model"))
    if theta.is_standardised:
        return None
    if theta.population and (None not in models or theta.of_lagged_pairs and None not in data):
        with np.errstate(all="ignore"):
            value = theta.population(*models) * (n[0] if theta.is_total else 1)
    elif None not in data:
        whole, theta = prepare(tuple(data), statistic)
        value, rows = theta.of(whole), whole[0].n
        # Drawing with replacement makes the rows a distribution, whose variance divides by N.
        value *= ((rows - 1) / rows) ** (theta.divisor_power * population.replace)
        value *= n[0] / rows if theta.is_total else 1
    else:
        return None
    return float(value) if np.ndim(value) == 0 and math.isfinite(value) else None
