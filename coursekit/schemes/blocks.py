"""Schemes for a time series: runs of neighbouring values keep their dependence."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from coursekit.engine.aliases import Floats
from coursekit.engine.batches import Sampler
from coursekit.engine.checks import check_count, check_number
from coursekit.engine.leave_out import leave_each_out
from coursekit.engine.resamples import Picked, Resamples
from coursekit.engine.samples import Group, Sample
from coursekit.engine.shortcuts.blocks import fixed_blocks, random_blocks
from coursekit.engine.shortcuts.counts import uniform_rows
from coursekit.engine.units import Units
from coursekit.schemes.block_length import best_length
from coursekit.schemes.scheme import Prepared, Scheme
from coursekit.statistics import Statistic

BLOCKS_LEFT_OUT = 3


@dataclass(frozen=True)
class Blocks(Scheme):
    is_automatic: bool = field(default=False, kw_only=True, repr=False, compare=False)

    unit, fewest_units, fewest_in_a_group = "block", 4, 4
    remedy = "Use shorter blocks, or a longer series."
    independent_rows, picks_rows, has_jackknife = False, True, True

    @property
    def typical_length(self) -> float | None:
        raise NotImplementedError

    def chosen_for(self, series: list[Floats], longest: int) -> "Blocks":
        """The same scheme, with a length that suits the most dependent of these series."""
        raise NotImplementedError

    def prepare(self, sample: Sample, statistic: Statistic) -> Prepared:
        if statistic.of_lagged_pairs:
            # A join between blocks would pair unrelated values, so each row carries its own pair.
            (x,) = sample[0].columns
            centred = x - x.mean()
            sample = (Group((centred[:-1], centred[1:]), sample[0].rounding * 2),)
            statistic = statistic.of_lagged_pairs
        groups, is_joined = sample, self.joins(sample)
        sample, statistic, _ = super().prepare(sample, statistic)
        n = min(group.n for group in sample)
        if self.typical_length is None:
            longest = max(1, n // self.fewest_units)
            series = _series_within(groups) if is_joined else _series(sample, statistic)
            return Prepared(sample, statistic, self.chosen_for(series, longest))
        if self.typical_length >= n:
            raise ValueError(
                f"A block of {self.typical_length:g} holds the whole series, so resamples could "
                "not vary. Use shorter blocks, or leave out the length to have it chosen."
            )
        return Prepared(sample, statistic, self)

    def separates(self, sample: Sample) -> bool:
        return False  # The groups take turns in one series.

    def units(self, group: Group) -> Units:
        return _stretches(group, self.typical_length or 1)

    def jackknife_units(self, sample: Sample) -> list[Units]:
        # Every cut between blocks hides some dependence, so cut the series less often.
        longest = min(group.n for group in sample) // self.fewest_units
        length = max(1, min(round(BLOCKS_LEFT_OUT * (self.typical_length or 1)), longest))
        return [_stretches(group, length) for group in sample]

    def intervals(self, sample: Sample, statistic: Statistic) -> tuple[str, ...]:
        # The jackknife's interval for a proportion could pass 0 or 1.
        return () if all(group.is_binary for group in sample) else ("jackknife",)

    @property
    def _chosen(self) -> str:
        return ", a length chosen from the series" * self.is_automatic


def _stretches(group: Group, length: float) -> Units:
    count = max(2, int(group.n / length))
    rows = np.arange(group.n, dtype=np.int64)  # The product would overflow a browser's 32 bits.
    return Units(count, of_row=(rows * count // group.n).astype(np.intp))


def _series_within(groups: Sample) -> list[Floats]:
    """The rows in time order, less their group's means. A change of group is not dependence."""
    rows = np.concatenate([np.asarray(group.origin.rows) for group in groups])
    columns = zip(*(group.columns for group in groups), strict=True)
    return [np.concatenate([x - x.mean() for x in each])[np.argsort(rows)] for each in columns]


