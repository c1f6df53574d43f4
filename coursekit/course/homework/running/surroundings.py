"""What a function shares with its caller in a notebook, besides its arguments and its result.

The judge describes the surroundings of each call. The sandbox recreates them, and reports back.
"""

import builtins
import contextlib
import io
import os
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from coursekit.course import ready_made
from coursekit.course.homework.running import chance
from coursekit.course.homework.running.session import write_files

MAX_PRINTED = 100_000
MAX_WARNINGS = 20


class Surroundings(NamedTuple):
    """What the check has set up round a call."""

    is_watched: bool = False  # By `checks.by_hand`.
    is_captured: bool = False  # By `contextlib.redirect_stdout`.
    seeds: dict | None = None
    files: dict[str, bytes] | None = None  # Those that the arguments name.


def of_call(arguments: list[Any]) -> Surroundings:
    """In the judge: the surroundings of a call that is about to be made."""
    texts = (each for each in arguments if type(each) is str or isinstance(each, Path))
    paths = (Path(text) for text in texts if os.path.isfile(text))
    own = {str(p): p.read_bytes() for p in paths if not p.is_absolute() and ".." not in p.parts}
    is_captured = isinstance(sys.stdout, io.StringIO)
    return Surroundings(ready_made.is_watching(), is_captured, chance.fresh_seeds(), own)


@contextlib.contextmanager
def recreated(around: Surroundings) -> Iterator[dict[str, Any]]:
    """In the sandbox: make a call in these surroundings. The dictionary fills with what it did."""
    effects: dict[str, Any] = {}
    chance.take_seeds(around.seeds or {})
    write_files(Path(), around.files or {})
    with contextlib.ExitStack() as stack:
        warned = stack.enter_context(warnings.catch_warnings(record=True))
        printed = io.StringIO()
        if around.is_captured:
            stack.enter_context(contextlib.redirect_stdout(printed))
        borrowed = stack.enter_context(ready_made.watching()) if around.is_watched else []
        yield effects
    effects |= {"borrowed": bool(borrowed), "printed": printed.getvalue()[:MAX_PRINTED]}
    effects["warned"] = [[w.category.__name__, str(w.message)] for w in warned[:MAX_WARNINGS]]


def repeat(effects: dict[str, Any]) -> None:
    """In the judge: do what the call did."""
    if effects["borrowed"]:
        ready_made.report()
    sys.stdout.write(effects["printed"])
    for name, message in effects["warned"]:
        kind = vars(builtins).get(name) if str(name).endswith("Warning") else None
        warnings.warn(str(message), kind or UserWarning, stacklevel=1)
