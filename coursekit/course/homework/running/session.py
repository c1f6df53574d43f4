"""A student's variables, and running cells on them. This all happens inside the sandbox."""

import ast
import builtins
import importlib
import inspect
import sys
import traceback
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from coursekit.course.homework.running import chance, names
from coursekit.course.homework.running.steps import STOPPED_EARLY

DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# Errors that come of where the code runs: a package, a file, the network or the keyboard.
OF_THE_SETTING = (ImportError, OSError, EOFError, MemoryError)


class Session:
    """One notebook's variables. Nothing here decides a mark."""

    def __init__(self) -> None:
        self.module = ModuleType("__main__")
        self.variables = vars(self.module)
        self.variables.update(get_ipython=lambda: self._shell)
        vars(builtins).update(display=_display)
        self._saved: dict[str, Any] = {}
        self._hindered = False

    @cached_property
    def _shell(self) -> Any:
        from IPython.core.interactiveshell import InteractiveShell

        InteractiveShell.enable_gui = lambda *_: None  # type: ignore[method-assign,assignment]
        return InteractiveShell.instance(user_module=self.module)

    def unpack(self, files: dict[str, bytes]) -> None:
        """Put files in the working folder, where they can be opened and imported."""
        write_files(Path.cwd(), files)
        sys.path.append(str(Path.cwd()))
        importlib.invalidate_caches()

    def run(self, source: str, kind: str, luck: tuple | None) -> tuple[str, str, str]:
        """Run a cell. Return its last error's name and message, and any cause for doubt."""
        before = dict(self.variables)
        if luck:
            chance.resume(luck, self.variables)
        errors, cause = self._execute(source, kind == "definitions")
        if kind == "stub":
            self.variables.update(before)  # The answer may be in a cell above the blank one.
        return (type(errors[-1]).__name__, describe(errors[-1]), cause) if errors else ("", "", "")

    def _execute(self, source: str, only_definitions: bool) -> tuple[list[BaseException], str]:
        errors: list[BaseException] = []
        cause = ""
        try:
            statements = names.statements(source)
        except names.UNREADABLE as error:
            return [error], cause
        statements = list(filter(_is_definition, statements)) if only_definitions else statements
        for place, node in enumerate(statements):
            try:
                self._statement(node)
            except BaseException as error:
                errors.append(error)
                is_magic = isinstance(node, ast.Expr) and "run_line_magic" in ast.unparse(node)
                own_cause = describe(error) if is_magic else doubt(error)
                cause, self._hindered = cause or own_cause, self._hindered or bool(own_cause)
                # On the student's computer this line may have worked, so the next ones ran.
                if own_cause or (self._hindered and isinstance(error, NameError)):
                    continue
                is_stub = isinstance(error, NotImplementedError)
                if not is_stub and any(map(_is_definition, statements[place + 1 :])):
                    cause = cause or f"{STOPPED_EARLY} {describe(error)}"
                break
        return errors, cause

    def _statement(self, node: ast.stmt) -> None:
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        if future := self.variables.get("annotations"):
            flags |= getattr(future, "compiler_flag", 0)
        code = compile(ast.Module([node], []), "<cell>", "exec", flags)
        if inspect.iscoroutine(waiting := eval(code, self.variables)):
            importlib.import_module("asyncio").run(waiting)

    def find(self, wanted: Iterable[str]) -> dict[str, Any]:
        """Those of these variables that are set."""
        return {name: self.variables[name] for name in wanted if name in self.variables}

    def seed(self, number: int) -> None:
        """Make what follows repeatable."""
        chance.seed(number)

    def save(self) -> None:
        """Remember the variables."""
        self._saved = dict(self.variables)

    def restore(self) -> None:
        """Go back to the variables that were remembered."""
        self.variables.clear()
        self.variables.update(self._saved)


def _is_definition(node: ast.stmt) -> bool:
    is_literal = isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
    return isinstance(node, DEFINITIONS) or is_literal


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    """Write files below a folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def describe(error: BaseException) -> str:
    """The last line of a traceback."""
    lines = [line for line in traceback.format_exception_only(error) if not line.startswith(" ")]
    return lines[0].strip()[:500]


def doubt(error: BaseException) -> str:
    """The error, if the same code might not raise it on the student's computer."""
    is_about_input = type(error).__name__ == "StdinNotImplementedError"
    return describe(error) if isinstance(error, OF_THE_SETTING) or is_about_input else ""


def _display(*values: Any, **options: Any) -> None:
    """There is no screen to show anything on."""
