"""The p-value: the share of the null distribution that is at least as extreme (chapter 2)."""

import math

from coursekit.engine.replicates import Replicates


def tail(null: Replicates, alternative: str) -> float:
    """The chance of a value at least as high ("greater") or as low ("less") as the observed one.

    Ties and undefined values count as extreme.
    """
    b = len(null) - (null.below if alternative == "greater" else null.above)
    if null.exact:
        return b / len(null)
    # Under the null hypothesis the data are one more draw, so the p-value is never 0.
    return (b + 1) / (len(null) + 1)


def p_value(null: Replicates, alternative: str, by_size: bool = False) -> float:
    """Two-sided means twice the smaller tail or, `by_size`, as far from 0 on either side."""
    if alternative != "two-sided":
        return tail(null, alternative)
    if by_size:
        return tail(abs(null), "greater")
    return min(1.0, 2 * min(tail(null, "less"), tail(null, "greater")))


def monte_carlo_error(p: float, null: Replicates, is_doubled: bool = False) -> float:
    """A tail is a proportion of B random draws, so it has a proportion's standard error."""
    sides = 2 if is_doubled else 1
    return 0.0 if null.exact else sides * math.sqrt(p / sides * (1 - p / sides) / len(null))
