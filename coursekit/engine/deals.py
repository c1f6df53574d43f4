"""Counting, listing and drawing the ways to deal units into hands."""

import math
from collections import Counter

import numpy as np

from coursekit.engine.aliases import Integers
from coursekit.engine.shortcuts.bits import random_orders
from coursekit.engine.shortcuts.counts import uniform_rows
from coursekit.engine.units import rows_by_label

COUNTLESS = 10**15  # stands for any count too large to list


class Deals:
    """The ways to fill n places with n units, each unit staying in its stratum.

    A deal is a row that names the unit in each place. Places that share a `hand` are alike, so
    deals that differ only within hands count as one.
    """

    def __init__(self, hands: Integers, strata: Integers | None = None) -> None:
        self.n, self.hands, self.strata = len(hands), hands, strata
        members = [np.arange(self.n)] if strata is None else rows_by_label(strata)
        self._places = [rows[np.argsort(hands[rows], kind="stable")] for rows in members]
        self.count = 1
        for places in self._places:
            self.count = min(self.count * ways_to_deal(self._sizes(places)), COUNTLESS)
            if self.count == COUNTLESS:
                break

    def random(self, size: int, rng: np.random.Generator) -> Integers:
        orders = random_orders(self.n, size, rng).astype(np.intp)
        if self.strata is None:
            return orders
        # Sorting a random order by stratum leaves each stratum in a random order.
        strata = self.strata.astype(np.min_scalar_type(len(self._places)))
        deals = np.empty_like(orders)
        by_stratum = np.argsort(strata.take(orders), axis=1, kind="stable")
        deals[:, np.concatenate(self._places)] = np.take_along_axis(orders, by_stratum, axis=1)
        return deals

    def numbered(self, numbers: Integers) -> Integers:
        """The deals with these numbers, out of 0 to count - 1."""
        deals = np.empty((len(numbers), self.n), np.intp)
        for places in self._places:
            sizes = self._sizes(places)
            numbers, choice = np.divmod(numbers, ways_to_deal(sizes))
            deals[:, places] = places[_deal(choice, sizes)]
        return deals

    def _sizes(self, places: Integers) -> list[int]:
        return list(Counter(self.hands[places].tolist()).values())  # The places are in hand order.


class Flips:
    """The ways to toss n coins, as rows of 0s and 1s."""

    def __init__(self, n: int) -> None:
        self.n, self.count = n, min(2 ** min(n, 60), COUNTLESS)

    def random(self, size: int, rng: np.random.Generator) -> Integers:
        return uniform_rows(2, (size, self.n), rng)

    def numbered(self, numbers: Integers) -> Integers:
        return numbers[:, np.newaxis] >> np.arange(self.n) & 1


def ways_to_deal(sizes: list[int]) -> int:
    logarithm = math.lgamma(sum(sizes) + 1) - sum(math.lgamma(size + 1) for size in sizes)
    if logarithm > math.log(COUNTLESS):
        return COUNTLESS
    totals = np.cumsum(sizes).tolist()
    return math.prod(math.comb(total, size) for total, size in zip(totals, sizes, strict=True))


def _deal(numbers: Integers, sizes: list[int]) -> Integers:
    """Turn each number into a different way of dealing the rows into hands of these sizes."""
    left = np.broadcast_to(np.arange(sum(sizes)), (len(numbers), sum(sizes)))
    hands = []
    for size in sizes[:-1]:
        numbers, choice = np.divmod(numbers, math.comb(left.shape[1], size))
        chosen = _subsets(choice, left.shape[1], size)
        hands.append(left[chosen].reshape(len(numbers), -1))
        left = left[~chosen].reshape(len(numbers), -1)
    return np.hstack([*hands, left])


def _subsets(numbers: Integers, n: int, k: int) -> np.ndarray:
    """Mark k of n places, writing each number as C(a, k) + C(b, k - 1) + ... with a > b > ..."""
    if 2 * k > n:
        return ~_subsets(numbers, n, n - k)
    binomials = [np.arange(n)]
    for _ in range(k - 1):
        binomials.append(np.cumsum(binomials[-1]) - binomials[-1])
    chosen, rows = np.zeros((len(numbers), n), dtype=bool), np.arange(len(numbers))
    for table in reversed(binomials):
        place = table.searchsorted(numbers, side="right") - 1
        chosen[rows, place] = True
        numbers = numbers - table[place]
    return chosen
