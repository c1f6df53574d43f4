"""The variables of a question, and their translation to and from the engine's numbers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Floats
from coursekit.engine.grouping import split
from coursekit.engine.resamples import Resamples
from coursekit.engine.samples import Group, Origin, Sample
from coursekit.reports.text import listed


@dataclass(frozen=True, eq=False)
class Variable:
    """A column of numbers; or of categories, coded by their positions in `levels`."""

    name: Any
    values: np.ndarray
    levels: pd.Index | None = None

    @property
    def labels(self) -> list[Any]:
        return [] if self.levels is None else self.levels.tolist()

    @property
    def terms(self) -> list[str]:
        """The names of its coefficients. The first category is the baseline, and has none."""
        return [f"{self.name}[{label}]" for label in self.labels[1:]] or [str(self.name)]

    def indicators(self, values: np.ndarray) -> list[np.ndarray]:
        """A column for each term."""
        if self.levels is None:
            return [values]
        return [(values == code).astype(float) for code in range(1, len(self.levels))]

    def decode(self, values: np.ndarray) -> Any:
        if self.levels is not None:
            return self.levels.array.take(values.astype(np.intp))
        is_whole = self.values.dtype.kind in "iu" and (values == np.rint(values)).all()
        return values.astype(np.int64 if is_whole else float)

    def describe(self) -> str:
        if self.levels is None:
            return f"{self.name!r} (numbers)"
        shown = [repr(label) for label in self.labels[:6]]
        more = [f"{len(self.levels) - 6:,} more"] if len(self.levels) > 6 else []
        return f"{self.name!r} (categories {listed(shown + more)})"


@dataclass(frozen=True, eq=False)
class Variables:
    """A response and its explanatory variables.

    The engine sees them in one of two layouts: the response split into groups, or one table with
    a column for each term and the response last.
    """

    response: Variable
    explanatory: tuple[Variable, ...]
    interactions: tuple[tuple[int, ...], ...]  # positions in `explanatory`
    success: Any
    index: pd.Index

    @property
    def n(self) -> int:
        return len(self.index)

    @property
    def has_groups(self) -> bool:
        return len(self.explanatory) == 1 and self.explanatory[0].levels is not None

    @property
    def is_success(self) -> Floats:
        """1 or 0 for each category of the response."""
        return np.array([label == self.success for label in self.response.labels], dtype=float)

    @property
    def terms(self) -> dict[str, tuple[int, ...]]:
        """Each term's name, and the explanatory variables that it is made from."""
        return {
            ":".join(names): effect
            for effect in self._effects
            for names in product(*(self.explanatory[k].terms for k in effect))
        }

    def design(self, values: Sequence[np.ndarray]) -> list[np.ndarray]:
        """A column for each term, from a column for each explanatory variable."""
        columns = [x.indicators(v) for x, v in zip(self.explanatory, values, strict=True)]
        return [
            math.prod(factors)  # type: ignore[misc]
            for effect in self._effects
            for factors in product(*(columns[k] for k in effect))
        ]

    def sample(self, in_groups: bool, coding: Floats | None = None, order: Any = None) -> Sample:
        """The data for the engine. `coding` has a number for each category of the response."""
        y = self.response.values if coding is None else coding[self.response.values]
        if in_groups:
            (x,) = self.explanatory
            return split(Group((y,), origin=Origin(self.index)), x.values, x.labels, order)
        columns = self.design([x.values for x in self.explanatory])
        return (Group((*columns, y), origin=Origin(self.index)),)

    def table(self) -> pd.DataFrame:
        """The columns in use, as they were given."""
        columns = (self.response, *self.explanatory)
        return pd.DataFrame({x.name: x.decode(x.values) for x in columns}, self.index)

    def as_table(self, columns: Sequence[np.ndarray], in_groups: bool) -> list[np.ndarray]:
        """Either layout's columns, as those of the table layout. The last axis runs over rows."""
        if not in_groups:
            return list(columns)
        leading = np.broadcast_shapes(*(y.shape[:-1] for y in columns))
        y = np.concatenate([np.broadcast_to(y, (*leading, y.shape[-1])) for y in columns], axis=-1)
        codes = np.repeat(np.arange(len(columns)), [each.shape[-1] for each in columns])
        return [*(np.broadcast_to(x, y.shape) for x in self.design([codes])), y]

    def from_design(self, columns: Sequence[np.ndarray]) -> list[np.ndarray]:
        """A column for each explanatory variable, from a column for each term."""
        remaining = iter(columns)
        return [
            np.asarray(sum((k + 1) * next(remaining) for k in range(len(x.terms))))
            for x in self.explanatory
        ]

    def frame(self, columns: Sequence[np.ndarray]) -> pd.DataFrame:
        """The table layout, under the user's own names and labels."""
        values = [columns[-1], *self.from_design(columns)]
        pairs = zip((self.response, *self.explanatory), values, strict=True)
        return pd.DataFrame({x.name: x.decode(v) for x, v in pairs})

    def of_table(
        self, function: Callable[..., Floats], in_groups: bool, *batches: Resamples
    ) -> Floats:
        """Apply a function of the table layout's columns to a batch of resamples."""
        return function(*self.as_table([x for b in batches for x in b.columns], in_groups))

    def describe(self) -> str:
        success = "" if self.success is None else f", where {self.success!r} is a success"
        text = f"The response is {self.response.describe()}{success}."
        if self.explanatory:
            text += f" It is explained by {listed([x.describe() for x in self.explanatory])}."
        return text

    @property
    def _effects(self) -> list[tuple[int, ...]]:
        return [*((k,) for k in range(len(self.explanatory))), *self.interactions]
