"""The intervals and tests that a study compares: naming them, and calling them."""

import inspect
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from coursekit.engine.checks import choose
from coursekit.methods.bootstrap import bootstrap
from coursekit.methods.intervals.table import METHODS
from coursekit.schemes import check_scheme
from coursekit.studies.populations import as_list


def by_name(given: Any, argument: str) -> dict[str, Any]:
    """One name or function, a list of them, or a dict that gives them labels."""
    if isinstance(given, Mapping):
        pairs = [(str(name), given[name]) for name in as_list(given, argument)]
    else:
        pairs = [(_name_of(each), each) for each in as_list(given, argument)]
    if len(dict(pairs)) < len(pairs):
        raise ValueError(
            f"Two of the {argument} have the same name. "
            f"Name them with a dict: {argument}={{'first': ..., 'second': ...}}."
        )
    return dict(pairs)


def _name_of(procedure: Any) -> str:
    if isinstance(procedure, str):
        return procedure
    name = getattr(getattr(procedure, "func", procedure), "__name__", "<lambda>")
    return "your function" if name == "<lambda>" else name


class Procedure:
    """A function of a sample, which is also given any settings that it has arguments for."""

    def __init__(self, function: Callable[..., Any]) -> None:
        if not callable(function):
            raise TypeError(
                f"{function!r} is neither a name nor a function. "
                "Pass the function itself, without calling it."
            )
        fixed = function.keywords if isinstance(function, partial) else {}
        self.function = function
        self.takes = set(inspect.signature(function).parameters) - set(fixed)

    def __call__(self, sample: tuple[Any, ...], seed: int, **settings: Any) -> Any:
        settings = {name: value for name, value in settings.items() if name in self.takes}
        if "rng" in self.takes:
            settings["rng"] = np.random.default_rng(seed)
        # Copies, so that one procedure cannot change the sample that the next one sees.
        return self.function(*(part.copy() for part in sample), **settings)


def as_methods(given: Any, levels: list[float]) -> dict[str, str | Procedure]:
    methods: dict[str, str | Procedure] = {}
    for name, method in by_name(given, "methods").items():
        if isinstance(method, str):
            methods[name] = choose(method, ["auto", *METHODS], "method")
            continue
        methods[name] = procedure = Procedure(method)
        if len(levels) > 1 and "level" not in procedure.takes:
            raise ValueError(
                f"To be tried at several levels, {name!r} needs an argument called level."
            )
    return methods


def as_schemes(given: Any) -> dict[str | None, Any]:
    named = given if isinstance(given, Mapping) else {None: given}
    for scheme in as_list(named.values(), "scheme"):
        if isinstance(scheme, type) or not callable(scheme):
            check_scheme(scheme)
    return dict(named)


@dataclass(frozen=True)
class IntervalOf:
    """The two ends that one method gives for a sample."""

    name: str
    method: str | Procedure
    statistic: Any
    scheme: Any
    level: float
    reps: int

    def __call__(self, sample: tuple[Any, ...], seed: int, fits: dict[Any, Any]) -> Any:
        if isinstance(self.method, Procedure):
            return self._two_ends(self.method(sample, seed, level=self.level, reps=self.reps))
        if (key := id(self.scheme)) not in fits:  # The named methods share their resamples.
            scheme = self.scheme(*sample) if callable(self.scheme) else self.scheme
            options = {"statistic": self.statistic, "scheme": scheme, "reps": self.reps}
            fits[key] = bootstrap(*sample, **options, rng=seed)
        return tuple(fits[key].interval(self.level, self.method))

    def _two_ends(self, interval: Any) -> tuple[float, float]:
        try:
            low, high = map(float, interval)
        except (TypeError, ValueError):
            raise TypeError(
                f"The method {self.name!r} returned {interval!r}. It must return two numbers, "
                "(low, high)."
            ) from None
        if low > high:
            raise TypeError(
                f"The method {self.name!r} returned ({low:g}, {high:g}). Put the low end first."
            )
        return (low, high) if low <= high else (np.nan, np.nan)


@dataclass(frozen=True)
class PValueOf:
    """The p-value that one test gives for a sample."""

    name: str
    test: Procedure
    settings: dict[str, Any]

    def __call__(self, sample: tuple[Any, ...], seed: int, shared: dict[Any, Any]) -> float:
        result = self.test(sample, seed, **self.settings)
        p = getattr(result, "p_value", getattr(result, "pvalue", result))
        if isinstance(p, bool) or not isinstance(p, numbers.Real) or float(p) < 0 or float(p) > 1:
            raise TypeError(
                f"The test {self.name!r} returned {result!r}. It must return a p-value between 0 "
                "and 1, or the result of a coursekit or SciPy test."
            )
        return float(p)
