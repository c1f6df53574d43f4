"""Running a notebook's steps: checks here, and the student's code across the wall."""

import ast
import builtins
import copy
import importlib
import re
import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from coursekit.course.checks import ROUNDED, CheckFailed
from coursekit.course.homework.running import chance, names
from coursekit.course.homework.running.kernel import OUT_OF_TIME, TOO_BIG, Kernel, Stopped
from coursekit.course.homework.running.proxies import Raised, Remote, RemoteFunction
from coursekit.course.homework.running.sandbox import Sandbox
from coursekit.course.homework.running.session import describe
from coursekit.course.homework.running.steps import HIDDEN_TESTS, Outcome, Step
from coursekit.course.homework.running.wall import JUDGE_MODULE

CHECK_FILE = "<check>"
PYPLOT = "matplotlib.pyplot"
DATA = (np.ndarray, pd.DataFrame, pd.Series, list, dict)


class Judge:
    """Keeps its own copy of the given variables, and fetches the student's answers for a check."""

    def __init__(
        self, sandbox: Sandbox, files: dict[str, bytes], models: Iterable[str], seed: int = 0
    ) -> None:
        self.seed = seed
        self.faults: list[str] = []
        self.habits: set[str] = set()  # Those that the last check saw.
        self.variables: dict[str, Any] = {"__name__": JUDGE_MODULE, "display": print}
        self.variables["get_ipython"] = lambda: _Magics(self.variables)
        self.kernel = Kernel(sandbox, files, self.variables)
        self._needed: set[str] = set()  # By given functions, which a check may call.
        self._fetched: set[str] = set()
        self._answers: set[str] = set()
        for model in models:
            self._answers |= names.binds(model)
            self._import_as(model)
        self._given = set(vars(builtins)) | set(self.variables)
        chance.seed(seed + 2)
        self._luck = chance.capture({})

    def run(self, step: Step, write_back: bool = True) -> Outcome:
        """Run one step. No error of the student's escapes."""
        if step.kind == "extra" and self.kernel.time_left < 3 / 4:
            return OUT_OF_TIME  # What is left is kept for the questions.
        try:
            if step.kind == "check":
                return self._check(step.source, write_back)
            if step.kind == "given":
                return self._give(step)
            return self._cell(step.source, step.kind)
        except Stopped as stop:
            return stop.args[0]

    def save(self) -> None:
        """Remember the variables on both sides."""
        self._saved = dict(self.variables), self._luck, set(self._fetched)
        with suppress(Stopped):
            self.kernel.tell("save")

    def restore(self) -> None:
        """Go back to the variables that were remembered."""
        self.variables.clear()
        self.variables.update(self._saved[0])
        self._luck, self._fetched = self._saved[1:]
        with suppress(Stopped):
            self.kernel.tell("restore")

    def close(self) -> None:
        """End the sandbox."""
        self.kernel.close()

    def _import_as(self, model: str) -> None:
        """A check that uses what an answer cell imports must get the real thing."""
        for node in names.statements(model):
            is_renamed = isinstance(node, ast.ImportFrom) and any(n.asname for n in node.names)
            if isinstance(node, ast.Import | ast.ImportFrom) and not is_renamed:
                with suppress(ImportError):
                    exec(ast.unparse(node), self.variables)

    def _cell(self, source: str, kind: str, luck: tuple | None = None) -> Outcome:
        try:
            reply = self.kernel.tell("run", source, kind, luck)
        except Stopped:
            # A right function should not be lost with a slow trial of it in the same cell.
            with suppress(Stopped):
                self.kernel.tell("run", source, "definitions", luck)
            raise
        match reply:
            case (str(error), str(message), str(doubt)) if error:
                kind = error if isinstance(vars(builtins).get(error), type) else "an error"
                safe = TOO_BIG.message if error == TOO_BIG.error else f"Your code raised {kind}."
                return Outcome(kind, safe, message[:500], doubt[:500])
        return Outcome()

    def _give(self, step: Step) -> Outcome:
        """Run a given cell on both sides, with the same random numbers."""
        luck = self._luck[:3] + chance.capture(self.variables)[3:]
        self._needed |= names.reads(step.source)
        try:
            with self.kernel.step():
                self._fetch(self._needed - (names.binds(step.source) - self._answers))
                chance.resume(luck, self.variables)
                try:
                    exec(compile(names.parse(step.source), "<given>", "exec"), self.variables)
                except Exception as error:
                    self.faults.append(describe(error))
        finally:
            self._given |= names.binds(step.source)
            self._fetched -= self._given
            self._luck = chance.capture({})
        return self._cell(step.source if step.own is None else step.own, "given", luck)

    def _fetch(self, wanted: Iterable[str]) -> None:
        """Bring the student's variables up to date. They never replace a given one."""
        for name in self._fetched:
            self.variables.pop(name, None)
        wanted = sorted(set(wanted) - self._given - set(self.variables))
        found = self.kernel.session("find", wanted) if wanted else {}
        self._fetched = {name for name in wanted if type(found) is dict and name in found}
        self.variables |= {name: found[name] for name in self._fetched}

    def _check(self, source: str, write_back: bool) -> Outcome:
        wanted = (names.reads(source) - names.binds(source)) | (names.words(source) & self._answers)
        with self.kernel.step():
            wall = self.kernel.wall
            wall.write_back, wall.habits = write_back, set()
            self.habits = wall.habits
            try:
                self.kernel.session("seed", self.seed)
                self._fetch(wanted | self._needed)
                wall.answers = list(self.variables.values())
                chance.seed(self.seed + 1)
                chance.fresh_seeds()  # Only a seed of the check's own goes to the sandbox.
                scope = {name: _detached(value) for name, value in self.variables.items()}
                for name in names.reads(source) & set(scope):
                    if scope[name] is sys.modules.get(PYPLOT, scope):  # The student's figures.
                        scope[name] = wall.ask(importlib.import_module, PYPLOT)
                exec(compile(names.parse(source), CHECK_FILE, "exec"), scope)
            except Exception as error:
                return _explain(error, source)
        return Outcome()


