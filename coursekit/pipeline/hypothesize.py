"""hypothesize: state what the null hypothesis claims."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Floats
from coursekit.engine.batches import Sampler
from coursekit.engine.checks import check_level, check_number, choose
from coursekit.engine.resamples import Resamples, Simulated
from coursekit.engine.samples import Group, Sample
from coursekit.pipeline.variables import Variable, Variables
from coursekit.reports.text import listed
from coursekit.schemes import Scheme
from coursekit.schemes.given_models import Categories
from coursekit.schemes.nulls import (
    FromModel,
    Independent,
    Interchangeable,
    MeanIs,
    MedianIs,
    Null,
    SameDistribution,
    SdIs,
)
from coursekit.schemes.shuffles import BreakPairing
from coursekit.statistics import Statistic
from coursekit.statistics.named import t_of_sd_against
from coursekit.theory.chi_square import check_probabilities

PARAMETERS = {"mu": "mean", "med": "median", "sigma": "standard deviation"}
# The types that make each null hypothesis true. The first is the default.
TYPES = {
    "independence": ["permute", "bootstrap"],
    "paired independence": ["permute"],
    **dict.fromkeys(PARAMETERS, ["bootstrap"]),
    **dict.fromkeys(["p", "p of success"], ["draw"]),
}
# Differences arrive with the rounding of the unseen, larger numbers that they were made from.
ROUNDING_OF_DIFFERENCES = 1e-10


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """The arguments of `hypothesize`, checked; and those of `generate` that complete them."""

    kind: str  # one of `TYPES`
    claim: str  # to follow the words "The null hypothesis is that"
    value: float = 0.0
    probabilities: Floats | None = None  # of each category of the response
    type: str = ""
    permuted: tuple[Any, ...] = ()  # the columns to shuffle, if not just the response

    def of(
        self, sample: Sample, design: Scheme, variables: Variables, coding: Floats | None = None
    ) -> Null:
        """The claim about this sample, with the world that obeys it."""
        if self.probabilities is not None:
            if not design.is_simple:
                raise ValueError(
                    "This null hypothesis has its own way of resampling. Leave out scheme=; or "
                    "leave out .hypothesize(), and see whether the interval holds the null value."
                )
            values = np.arange(len(self.probabilities), dtype=float) if coding is None else coding
            return _Drawn(sample, self.claim, Categories(values, self.probabilities))
        if self.kind in PARAMETERS:
            kind = {"mu": MeanIs, "med": MedianIs, "sigma": SdIs}[self.kind]
            return kind(sample, self.claim, design, self.value)
        if self.kind == "paired independence":
            (group,) = sample
            rounding = max(
                ROUNDING_OF_DIFFERENCES * np.abs(group.columns[0]).max(), *group.rounding
            )
            return Interchangeable(
                (replace(group, inherited_rounding=(rounding,)),), self.claim, design
            )
        if len(sample) == 1 and self.permuted:
            return _Apart(sample, self.claim, design, variables=variables, names=self.permuted)
        null = SameDistribution if len(sample) > 1 else Independent
        return null(sample, self.claim, design, with_replacement=self.type == "bootstrap")

    def describe(self, null: Null, variables: Variables) -> str:
        """What the draws are, to follow their number."""
        if self.type != "permute":
            return null.describe()
        names = listed([repr(name) for name in self.permuted or [variables.response.name]])
        is_paired = self.kind == "paired independence"
        how = "giving each difference a random sign" if is_paired else f"shuffling {names}"
        design = BreakPairing(null.design).describe(null.data)
        return f"resamples made by {how}" + f", in shuffles {design}" * bool(design)

    def distance(self, theta: Statistic) -> Statistic | None:
        """For one variable, t, z or chi-square as a distance from this null value."""
        assert theta.against is not None
        if theta.about:
            if self.kind == "sigma":
                return t_of_sd_against(self.value)
            is_mean = self.kind in ("mu", "paired independence")
            return replace(theta.against(self.value), against=theta.against) if is_mean else None
        if self.probabilities is None:
            return None
        if not theta.of_categories:
            return theta.against(self.value)
        two = np.array([1 - self.value, self.value])
        return theta.against(self.probabilities if self.kind == "p" else two)

    def tested_terms(self, variables: Variables) -> list[str]:
        """The terms of a fit that hold a permuted column: by default, all but the intercept."""
        names = [x.name for x in variables.explanatory]
        chosen = names if variables.response.name in self.permuted else self.permuted or names
        return [t for t, parts in variables.terms.items() if any(names[k] in chosen for k in parts)]

    @staticmethod
    def generated_by(
        null: "Hypothesis | None", type: str | None, variables: Variables, names: Any
    ) -> "Hypothesis | None":
        """Check `type=` and `variables=` against the null hypothesis, and add them to it."""
        suitable = TYPES[null.kind] if null else ["bootstrap"]
        type = (
            suitable[0] if type is None else choose(type, ["bootstrap", "permute", "draw"], "type")
        )
        if type not in suitable:
            raise ValueError(
                f"type={type!r} would not make it true that {null.claim}. Use type={suitable[0]!r}."
                if null
                else f"type={type!r} simulates a null hypothesis. Call .hypothesize() first."
            )
        if names is not None and type != "permute":
            raise ValueError("variables= names the columns to permute. Leave it out for this type.")
        known = [x.name for x in (variables.response, *variables.explanatory)]
        chosen = tuple(known[:1] if names is None else names if np.ndim(names) else [names])
        if not chosen or any(name not in known for name in chosen):
            raise ValueError(f"variables={names!r} must name columns of the formula, from {known}.")
        if null is None or list(chosen) == known[:1]:
            return null and replace(null, type=type)
        claim = f"every other column is independent of {listed([repr(name) for name in chosen])}"
        return replace(null, type=type, permuted=chosen, claim=claim)


class _Drawn(FromModel):
    def describe(self) -> str:
        return "resamples drawn with the hypothesised probabilities"


@dataclass(frozen=True, eq=False, kw_only=True)
class _Apart(Independent):
    """Each of the named columns has nothing to do with any other."""

    variables: Variables
    names: tuple[Any, ...]

    def world(self) -> tuple[Sample, Scheme]:
        if not self.design.independent_rows:
            raise ValueError(
                "variables= shuffles single rows, not clusters. Leave one of them out."
            )
        return self.data, _ShuffleColumns(self.design, self.variables, self.names)

    def describe(self) -> str:
        return f"shuffles of {listed([repr(name) for name in self.names])}"

    def check_tested_by(self, statistic: Statistic) -> None:
        pass

    def effects(self) -> dict[str, float]:
        return {}


@dataclass(frozen=True, eq=False)
class _ShuffleColumns(Scheme):
    design: Scheme
    variables: Variables
    names: tuple[Any, ...]

    def plain(self, group: Group) -> Sampler:
        deals = BreakPairing(self.design).arrangements((group,))
        columns = {x.name: x.values.astype(float) for x in self.variables.explanatory}
        columns[self.variables.response.name] = group.columns[-1]

        def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
            *x, y = (
                v[deals.random(size, rng)] if k in self.names else v for k, v in columns.items()
            )
            return [Simulated(group, *self.variables.design(x), y)]

        return Sampler.plain(draw, group.n)


def hypothesize(variables: Variables, null: str, **values: Any) -> tuple[Variables, Hypothesis]:
    """The null hypothesis, and the variables, which gain any category that only `p` names."""
    null = choose(null, ["independence", "paired independence", "point"], "null")
    given = {name: value for name, value in values.items() if value is not None}
    y = variables.response
    if given and null != "point":
        raise ValueError(f"{min(given)}= is for null='point'. Leave it out, or change the null.")
    if null == "independence":
        if not variables.explanatory:
            raise ValueError(
                'Independence needs two variables, as in "y ~ x". For one, use null="point".'
            )
        others = listed([repr(x.name) for x in variables.explanatory])
        return variables, Hypothesis(null, f"{y.name!r} is independent of {others}")
    if variables.explanatory:
        what = "a column of differences within pairs" if null != "point" else "one variable"
        raise ValueError(
            f"null={null!r} is about {what}. Specify that column alone, or use null='independence'."
        )
    if null == "paired independence":
        _check_numbers(y, "null='paired independence'")
        return variables, Hypothesis(
            null, f"each difference in {y.name!r} could have had either sign"
        )
    if len(given) != 1:
        raise ValueError("A point null takes exactly one of mu=, med=, sigma= and p=.")
    ((name, value),) = given.items()
    if name == "p":
        return _about_categories(variables, value)
    _check_numbers(y, f"{name}=")
    value = check_number(value, name)
    if name == "sigma" and value <= 0:
        raise ValueError(f"sigma={value:g} is not a standard deviation. Give a positive number.")
    return variables, Hypothesis(
        name, f"the {PARAMETERS[name]} of {y.name!r} is {value:.12g}", value
    )


def _about_categories(variables: Variables, p: Any) -> tuple[Variables, Hypothesis]:
    y, success = variables.response, variables.success
    if y.levels is None:
        raise ValueError(
            f"p= is about categories, but {y.name!r} holds numbers. Give specify a success=, "
            "or convert the column with .astype('category'). For a mean, use mu=."
        )
    if hasattr(p, "keys"):
        chances, kind = check_probabilities(p, y.labels), "p"
        shares = listed([f"{chance:.4g} for {label!r}" for label, chance in chances.items()])
        claim = f"the probabilities of {y.name!r} are {shares}"
    elif success is None or np.ndim(p):
        raise ValueError(
            f"Say which category p belongs to: give specify a success=, such as {y.labels[0]!r}, "
            "and p one number; or give p as a dict of every category's probability."
        )
    else:
        chances, kind = _success_and_the_rest(variables, check_level(p, "p")), "p of success"
        claim = f"the proportion of {success!r} in {y.name!r} is {p:.12g}"
    labels = y.labels + [label for label in chances if label not in y.labels]
    probabilities = np.array([chances[label] for label in labels])
    variables = replace(variables, response=replace(y, levels=pd.Index(labels)))
    return variables, Hypothesis(kind, claim, chances.get(success, np.nan), probabilities)


def _success_and_the_rest(variables: Variables, p: float) -> dict[Any, float]:
    """The other categories share 1 - p as they do in the data."""
    y, success = variables.response, variables.success
    counts = np.bincount(y.values, minlength=len(y.labels))
    others = {label: k for label, k in zip(y.labels, counts, strict=True) if label != success}
    others = others or {type(success)(not success) if success in (0, 1) else f"not {success}": 1}
    total = sum(others.values())
    return {success: p} | {label: (1 - p) * count / total for label, count in others.items()}


def _check_numbers(y: Variable, what: str) -> None:
    if y.levels is not None:
        raise ValueError(
            f"{what} needs numbers, but the response is {y.describe()}. For a proportion, use p=."
        )
