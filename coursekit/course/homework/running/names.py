"""Reading a cell without running it: its statements, and the names that it sets and uses."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
# With these, code can reach a variable through a string.
INDIRECT = {"eval", "exec", "globals", "locals", "vars", "get_ipython"}


def parse(source: str) -> ast.Module:
    """A cell as Python, with Jupyter's magics spelled out."""
    with warnings.catch_warnings(action="ignore"):
        with suppress(SyntaxError):
            return ast.parse(source, "<cell>")
        from IPython.core.inputtransformer2 import TransformerManager  # Slow, and seldom needed.

        with suppress(LookupError, RuntimeError):  # Some broken cells trip it up.
            source = TransformerManager().transform_cell(source)
        return ast.parse(source, "<cell>")


def statements(source: str) -> list[ast.stmt]:
    """A cell's top-level statements, with one for each package imported."""
    found: list[ast.stmt] = []
    for node in parse(source).body:
        if isinstance(node, ast.Import):
            found += [ast.copy_location(ast.Import([name]), node) for name in node.names]
        else:
            found.append(node)
    return found


def words(source: str) -> set[str]:
    """Everything in a cell that could be a name, in strings and comments too."""
    return set(re.findall(r"[^\W\d]\w*", source))


@lru_cache(4096)
def binds(source: str) -> frozenset[str]:
    """The global names that a cell sets."""
    return frozenset(
        symbol.get_name()
        for symbol in _globals(source)
        if symbol.is_assigned() or symbol.is_imported()
    )


@lru_cache(4096)
def reads(source: str) -> frozenset[str]:
    """The global names that a cell, or a function in it, may use."""
    names = {symbol.get_name() for symbol in _globals(source) if symbol.is_referenced()}
    with suppress(*UNREADABLE):
        updates = (node for node in ast.walk(parse(source)) if isinstance(node, ast.AugAssign))
        names |= {node.target.id for node in updates if isinstance(node.target, ast.Name)}
    return frozenset(names | words(source) if names & INDIRECT else names)


def alters(source: str) -> set[str]:
    """The variables that a cell may change in place, as in `table["z"] = 0` or `x.sort()`."""
    target = r"^\s*(\w+)(?:[.\[].*(?<![=!<>])=(?!=)|\.\w+\(.*\)$)"
    return set(re.findall(target, source, re.MULTILINE))


def builds_text(source: str) -> bool:
    """Whether a cell may put values into a string."""
    return bool(re.search(r"""\b[rR]?[fF][rR]?["']|\.format\(|["'] *[%+]|\b(str|repr)\(""", source))


def imported(source: str) -> set[str]:
    """The names that a cell's imports set."""
    return {symbol.get_name() for symbol in _globals(source) if symbol.is_imported()}


def _globals(source: str) -> Iterator[symtable.Symbol]:
    with suppress(*UNREADABLE), warnings.catch_warnings(action="ignore"):
        tables = [symtable.symtable(ast.unparse(parse(source)), "<cell>", "exec")]
        for table in tables:
            tables += table.get_children()
            is_top = table is tables[0]
            yield from (each for each in table.get_symbols() if is_top or each.is_global())
