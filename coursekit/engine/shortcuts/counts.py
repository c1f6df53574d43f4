"""Drawing how often each row is used, which is faster than drawing the rows."""

import math
from functools import cache

import numpy as np
from scipy.special import gammaln

from coursekit.engine.aliases import Integers
from coursekit.engine.shortcuts.bits import SLOTS, Lottery, narrow_rows, random_words

MAX_COUNT = 18  # a Poisson count with mean 1 passes this with a chance below rounding error
WORD = 64


def uniform_rows(n: int, shape: tuple[int, int], rng: np.random.Generator) -> Integers:
    """Independent row numbers, each equally likely to be any of 0 to n - 1."""
    return narrow_rows(n, shape[0] * shape[1], rng).astype(np.intp).reshape(shape)


def bootstrap_counts(n: int, size: int, rng: np.random.Generator) -> Integers:
    """How often each of n rows appears in each of `size` bootstrap resamples.

    Independent Poisson counts, given their total m, are the counts of m draws with replacement.
    So aim for a total just short of n, and make the remaining n - m draws one by one.
    """
    counts, totals = _poisson_counts(n, size, rng)
    while len(over := (totals > n).nonzero()[0]):
        spares, spare_totals = _poisson_counts(n, len(over) + len(over) // 4, rng)
        best = np.argsort(spare_totals > n, kind="stable")[: len(over)]
        counts[over], totals[over] = spares[best], spare_totals[best]
    places = np.arange(0, size * n, n).repeat(n - totals)
    places += narrow_rows(n, len(places), rng)
    np.add.at(counts.reshape(-1), places, np.uint8(1))
    return counts


def tied_counts(frequencies: Integers, n: int, size: int, rng: np.random.Generator) -> Integers:
    """How often each distinct value appears among n draws with replacement."""
    chances = frequencies / frequencies.sum()
    # A count is this far from its mean with a chance below 1e-20.
    mean, reach = n * chances[0], 32 + 10 * math.sqrt(n * chances[0] * (1 - chances[0]))
    if len(frequencies) != 2 or 8 * reach > size:
        return rng.multinomial(n, chances, size)
    # With far more resamples than results, draw how many resamples give each result.
    results = np.arange(max(0, int(mean - reach)), min(n, int(mean + reach)) + 1)
    logs = results * np.log(chances[0] / chances[1]) - gammaln(results + 1)
    logs -= gammaln(n + 1 - results)
    weights = np.exp(logs - logs.max())
    first = results.repeat(rng.multinomial(size, weights / weights.sum()).astype(np.intp))
    rng.shuffle(first)
    return np.array([first, n - first]).T


def random_subsets(n: int, k: int, size: int, rng: np.random.Generator) -> Integers:
    """Rows of n zeros and ones, each with its k ones in uniformly random places.

    Start from independent coin flips and correct their number at random places. No step favours
    any place, so every subset is equally likely.
    """
    if n <= WORD:
        return _subsets_within_a_word(n, k, size, rng)
    words = random_words(rng, size * n, np.uint8).reshape(size, n)
    chosen = (words < min(round(256 * k / n), 255)).view(np.uint8)
    flat = chosen.reshape(-1)
    excess = _totals(chosen) - k
    while len(rows := np.flatnonzero(excess)):
        owners = np.repeat(rows, np.abs(excess[rows]))
        places = np.sort(owners * n + rng.integers(n, size=len(owners)))
        useful = flat[places] == (excess[owners] > 0)
        useful[1:] &= places[1:] != places[:-1]
        flat[places[useful]] ^= 1
        excess -= np.sign(excess) * np.bincount(owners[useful], minlength=size)
    return chosen


def _subsets_within_a_word(n: int, k: int, size: int, rng: np.random.Generator) -> Integers:
    """Flip n coins at once, as the bits of a word, and keep the words with exactly k heads."""
    sixteenths = min(max(round(16 * k / n), 1), 15)
    kept = np.empty(0, np.uint64)
    while len(kept) < size:
        words = np.zeros(3 * size, np.uint64)
        # Each binary digit of the chance of heads, last first, mixes in one fair word.
        for digit in reversed(f"{sixteenths:04b}".rstrip("0")):
            mix = np.bitwise_or if digit == "1" else np.bitwise_and
            mix(words, random_words(rng, len(words), np.uint64), out=words)
        words >>= WORD - n
        kept = np.append(kept, words.compress(np.bitwise_count(words) == k))
    as_bytes = kept[:size].astype("<u8").view(np.uint8).reshape(size, 8)
    return np.unpackbits(as_bytes, axis=1, count=n, bitorder="little")


def _poisson_counts(n: int, size: int, rng: np.random.Generator) -> tuple[Integers, Integers]:
    # Rounding the mean lets samples of similar size share a table.
    lottery = _four_poisson_counts(1 - 2 ** -math.ceil(math.log2(n) / 2 - 1.2))
    counts = lottery.draw(-(-size * n // 4), rng).view(np.uint8)[: size * n].reshape(size, n)
    return counts, _totals(counts)


def _totals(counts: Integers) -> Integers:
    narrow = counts.shape[1] < SLOTS // 2
    return counts.sum(axis=1, dtype=np.uint16 if narrow else np.uint32).astype(np.intp)


@cache
def _four_poisson_counts(mean: float) -> Lottery:
    """Each outcome packs four independent counts into 32 bits."""
    single = np.array([math.exp(-mean) * mean**k / math.factorial(k) for k in range(MAX_COUNT)])
    counts = np.indices((MAX_COUNT,) * 4, dtype=np.uint8).reshape(4, -1)
    chances = single[counts].prod(axis=0)
    possible = chances > 1e-20
    outcomes = np.ascontiguousarray(counts.T[possible]).view(np.uint32).ravel()
    return Lottery(outcomes, chances[possible])
