"""A cluster that is drawn twice is two clusters, so a function must see two names for it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Data, Integers
from coursekit.engine.computation import Computation
from coursekit.engine.resamples import Uneven
from coursekit.engine.samples import Group, Sample

Places = tuple[list[Any], list[int]]  # columns, and levels of the index


class DrawnClusters(Uneven):
    """Resamples of whole clusters. `names` is each row's cluster, as the user wrote it."""

    def __init__(
        self, group: Group, members: list[Integers], picks: list[list[int]], names: np.ndarray
    ) -> None:
        super().__init__(group, [np.concatenate([members[k] for k in row]) for row in picks])
        self._members, self._picks, self._names = members, picks, names

    def each(self) -> Iterator[tuple[Data, ...]]:
        for single, picks in zip(self.singles, self._picks, strict=True):
            parts = next(single.each())
            if self.group.cluster_names_in:
                sizes = [len(self._members[k]) for k in picks]
                names = _new_names(self._names, single.rows[0], np.repeat(_repeats(picks), sizes))
                parts = _renamed(parts, self.group.cluster_names_in, names)
            yield parts


def with_names_found(
    sample: Sample, k: int, statistic: Computation, codes: Integers, names: Any
) -> Group:
    """Note where the clusters' names are, unless the function uses them as values, like years."""
    group = sample[k]
    places = tuple(_places_of(names, part) for part in group.parts)
    if not any(columns or levels for columns, levels in places):
        return group
    # Every cluster takes a new form of the next one's name. Mere names would change nothing.
    first_rows = np.roll(np.unique(codes, return_index=True)[1], 1)
    others = _new_names(names, first_rows[codes], 1 + codes)
    renamed = Group(_renamed(group.take(np.arange(group.n)), places, others))
    try:
        value = statistic.of((*sample[:k], renamed, *sample[k + 1 :]))
        is_same = np.allclose(value, statistic.of(sample), rtol=1e-9, atol=0)
    except Exception:  # as when it looks each name up
        return group
    return replace(group, cluster_names_in=places) if is_same else group


def _repeats(picks: list[int]) -> list[int]:
    """How often each pick has come before."""
    drawn: Counter[int] = Counter()
    before = []
    for pick in picks:
        before.append(drawn[pick])
        drawn[pick] += 1
    return before


def _new_names(names: np.ndarray, rows: Integers, copies: Integers) -> np.ndarray:
    """A first copy keeps its name. A second gets an unused one, such as "a (2)"."""
    if names.dtype.kind in "iufM":
        return names[rows] + copies * (np.ptp(names) + 1)
    pairs = zip(names[rows], copies, strict=True)
    return np.array([f"{name} ({copy + 1})" if copy else name for name, copy in pairs], object)


def _places_of(names: np.ndarray, part: Any) -> Places:
    def holds(values: Any) -> bool:
        return np.array_equal(np.asarray(values).astype(object), names.astype(object))

    columns = [label for label, column in pd.DataFrame(part).items() if holds(column)]
    index = getattr(part, "index", pd.RangeIndex(0))
    levels = range(index.nlevels if index.dtype.kind != "i" or index.name else 0)
    return columns, [level for level in levels if holds(index.get_level_values(level))]


def _renamed(parts: tuple[Data, ...], places: tuple[Places, ...], names: np.ndarray) -> tuple:
    return tuple(_with_names(*pair, names) for pair in zip(parts, places, strict=True))


def _with_names(part: Any, places: Places, names: np.ndarray) -> Any:
    columns, levels = places
    if isinstance(part, pd.DataFrame):
        for column in columns:
            part[column] = names
    elif columns and isinstance(part, pd.Series):
        part = pd.Series(names, part.index, name=part.name)
    elif columns and part.ndim == 1:
        part = names
    elif columns:
        part[:, columns] = names[:, np.newaxis]
    if levels:
        old = part.index
        new = [names if k in levels else old.get_level_values(k) for k in range(old.nlevels)]
        index = pd.MultiIndex.from_arrays(new, names=old.names)
        part.index = index if old.nlevels > 1 else index.get_level_values(0)
    return part
