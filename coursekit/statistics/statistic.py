"""What the library knows about a statistic, beyond its formula."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from coursekit.engine.aliases import Floats, Value
from coursekit.engine.computation import Computation, Formula, Moments
from coursekit.engine.resamples import Resamples
from coursekit.engine.samples import Sample


class Scale(NamedTuple):
    """A transformation and its inverse."""

    to: Formula = np.positive
    back: Formula = np.positive


class StandardError(NamedTuple):
    """A formula for the standard error, on a scale where it depends little on the parameter."""

    formula: Formula
    moments: Moments
    scale: Scale = Scale()


@dataclass(frozen=True, repr=False, kw_only=True)
class Statistic(Computation):
    """A formula with its traits. No method asks for a statistic's name, only for these."""

    label: str  # as it reads in a sentence
    outputs: tuple[str, ...] | None = None  # names, if it returns several numbers
    function: Callable[..., Any] | None = None  # the user's own, if it takes one resample a call

    # The data that it takes.
    groups: tuple[int, int | None] = (1, 1)  # the fewest and the most
    columns: int = 1
    of_categories: bool = False
    of_labels: bool = False  # whether its last column is a label of 0 or 1
    compares_columns: bool = False  # as against measuring how they are associated
    # Its other forms.
    against: Callable[[Any], "Statistic"] | None = None  # for one sample, given the null value
    of_differences: "Statistic | None" = None  # for pairs, if only their differences matter
    of_lagged_pairs: "Statistic | None" = None  # for a series, if it depends on the order

    # What it estimates.
    about: str = ""  # "mean", "median", "centre", "sd" or "slope": the null values it can test
    population: Callable[..., float] | None = None  # its value for SciPy distributions
    limits: tuple[float, float] = (-np.inf, np.inf)
    neutral: float = 0  # its value when there is no effect
    is_total: bool = False  # grows in proportion to n
    divisor_power: float = 0  # the power of n - 1 that it divides by, to undo a bias

    # Its intervals.
    se: StandardError | None = None
    variance_stabilising: Scale = Scale()  # the scale for the jackknife's interval
    intervals: tuple[str, ...] = ()  # the methods that measured best, for independent rows
    of_proportions: str = ""  # for 0s and 1s, which form of Wilson's interval it has
    is_smooth: bool = True  # whether the jackknife works for it

    # Its tests.
    is_standardised: bool = False  # a test statistic, which is not in the data's units
    is_distance: bool = False  # only large values count against the null hypothesis
    by_size: bool = False  # two-sided means "as far from 0", and not twice the smaller tail
    curve: str = ""  # the formula test that has its null distribution

    def __repr__(self) -> str:
        return f"<statistic: {self.label}>"

    def observe(self, sample: Sample) -> Value:
        """The value for the sample itself, which must be finite in one output at least."""
        value = self.of(sample)
        if np.isfinite(value).any():
            return value
        cause = "A denominator is zero, or the function returned NaN."
        if not self.is_custom:
            cause = "Its denominator is zero: a count is 0, or the values are constant (no spread)."
        raise ValueError(
            f"The {self.label} of the data is undefined ({value}). {cause} "
            "Choose a statistic that exists for these data, such as a mean or a difference."
        )

    def with_se(self) -> "Statistic":
        """The statistic and its standard error side by side, from the same resamples."""
        assert self.se is not None
        formula = partial(_side_by_side, self.formula, self.se.formula)
        moments = self.moments and self.moments + self.se.moments
        return replace(self, formula=formula, moments=moments, se=None)

    def output(self, index: int) -> "Statistic":
        """One of the several numbers that the statistic returns."""
        assert self.outputs is not None
        formula = partial(_one_output, self.formula, index)
        label = self.outputs[index]
        return replace(self, label=label, formula=formula, outputs=None, function=None)


def _side_by_side(first: Formula, second: Formula, *batches: Resamples) -> Floats:
    return np.column_stack([first(*batches), second(*batches)])


def _one_output(formula: Formula, index: int, *batches: Resamples) -> Floats:
    return formula(*batches)[:, index]
