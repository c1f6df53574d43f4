"""Claims that some labels make no difference, so that shuffling them changes nothing.

With no statistic named, each divides its effect by a standard error. The test is then still exact
if the claim is true, and nearly keeps its level if only the means agree.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Floats
from coursekit.engine.resamples import Repaired
from coursekit.engine.samples import EPSILON, Group, Sample, centred, in_drawing_order, pooled
from coursekit.engine.units import Units, means_by_label
from coursekit.schemes.nulls.null import AboutGroups, Null, Trial, typical_error
from coursekit.schemes.rows import FromOnePool
from coursekit.schemes.scheme import Scheme
from coursekit.schemes.shuffles import BreakPairing, DrawApart, Regroup, SwapWithinPairs
from coursekit.statistics import NAMED, Statistic, named
from coursekit.statistics.probing import ignores_pairing

IDEAL_ROWS = 30  # their every pairing is written out
FEW_PRODUCTS = 2.5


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


class SameDistribution(Exchangeable, AboutGroups):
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
        effects = super().effects()
        if len(effects) != 1 or self.design.units(self.data[0]).strata is None:
            return effects
        pool = pooled(centred(self.data))
        strata = self.design.units(pool).strata
        assert strata is not None
        x = (np.arange(pool.n) < self.data[0].n).astype(float)
        x -= means_by_label(x, strata)
        return {"difference in means within strata": float(x @ pool.columns[0] / (x @ x))}

    def cautions(self, statistic: Statistic | None) -> tuple[str, ...]:
        is_stratified = self.design.units(self.data[0]).strata is not None
        if statistic is None or not is_stratified or self.design.separates(self.data):
            return ()
        return (
            f"The strata hold the groups in different proportions, so the {statistic.label} mixes "
            "differences between strata with the effect. With no statistic named, the test "
            "compares within strata.",
        )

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

    def opposites(self, trial: Trial) -> tuple[Sample, Sample]:
        (pairs,), columns = self.data, np.array(self.data[0].columns)
        rising = np.abs(columns) if len(columns) == 1 else np.sort(columns, axis=0)
        falling = -rising if len(columns) == 1 else rising[::-1]
        return (pairs.with_columns([*rising]),), (pairs.with_columns([*falling]),)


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
            if (
                min(new.std() / old.std() for new, old in zip(columns, table.columns, strict=True))
                < 1e-12
            ):
                raise ValueError(
                    "A column never varies within a stratum, so shuffling there changes nothing. "
                    "If it describes whole strata, they are clusters: use ck.Clusters."
                )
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
        x, y = (column - column.mean() for column in self.data[0].columns)
        return typical_error([y - x * (x @ y) / (x @ x)], self.data) / x.std()

    def cautions(self, statistic: Statistic | None) -> tuple[str, ...]:
        if statistic is not None:
            return ()
        x, y = (column - column.mean() for column in self.data[0].columns)
        # The statistic could not pass this even if every product had one sign.
        if np.abs(x * y).sum() >= FEW_PRODUCTS * np.linalg.norm(x * y):
            return ()
        return (
            "A few rows dominate the products of x and y, so this test can miss even a strong "
            "association. To test only for independence, use statistic='spearman'.",
        )

    def opposites(self, trial: Trial) -> tuple[Sample, Sample] | None:
        (table,) = self.data
        if not table.is_numeric:
            return None
        *others, y = table.columns
        rising = np.sort(y)[np.argsort(np.argsort(others[0]))]
        ends = [rising, y.min() + y.max() - rising]
        return (table.with_columns([*others, ends[0]]),), (table.with_columns([*others, ends[1]]),)

    def ideal(self, trial: Trial) -> Sample:
        (table,) = self.data
        # The first row of each category, lest a rare one be lost; and some rows from throughout.
        firsts = [np.flatnonzero(~pd.Series(x).duplicated()) for x in table.raw_columns]
        spread = np.linspace(0, table.n - 1, IDEAL_ROWS).astype(int)
        rows = np.unique(np.concatenate([spread, *(x for x in firsts if len(x) < IDEAL_ROWS)]))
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
