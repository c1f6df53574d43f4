"""The claim that one term of a regression adds nothing, given the others."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from coursekit.engine.aliases import Floats, Integers
from coursekit.engine.samples import Group, Origin, Sample
from coursekit.engine.units import means_by_label
from coursekit.schemes.nulls.exchangeable import Exchangeable, Independent
from coursekit.schemes.nulls.null import Null, Trial, typical_error
from coursekit.schemes.scheme import Scheme
from coursekit.schemes.shuffles import BreakPairing, DrawApart
from coursekit.statistics import Statistic, regression

PERFECT = 1e-12
MOST_LOGISTIC_STRATA = 200


def term_is_zero(
    table: Group, k: int, name: str, is_logistic: bool, design: Scheme, with_replacement: bool
) -> Null:
    """The claim for column k of a table whose last column is the response."""
    if not design.independent_rows:
        raise ValueError(
            "Shuffling residuals would break up the clusters. Leave out .hypothesize(), and use "
            "each term's confidence interval, or its .term(name).bootstrap.p_value()."
        )
    *others, y = table.columns
    term, claim = others.pop(k), f"{name!r} adds nothing" + ", given the other terms" * bool(others)
    settings = claim, design, 0.0, with_replacement
    origin = Origin(table.origin.row_labels)
    strata = design.units(table).strata
    if is_logistic:
        others += [] if strata is None else _indicators(strata)
        parts = regression.score_parts(others, term, y)
        return _NoScore((Group(parts, origin=origin),), *settings)
    # Each stratum has an intercept of its own, since no shuffle moves a row out of it.
    *others, term, y = (_within(x, strata) for x in (*others, term, y))
    basis = regression.basis_of(others, table.n)
    own, left = (regression.residuals(x, basis) for x in (term, y))
    if np.abs(left).max() <= PERFECT * np.abs(y).max() + table.rounding[-1] * table.n:
        left = np.zeros(table.n)  # The other terms fit perfectly, but for rounding.
    return _NoCoefficient(
        (Group((left,), origin=origin),), *settings, basis=basis, own=own, name=name
    )


def varies_within(x: Floats, strata: Integers | None) -> bool:
    """Whether shuffles within these strata can test a term."""
    return bool(_within(x, strata).any())


def _within(x: Floats, strata: Integers | None) -> Floats:
    x = x - x.mean()
    if strata is None:
        return x
    left = x - means_by_label(x, strata)
    return left * (np.abs(left).max() > PERFECT * np.abs(x).max())


def _indicators(strata: Integers) -> list[Floats]:
    if strata.max() >= MOST_LOGISTIC_STRATA:
        raise ValueError(
            f"A logistic fit can allow for at most {MOST_LOGISTIC_STRATA} strata. Merge some, or "
            "fit the 0s and 1s by least squares, without success=."
        )
    return [(strata == k).astype(float) for k in range(1, strata.max() + 1)]


@dataclass(frozen=True, eq=False, kw_only=True)
class _NoCoefficient(Exchangeable):
    """Freedman and Lane's shuffle: the data are the residuals of the fit without the term."""

    basis: Floats  # of the other terms
    own: Floats  # the part of the term that the others do not explain
    name: str

    def world(self) -> tuple[Sample, Scheme]:
        return self.data, DrawApart() if self.with_replacement else BreakPairing(self.design)

    def describe(self) -> str:
        return f"{super().describe()}, of the residuals from the fit without {self.name!r}"

    def studentized(self) -> Trial:
        t = Statistic(
            label=f"robust t of {self.name}",
            formula=partial(regression.robust_t, others=self.basis, term=self.own),
            about="slope",
            is_standardised=True,
            by_size=True,
        )
        return self.trial(t)

    def effects(self) -> dict[str, float]:
        coefficient = self.data[0].columns[0] @ self.own / (self.own @ self.own)
        return {f"coefficient of {self.name}": float(coefficient)}

    def at(self, value: float) -> Self:
        return replace(self, data=(self.data[0].shifted(-value * self.own),))

    @property
    def scale(self) -> float:
        fitted = self.effects().popitem()[1] * self.own
        return typical_error([self.data[0].columns[0] - fitted], self.data) / self.own.std()


class _NoScore(Independent):
    """For logistic regression: the term and the response, less what the others explain of each."""

    def describe(self) -> str:
        return f"{super().describe()}, of the residuals from the fit without the term"

    def studentized(self) -> Trial:
        sample, statistic, _, _ = super().studentized()
        score = replace(statistic, label="studentized score")
        return Trial(sample, score, sample, self.world()[1])

    def effects(self) -> dict[str, float]:
        return {}

    def cautions(self, statistic: Statistic | None) -> tuple[str, ...]:
        return ()