def _series(sample: Sample, statistic: Statistic) -> list[Floats]:
    """What the blocks must keep together: the rows' influence, if it is quick to find."""
    if statistic.moments:
        values, groups = leave_each_out(sample, statistic, [Units(group.n) for group in sample])
        return [np.nan_to_num(values[groups == k]) for k in range(len(sample))]
    numbers = [x for group in sample for x in group.raw_columns if x.dtype.kind in "biuf"]
    if not numbers:
        raise ValueError("A block length can be chosen only from numbers. Give the length.")
    columns = [np.asarray(x, dtype=float) for x in numbers]
    return [*columns, *(np.abs(x - x.mean()) for x in columns)]  # their levels, and their spreads


@dataclass(frozen=True)
class MovingBlocks(Blocks):
    """Join runs of `length` consecutive values, each starting at a random place.

    Leave out `length` to have it chosen from the series. The summary reports it, and so does
    `fit.scheme.length`. With `circular=True` a run may wrap from the series' end to its start.

    >>> import coursekit as ck
    >>> level = ck.datasets.load("luteinizing").level
    >>> round(ck.bootstrap(level, statistic="mean", scheme=ck.MovingBlocks(3), rng=1).se, 2)
    0.11
    """

    length: Any = None
    circular: bool = False

    def __post_init__(self) -> None:
        if self.length is not None:
            object.__setattr__(self, "length", check_count(self.length, "block length"))

    @property
    def typical_length(self) -> float | None:
        return self.length

    @property
    def keeps_means(self) -> bool:  # type: ignore[override]
        return self.circular

    def chosen_for(self, series: list[Floats], longest: int) -> Blocks:
        length = math.ceil(max(1, *(best_length(x, 4 / 3) for x in series)))
        return replace(self, length=min(length, longest), is_automatic=True)

    def plain(self, group: Group) -> Sampler:
        n, blocks = group.n, math.ceil(group.n / self.length)
        places = n if self.circular else n - self.length + 1

        def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
            starts = uniform_rows(places, (size, blocks), rng)
            rows = (starts[:, :, np.newaxis] + np.arange(self.length)).reshape(size, -1)[:, :n]
            return [Picked(group, rows % n if self.circular else rows)]

        return Sampler.plain(draw, n)

    def shortcut(self, group: Group, statistic: Statistic) -> Sampler | None:
        places = group.n if self.circular else group.n - self.length + 1
        return fixed_blocks(group, self.length, places, statistic)

    def describe(self, sample: Sample) -> str:
        kind = "circular" if self.circular else "moving"
        return f"made of {kind} blocks of {self.length}{self._chosen}"


@dataclass(frozen=True)
class StationaryBlocks(Blocks):
    """Join circular runs of random length, `mean_length` on average.

    Leave out `mean_length` to have it chosen from the series.

    >>> import coursekit as ck
    >>> level = ck.datasets.load("luteinizing").level
    >>> round(ck.bootstrap(level, statistic="mean", scheme=ck.StationaryBlocks(3), rng=1).se, 1)
    0.1
    """

    mean_length: Any = None

    keeps_means = True

    def __post_init__(self) -> None:
        if self.mean_length is not None and check_number(self.mean_length, "mean_length") < 1:
            raise ValueError(f"mean_length={self.mean_length} is too short: a block is 1 or more.")

    @property
    def typical_length(self) -> float | None:
        return self.mean_length

    def chosen_for(self, series: list[Floats], longest: int) -> Blocks:
        length = round(max(1, *(best_length(x, 2) for x in series)), 1)
        return replace(self, mean_length=min(length, longest), is_automatic=True)

    def plain(self, group: Group) -> Sampler:
        n = group.n

        def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
            begins_block = rng.random((size, n)) < 1 / self.mean_length
            begins_block[:, 0] = True
            begins = np.flatnonzero(begins_block)
            jumps = rng.integers(n, size=len(begins)) - begins
            rows = np.arange(size * n) + np.repeat(jumps, np.diff(begins, append=size * n))
            return [Picked(group, (rows % n).reshape(size, n))]

        return Sampler.plain(draw, n)

    def shortcut(self, group: Group, statistic: Statistic) -> Sampler | None:
        return random_blocks(group, self.mean_length, statistic)

    def describe(self, sample: Sample) -> str:
        return f"made of blocks of random length, {self.mean_length:g} on average{self._chosen}"
