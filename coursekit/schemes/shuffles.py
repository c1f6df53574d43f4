"""The rearrangements of a sample that a permutation test treats as equally likely."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from coursekit.engine.aliases import Floats, Integers
from coursekit.engine.batches import Sampler, batch_for, check_work, in_batches, plain_batch
from coursekit.engine.deals import Deals, Flips, ways_to_deal
from coursekit.engine.resamples import Picked, Repaired, Resamples, Simulated, Uneven
from coursekit.engine.samples import Group, Sample, in_drawing_order, pooled
from coursekit.engine.shortcuts import shuffled
from coursekit.engine.shortcuts.counts import uniform_rows
from coursekit.engine.units import Units, rows_by_label
from coursekit.schemes.rows import Ordinary
from coursekit.schemes.scheme import Scheme
from coursekit.statistics import Statistic

Arrange = Callable[[Integers], Sequence[Resamples]]


@dataclass(frozen=True)
class Shuffle(Scheme):
    """Arrangements, which can be listed or drawn. The `design` gives their units and strata."""

    design: Scheme = Ordinary()

    draws = "shuffles"

    def arrangements(self, sample: Sample) -> Deals | Flips:
        raise NotImplementedError

    def arranger(self, sample: Sample, statistic: Statistic | None = None) -> Arrange:
        """A function from a batch of arrangements to the samples that they make."""
        raise NotImplementedError

    def quick_draws(self, sample: Sample, statistic: Statistic) -> Sampler | None:
        return None

    def quick_listing(self, sample: Sample, statistic: Statistic) -> shuffled.Listing | None:
        return None

    def sampler(self, sample: Sample, statistic: Statistic | None = None) -> Sampler:
        if statistic and (quick := self.quick_draws(sample, statistic)):
            return quick
        ways, arrange = self.arrangements(sample), self.arranger(sample, statistic)
        rows = sum(group.n for group in sample)
        return Sampler.plain(lambda size, rng: arrange(ways.random(size, rng)), rows)

    def count(self, sample: Sample) -> int:
        return self.arrangements(sample).count

    def every(self, sample: Sample, statistic: Statistic) -> Floats:
        count, rows = self.count(sample), sum(group.n for group in sample)
        check_work(count, rows)
        if self.design.is_simple and (listing := self.quick_listing(sample, statistic)):
            return in_batches(lambda *ends: statistic(*listing(*ends)), count, batch_for(64), False)
        ways = self.arrangements(sample)
        arrange = self.arranger(sample, statistic)

        def work(start: int, stop: int) -> Floats:
            return statistic(*arrange(ways.numbered(np.arange(start, stop))))

        batch = plain_batch(rows) * (1 if statistic.is_custom else 8)
        return in_batches(work, ways.count, batch, threads=not statistic.is_custom)

    def describe(self, sample: Sample) -> str:
        if self.design.is_simple:
            return ""
        units = self.design.units(pooled(sample) if len(sample) > 1 else sample[0])
        if units.of_row is not None:
            return f"of {units.count:,} whole {self.design.unit}s"
        return "" if units.strata is None else f"within {units.strata.max() + 1:,} strata"


class Regroup(Shuffle):
    """Deal the pooled units into groups of the original sizes."""

    def count(self, sample: Sample) -> int:
        if self.design.is_simple:
            return ways_to_deal([group.n for group in sample])
        return super().count(sample)

    def arrangements(self, sample: Sample) -> Deals:
        _, units, hands = self._pool(sample)
        deals = Deals(hands, units.strata)
        if deals.count == 1:
            raise ValueError(
                "No stratum holds more than one group, so there is nothing to shuffle. If whole "
                "strata were assigned to the groups, they are clusters: use ck.Clusters."
            )
        return deals

    def arranger(self, sample: Sample, statistic: Statistic | None = None) -> Arrange:
        pool, units, hands = self._pool(sample)
        places = [np.flatnonzero(hands == k) for k in range(len(sample))]
        if units.of_row is None:
            return lambda deals: [Picked(pool, deals[:, own[0] : own[-1] + 1]) for own in places]
        members = rows_by_label(units.of_row)

        def rows_of(hand: Integers) -> Resamples:
            return Uneven(pool, [np.concatenate([members[k] for k in row]) for row in hand])

        quick = statistic and shuffled.whole_clusters(pool, sample, units.of_row, statistic)
        return lambda deals: [(quick or rows_of)(deals[:, own]) for own in places]

    def quick_draws(self, sample: Sample, statistic: Statistic) -> Sampler | None:
        if self.design.is_simple:
            return shuffled.split_in_two(sample, statistic)
        self.arrangements(sample)  # refuses a design that cannot be shuffled
        strata = self.design.units(pooled(sample)).strata
        return None if strata is None else shuffled.split_strata(sample, strata, statistic)

    def quick_listing(self, sample: Sample, statistic: Statistic) -> shuffled.Listing | None:
        return shuffled.every_split(sample, statistic)

    def _pool(self, sample: Sample) -> tuple[Group, Units, Integers]:
        """The pooled rows, their units, and the group that each unit is in."""
        turns = in_drawing_order(sample)
        pool = pooled(tuple(sample[k] for k in turns))
        units = self.design.units(pool)
        hands = units.common_values(np.repeat(turns, [sample[k].n for k in turns]))
        if hands is None:
            raise ValueError(
                "Some clusters hold more than one group, so whole clusters were not assigned to "
                "the groups. To shuffle within them, use ck.Strata with the same labels."
            )
        return pool, units, hands


class BreakPairing(Shuffle):
    """Shuffle the last column of a table against the others."""

    def count(self, sample: Sample) -> int:
        return (
            ways_to_deal([1] * min(sample[0].n, 20))
            if self.design.is_simple
            else super().count(sample)
        )

    def arrangements(self, sample: Sample) -> Deals:
        units = self.design.units(sample[0])
        if (deals := Deals(np.arange(units.count), units.strata)).count == 1:
            raise ValueError(
                "Every stratum has one row, or all rows are in one cluster, so there is nothing "
                "to shuffle. Check the scheme's labels."
            )
        return deals

    def arranger(self, sample: Sample, statistic: Statistic | None = None) -> Arrange:
        (table,) = sample
        units = self.design.units(table)
        if units.of_row is None:
            return lambda orders: [Repaired(table, None, orders)]
        # Clusters trade the values that describe them whole, and keep the rest.
        *rest, last = (units.common_values(np.asarray(x)) is not None for x in table.raw_columns)
        if not (last or all(rest)):
            raise ValueError(
                "Both the response and a predictor vary within clusters, so whole clusters cannot "
                "trade them. Shuffle within clusters, with ck.Strata; or bootstrap with "
                "ck.Clusters, and use the interval or its .p_value()."
            )
        first_rows, of_row = units.first_rows, units.of_row
        if last:
            return lambda orders: [Repaired(table, None, first_rows[orders][:, of_row])]
        return lambda orders: [Repaired(table, first_rows[orders][:, of_row], None)]

    def quick_draws(self, sample: Sample, statistic: Statistic) -> Sampler | None:
        return shuffled.broken_pairs(sample[0], statistic) if self.design.is_simple else None


class SwapWithinPairs(Shuffle):
    """Swap the two values of each pair, or not. For differences, that flips the sign."""

    def arrangements(self, sample: Sample) -> Flips:
        return Flips(self.design.units(sample[0]).count)

    def arranger(self, sample: Sample, statistic: Statistic | None = None) -> Arrange:
        (pairs,) = sample
        of_row = self.design.units(pairs).of_row

        def arrange(flips: Integers) -> list[Resamples]:
            swap = flips if of_row is None else flips[:, of_row]
            if len(pairs.columns) == 1:
                return [Simulated(pairs, pairs.columns[0] * (1 - 2 * swap))]
            z, y = pairs.columns
            return [Simulated(pairs, np.where(swap, y, z), np.where(swap, z, y))]

        return arrange

    def quick_draws(self, sample: Sample, statistic: Statistic) -> Sampler | None:
        return shuffled.random_signs(sample[0], statistic) if self.design.is_simple else None

    def quick_listing(self, sample: Sample, statistic: Statistic) -> shuffled.Listing | None:
        return shuffled.every_sign(sample[0], statistic)


@dataclass(frozen=True)
class DrawApart(Scheme):
    """The bootstrap's way to break a pairing: draw the last column apart from the others."""

    def plain(self, group: Group) -> Sampler:
        def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
            return [Repaired(group, *(uniform_rows(group.n, (size, group.n), rng) for _ in "xy"))]

        return Sampler.plain(draw, group.n)

    def describe(self, sample: Sample) -> str:
        return "drawn with replacement, the response apart from the rest"
