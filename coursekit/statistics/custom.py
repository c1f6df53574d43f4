"""A user's own function as a statistic."""

import copy
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Floats
from coursekit.engine.resamples import Resamples, Uneven, unchanged
from coursekit.engine.samples import Sample
from coursekit.statistics.statistic import Statistic

UNDEFINED = float("nan")  # this very object stands for NaN in every output


@dataclass(frozen=True)
class OneAtATime:
    """Calls the function once for each resample."""

    function: Callable[..., Any]
    outputs: tuple[Any, ...] | None = None  # the labels, if it returns a Series or a dict
    shape: tuple[int, ...] = ()

    def __call__(self, *batches: Resamples) -> Floats:
        function = self.function
        if len(batches) == 1:
            values = [function(*parts) for parts in batches[0].each()]
        else:
            resamples = zip(*(batch.each() for batch in batches), strict=True)
            values = [function(*sum(groups, ())) for groups in resamples]
        if self.shape:
            blank: Any = {} if self.outputs else np.full(self.shape, np.nan)
            values = [blank if value is UNDEFINED else value for value in values]
        if self.outputs:
            # Match by label: a resample may lack a category, or list them in another order.
            values = [[value.get(label, np.nan) for label in self.outputs] for value in values]
        return as_numbers(values)


@dataclass(frozen=True)
class ManyAtOnce:
    """Calls the function on arrays whose first axis runs over the resamples."""

    function: Callable[..., Any]
    takes_axis: bool

    def __call__(self, *batches: Resamples) -> Floats:
        if any(isinstance(batch, Uneven) for batch in batches):
            raise ValueError(
                "These resamples differ in size, so they cannot be stacked. "
                "Leave out vectorized=True."
            )
        arrays = [array for batch in batches for array in _stacked(batch)]
        values = as_numbers(self.function(*arrays, **({"axis": 1} if self.takes_axis else {})))
        if values.shape[:1] != arrays[0].shape[:1]:
            raise ValueError(
                "With vectorized=True the function gets one resample in each row, and must return "
                "one value for each row. Compute along axis=1, or leave out vectorized=True."
            )
        return values


def from_function(function: Callable[..., Any], sample: Sample, vectorized: bool) -> Statistic:
    """Wrap a function, trying it on the sample to learn how many numbers it returns."""
    if library := next((group.library for group in sample if group.library), ""):
        raise TypeError(
            f"Your function cannot be given {library} data, and NumPy's methods may compute "
            "something else, as .std() does. Convert the data with .to_pandas() or .to_numpy()."
        )
    name = getattr(function, "__name__", "<lambda>")
    parts = [part for group in sample for part in next(unchanged(group).each())]
    parameters = _check_arguments(function, len(parts), vectorized)
    formula: OneAtATime | ManyAtOnce
    labels, own = None, function
    if vectorized:
        formula = ManyAtOnce(function, "axis" in parameters)
        value = formula(*map(unchanged, sample))[0]
    else:
        value = _first_call(function, parts, is_known=bool(parameters))
        if isinstance(value, pd.Series | Mapping):
            labels = tuple(value.keys())
            value = [value[label] for label in labels]
        # A function may fill the same array each time, which would leave only its last result.
        own = function if np.isscalar(value) else partial(_copied_result, function)
        value = as_numbers([value])[0]
        formula = OneAtATime(own, labels, value.shape)
    names = labels or [f"value {i + 1}" for i in range(value.size)]
    return Statistic(
        label="statistic" if name == "<lambda>" else f"statistic {name}",
        formula=formula,
        function=None if vectorized else own,
        is_custom=True,
        calls_singly=not vectorized,
        outputs=tuple(map(str, names)) if value.ndim else None,
    )


def plain_function(statistic: Statistic, sample: Sample) -> Callable[..., Any] | None:
    """The user's function, if a method's plain loop can call it: arrays in, one number out."""
    is_arrays = all(len(g.parts) == 1 and isinstance(g.parts[0], np.ndarray) for g in sample)
    is_columns = len(sample) == 1 or all(group.parts[0].ndim == 1 for group in sample)
    return statistic.function if statistic.outputs is None and is_arrays and is_columns else None


def _first_call(function: Callable[..., Any], parts: list[Any], is_known: bool) -> Any:
    try:
        return function(*parts)
    except (TypeError, ValueError) as error:
        if is_known or len(parts) == 1:
            raise
        # Python's own max(z, y) would compare the samples, and does not declare its arguments.
        raise TypeError(
            f"The statistic is called with {len(parts)} arguments, one for each sample, and could "
            "not take them. Say how to compare them, as in lambda z, y: max(z) - max(y)."
        ) from error


def _copied_result(function: Callable[..., Any], *parts: Any) -> Any:
    result = function(*parts)
    return (
        copy.deepcopy(result) if isinstance(result, Mapping | list | tuple) else copy.copy(result)
    )


def _check_arguments(function: Callable[..., Any], count: int, vectorized: bool) -> list[str]:
    try:
        signature = inspect.signature(function)
    except ValueError:  # some built-in functions do not declare their arguments
        return []
    axis = {"axis": 1} if vectorized and "axis" in signature.parameters else {}
    try:
        # np.std(z, y) would take the second sample for its axis.
        fits = bool(axis) == ("axis" in signature.bind(*range(count), **axis).arguments)
    except TypeError:
        fits = False
    if not fits:
        raise TypeError(
            f"The statistic is called with {count} argument{'s' if count > 1 else ''}, one for "
            f"each sample or table that you passed, but it takes {signature}."
        )
    return list(signature.parameters)


def _stacked(batch: Resamples) -> list[Floats]:
    columns = iter(batch.columns)
    return [
        next(columns).copy()
        if part.ndim == 1
        else np.stack([next(columns) for _ in range(part.shape[1])], axis=2)
        for part in batch.group.parts
    ]


def as_numbers(values: Any) -> Floats:
    remedy = "It must return a number, or the same count of numbers for every resample."
    try:
        array = np.array(values)
    except ValueError:
        raise ValueError(f"The statistic returned results of different lengths. {remedy}") from None
    if array.dtype.kind not in "biuf":
        odd = next((v for v in array.flat if not isinstance(v, int | float)), array.flat[0])
        raise TypeError(f"The statistic returned {odd!r}. {remedy} Is a `return` missing?")
    if array.ndim > 2 or array.size == 0:
        raise ValueError(f"The statistic returned a table or nothing at all. {remedy}")
    return array.astype(float)
