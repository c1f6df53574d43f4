"""The statistic with each unit of the sample left out in turn."""

from collections.abc import Sequence

import numpy as np

from coursekit.engine.aliases import Floats, Integers, Value
from coursekit.engine.batches import MAX_PLAIN_BATCH, check_work, in_batches, plain_batch, stream
from coursekit.engine.computation import Computation
from coursekit.engine.resamples import LeftOut, Resamples, Uneven, unchanged
from coursekit.engine.samples import Group, Sample
from coursekit.engine.shortcuts.ranks import Ranked, ranks_without_each
from coursekit.engine.shortcuts.sums import PowerTable, Summed, sums_without_each
from coursekit.engine.units import Units, means_by_label


def leave_each_out(
    sample: Sample, statistic: Computation, units_of: Sequence[Units], most: int | None = None
) -> tuple[Floats, Integers]:
    """The leave-one-out values, and the stratum of each. Independent groups count as strata.

    If there is no shortcut and a group has more than `most` units, random bundles of units are
    left out instead, which keeps the cost linear in n.
    """
    values: list[Floats] = []
    strata: list[Integers] = []
    for index, (group, units) in enumerate(zip(sample, units_of, strict=True)):
        is_stratified, batch = units.strata is not None, _shortcut(group, units, statistic)
        if batch is not None:
            found = _with_others(sample, index, batch, 1, statistic)
        else:
            units = _bundled(units, most) if most and units.count > most else units
            found = _one_by_one(sample, index, units, statistic)
        own = np.zeros(units.count, int) if units.strata is None else units.strata
        values.append(_reweighted(found, own, statistic.of(sample)) if is_stratified else found)
        strata.append(own + strata[-1].max() + 1 if strata else own)
    if len(sample) == 1:
        return values[0], strata[0]
    return np.concatenate(values), np.concatenate(strata)


def _reweighted(values: Floats, strata: Integers, estimate: Value) -> Floats:
    """Leaving out a row also lightens its stratum, which the design does not allow. Undo that."""
    values = np.where(np.isfinite(values), values, estimate)
    stretch = (1 - 1 / len(strata)) / (1 - 1 / np.bincount(strata)[strata])
    return estimate + ((values - means_by_label(values, strata)).T * stretch).T


def _one_by_one(sample: Sample, index: int, units: Units, statistic: Computation) -> Floats:
    group, rows = sample[index], sum(group.n for group in sample)
    check_work(units.count, rows)

    def work(start: int, stop: int) -> Floats:
        batch: Resamples
        if units.of_row is None:
            batch = LeftOut(group, range(start, stop))
        else:
            batch = Uneven(group, [np.flatnonzero(units.of_row != k) for k in range(start, stop)])
        return _with_others(sample, index, batch, stop - start, statistic)

    batch = plain_batch(rows)
    if units.of_row is not None and statistic.is_custom:
        batch = 1  # keeps uneven resamples stackable for a vectorized function
    elif len(sample) == 1 and statistic.calls_singly:
        batch = MAX_PLAIN_BATCH
    return in_batches(work, units.count, batch, threads=not statistic.is_custom)


def _with_others(
    sample: Sample, index: int, batch: Resamples, size: int, statistic: Computation
) -> Floats:
    if isinstance(batch, Uneven) and len(batch.singles) == 1:
        batch = batch.singles[0]
    copies = size if statistic.is_custom else 1  # a named formula broadcasts a single copy
    return statistic(*(batch if k == index else unchanged(g, copies) for k, g in enumerate(sample)))


def _shortcut(group: Group, units: Units, statistic: Computation) -> Resamples | None:
    if statistic.moments:
        powers = PowerTable(group, statistic.moments)
        if units.of_row is None:
            return Summed(powers, sums_without_each(powers.table), group.n - 1)
        sums = sums_without_each(powers.by_label(units.of_row))
        return Summed(powers, sums, group.n - np.bincount(units.of_row))
    if statistic.quantiles and units.of_row is None:
        return Ranked(group, group.n - 1, lambda ranks: ranks_without_each(group.columns[0], ranks))
    return None


def _bundled(units: Units, most: int) -> Units:
    """Deal each stratum's units at random into bundles, about `most` in all."""
    strata = np.zeros(units.count, int) if units.strata is None else units.strata
    bundles = np.maximum(
        2, (np.bincount(strata).astype(np.int64) * most // units.count).astype(np.intp)
    )
    order = np.lexsort((stream(0, 0).random(units.count), strata))
    bundle = np.empty(units.count, int)
    in_order = strata[order]
    first = np.cumsum(bundles) - bundles
    bundle[order] = first[in_order] + np.arange(units.count) % bundles[in_order]
    of_row = bundle if units.of_row is None else bundle[units.of_row]
    return Units(int(bundles.sum()), of_row, np.repeat(np.arange(len(bundles)), bundles))