class _Magics:
    """Jupyter's magics, for the master's cells. Here they install nothing and run no command."""

    def __init__(self, variables: dict[str, Any]) -> None:
        self._variables = variables

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in ("time", "capture"):
            exec(compile(names.parse(cell), "<given>", "exec"), self._variables)

    def run_line_magic(self, name: str, line: str) -> None:
        self.run_cell_magic(name, "", line)

    def system(self, command: str) -> None:
        pass


def _detached(value: Any) -> Any:
    return copy.copy(value) if issubclass(type(value), DATA) else value


def _explain(error: Exception, source: str) -> Outcome:
    """A hint as it stands, and any other error by its name alone."""
    frames = list(traceback.walk_tb(error.__traceback__))
    lines = [line for frame, line in frames if frame.f_code.co_filename == CHECK_FILE]
    hidden = HIDDEN_TESTS.search(source)
    is_hidden = bool(hidden and lines and lines[0] > source.count("\n", 0, hidden.start()))
    name = type(error).__name__
    if isinstance(error, AssertionError) and not isinstance(error, Raised):
        hint = error.args[0] if isinstance(error, CheckFailed) else None
        if hint is None and frames[-1][0].f_code.co_filename == CHECK_FILE:
            hint = str(error) or "A check failed."
        if hint is not None:
            # A student can mend what a visible check says, and cannot see a hidden one.
            doubt = "The answer may be right, but rounded." * (is_hidden and hint == ROUNDED)
            return Outcome("CheckFailed", str(hint)[:500], str(error)[:500], doubt, is_hidden)
    if isinstance(error, MemoryError):
        return TOO_BIG._replace(hidden=is_hidden)
    where = " when it was tried on other data" if is_hidden else ""
    message = f"Your code raised {name}{where}."
    if isinstance(error, Raised):
        return Outcome(name, message, str(error)[:500], error.doubt[:500], is_hidden)
    if isinstance(error, NameError) and error.name in names.words(source):
        return Outcome("Unset", describe(error), hidden=is_hidden)
    quoted, doubt = describe(error), ""
    if re.search(rf"\b({Remote.__name__}|{RemoteFunction.__name__})\b", quoted):
        doubt = "The answer is an object that the check could not use from outside the sandbox."
    return Outcome(name, message, quoted, doubt, is_hidden)
