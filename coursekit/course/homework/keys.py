"""Finding a key that can be read in a handout. This catches slips, and not every way to tell."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from nbformat import NotebookNode

from coursekit.course.homework.master import Master
from coursekit.course.homework.running import names
from coursekit.course.homework.running.steps import HIDDEN_TESTS
from coursekit.course.leaks import PRIVATE

COMPARISON = re.compile(r"(assert_)?(close|isclose|allclose|(array_|almost_)*equal)")
# A variable, perhaps converted or tidied: `seen`, `round(se, 2)`, `seen.lower()`.
AS_TYPED = re.compile(
    r"(?:(?:float|int|str|round|list|checks\.number)\()?(\w+)(?:, \d+)?\)?"
    r"(?:\.(?:lower|upper|strip)\(\))*"
)
NARROW = 0.05  # A band this narrow, for its size, states the answer.


def leaks(master: Master) -> Iterator[str]:
    """A sentence for each key in the handout or its files."""
    for name, content in master.public_files.items():
        if PRIVATE.search(content):
            yield f"Students would get solutions/{name}, which holds a private region"
    public: dict[str, Any] = {}
    for cell in master.handout.cells:
        if re.search(r"\bchoice\([^()]*\b(key|why_not) *=", cell.source):
            yield f"The cell {cell.id!r} shows students a key"
        if cell.cell_type == "code":
            public |= _constants(cell.source)
    for check in master.cells("check"):
        visible, wanted = HIDDEN_TESTS.sub("", check.source), master.asked_for(check)
        is_keyed = any(_key(call) for call in _choices(visible, wanted))
        if is_keyed or any(_states(pair, wanted, public) for pair in _equalities(visible)):
            yield f"The visible check of {check.id!r} shows students the key"
        for call in _choices(check.source, wanted):
            answer, key = ast.unparse(call.args[0]), _key(call)
            is_set = answer in public and public[answer] == _value(key, public)
            if is_set or (isinstance(key, ast.Name) and key.id in public):
                yield f"The handout sets a variable to the key of {check.id!r}"


def options(master: Master, check: NotebookNode) -> list[tuple[str, str]]:
    """Each choice's variable, with each of its options."""
    found = [
        (call.args[0].id, option)
        for call in _choices(check.source, master.asked_for(check))
        if isinstance(call.args[0], ast.Name) and call.args[1:]
        for option in _value(call.args[1], _constants(check.source)) or ()
    ]
    return list(dict.fromkeys(found))


def _calls(source: str) -> Iterator[ast.Call]:
    return (node for node in ast.walk(names.parse(source)) if isinstance(node, ast.Call))


def _choices(source: str, wanted: list[str]) -> Iterator[ast.Call]:
    for call in _calls(source):
        is_choice = ast.unparse(call.func) in ("choice", "checks.choice") and call.args
        if is_choice and names.words(ast.unparse(call.args[0])) & set(wanted):
            yield call


def _key(call: ast.Call) -> ast.expr | None:
    named = (each.value for each in call.keywords if each.arg in ("key", "why_not"))
    return next(iter([*call.args[2:], *named]), None)


def _constants(source: str) -> dict[str, Any]:
    """The variables that a cell sets to a value that is written out."""
    found = {}
    with suppress(SyntaxError):
        for node in ast.walk(names.parse(source)):
            match node:
                case ast.Assign([ast.Name(name)], value) if _value(value, {}) is not None:
                    found[name] = _value(value, {})
    return found


def _value(node: ast.expr | None, constants: dict[str, Any]) -> Any:
    """What an expression comes to, if it uses no variable but these."""
    if node and all(p.id in constants for p in ast.walk(node) if isinstance(p, ast.Name)):
        with suppress(Exception):
            return eval(ast.unparse(node), {"__builtins__": {}}, constants)
    return None


def _equalities(source: str) -> Iterator[list[ast.expr]]:
    """The pairs that a check requires to be equal. Those that an `if` tests are known mistakes."""
    for node in ast.walk(names.parse(source)):
        match node:
            case ast.Assert(test) | ast.Call(ast.Attribute(_, "require"), [test, *_]):
                if isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Eq):
                    yield [test.left, test.comparators[0]]
                elif isinstance(test, ast.Call):
                    yield _compared(test)
            case ast.Expr(ast.Call() as call):
                yield _compared(call)


def _compared(call: ast.Call) -> list[ast.expr]:
    is_comparison = COMPARISON.fullmatch(ast.unparse(call.func).split(".")[-1])
    return [*call.args, *(each.value for each in call.keywords)][:2] if is_comparison else []


def _states(pair: list[ast.expr], wanted: list[str], constants: dict[str, Any]) -> bool:
    """Whether one side is an answer, and the other a value that is written out."""
    others = {name: value for name, value in constants.items() if name not in wanted}

    def is_answer(node: ast.expr) -> bool:
        found = AS_TYPED.fullmatch(ast.unparse(node))
        return bool(found and found[1] in wanted)

    def is_written_out(node: ast.expr) -> bool:
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("Band"):
            match [_value(end, others) for end in node.args]:
                case [int(low) | float(low), int(high) | float(high)]:
                    return high - low < NARROW * abs(high)
        return _value(node, others) is not None

    return any(map(is_answer, pair)) and any(map(is_written_out, pair))
