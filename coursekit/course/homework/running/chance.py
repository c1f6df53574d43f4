"""Repeatable randomness, so that a regrade agrees and both sides of the wall get the same data."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

UNUSED = 624  # Where a Mersenne Twister stands in its table when it has just been seeded.
_ENTROPY = random.Random()


@contextmanager
def repeatable() -> Iterator[None]:
    """Make every NumPy generator that is given no seed follow from `seed` below."""
    source = vars(np.random.bit_generator)
    original, source["randbits"] = source["randbits"], _ENTROPY.getrandbits
    try:
        yield
    finally:
        source["randbits"] = original


def seed(number: int) -> None:
    """Seed every source of randomness."""
    random.seed(number)
    np.random.seed(number)  # noqa: NPY002 (some students use the global generator)
    _ENTROPY.seed(f"entropy {number}")


def capture(variables: dict[str, Any]) -> tuple:
    """The state of the global generators, and of any among `variables`."""
    named = {name: _own(value).state for name, value in variables.items() if _own(value)}
    return random.getstate(), np.random.get_state(), _ENTROPY.getstate(), named  # noqa: NPY002


def resume(state: tuple, variables: dict[str, Any]) -> None:
    """Carry on from a captured state."""
    random.setstate(state[0])
    np.random.set_state(state[1])  # noqa: NPY002
    _ENTROPY.setstate(state[2])
    for name, saved in state[3].items():
        if type(bits := _own(variables.get(name))).__name__ == saved["bit_generator"]:
            bits.state = saved


def fresh_seeds() -> dict[str, Any]:
    """The states of those global generators that have been seeded and not used since."""
    states: dict[str, Any] = {"random": random.getstate(), "numpy": np.random.get_state()}  # noqa: NPY002
    places = {"random": states["random"][1][-1], "numpy": states["numpy"][2]}
    fresh = {name: state for name, state in states.items() if places[name] == UNUSED}
    if fresh:
        random.random(), np.random.random()  # noqa: NPY002 (so that they are given out once)
    return fresh


def take_seeds(states: dict[str, Any]) -> None:
    """Carry on from what `fresh_seeds` gave."""
    for name, state in states.items():
        (random.setstate if name == "random" else np.random.set_state)(state)


def _own(value: Any) -> Any:
    return value.bit_generator if type(value) is np.random.Generator else None
