"""Schemes that draw the sample's own rows: one by one, within strata, or in clusters."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Integers
from coursekit.engine.batches import Sampler, independently
from coursekit.engine.grouping import check_lined_up, checked_labels
from coursekit.engine.resamples import Picked, Resamples
from coursekit.engine.samples import Group, Sample
from coursekit.engine.shortcuts import samplers
from coursekit.engine.shortcuts.counts import uniform_rows
from coursekit.engine.twins import DrawnClusters, with_names_found
from coursekit.engine.units import Units, rows_by_label
from coursekit.schemes.scheme import Prepared, Scheme
from coursekit.statistics import Statistic


class Rows(Scheme):
    picks_rows = draws_units = keeps_means = True


@dataclass(frozen=True)
class Ordinary(Rows):
    """Draw n rows with replacement: the default scheme."""

    is_simple = has_jackknife = True

    def plain(self, group: Group) -> Sampler:
        return with_replacement(group, group.n)

    def shortcut(self, group: Group, statistic: Statistic) -> Sampler | None:
        return samplers.with_replacement(group, group.n, statistic)

    def intervals(self, sample: Sample, statistic: Statistic) -> tuple[str, ...]:
        return statistic.intervals

    def describe(self, sample: Sample) -> str:
        return "drawn with replacement"


@dataclass(frozen=True)
class FromOnePool(Ordinary):
    """Draw groups of these sizes with replacement, all from the same rows."""

    sizes: tuple[int, ...]
    turns: tuple[int, ...] = (0,)

    def sampler(self, sample: Sample, statistic: Statistic | None = None) -> Sampler:
        (pool,) = sample

        def of_size(n: int) -> Sampler:
            quick = statistic and samplers.with_replacement(pool, n, statistic)
            return quick or with_replacement(pool, n)

        each = [of_size(n) for n in self.sizes]
        return independently(each, self.turns)

    def describe(self, sample: Sample) -> str:
        return "drawn with replacement from the pooled data"


def with_replacement(group: Group, n: int) -> Sampler:
    def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
        return [Picked(group, uniform_rows(group.n, (size, n), rng))]

    return Sampler.plain(draw, n)


class Labelled(Rows):
    """A scheme that needs a label for each row."""

    def __init__(self, labels: Any) -> None:
        self._codes, self.labels = checked_labels(labels, type(self).__name__, sort=False)
        self._index = labels.index if isinstance(labels, pd.Series) else None

    def __repr__(self) -> str:
        return f"{type(self).__name__}({len(self.labels)} labels)"

    def check_rows(self, sample: Sample) -> None:
        name, origin = type(self).__name__, sample[0].origin
        if len(sample) > 1 and origin.rows is None:
            raise ValueError(
                f"{name} labels the rows of one column or table. Put the groups in one column, "
                "and say which group each row is in with by=."
            )
        labels = self._codes if self._index is None else pd.Series(self._codes, self._index)
        check_lined_up(labels, sum(group.n for group in sample), origin.row_labels, name)

    def table_codes(self, group: Group) -> Integers:
        """Each row's label, as a position in `labels`."""
        return self._codes if group.origin.rows is None else self._codes[group.origin.rows]

    def codes(self, group: Group) -> Integers:
        """Each row's label, numbered from 0 among those that the group has."""
        if group.origin.rows is None:
            return self._codes
        return np.unique(self.table_codes(group), return_inverse=True)[1]

    def crossed_with(self, sample: Sample) -> Integers:
        """How many rows each group has with each label."""
        return np.array([np.bincount(self.table_codes(g), None, len(self.labels)) for g in sample])


