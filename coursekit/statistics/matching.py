"""Finding the statistic that the user means, and the one check that it fits the data."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Floats
from coursekit.engine.checks import choose
from coursekit.engine.computation import Formula
from coursekit.engine.grouping import joined, suggested_orders
from coursekit.engine.resamples import Resamples, Selected, evenly
from coursekit.engine.samples import Group, Sample
from coursekit.statistics import formulas
from coursekit.statistics.custom import UNDEFINED, from_function
from coursekit.statistics.named import NAMED
from coursekit.statistics.probing import needs_pairs, with_labels_if_read
from coursekit.statistics.statistic import Statistic

MAX_CELLS = 10_000


def find_statistic(statistic: Any, argument: str = "statistic") -> Statistic | Callable[..., Any]:
    """The named statistic, or the user's function unchanged."""
    if statistic is np.mean or statistic is np.median:
        return NAMED[statistic.__name__]
    if isinstance(statistic, str):
        return NAMED[choose(statistic, NAMED, argument)]
    if not callable(statistic):
        raise TypeError(
            f"{argument} must be a name such as 'mean', or a function. "
            f"Pass the function itself, without calling it: {argument}=np.std, not np.std(x)."
        )
    return statistic


def prepare(sample: Sample, statistic: Any, vectorized: bool = False) -> tuple[Sample, Statistic]:
    """Check that the statistic suits the sample, and return both, ready for the engine.

    Pairs become differences where that is all the statistic uses, and labels become codes.
    """
    found = find_statistic(_default_for(sample) if statistic is None else statistic)
    if not isinstance(found, Statistic):
        check_order_given(sample)
        sample = sample if vectorized else with_labels_if_read(found, sample)
        found = from_function(found, sample, vectorized)
        if needs_pairs(found, sample):
            raise ValueError(
                "Your function matches the samples position by position, but separate arguments "
                "are independent groups, each resampled on its own. Add paired=True."
            )
    if found.is_custom:
        return sample, found
    widths = [len(group.raw_columns) for group in sample]
    if found.of_categories:
        return _coded(sample, found, widths)
    if found.against and not found.is_binary and widths == [1]:
        return sample, replace(found.against(0.0), against=found.against)
    if found.is_binary:
        _check_binary([x for group in sample for x in group.columns], found)
    if found.groups[0] == 2 and widths in ([2], [1, 1]) and sample[0].origin.rows is None:
        _check_not_labels(sample, found)
    if found.groups == (2, 2) and widths == [2]:
        return _paired(sample[0], found)
    _check_shape(found, sample, widths)
    if found.of_labels:
        _check_binary([sample[0].columns[-1]], found, "a score, then a label of ")
    if not found.is_distance:
        check_order_given(sample)
    return sample, found


def check_order_given(sample: Sample) -> None:
    """The sign of a difference must not rest on how its labels happen to be spelled."""
    if len(sample) == 2 and not sample[0].origin.is_ordered:
        labels = [group.origin.label for group in sample]
        raise ValueError(f"Say which group comes first. Give {suggested_orders(labels)}.")


def on_joined_table(sample: Sample, statistic: Statistic) -> tuple[Sample, Statistic]:
    """The groups as one table, for a scheme under which their sizes vary."""
    ranks = [group.origin.rank for group in sample]
    if statistic.is_custom and statistic.function is None:
        raise ValueError(
            "Under this scheme the groups vary in size, so their resamples cannot be stacked. "
            "Leave out vectorized=True."
        )
    table = (joined(sample),)
    if statistic.function:
        function = partial(_call_on_groups, statistic.function, ranks)
        return table, replace(from_function(function, table, False), label=statistic.label)
    formula = partial(evenly, partial(_of_groups, statistic.formula, sample, ranks))
    # The shortcuts and the formulas for intervals read separate groups.
    plain: dict[str, Any] = {"moments": (), "quantiles": (), "se": None, "of_proportions": ""}
    return table, replace(statistic, formula=formula, ignores_offset=False, **plain)


def _ranks_of(indicators: Any) -> Any:
    return sum(rank * column for rank, column in enumerate(indicators, start=1))


def _of_groups(formula: Formula, sample: Sample, ranks: list[int], table: Resamples) -> Floats:
    *indicators, values = table.columns
    rank_of_row = _ranks_of(indicators)
    return formula(*(Selected(sample[0], values, rank_of_row == rank) for rank in ranks))


def _call_on_groups(function: Callable[..., Any], ranks: list[int], *parts: Any) -> Any:
    *indicators, data = parts
    groups = [data[_ranks_of(indicators) == rank] for rank in ranks]
    return function(*groups) if all(map(len, groups)) else UNDEFINED


def _default_for(sample: Sample) -> str:
    widths = [len(group.raw_columns) for group in sample]
    if widths == [1]:
        return "mean"
    if widths == [1, 1] or (widths == [2] and len(sample[0].parts) == 2):
        return "diff in means"
    raise ValueError(
        "Say what to compute from these data with statistic=, "
        "for example 'correlation', 'slope', 'F' or a function of your own."
    )


