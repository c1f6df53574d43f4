"""observe and fit: the statistic that the user asked for, and the sample that it is computed on."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Floats, Value
from coursekit.engine.resamples import evenly
from coursekit.engine.samples import Sample, centred
from coursekit.pipeline.hypothesize import Hypothesis
from coursekit.pipeline.variables import Variable, Variables
from coursekit.statistics import NAMED, Statistic, find_statistic, prepare, regression


class Measure(NamedTuple):
    sample: Sample
    statistic: Statistic
    coding: Floats | None = None  # a number for each category of the response, if not its code

    def observe(self, index_name: str | None = None) -> Value:
        """The statistic of the data."""
        sample, theta, _ = self
        value = theta.observe(centred(sample) if theta.ignores_offset else sample)
        return (
            pd.Series(value, pd.Index(theta.outputs, name=index_name)) if theta.outputs else value
        )


def measure(
    variables: Variables, null: Hypothesis | None, stat: Any, order: Any, in_groups: bool
) -> Measure:
    """Check that the statistic suits the variables. `in_groups` is for a function of the table."""
    theta = find_statistic(stat, "stat")
    if not isinstance(theta, Statistic):
        return _of_function(variables, theta, order, in_groups)
    _check_suits(variables, theta)
    if order is not None and not (variables.has_groups and theta.groups == (2, 2)):
        raise ValueError(f"The {theta.label} has no order of groups. Leave out order=.")
    by_success = theta.is_binary or theta.of_labels or bool(null and null.kind == "p of success")
    if by_success and variables.success is None:
        raise ValueError(
            f"The {theta.label} needs to know what to count. Give specify a success=, "
            f"from {variables.response.describe()}."
        )
    coding = variables.is_success if by_success else None
    sample = variables.sample(variables.has_groups, coding, order)
    if variables.explanatory or not theta.against:
        return Measure(*prepare(sample, theta), coding)
    if null is None or (against := null.distance(theta)) is None:
        raise ValueError(
            f"For one variable, the {theta.label.removeprefix('Welch ')} is a distance from a null "
            f"value. State it first: .hypothesize('point', {'mu' if theta.about else 'p'}=...)."
        )
    return Measure(sample, against, coding)


def coefficients(variables: Variables, in_groups: bool) -> Measure:
    """The statistic "intercept and slopes", if the data determine them."""
    if not variables.explanatory:
        raise ValueError('A fit needs explanatory variables, as in "y ~ x1 + x2".')
    is_logistic = variables.response.levels is not None
    if is_logistic and variables.success is None:
        raise ValueError(
            f"The response is {variables.response.describe()}. For a logistic regression, give "
            "specify the success= whose log odds are to be modelled."
        )
    of_table = partial(variables.of_table, partial(regression.coefficients, is_logistic), in_groups)
    theta = Statistic(
        label="logistic " * is_logistic + "regression coefficients",
        formula=partial(evenly, of_table),
        outputs=("intercept", *variables.terms),
        of_labels=is_logistic,
        # A logistic coefficient is biased away from 0, which only BCa corrects.
        intervals=("expanded bca",) if is_logistic else NAMED["slope"].intervals,
    )
    coding = variables.is_success if is_logistic else None
    sample = variables.sample(in_groups, coding)
    if np.isnan(theta.of(sample)).any():
        separated = ", or the variables predict some outcomes perfectly" if is_logistic else ""
        raise ValueError(
            "The data do not determine the coefficients: there are too few rows, or one term is a "
            f"combination of the others{separated}. Leave a variable out, or merge rare categories."
        )
    return Measure(sample, theta, coding)


def _suits(variables: Variables, theta: Statistic) -> bool:
    of_categories = theta.is_binary or theta.of_categories or theta.of_labels
    if of_categories != (variables.response.levels is not None):
        return False
    if not variables.explanatory:
        return bool(theta.against) or theta.groups[0] == theta.columns == 1
    if not variables.has_groups:
        return theta.columns == 2 and not theta.compares_columns
    groups, (fewest, most) = len(variables.explanatory[0].labels), theta.groups
    return 1 < fewest <= groups <= (most or groups)


def _check_suits(variables: Variables, theta: Statistic) -> None:
    if len(variables.explanatory) > 1:
        raise ValueError("With several explanatory variables, use .fit(), or your own function.")
    if _suits(variables, theta):
        return
    if variables.response.levels is None and (theta.is_binary or theta.of_labels):
        fix = "To count one value of the response, give specify a success=."
    elif variables.has_groups and theta.groups == (2, 2) and len(variables.terms) > 1:
        fix = "To compare two groups, keep only their rows."
    elif variables.explanatory and not variables.has_groups and theta.groups[0] == 2:
        fix = "If the numbers only label groups, convert them with .astype('category')."
    else:
        fix = "A formula reads 'response ~ explanatory'."
    names = ", ".join(repr(name) for name, each in NAMED.items() if _suits(variables, each))
    raise ValueError(
        f"The {theta.label} does not suit these variables. {variables.describe()} "
        f"Use {names or '.fit()'} or your own function. {fix}"
    )


def _of_function(
    variables: Variables, function: Callable[..., Any], order: Any, in_groups: bool
) -> Measure:
    """It gets the one column; or, given an order, the two groups' responses; or the table."""
    if order is not None and not (variables.has_groups and len(variables.terms) == 1):
        raise ValueError("order= is for an explanatory variable with two groups. Leave it out.")
    try:
        inspect.signature(function).bind(*range(1 if order is None else 2))
    except ValueError:  # some built-in functions do not declare their arguments
        pass
    except TypeError:
        raise TypeError(
            "With order=, your function takes two arguments: the two groups' responses. "
            "Without it, one: the table, or the column if there is only one variable."
        ) from None
    if variables.explanatory and order is None:
        labelled = partial(_on_table, function, variables, in_groups)
        order = variables.explanatory[0].labels if in_groups else None
    else:
        labelled, in_groups = partial(_on_columns, function, variables.response), order is not None
    labelled.__name__ = getattr(function, "__name__", "<lambda>")  # type: ignore[attr-defined]
    return Measure(*prepare(variables.sample(in_groups, None, order), labelled))


def _on_table(
    function: Callable[..., Any], variables: Variables, in_groups: bool, *arrays: Any
) -> Any:
    return function(variables.frame(variables.as_table(arrays, in_groups)))


def _on_columns(function: Callable[..., Any], y: Variable, *arrays: Any) -> Any:
    return function(*(pd.Series(y.decode(values), name=y.name) for values in arrays))
