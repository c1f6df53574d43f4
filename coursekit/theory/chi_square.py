"""Pearson's chi-square tests: goodness of fit, and independence."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from coursekit.engine.checks import check_level
from coursekit.engine.intake import as_sample
from coursekit.reports.text import listed
from coursekit.statistics.matching import MAX_CELLS
from coursekit.theory import conditions
from coursekit.theory.result import TheoryTest, from_curve


def chi_square_test(
    x: Any = None, y: Any = None, *, counts: Any = None, p: Any = None
) -> TheoryTest:
    """Test whether categories have the probabilities `p`, or two variables are independent.

    Pass one column of categories, or two; or pass `counts`, as a dict, list or two-way table.
    `p` maps each category to its probability; by default they are equally likely. There is no
    continuity correction.

    >>> import coursekit as ck
    >>> promotions = ck.datasets.load("promotions")
    >>> round(ck.theory.chi_square_test(promotions.gender, promotions.decision).statistic, 3)
    5.169
    >>> ck.theory.chi_square_test(counts={"a": 30, "b": 70}, p={"b": 0.8, "a": 0.2}).statistic
    6.25
    """
    from scipy import stats

    if (x is None) == (counts is None) or (x is None and y is not None):
        raise TypeError("Pass either columns of categories, or counts=, but not both.")
    if counts is None:
        counts = _count(x, y, p)
    observed = _check_counts(counts)
    if observed.ndim == 1:
        observed, expected = _expected_from(p, observed, hasattr(counts, "keys"))
        freedom, name = len(observed) - 1, "goodness of fit"
        claim = "the categories " + ("are equally likely" if p is None else "have probabilities p")
        if p is None and len(empty := observed.index[observed == 0]):
            claim += f", including {listed([repr(label) for label in empty])} (never seen)"
    else:
        if p is not None:
            raise ValueError("p= is for one variable. To test independence, leave it out.")
        # A category that never occurs is no part of the table.
        observed = observed.loc[observed.any(axis=1), observed.any(axis=0)]
        expected = 0 * observed + stats.contingency.expected_freq(observed)
        rows, columns = observed.shape
        freedom, name = (rows - 1) * (columns - 1), f"independence in a {rows} by {columns} table"
        claim = "the two variables are independent"
    if freedom == 0:
        raise ValueError(
            "A variable is constant: it has only one category, so there is nothing to compare. "
            "For goodness of fit, list every possible category in p=."
        )
    remedy = "Simulate the null distribution instead, with ck.specify."
    return from_curve(
        np.sum(np.asarray((observed - expected) ** 2 / expected)),
        stats.chi2(freedom),
        "greater",
        [conditions.independence(), conditions.enough_counts(expected.to_numpy(), 5, remedy)],
        freedom,
        title=f"Chi-square test of {name}, from {observed.to_numpy().sum():,.0f} observations",
        null_hypothesis=claim,
        label="chi-square statistic",
        expected=expected,
    )


def check_probabilities(p: Any, seen: Any) -> dict[Any, float]:
    """Probabilities by label, which cover the categories that were seen and add up to 1."""
    given = {label: check_level(value, f"p[{label!r}]") for label, value in p.items()}
    if missing := [label for label in seen if label not in given]:
        raise ValueError(
            f"p has no probability for {missing[0]!r}, which is in the data. It names "
            f"{list(given)}. Check the spelling, and give one for every category."
        )
    if abs((total := sum(given.values())) - 1) > 1e-6:
        raise ValueError(
            f"The probabilities add up to {total:.7g}, not 1. Write them as fractions, such as 1/3."
        )
    return {label: value / total for label, value in given.items()}


def _expected_from(p: Any, observed: pd.Series, is_labelled: bool) -> tuple[pd.Series, pd.Series]:
    if p is None:
        return observed, 0 * observed + observed.mean()
    if hasattr(p, "keys") != is_labelled or not (is_labelled or np.shape(p) == observed.shape):
        raise ValueError(
            "Categories are matched by label, so give p as a dict, such as {'a': 0.2, 'b': 0.8}. "
            "A plain list of counts takes a plain list of as many probabilities."
        )
    seen = observed.index[observed > 0].tolist()
    chances = pd.Series(check_probabilities(p if is_labelled else dict(enumerate(p)), seen))
    by_label = observed.to_dict()
    matched = pd.Series([by_label.get(label, 0.0) for label in chances.index], chances.index)
    return matched, chances * observed.sum()


def _count(x: Any, y: Any, p: Any) -> Any:
    """Count the categories, unless `x` is plainly counts already."""
    if y is None and _is_counts(x):
        return x
    (group,) = as_sample([x] if y is None else [x, y], paired=y is not None)
    columns = [pd.Series(column).reset_index(drop=True) for column in group.raw_columns]
    are_numbers = any(column.dtype.kind in "iuf" for column in columns)
    named_by_p = len(columns) == 1 and hasattr(p, "keys")
    if len(columns) > 2 or (are_numbers and y is None and not named_by_p):
        raise ValueError(
            "These could be counts or categories. Pass counts as counts=..., with any labels as "
            "the index. Pass categories as one column or two; mark numbers that are only labels "
            "with .astype('category')."
        )
    if np.prod([column.nunique() for column in columns]) > MAX_CELLS:
        raise ValueError(
            f"These data make a table of more than {MAX_CELLS:,} cells. Chi-square is for "
            "categories: group the values first, for example with pd.cut."
        )
    return columns[0].value_counts(sort=False) if len(columns) == 1 else pd.crosstab(*columns)


def _is_counts(x: Any) -> bool:
    """A dict, nested lists of numbers, or what `value_counts` or `crosstab` returns."""
    if isinstance(x, pd.Series):
        return x.name == "count" and x.index.dtype.kind == "O"
    if isinstance(x, pd.DataFrame):
        return x.columns.name is not None and x.index.name is not None
    return isinstance(x, Mapping) or (
        isinstance(x, list | np.ndarray) and np.ndim(x) == 2 and np.asarray(x).dtype.kind in "iuf"
    )


def _check_counts(counts: Any) -> Any:
    (group,) = as_sample([pd.Series(counts) if isinstance(counts, Mapping) else counts], least=1)
    values = np.column_stack(group.columns)
    if (values < 0).any() or (values != np.rint(values)).any() or not values.any():
        raise ValueError(
            "Counts must be whole numbers from 0 up, and not all 0. "
            "Give the number in each category, not a percentage or a share."
        )
    (part,) = group.parts
    table = (pd.Series if part.ndim == 1 else pd.DataFrame)(part).astype(float)
    if not table.index.is_unique:
        raise ValueError("A category is listed twice. Add its counts together first.")
    if table.ndim == 2 and min(table.shape) > 2 and _ends_with_totals(values):
        raise ValueError("The last row and column are totals. Leave them out of the table.")
    return table


def _ends_with_totals(table: np.ndarray) -> bool:
    return all((side[:-1].sum(axis=0) == side[-1]).all() for side in (table, table.T))
