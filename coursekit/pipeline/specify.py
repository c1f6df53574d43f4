"""specify: say which columns the question is about."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from coursekit.engine.aliases import Seed, Value
from coursekit.engine.intake import as_sample, with_plain_numbers
from coursekit.pipeline.assume import Assumed, assume
from coursekit.pipeline.formula import read_formula
from coursekit.pipeline.generate import Generated, generate
from coursekit.pipeline.hypothesize import Hypothesis, hypothesize
from coursekit.pipeline.observe import coefficients, measure
from coursekit.pipeline.step import Step
from coursekit.pipeline.variables import Variable, Variables
from coursekit.schemes import Scheme

MAX_TERMS = 200
TIMES = ("datetime64", "datetime", "date", "timedelta64", "timedelta", "time", "period")


def specify(data: pd.DataFrame, formula: str, *, success: Any = None) -> "Specified":
    """Start a pipeline, by naming the response and anything that might explain it.

    `formula` is "y", "y ~ x" or "y ~ x1 + x2"; "x1 * x2" adds their interaction. Names may hold
    spaces; put backticks round one that holds ``~``, ``+`` or ``*``. Text, True/False and
    categorical columns are categories.
    `success` is the category of the response that a proportion counts.

    >>> import coursekit as ck
    >>> ck.specify(ck.datasets.load("gss"), "hours ~ college")
    Specified 500 rows
      The response is 'hours' (numbers). It is explained by 'college' (categories 'degree'
      and 'no degree').
    """
    if not isinstance(data, pd.DataFrame):
        raise TypeError(
            "specify takes a DataFrame, then a formula. "
            "For one column of values, use ck.specify(pd.DataFrame({'x': values}), 'x')."
        )
    response, names, interactions = read_formula(formula, data.columns)
    (checked,) = as_sample([data[[response, *names]]])
    y, *others = checked.raw_columns
    explanatory = tuple(map(_variable, others))
    for x in explanatory:
        if np.ptp(x.values) == 0:
            raise ValueError(f"{x.name!r} is constant, so it can explain nothing. Leave it out.")
    widths = [len(x.terms) for x in explanatory]
    if sum(widths) + sum(math.prod(widths[k] for k in e) for e in interactions) > MAX_TERMS:
        raise ValueError(
            f"The explanatory variables make more than {MAX_TERMS} categories or terms. "
            "Is one an identifier, or numbers stored as text? pd.to_numeric converts those."
        )
    variables = Variables(
        _variable(y, success), explanatory, (*interactions,), success, data.index.copy()
    )
    return Specified(variables, None)


@dataclass(frozen=True, eq=False, repr=False)
class Question(Step):
    """The variables, and the null hypothesis if there is one."""

    variables: Variables
    null: Hypothesis | None

    def generate(
        self,
        reps: int = 10_000,
        type: str | None = None,
        *,
        rng: Seed = None,
        scheme: Scheme | None = None,
        variables: str | list[str] | None = None,
    ) -> Generated:
        """Say how to resample. Nothing is drawn until it is needed.

        `type` is "bootstrap", "permute" or "draw"; by default it follows from the null hypothesis.
        `scheme` is as in `bootstrap` or `permutation_test`, with the groups as `by=`.
        `variables` names the columns to permute, each on its own; by default, the response. For
        `fit`, it chooses which terms are tested.

        >>> import coursekit as ck
        >>> ck.specify(ck.datasets.load("law"), "gpa").generate(reps=3).to_frame().shape
        (45, 2)
        """
        return generate(self.variables, self.null, reps, type, rng, scheme, variables)

    def observe(self, stat: Any, order: Any = None) -> Value:
        """The statistic of the data themselves. `stat` and `order` are as in `calculate`.

        >>> import coursekit as ck
        >>> round(ck.specify(ck.datasets.load("law"), "gpa ~ lsat").observe("correlation"), 3)
        0.776
        """
        return measure(self.variables, self.null, stat, order, self.variables.has_groups).observe()

    def assume(self, distribution: str, order: Any = None) -> Assumed:
        """Use a curve in place of resampling: "t", "pooled t", "z", "F" or "Chisq".

        >>> import coursekit as ck
        >>> round(ck.specify(ck.datasets.load("gss"), "age ~ partyid").assume("F").get_p_value(), 2)
        0.06
        """
        return assume(self.variables, self.null, distribution, order)

    def fit(self) -> pd.Series:
        """The data's regression coefficients: least squares, or logistic if there is a success.

        >>> import coursekit as ck
        >>> ck.specify(ck.datasets.load("gss"), "hours ~ age + college").fit().index.tolist()
        ['intercept', 'age', 'college[no degree]']
        """
        return coefficients(self.variables, in_groups=False).observe("term").rename("estimate")

    def to_frame(self) -> pd.DataFrame:
        """The columns in use, as they were given."""
        return self.variables.table()

    def summary(self) -> list[str]:
        lines = [f"Specified {self.variables.n:,} rows", self.variables.describe()]
        return lines + ([f"The null hypothesis is that {self.null.claim}."] if self.null else [])


@dataclass(frozen=True, eq=False, repr=False)
class Specified(Question):
    """The result of `specify`. For a test, `hypothesize` next; for an interval, `generate`."""

    def hypothesize(
        self,
        null: str,
        *,
        mu: float | None = None,
        med: float | None = None,
        sigma: float | None = None,
        p: Any = None,
    ) -> Question:
        """State the null hypothesis.

        "independence": the response has nothing to do with the explanatory variables.
        "paired independence": the response holds differences, each as likely to have either sign.
        "point": it has mean `mu`, median `med`, standard deviation `sigma` or proportion `p`.
        `p` may be a dict that gives every category's probability. To make a point null true, the
        data are shifted to `mu`, stretched to `sigma`, or joined by their mirror image in `med`.
        For `mu` the statistic "t" holds its level best. The test of `sigma` always uses "t".

        >>> import coursekit as ck
        >>> hours = ck.specify(ck.datasets.load("gss"), "hours")
        >>> round(hours.hypothesize("point", mu=40).observe("t"), 2)
        2.09
        """
        return Question(*hypothesize(self.variables, null, mu=mu, med=med, sigma=sigma, p=p))


def _variable(column: pd.Series, success: Any = None) -> Variable:
    column = with_plain_numbers(column)
    if pd.api.types.infer_dtype(column) in TIMES:
        raise TypeError(
            f"{column.name!r} holds dates or durations, which could be numbers or categories. Turn "
            "them into a number of days, as with .dt.days; or mark them with .astype('category')."
        )
    if column.dtype.kind in "iuf" and success is None:
        return Variable(column.name, np.array(column))
    codes, found = pd.factorize(column, sort=True)
    labels = found.tolist()
    if success is not None and (np.ndim(success) or success not in labels):
        # A sample may have no successes, but an unknown label is more often a slip of the keys.
        possible = [0, 1] if set(labels) <= {0, 1} else getattr(column.dtype, "categories", [])
        if np.ndim(success) or success not in possible:
            raise ValueError(
                f"success={success!r} is not a value of {column.name!r}. "
                f"Choose one of {', '.join(map(repr, labels[:10]))}."
            )
        labels.append(type(labels[0])(success))
    return Variable(column.name, codes, pd.Index(labels, tupleize_cols=False))
