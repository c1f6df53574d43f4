"""Claims that some labels make no difference, so that shuffling them changes nothing.

With no statistic named, each divides its effect by a standard error. The test is then still exact
if the claim is true, and nearly keeps its level if only the means agree.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from coursekit.engine.aliases import Floats
from coursekit.engine.resamples import Repaired
from coursekit.engine.samples import EPSILON, Group, Sample, centred, in_drawing_order, pooled
from coursekit.engine.units import Units, means_by_label
from coursekit.schemes.nulls.null import Null, Trial
from coursekit.schemes.rows import FromOnePool
from coursekit.schemes.scheme import Scheme
from coursekit.schemes.shuffles import BreakPairing, DrawApart, Regroup, SwapWithinPairs
from coursekit.statistics import NAMED, Statistic, named
from coursekit.statistics.probing import ignores_pairing

IDEAL_ROWS = 30  # their every pairing is written out


@dataclass(frozen=True, eq=False)
class Exchangeable(Null):
    with_replacement: bool = False  # a bootstrap in place of a shuffle

    def __post_init__(self) -> None:
        if self.with_replacement and not self.design.is_simple:
            raise ValueError(
                f"Pooling the rows would break up the design of {self.design!r}. Leave out "
                "scheme=, or shuffle with ck.permutation_test."
            )
        if not self.design.draws_units:
            raise ValueError(
                f"A shuffle can follow ck.Strata or ck.Clusters, but not {self.design!r}. Leave "
                "out scheme=; or bootstrap with it, and use the interval or its .p_value()."
            )
        self.design.check_rows(self.data)


class SameDistribution(Exchangeable):
    """The groups come from one distribution."""

    def world(self) -> tuple[Sample, Scheme]:
        if not self.with_replacement:
            return self.data, Regroup(self.design)
        turns = in_drawing_order(self.data)
        pool = pooled(tuple(self.data[k] for k in turns))
        return (pool,), FromOnePool(tuple(group.n for group in self.data), (*turns,))

    def studentized(self) -> Trial:
        data, is_two = centred(self.data), len(self.data) == 2
        pool, units = pooled(data), [self.design.units(group) for group in data]
        if min(each.count for each in units) < 2:  # One unit shows no spread.
            return self.trial(NAMED["diff in means" if is_two else "F"])
        if units[0].of_row is not None:
            Regroup(self.design).arrangements(data)  # refuses clusters that hold several groups
            totals = tuple(map(_totals_and_sizes, data, units))
            statistic = named.WELCH_Z_OF_CLUSTERS if is_two else named.WELCH_F_OF_CLUSTERS
            return Trial(totals, statistic, totals, Regroup())
        (y,) = pool.columns
        statistic = named.WELCH_T if is_two else named.WELCH_F
        if ((y == y.min()) | (y == y.max())).all():
            # With two values, equal means make equal spreads, and pooling them has more power.
            statistic = named.POOLED_T if is_two else NAMED["F"]
        if (strata := self.design.units(pool).strata) is not None:
            parts = np.split(y - means_by_label(y, strata), np.cumsum([g.n for g in data])[:-1])
            data = tuple(_derived(g, [x], pool) for g, x in zip(data, parts, strict=True))
        return Trial(data, statistic, data, Regroup(self.design))

    def effects(self) -> dict[str, float]:
        if not all(group.is_numeric and len(group.raw_columns) == 1 for group in self.data):
            return {}
        if len(self.data) > 2:
            means = [group.columns[0].mean() for group in self.data]
            return {"lowest group mean": min(means), "highest": max(means)}
        pool = pooled(centred(self.data))
        if (strata := self.design.units(pool).strata) is None:
            return {"difference in means": NAMED["diff in means"].of(centred(self.data))}
        x = (np.arange(pool.n) < self.data[0].n).astype(float)
        x -= means_by_label(x, strata)
        return {"difference in means within strata": float(x @ pool.columns[0] / (x @ x))}

    def at(self, value: float) -> Self | None:
        if len(self.data) > 2:
            return None
        return replace(self, data=(self.data[0].shifted(-value), self.data[1]))

    def ideal(self, trial: Trial) -> Sample:
        return (pooled(self.data),) * len(self.data)


class Interchangeable(Exchangeable):
    """The two values in each pair could have come in either order."""

    def world(self) -> tuple[Sample, Scheme]:
        return self.data, SwapWithinPairs(self.design)

    def check_tested_by(self, statistic: Statistic) -> None:
        is_signed = statistic.about in ("mean", "median", "centre") or statistic.compares_columns
        if not (is_signed or statistic.is_custom):
            raise ValueError(
                f"The {statistic.label} does not test the null hypothesis that {self.claim}. "
                "Use a mean, a median or t."
            )

    def studentized(self) -> Trial:
        t = replace(named.t_against(0.0), label="paired t statistic", by_size=True)
        units = self.design.units(self.data[0])
        if units.of_row is None:
            return self.trial(t)
        totals = _totals_and_sizes(self.data[0], units)
        sample = (Group(totals.columns[:1], totals.rounding[:1]),)
        return Trial(
            sample, replace(t, label=f"{t.label} of the clusters"), sample, SwapWithinPairs()
        )

    def effects(self) -> dict[str, float]:
        first, *second = self.data[0].columns
        return {"mean difference": float(np.mean(first - sum(second)))}

    def at(self, value: float) -> Self:
        first, *second = self.data[0].columns
        return replace(self, data=(self.data[0].with_columns([first - value, *second]),))

    def ideal(self, trial: Trial) -> Sample:
        columns = self.data[0].columns
        mirrored = [-columns[0]] if len(columns) == 1 else columns[::-1]
        return (self.data[0].with_columns([*map(np.append, columns, mirrored)]),)


class Independent(Exchangeable):
    """The last column of a table has nothing to do with the others."""

    def world(self) -> tuple[Sample, Scheme]:
        return self.data, DrawApart() if self.with_replacement else BreakPairing(self.design)

    def check_tested_by(self, statistic: Statistic) -> None:
        (table,) = self.data
        varies = len(set(table.raw_columns[-1])) > 1
        if statistic.is_custom and varies and ignores_pairing(statistic, table):
            raise ValueError(
                "Shuffling the response, which is a table's last column, never changes your "
                "function's value. Put last the column that is to be shuffled against the rest."
            )

    def studentized(self) -> Trial:
        (table,), units = centred(self.data), self.design.units(self.data[0])
        statistic = named.STUDENTIZED_CORRELATION
        if units.of_row is not None:
            BreakPairing(self.design).arranger(self.data)  # refuses if clusters cannot trade
            sizes = np.bincount(units.of_row)
            x, y = (np.bincount(units.of_row, x - x.mean()) for x in table.columns)
            is_y_common = units.common_values(table.columns[1]) is not None
            columns: list[Any] = [x, y / sizes] if is_y_common else [x / sizes, y]
            sample = (_derived(Group((x, y)), columns, table, sizes.max()),)
            return Trial(sample, statistic, sample, BreakPairing())
        if units.strata is not None:
            columns = [x - means_by_label(x, units.strata) for x in table.columns]
            table = _derived(table, columns, table)
        return Trial((table,), statistic, (table,), BreakPairing(self.design))

    def effects(self) -> dict[str, float]:
        (table,) = self.data
        if not table.is_numeric or len(table.columns) != 2:
            return {}
        within, columns = "", list(table.columns)
        if (strata := self.design.units(table).strata) is not None:
            within, columns = (
                " within strata",
                [x - means_by_label(x, strata) for x in columns],
            )
        pairs = (Group((*columns,)),)
        return {name + within: NAMED[name].of(pairs) for name in ("slope", "correlation")}

    def at(self, value: float) -> Self | None:
        (table,) = self.data
        if self.design.units(table).common_values(table.columns[0]) is None:
            return None  # Only the response describes whole clusters, and it would cease to.
        return replace(self, data=(table.shifted(-value * table.columns[0]),))

    @property
    def scale(self) -> float:
        return super().scale / self.data[0].columns[0].std()

    def ideal(self, trial: Trial) -> Sample:
        (table,) = self.data
        rows = np.unique(np.linspace(0, table.n - 1, IDEAL_ROWS).astype(int))
        rest, last = np.repeat(rows, len(rows)), np.tile(rows, len(rows))
        return (Group(next(Repaired(table, rest[np.newaxis], last[np.newaxis]).each())),)


def _totals_and_sizes(group: Group, units: Units) -> Group:
    """A row for each cluster."""
    assert units.of_row is not None
    sizes, totals = np.bincount(units.of_row), np.bincount(units.of_row, group.columns[0])
    return Group((np.column_stack([totals, sizes]),), (group.rounding[0] * sizes.max(), 0.0))


def _derived(like: Group, columns: list[Floats], source: Group, terms: int = 1) -> Group:
    """New columns, which keep the rounding of the `source` and add that of their arithmetic."""
    pairs = zip(source.rounding, source.columns, strict=True)
    rounding = tuple(terms * (each + 2 * EPSILON * np.abs(x).max()) for each, x in pairs)
    return replace(like.with_columns(columns), inherited_rounding=rounding)
