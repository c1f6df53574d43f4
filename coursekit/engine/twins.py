"""A cluster that is drawn twice is two clusters, so a function must see two names for it."""

import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Data, Integers
from coursekit.engine.batches import stream
from coursekit.engine.computation import Computation
from coursekit.engine.resamples import Uneven
from coursekit.engine.samples import Group, Sample, columns_of
from coursekit.engine.units import rows_by_label

TRIES = 3


class Place(NamedTuple):
    """A column, or a level of the row labels, that holds names."""

    part: int
    position: int
    is_level: bool
    step: Any  # for numbers and dates, an amount that takes any name past all the others


class DrawnClusters(Uneven):
    """Resamples of whole clusters, each given by the numbers of its clusters."""

    def __init__(self, group: Group, members: list[Integers], picks: list[list[int]]) -> None:
        super().__init__(group, [np.concatenate([members[k] for k in row]) for row in picks])
        self._members, self._picks = members, picks

    def each(self) -> Iterator[tuple[Data, ...]]:
        for single, picks in zip(self.singles, self._picks, strict=True):
            parts = next(single.each())
            if self.group.cluster_names_in:
                copies = np.repeat(_repeats(picks), [len(self._members[k]) for k in picks])
                parts = _renamed(parts, self.group.cluster_names_in, copies)
            yield parts


def with_names_found(sample: Sample, k: int, statistic: Computation, codes: Integers) -> Group:
    """Note the columns by which the function tells clusters, or units within them, apart."""
    group, members, rng = sample[k], rows_by_label(codes), stream(0, 0)

    def value(parts: tuple[Data, ...]) -> Any:
        as_given = Group(parts, keeps_labels=True)
        with warnings.catch_warnings(action="ignore"):
            try:
                return statistic.of((*sample[:k], as_given, *sample[k + 1 :]))
            except Exception:  # as when it looks up each name
                return np.nan

    def of_picks(picks: Any, places: tuple[Place, ...] = ()) -> list[Any]:
        named = replace(group, cluster_names_in=places)
        return [*map(value, DrawnClusters(named, members, [list(row) for row in picks]).each())]

    if not (places := _places(group)):
        return group
    rows, picks = np.arange(group.n), rng.integers(len(members), size=(TRIES, len(members)))
    whole, merged = value(group.take(rows)), of_picks(picks)
    # Names are mere names if nothing changes when each cluster has its own, in a random order.
    own = 1 + rng.permutation(len(members))[codes]
    found = tuple(
        place
        for place in places
        if _same([value(_renamed(group.take(rows), (place,), own))], [whole])
        and not _same(of_picks(picks, (place,)), merged)
    )
    once_each = of_picks(map(np.unique, picks))
    if not found and _same(merged, once_each) and not _same(merged, [whole] * TRIES):
        raise ValueError(
            "Your function counts a cluster once, however often it is drawn, so its standard error "
            "would be too small. If it looks up the clusters' names in another table, merge that "
            "table into the data first."
        )
    return replace(group, cluster_names_in=found)


def _same(first: list[Any], second: list[Any]) -> bool:
    pairs = zip(first, second, strict=True)
    return all(
        np.shape(a) == np.shape(b) and np.allclose(a, b, rtol=1e-9, atol=0, equal_nan=True)
        for a, b in pairs
    )


def _repeats(picks: list[int]) -> list[int]:
    """How often each pick has come before."""
    drawn: Counter[int] = Counter()
    before = []
    for pick in picks:
        before.append(drawn[pick])
        drawn[pick] += 1
    return before


def _places(group: Group) -> list[Place]:
    """Wherever there are values that repeat, as names do. One lone column is the measurements."""
    places = []
    for k, part in enumerate(group.take(np.arange(group.n))):
        index = getattr(part, "index", pd.RangeIndex(0))
        levels = [] if isinstance(index, pd.RangeIndex) else range(index.nlevels)
        columns = columns_of(part) if len(group.raw_columns) > 1 else []
        for is_level, many in (False, columns), (True, [*map(index.get_level_values, levels)]):
            for position, values in enumerate(map(np.asarray, many)):
                if values.dtype.kind != "b" and len(pd.unique(values)) < group.n:
                    step = np.ptp(values) + 1 if values.dtype.kind in "iufMm" else None
                    places.append(Place(k, position, is_level, step))
    return places


def _new_names(names: Any, copies: Integers, step: Any) -> Any:
    """A first copy keeps its name. A second gets an unused one, such as "a (2)"."""
    values = np.asarray(names)
    if step is None:
        pairs = zip(values, copies, strict=True)
        values = np.array([f"{name} ({k + 1})" if k else name for name, k in pairs], object)
    else:
        values = values + copies * step
    return pd.Categorical(values) if isinstance(names.dtype, pd.CategoricalDtype) else values


def _renamed(parts: tuple[Data, ...], places: tuple[Place, ...], copies: Integers) -> tuple:
    renamed: list[Any] = list(parts)
    for k, position, is_level, step in places:
        part = renamed[k]
        if is_level:
            levels = [part.index.get_level_values(i) for i in range(part.index.nlevels)]
            levels[position] = _new_names(levels[position], copies, step)
            index = pd.MultiIndex.from_arrays(levels, names=part.index.names)
            part.index = index if len(levels) > 1 else index.get_level_values(0)
        elif isinstance(part, pd.DataFrame):
            part.isetitem(position, _new_names(part.iloc[:, position], copies, step))
        elif isinstance(part, pd.Series):
            renamed[k] = pd.Series(_new_names(part, copies, step), part.index, name=part.name)
        else:
            columns = part.reshape(len(part), -1)
            columns[:, position] = _new_names(columns[:, position], copies, step)
    return (*renamed,)