class Strata(Labelled):
    """Resample or shuffle within each stratum, as a stratified sample or a blocked design does.

    With `by=`, a bootstrap keeps each group's size within each stratum if the design evidently
    fixed it: that is, if every stratum has the groups in the same proportions.

    >>> import coursekit as ck
    >>> devices = ck.datasets.load("devices")
    >>> fit = ck.bootstrap(devices.amount, statistic="mean", scheme=ck.Strata(devices.lot), rng=1)
    >>> round(fit.se, 1)
    1.1
    """

    def plain(self, group: Group) -> Sampler:
        codes = self.codes(group)
        order, sizes = np.argsort(codes, kind="stable"), np.bincount(codes)
        first, count = (np.cumsum(sizes) - sizes)[codes], sizes[codes]

        def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
            return [Picked(group, order[first + rng.integers(count, size=(size, group.n))])]

        return Sampler.plain(draw, group.n)

    def shortcut(self, group: Group, statistic: Statistic) -> Sampler | None:
        return samplers.within_strata(group, rows_by_label(self.codes(group)), statistic)

    def prepare(self, sample: Sample, statistic: Statistic) -> Prepared:
        prepared = super().prepare(sample, statistic)
        for k, stratum in np.argwhere(self.crossed_with(prepared.sample) == 1):
            label, whose, remedy = prepared.sample[k].origin.label, "", ""
            if len(prepared.sample) > 1:
                whose, remedy = f" of group {label!r}", ", or draw whole strata with ck.Clusters"
            raise ValueError(
                f"Stratum {self.labels[stratum]!r} has one observation{whose}, which shows no "
                f"variation. Merge it with a similar stratum{remedy}."
            )
        return prepared

    def separates(self, sample: Sample) -> bool:
        counts = self.crossed_with(sample)
        in_proportion = np.outer(counts.sum(axis=1) / counts.sum(), counts.sum(axis=0))
        is_nested = ((counts > 0).sum(axis=0) == 1).all()
        return bool(is_nested or (np.abs(counts - in_proportion) < 1 - 1e-9).all())

    def units(self, group: Group) -> Units:
        return Units(group.n, strata=self.codes(group))

    def describe(self, sample: Sample) -> str:
        each = " and each group" * (len(sample) > 1)
        return f"drawn with replacement within each of {len(self.labels)} strata{each}"


class Clusters(Labelled):
    """Resample or shuffle whole clusters, for rows that are alike within a cluster.

    >>> import coursekit as ck
    >>> ck.bootstrap([1, 1, 5, 5, 9, 9], scheme=ck.Clusters(list("aabbcc")), rng=1).estimate
    5.0
    """

    unit, fewest_units, fewest_in_a_group = "cluster", 8, 4
    remedy = "Average each cluster, and use ck.theory.t_test on the averages."
    independent_rows, has_jackknife = False, True

    def plain(self, group: Group) -> Sampler:
        members = rows_by_label(self.codes(group))
        count = len(members)

        def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
            picks = uniform_rows(count, (size, count), rng).tolist()
            return [DrawnClusters(group, members, picks)]

        return Sampler.plain(draw, group.n)

    def shortcut(self, group: Group, statistic: Statistic) -> Sampler | None:
        return samplers.whole_clusters(group, self.codes(group), statistic)

    def prepare(self, sample: Sample, statistic: Statistic) -> Prepared:
        sample, statistic, _ = super().prepare(sample, statistic)
        for group in (group for group in sample if self.units(group).count == 1):
            whose = "All rows" if len(sample) == 1 else f"All rows of group {group.origin.label!r}"
            raise ValueError(
                f"{whose} are in one cluster, so they would be the same in every resample, and "
                "the data cannot show how clusters vary. It takes more clusters."
            )
        if statistic.is_custom:
            sample = tuple(
                with_names_found(sample, k, statistic, self.codes(group))
                for k, group in enumerate(sample)
            )
        return Prepared(sample, statistic, self)

    def separates(self, sample: Sample) -> bool:
        is_nested = ((self.crossed_with(sample) > 0).sum(axis=0) == 1).all()
        return bool(is_nested) and len(sample) < len(self.labels)

    def units(self, group: Group) -> Units:
        codes = self.codes(group)
        return Units(int(codes.max()) + 1, of_row=codes)

    def describe(self, sample: Sample) -> str:
        each = " within each group" * (len(sample) > 1)
        return f"of {len(self.labels)} whole clusters, drawn with replacement{each}"


def check_scheme(scheme: Any) -> Scheme:
    """The user's `scheme=`, or the default."""
    if scheme is None:
        return Ordinary()
    if not isinstance(scheme, Scheme):
        raise TypeError(
            f"scheme={scheme!r} is not a scheme. Make one, with its brackets: "
            "for example ck.Residuals(), ck.MovingBlocks() or ck.Parametric(scipy.stats.norm)."
        )
    return scheme
