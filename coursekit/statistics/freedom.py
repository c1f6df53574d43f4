"""How well a standard error is itself known, when a few values dominate it."""

import numpy as np

from coursekit.engine.aliases import Floats

# No tail is narrowed further than this, or an interval's end would rest on a single replicate.
MOST_WIDENING = 25


def degrees_of_freedom(influence: Floats) -> float:
    """Satterthwaite's rule: n - 1 for normal influence values, and fewer for heavy-tailed ones."""
    n, deviations = len(influence), influence - influence.mean()
    squares = (deviations / (np.abs(deviations).max() or 1)) ** 2
    if squares.var() == 0:
        return n - 1.0
    return float(min(n - 1, 2 * n * squares.mean() ** 2 / squares.var()))