def _check_shape(statistic: Statistic, sample: Sample, widths: list[int]) -> None:
    fewest, most = statistic.groups
    if most == statistic.columns == 1 and len(sample[0].parts) == 2:
        raise ValueError(
            f"The {statistic.label} takes one column, but these are pairs. Pass their differences "
            "as one sample, or choose a statistic that compares them, such as 'diff in means'."
        )
    if statistic.columns == 2 and widths == [1, 1]:
        raise ValueError(
            f"The {statistic.label} needs pairs, but separate arguments are independent groups. "
            "Pass one table of two columns, or add paired=True."
        )
    if not fewest <= len(widths) <= (most or len(widths)):
        needs = {1: "one sample", 2: "two samples"}[fewest] + ("" if most else " or more")
        raise ValueError(
            f"The {statistic.label} takes {needs}, and was given {len(widths)}. Pass each group as "
            "a separate argument, and choose a statistic such as 'mean' for one, "
            "'diff in means' for two or 'F' for several."
        )
    if wrong := [width for width in widths if width != statistic.columns]:
        needs = "one column" if statistic.columns == 1 else "a table of two columns, x then y"
        example = "table['a']" if statistic.columns == 1 else "table[['x', 'y']]"
        raise ValueError(
            f"The {statistic.label} takes {needs}, but the data have {wrong[0]}. "
            f"Choose with {example}."
        )


def _check_binary(columns: list[Floats], statistic: Statistic, before: str = "") -> None:
    for x in columns:
        if len(others := x[(x != 0) & (x != 1)]):
            raise ValueError(
                f"The {statistic.label} needs {before}0s and 1s (or False and True), but the data "
                f"hold {others[0]:g}. Say what counts as a success, as in values == {others[0]:g}."
            )


def _check_not_labels(sample: Sample, statistic: Statistic) -> None:
    """Refuse to compare a column of values with the column that says which group each is in."""
    first, second = (x for group in sample for x in group.raw_columns)
    is_table = len(sample) == len(sample[0].parts) == 1
    if len(first) != len(second) or not (is_table or "b" in (first.dtype.kind, second.dtype.kind)):
        return
    shares = sorted(np.isin(x, (0, 1)).mean() for group in sample for x in group.columns)
    if shares[0] < 0.1 and shares[1] == 1:
        raise ValueError(
            "One column holds only 0s and 1s (or False and True), so it seems to label groups, "
            f"but the {statistic.label} would take it for measurements. Pass the values, with "
            "by=label and order=(1, 0). If the columns really are paired measurements, pass them "
            "as two arguments of numbers, with paired=True."
        )


def _paired(pairs: Group, statistic: Statistic) -> tuple[Sample, Statistic]:
    if form := statistic.of_differences:
        form = form if pairs.is_binary else replace(form, of_proportions="")
        return (pairs.differences(),), replace(form, compares_columns=True)
    if statistic.is_standardised:
        raise ValueError(
            f"The {statistic.label} is for independent groups. For pairs, use statistic='t'."
        )
    return (pairs,), Statistic(
        label=statistic.label,
        formula=partial(formulas.of_columns, statistic.formula),
        columns=2,
        compares_columns=True,
        is_binary=statistic.is_binary,
        is_smooth=statistic.is_smooth,
        about=statistic.about,
        neutral=statistic.neutral,
        variance_stabilising=statistic.variance_stabilising,
    )


def _coded(sample: Sample, chi_square: Statistic, widths: list[int]) -> tuple[Sample, Statistic]:
    columns = [np.asarray(column, dtype=object) for group in sample for column in group.raw_columns]
    if widths == [2]:
        (x, rows), (y, kinds) = map(pd.factorize, columns)
        shape = (len(rows), len(kinds))
        formula = partial(formulas.chi_square_of_table, shape=shape)
        coded: Sample = (Group((x, y), origin=sample[0].origin),)
        chi_square = replace(chi_square, formula=formula, groups=(1, 1), columns=2)
    else:
        _check_shape(chi_square, sample, widths)
        codes, kinds = pd.factorize(np.concatenate(columns))
        shape = (len(sample), len(kinds))
        parts = np.split(codes, np.cumsum([group.n for group in sample])[:-1])
        coded = tuple(Group((x,), origin=g.origin) for x, g in zip(parts, sample, strict=True))
        chi_square = replace(chi_square, formula=partial(chi_square.formula, kinds=len(kinds)))
    if shape[0] * shape[1] > MAX_CELLS:
        raise ValueError(
            f"These data make a table of {shape[0]:,} by {shape[1]:,} categories, past the limit "
            f"of {MAX_CELLS:,} cells. Chi-square is for categories: for numbers, use another "
            "statistic."
        )
    return coded, chi_square
