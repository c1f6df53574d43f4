"""Schemes that draw the sample's own rows: one by one, within strata, or in clusters."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from coursekit.core.engine import Sampler
from coursekit.core.intake import is_misaligned
from coursekit.core.resamples import Picked, Resamples
from coursekit.core.samples import Group, Sample
from coursekit.core.schemes.scheme import Scheme, Units, rows_by_label
from coursekit.core.schemes.twins import DrawnClusters, with_names_found
from coursekit.core.shortcuts import samplers
from coursekit.core.shortcuts.counts import uniform_rows
from coursekit.core.statistics import Statistic


@dataclass(frozen=True)
class Ordinary(Scheme):
    """Draw n rows with replacement: the default scheme."""

    draws_units = True

    def plain(self, group: Group) -> Sampler:
        return self.drawing(group, group.n)

    def drawing(self, group: Group, n: int, statistic: Statistic | None = None) -> Sampler:
        """Draw `n` rows, which need not be as many as the group has."""

        def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
            return [Picked(group, uniform_rows(group.n, (size, n), rng))]

        fast = statistic and samplers.with_replacement(group, n, statistic)
        return fast or Sampler.plain(draw, n)

    def shortcut(self, group: Group, statistic: Statistic) -> Sampler | None:
        return samplers.with_replacement(group, group.n, statistic)

    def describe(self, sample: Sample) -> str:
        return "drawn with replacement"


class Labelled(Scheme):
    """A scheme that needs a label for each row."""

    draws_units = True

    def __init__(self, labels: Any) -> None:
        if isinstance(labels, str) or np.ndim(labels) != 1:
            raise TypeError(
                f"{type(self).__name__} needs one label for each row. "
                "Pass the column itself, such as table['lot']."
            )
        self.index = labels.index if isinstance(labels, pd.Series) else None
        self.codes, self.labels = pd.factorize(pd.Series(labels))
        if missing := np.count_nonzero(self.codes < 0):
            raise ValueError(f"{missing} of the labels are missing. Label or remove those rows.")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({len(self.labels)} labels)"

    def prepare(self, sample: Sample, statistic: Statistic) -> tuple[Sample, Statistic]:
        name = type(self).__name__
        if len(sample) > 1:
            raise ValueError(
                f"{name} labels the rows of one sample or table. Put the groups in one table, "
                "and compare them in a function of that table."
            )
        if len(self.codes) != sample[0].n:
            raise ValueError(
                f"{name} has {len(self.codes)} labels for {sample[0].n} rows. Give one a row."
            )
        rows = getattr(sample[0].parts[0], "index", None)
        if self.index is not None and rows is not None and is_misaligned(rows, self.index):
            raise ValueError(
                "The labels and the data have their rows in different orders. "
                "Take both from the same table, after any sorting or .dropna()."
            )
        return super().prepare(sample, statistic)


class Strata(Labelled):
    """Resample within each stratum, keeping its size, as a stratified design does.

    >>> import coursekit as ck
    >>> devices = ck.datasets.load("devices")
    >>> fit = ck.bootstrap(devices.amount, statistic="mean", scheme=ck.Strata(devices.lot), rng=1)
    >>> round(fit.se, 1)
    1.1
    """

    def prepare(self, sample: Sample, statistic: Statistic) -> tuple[Sample, Statistic]:
        prepared = super().prepare(sample, statistic)
        if len(alone := self.labels[np.bincount(self.codes) == 1]):
            raise ValueError(
                f"Stratum {alone.tolist()[0]!r} has one observation, which shows no variation. "
                "Merge it with a similar stratum."
            )
        return prepared

    def plain(self, group: Group) -> Sampler:
        order, sizes = np.argsort(self.codes, kind="stable"), np.bincount(self.codes)
        first, count = (np.cumsum(sizes) - sizes)[self.codes], sizes[self.codes]

        def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
            return [Picked(group, order[first + rng.integers(count, size=(size, group.n))])]

        return Sampler.plain(draw, group.n)

    def shortcut(self, group: Group, statistic: Statistic) -> Sampler | None:
        return samplers.within_strata(group, rows_by_label(self.codes), statistic)

    def units(self, group: Group) -> Units:
        return Units(group.n, strata=self.codes)

    def describe(self, sample: Sample) -> str:
        return f"drawn with replacement within each of {len(self.labels)} strata"


class Clusters(Labelled):
    """Draw whole clusters with replacement, for rows that are alike within a cluster.

    >>> import coursekit as ck
    >>> ck.bootstrap([1, 1, 5, 5, 9, 9], scheme=ck.Clusters(list("aabbcc")), rng=1).estimate
    5.0
    """

    unit = "cluster"
    fewest_units = 8

    def prepare(self, sample: Sample, statistic: Statistic) -> tuple[Sample, Statistic]:
        if len(self.labels) < 2:
            raise ValueError("All rows are in one cluster, so every resample would be the same.")
        (group,), statistic = super().prepare(sample, statistic)
        if statistic.is_users:
            group = with_names_found(group, statistic, self.codes, self._names)
        return (group,), statistic

    @property
    def _names(self) -> np.ndarray:
        return np.asarray(self.labels[self.codes])

    def plain(self, group: Group) -> Sampler:
        members = rows_by_label(self.codes)
        count, names = len(members), self._names

        def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
            picks = uniform_rows(count, (size, count), rng).tolist()
            return [DrawnClusters(group, members, picks, names)]

        return Sampler.plain(draw, group.n)

    def shortcut(self, group: Group, statistic: Statistic) -> Sampler | None:
        return samplers.whole_clusters(group, self.codes, statistic)

    def units(self, group: Group) -> Units:
        return Units(len(self.labels), of_row=self.codes)

    def describe(self, sample: Sample) -> str:
        return f"of {len(self.labels)} whole clusters, drawn with replacement"
