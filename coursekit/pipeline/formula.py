"""Reading a formula such as "hours ~ age + college"."""

import difflib
import re
from itertools import combinations
from typing import Any

import pandas as pd

MAX_CROSSED = 4


def read_formula(formula: Any, columns: pd.Index) -> tuple[Any, list[Any], list[tuple[int, ...]]]:
    """The response, the explanatory columns, and the positions of those that interact."""
    if not isinstance(formula, str):
        raise TypeError('Name the columns in a string, such as "hours" or "hours ~ college".')
    left, *right = _split(formula, "~", columns)
    if len(right) > 1:
        raise ValueError('A formula has one ~, as in "hours ~ age + college".')
    response = _column(left, columns)
    terms = [
        list(dict.fromkeys(_column(name, columns) for name in _split(term, "*", columns)))
        for side in right
        for term in _split(side, "+", columns)
    ]
    explanatory = list(dict.fromkeys(name for term in terms for name in term))
    if response in explanatory:
        raise ValueError(f"{response!r} cannot explain itself. Name it on one side of ~ only.")
    if any(len(term) > MAX_CROSSED for term in terms):
        raise ValueError(f"At most {MAX_CROSSED} variables can be crossed with *. Use + instead.")
    interactions = {
        effect
        for term in terms
        for size in range(2, len(term) + 1)
        for effect in combinations(sorted(map(explanatory.index, term)), size)
    }
    return response, explanatory, sorted(interactions, key=lambda effect: (len(effect), effect))


def _split(text: str, symbol: str, columns: pd.Index) -> list[str]:
    """Split at the symbol, except inside `backticks` or a column's own name."""
    if text.strip() in map(str, columns):
        return [text]
    return re.split(rf"{re.escape(symbol)}(?=(?:[^`]*`[^`]*`)*[^`]*$)", text)


def _column(text: str, columns: pd.Index) -> Any:
    name = text.strip().strip("`")
    known = {str(label).strip(): label for label in columns} | {str(c): c for c in columns}
    if name in known:
        return known[name]
    lowered = {text.lower(): text for text in known}
    if re.search(r"[(:^]", name) and name.lower() not in lowered:
        fix = "A formula joins names with + or *. Make any other column first, with .assign()."
    elif nearest := difflib.get_close_matches(name.lower(), lowered, n=1):
        fix = f"Did you mean {lowered[nearest[0]]!r}?"
    else:
        fix = f"It has {', '.join(map(repr, columns[:30]))}."
    raise ValueError(f"The table has no column {name!r}. {fix}")
