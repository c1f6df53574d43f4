"""Noticing when an answer that should be written by hand calls a library's version."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import FrameType

# Any of coursekit that computes, and whole modules of tests and resampling in other libraries.
MODULES = re.compile(
    r"coursekit\.(?!course\b|datasets\b|plots\b)|statsmodels\.stats\.|arch\.bootstrap\."
    r"|scipy\.stats\.(_resampling|_binomtest|_hypotests|_kde|_mannwhitneyu|_wilcoxon|contingency)"
)
# SciPy's other tests share their modules with plain summaries, such as `sem`, which are allowed.
SCIPY_TESTS = re.compile(
    r"ttest_\w+|\w*test|chisquare|power_divergence|f_oneway|fisher_exact|kruskal|ranksums|ks_\w+"
)
_found: list[list[str]] = []


@contextmanager
def watching() -> Iterator[list[str]]:
    """Give a list, which fills with the ready-made functions that are called."""
    _found.append([])
    try:
        with tracing(_notice):
            yield _found[-1]
    finally:
        _found.pop()


@contextmanager
def tracing(function: Callable[..., None] | None) -> Iterator[None]:
    """Tell `function` of every call, or nobody if it is None."""
    previous = sys.gettrace()
    sys.settrace(function)
    try:
        yield
    finally:
        sys.settrace(previous)


def is_watching() -> bool:
    """Whether a call made now must be written by hand."""
    return bool(_found)


def report(name: str = "") -> None:
    """Record that a ready-made function was called."""
    for names in _found:
        names.append(name)


def _notice(frame: FrameType, event: str, arg: object) -> None:
    name = frame.f_code.co_name
    if _is_ready_made(str(frame.f_globals.get("__name__")), name) and not _is_importing(frame):
        report(name)


@cache
def _is_ready_made(module: str, name: str) -> bool:
    is_test = module.startswith("scipy.stats.") and SCIPY_TESTS.fullmatch(name)
    return bool(MODULES.match(module) or is_test)


def _is_importing(frame: FrameType | None) -> bool:
    """Whether this call is part of an import, as when a function begins by importing SciPy."""
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None
