"""The claim that one term of a regression adds nothing, given the others."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from coursekit.engine.aliases import Floats
from coursekit.engine.samples import Group, Origin, Sample
from coursekit.schemes.nulls.exchangeable import Exchangeable, Independent
from coursekit.schemes.nulls.null import Null, Trial
from coursekit.schemes.scheme import Scheme
from coursekit.schemes.shuffles import BreakPairing, DrawApart
from coursekit.statistics import Statistic, regression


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
    if is_logistic:
        return _NoScore((Group(regression.score_parts(others, term, y), origin=origin),), *settings)
    basis = regression.basis_of(others, table.n)
    own, left = (regression.residuals(x - x.mean(), basis) for x in (term, y))
    return _NoCoefficient(
        (Group((left,), origin=origin),), *settings, basis=basis, own=own, name=name
    )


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
            by_size=self.design.is_simple,  # Shuffles within strata need not centre on 0.
        )
        return self.trial(t)

    def effects(self) -> dict[str, float]:
        coefficient = self.data[0].columns[0] @ self.own / (self.own @ self.own)
        return {f"coefficient of {self.name}": float(coefficient)}

    def at(self, value: float) -> Self:
        return replace(self, data=(self.data[0].shifted(-value * self.own),))

    @property
    def scale(self) -> float:
        return super().scale / self.own.std()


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
