"""Making groups from a column of labels, and putting groups back into one table."""

from typing import Any

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Integers
from coursekit.engine.intake import as_sample, is_misaligned
from coursekit.engine.samples import Group, Origin, Sample, pooled
from coursekit.engine.units import rows_by_label

MAX_GROUPS = 1000


def as_groups(data: Any, paired: bool, by: Any, order: Any, least: int = 2) -> Sample:
    """Check the data arguments of a method that takes `by=` and `order=`."""
    if by is None:
        if order is not None:
            raise ValueError("order= names the groups of by=. Give by= too, or leave out order=.")
        return as_sample(data, paired, least)
    if len(data) > 1:
        raise ValueError(
            "by= splits one column or table into groups. Pass just one; for pairs, pass their "
            "differences."
        )
    (whole,) = as_sample(data, paired)
    codes, labels = checked_labels(by, "by=")
    check_lined_up(by, whole.n, whole.origin.row_labels, "by=")
    if not 2 <= len(labels) <= MAX_GROUPS:
        raise ValueError(
            f"by= makes {len(labels):,} group{'s' * (len(labels) > 1)}. Give a column of labels "
            f"that has from 2 to {MAX_GROUPS:,} different values."
        )
    sample = split(whole, codes, labels, order)
    for group in sample:
        if group.n < least:
            raise ValueError(
                f"Group {group.origin.label!r} has one observation, which shows no variation. "
                "Merge it with a similar group, or remove it."
            )
    return sample


def checked_labels(column: Any, name: str, sort: bool = True) -> tuple[Integers, list[Any]]:
    """A code for each row, and the label that each code stands for."""
    if isinstance(column, str) or np.ndim(column) != 1:
        raise TypeError(
            f"{name} needs one label for each row. Pass the column itself, such as table['lot']."
        )
    codes, labels = pd.factorize(pd.Series(column), sort=sort)
    if missing := np.count_nonzero(codes < 0):
        raise ValueError(
            f"{missing} of the labels in {name} are missing. Label or remove those rows."
        )
    return codes, labels.tolist()


def check_lined_up(labels: Any, n: int, index: pd.Index | None, name: str) -> None:
    """Refuse labels that do not belong, position by position, to the data's rows."""
    if len(labels) != n:
        raise ValueError(f"{name} has {len(labels)} labels for {n} rows. Give one a row.")
    if isinstance(labels, pd.Series) and index is not None and is_misaligned(index, labels.index):
        raise ValueError(
            f"The labels of {name} and the data have their rows in different orders. "
            "Take both from the same table, after any sorting or .dropna()."
        )


def split(whole: Group, codes: Integers, labels: list[Any], order: Any = None) -> Sample:
    """One group for each label, in the given order or else in that of `labels`."""
    ranks = list(range(len(labels))) if order is None else _ranks(order, labels)
    members, index = rows_by_label(codes), whole.origin.row_labels
    origins = [Origin(index, members[k], labels[k], k, order is not None) for k in ranks]
    return tuple(
        Group(
            tuple(x.take(members[origin.rank], axis=0) for x in whole.parts),
            origin=origin,
            library=whole.library,
        )
        for origin in origins
    )


def joined(sample: Sample) -> Group:
    """The rows in their first order, after a 0/1 column for every group but the baseline."""
    pool = pooled(sample)
    assert pool.origin.rows is not None
    back = np.argsort(pool.origin.rows)
    ranks = np.repeat([group.origin.rank for group in sample], [group.n for group in sample])[back]
    indicators = [(ranks == rank).astype(float) for rank in range(1, len(sample))]
    rounding = pool.inherited_rounding and (0.0,) * len(indicators) + pool.inherited_rounding
    return Group((*indicators, *pool.take(back)), rounding, Origin(pool.origin.row_labels))


def _ranks(order: Any, labels: list[Any]) -> list[int]:
    given = list(order) if np.ndim(order) == 1 else []
    if len(given) != len(labels) or any(label not in given for label in labels):
        fix = f"Give {suggested_orders(labels)}."
        if 2 <= len(given) < len(labels):
            fix += " To compare some of the groups, keep only their rows."
        raise ValueError(f"order={order!r} is wrong: it must name every group once. {fix}")
    return [labels.index(label) for label in given]


def suggested_orders(labels: list[Any]) -> str:
    if len(labels) > 10:
        return f"all {len(labels)} labels"
    return f"order={(*labels,)} or order={(*labels[::-1],)}"
