"""Random choices cut straight from the generator's bits, several to each 64-bit word."""

import numpy as np

from coursekit.engine.aliases import Floats, Integers

SLOTS = 2**16
FEW_ROWS = SLOTS // 32  # up to here, 16 bits choose a row and few words are wasted
LEFT_OVER = np.uint32(2**32 - 1)


def random_words(rng: np.random.Generator, count: int, dtype: type) -> np.ndarray:
    """Uniform random integers that fill the type."""
    words = -(-count * np.dtype(dtype).itemsize // 8)
    return rng.bit_generator.random_raw(words).view(dtype)[:count]


def narrow_rows(n: int, count: int, rng: np.random.Generator) -> Integers:
    """Independent row numbers from 0 to n - 1, in a type that may be too narrow for arithmetic."""
    if n == 1 or n > 2**27:
        return rng.integers(n, size=count)
    dtype, slots = (np.uint16, SLOTS) if n <= FEW_ROWS else (np.uint32, SLOTS**2)
    rows = random_words(rng, count, dtype)
    rows //= dtype(slots // n)
    if len(spare := (rows >= n).nonzero()[0]):  # the few words that no row owns
        rows[spare] = rng.integers(n, size=len(spare))
    return rows


def random_orders(n: int, size: int, rng: np.random.Generator) -> Integers:
    """Rows that each hold 0 to n - 1 in random order.

    Sorting by random keys is faster than shuffling. Each row number rides in its key's low bits.
    """
    dtype = np.uint32 if n <= 1024 else np.uint64
    low_bits = dtype(2 ** (n - 1).bit_length() - 1)
    keys = random_words(rng, size * n, dtype).reshape(size, n)
    keys &= ~low_bits
    keys |= np.arange(n, dtype=dtype)
    keys.sort(axis=1)
    flat = keys.reshape(-1)
    tied = np.unique(np.flatnonzero(flat[1:] ^ flat[:-1] <= low_bits) // n)
    keys &= low_bits
    if len(tied):  # equal keys left their rows in order
        keys[tied] = random_orders(n, len(tied), rng)
    return keys.view(f"i{keys.itemsize}")  # NumPy 2.0 cannot index with uint64


class Lottery:
    """Draws outcomes with given chances, by looking up 16 random bits in a table.

    Each outcome gets its whole number of slots. The other slots lead to a draw among the
    fractions of slots, so that no chance is rounded.
    """

    def __init__(self, outcomes: np.ndarray, weights: Floats, tables: int = 2) -> None:
        fractions, slots = np.modf(SLOTS * weights / weights.sum())
        self.table = np.full(SLOTS, LEFT_OVER)
        self.table[: int(slots.sum())] = np.repeat(outcomes, slots.astype(int))
        self.outcomes, self.ends = outcomes, np.cumsum(fractions)
        self.rest = Lottery(outcomes, fractions, tables - 1) if tables > 1 else None

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        drawn = self.table.take(random_words(rng, count, np.uint16), mode="wrap")
        rare = (drawn == LEFT_OVER).nonzero()[0]
        if self.rest:
            drawn[rare] = self.rest.draw(len(rare), rng)
        else:
            drawn[rare] = self.outcomes[
                self.ends.searchsorted(self.ends[-1] * rng.random(len(rare)))
            ]
        return drawn
