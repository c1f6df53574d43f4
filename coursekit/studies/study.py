"""What the results of coverage and power studies share: a tidy table of rates."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from coursekit.reports.text import Result, listed
from coursekit.studies.populations import Population, size_label

MOST_REASONS = 3


@dataclass(frozen=True, eq=False, repr=False)
class Study(Result):
    """Rows of settings and rates, each with the raw results that it came from."""

    samples: int
    source: str
    notes: tuple[str, ...]
    _settings: tuple[dict[str, Any], ...]
    _results: tuple[Any, ...]

    rate: ClassVar[str]

    @property
    def table(self) -> pd.DataFrame:
        """One row for each combination of settings. `mc_error` is the rate's standard error."""
        pairs = zip(self._settings, self._results, strict=True)
        return pd.DataFrame([row | self._rates(row, result) for row, result in pairs])

    def _rates(self, settings: dict[str, Any], result: Any) -> dict[str, float]:
        raise NotImplementedError

    def _with_error(self, happened: np.ndarray) -> dict[str, float]:
        rate = float(np.mean(happened))
        # A rate of 0 or 1 is not certain, so it gets the error of a rate one sample away.
        rarer = min(max(min(rate, 1 - rate), 1 / self.samples), 0.5)
        return {self.rate: rate, "mc_error": math.sqrt(rarer * (1 - rarer) / self.samples)}

    def _matching(self, **wanted: Any) -> list[int]:
        rows = list(range(len(self._settings)))
        for name, value in wanted.items():
            if value is None:
                continue
            value = size_label(tuple(value)) if name == "n" and np.ndim(value) else value
            known = list(dict.fromkeys(self._settings[k].get(name) for k in rows))
            if value not in known:
                choices = listed([repr(each) for each in known])
                fix = "Leave it out." if known == [None] else f"It has {choices}."
                raise ValueError(f"This study has no {name}={value!r}. {fix}")
            rows = [k for k in rows if self._settings[k][name] == value]
        return rows

    def _varying(self, rows: list[int] | None = None) -> list[str]:
        settings = self._settings if rows is None else [self._settings[k] for k in rows]
        return [name for name in settings[0] if len({row[name] for row in settings}) > 1]

    def _only(self, **wanted: Any) -> int:
        rows = self._matching(**wanted)
        if len(rows) > 1:
            example = ", ".join(f"{k}={self._settings[rows[0]][k]!r}" for k in self._varying(rows))
            raise ValueError(f"The study has several of these. Say which, as in {example}.")
        return rows[0]

    def _names(self, *leaving_out: str, otherwise: str) -> list[str]:
        """For each row, the settings that tell it from the others."""
        shown = [name for name in self._varying() if name not in leaving_out] or [otherwise]
        named = ("n", "level", "alpha")
        return [
            ", ".join(
                f"{name} = {row[name]}" if name in named else str(row[name]) for name in shown
            )
            for row in self._settings
        ]

    def _shown(self) -> pd.DataFrame:
        table = self.table
        return table if table.refused.any() else table.drop(columns="refused")

    def __repr__(self) -> str:
        table = self._shown().to_string(index=False, float_format=_short)
        return f"{super().__repr__()}\n{table}"

    def _repr_html_(self) -> str:
        classes = "tex2jax_ignore mathjax_ignore"
        table = self._shown().to_html(index=False, float_format=_short, border=0, classes=classes)
        return f'{super()._repr_html_()}<div style="overflow-x:auto" tabindex="0">{table}</div>'


def describe_populations(populations: Mapping[Any, Population]) -> str:
    first = next(iter(populations.values()))
    return str(first) if len(populations) == 1 else f"each of {len(populations)} populations"


def describe_refusals(reasons: Mapping[str, str]) -> tuple[str, ...]:
    """The first reason that each procedure gave, without repeats."""
    names: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        names.setdefault(reason, []).append(repr(name))
    lines = [f"The first refusal by {listed(who)} said: {why}" for why, who in names.items()]
    return tuple(lines[:MOST_REASONS])


def without_blanks(**settings: Any) -> dict[str, Any]:
    """A population or scheme has a column only if it was given a name."""
    return {name: value for name, value in settings.items() if value is not None}


def _short(value: float) -> str:
    return f"{value:.3f}" if value == 0 or 0.001 <= abs(value) < 100 else f"{value:.4g}"
