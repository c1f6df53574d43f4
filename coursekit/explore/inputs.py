"""The data that an explorer draws: a user's, once checked, or the mice."""

import pandas as pd

from coursekit import datasets
from coursekit.engine.aliases import Floats
from coursekit.engine.intake import as_sample
from coursekit.engine.samples import Group, Sample
from coursekit.reports.text import as_label


def drawable(
    *data: object, pairs: bool = False, fewest: int = 2, most: int | None = None
) -> Sample:
    """A group for each argument, if it has one column (or ``pairs``) and rows that will fit."""
    sample = as_sample(data, least=fewest)
    for group in sample:
        if (width := len(group.raw_columns)) > 1 + pairs:
            raise ValueError(
                f"This explorer draws {'one or two columns' if pairs else 'one column'} of "
                f'numbers, but was given {width}. Choose by name, as in table["age"].'
            )
        if most and group.n > most:
            raise ValueError(
                f"This explorer draws at most {most:,} rows, but was given {group.n:,}. "
                "Give it a part of the data."
            )
    return sample


def varying_column(population: object) -> Floats:
    """A user's population, if it is one column of numbers that are not all the same."""
    (group,) = drawable(population)
    if not group.is_numeric or group.is_constant:
        raise ValueError("This explorer needs one column of numbers that vary. Choose another.")
    return group.columns[0]


def column_names(group: Group) -> list[str]:
    """Labels for axes: empty where a column has no name."""
    return [as_label(getattr(column, "name", None)) for column in group.raw_columns]


def mice() -> list[pd.Series]:
    """The days survived by the treated mice, and by the controls."""
    mouse = datasets.load("mouse")
    return [mouse.days[mouse.group == name] for name in ("treatment", "control")]
