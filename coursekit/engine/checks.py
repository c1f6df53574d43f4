"""Checks of arguments, with errors that say how to put them right."""

import difflib
import math
import numbers
from collections.abc import Iterable
from typing import Any

MAX_REPS = 10_000_000
ALTERNATIVES = ("two-sided", "less", "greater")


def check_number(value: Any, name: str) -> float:
    """Return `value` as a float, if it is one finite number."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name}={value!r} is not a number. Give one number, without quotes.")
    if not math.isfinite(value):
        raise ValueError(f"{name}={value} is missing or infinite. Give an ordinary number.")
    return float(value)


def check_count(value: Any, name: str, least: int = 1) -> int:
    """Return `value` as an int, if it is a whole number of at least `least`."""
    if not check_number(value, name).is_integer() or value < least:
        raise ValueError(f"{name}={value} will not do. Give a whole number, at least {least}.")
    return int(value)


def check_flag(value: Any, name: str) -> bool:
    """Return True or False. Text is refused, since Python would take even "no" as true."""
    if isinstance(value, str):
        raise TypeError(f"{name}={value!r} is text. Give True or False, without quotes.")
    return bool(value)


def check_reps(reps: Any) -> int:
    """Return the number of replicates, if it is sensible."""
    count = check_count(reps, "reps", least=2)
    if count > MAX_REPS:
        raise ValueError(
            f"reps={count:,} is more than the limit of {MAX_REPS:,}. "
            "10,000 is enough for nearly every purpose."
        )
    return count


def check_level(level: Any, name: str = "level") -> float:
    """Return a probability that lies strictly between 0 and 1."""
    value = check_number(level, name)
    if not 0 < value < 1:
        fix = f"Did you mean {value / 100:g}?" if 1 < value < 100 else "Give it as a fraction."
        raise ValueError(f"{name}={value:g} is not between 0 and 1. {fix}")
    return value


def choose(value: Any, options: Iterable[str], name: str) -> str:
    """Return the option that `value` names, in any letter case, or suggest the nearest."""
    if isinstance(value, str) and value in (options := list(options)):
        return value
    known = {_spelling(option): option for option in options}
    listed = ", ".join(repr(option) for option in known.values())
    if not isinstance(value, str):
        raise TypeError(f"{name}={value!r} is not a name. Choose from {listed}.")
    if _spelling(value) in known:
        return known[_spelling(value)]
    nearest = difflib.get_close_matches(_spelling(value), known, n=1)
    fix = f"Did you mean {known[nearest[0]]!r}?" if nearest else f"Choose from {listed}."
    raise ValueError(f"{name}={value!r} is not known. {fix}")


def _spelling(text: str) -> str:
    return " ".join(text.lower().replace("_", " ").replace("-", " ").split())
