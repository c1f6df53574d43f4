"""The workbench's questions, each of which writes the code that answers it.

The workbench runs that same code, so what a student copies cannot differ from what they saw.
A name or label from the data enters the code only as a Python literal, through `!r`.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

MAX_LABELS = 50
SETTINGS = "reps=10_000, rng=1"


@dataclass(frozen=True)
class Pick:
    """One choice: a column of "numbers" or of "labels", or a label from an earlier pick."""

    prompt: str
    among: str

    @property
    def is_column(self) -> bool:
        return self.among in ("numbers", "labels")

    def options(self, table: pd.DataFrame, picked: Mapping[str, Any]) -> list[Any]:
        if self.is_column:
            return [name for name in table if _is_literal(name) and self._suits(table[name])]
        column = picked[self.among]
        labels = [] if column is None else table[column].dropna().unique().tolist()
        return [label for label in labels if _is_literal(label)]

    def _suits(self, column: pd.Series) -> bool:
        if self.among == "numbers":
            return column.dtype.kind in "iuf" and column.notna().any()
        return 1 <= column.nunique() <= MAX_LABELS


@dataclass(frozen=True)
class Question:
    """What to pick, and templates that the picks fill in."""

    picks: dict[str, Pick]
    about: str
    prepare: str
    data: str  # the arguments that hold the data
    statistics: tuple[str, ...] = ()  # those with an interval
    test: str = "ck.permutation_test({data}, statistic={statistic!r}"
    studentized: tuple[str, ...] = ()  # those whose test is the library's default
    null: tuple[str, float] | None = None  # a prompt for the null value, and its default


VALUES, GROUPS = Pick("Measurement", "numbers"), Pick("Groups", "labels")
ORDER = {"first": Pick("First group", "group"), "second": Pick("Minus this group", "group")}
SUCCESS = {"outcome": Pick("Outcome", "labels"), "success": Pick("Counts as success", "outcome")}

QUESTIONS = {
    "One column of numbers": Question(
        {"value": VALUES},
        "The values of {value!r}.",
        "x = rows[{value!r}]",
        "x",
        ("mean", "median", "sd"),
        test="ck.bootstrap_test(x, mean={null!r}",
        null=("Mean under the null", 0.0),
    ),
    "Two groups": Question(
        {"value": VALUES, "group": GROUPS, **ORDER},
        "{value!r} where {group!r} is {first!r}, minus where it is {second!r}.",
        "first = rows.loc[rows[{group!r}] == {first!r}, {value!r}]\n"
        "second = rows.loc[rows[{group!r}] == {second!r}, {value!r}]",
        "first, second",
        ("diff in means", "diff in medians"),
        studentized=("diff in means",),
    ),
    "Paired columns": Question(
        {"first": Pick("First column", "numbers"), "second": Pick("Minus this column", "numbers")},
        "{first!r} minus {second!r}, row by row.",
        "first, second = rows[{first!r}], rows[{second!r}]",
        "first, second, paired=True",
        ("diff in means",),
    ),
    "Association of two numbers": Question(
        {"x": Pick("Explanatory (x)", "numbers"), "y": Pick("Response (y)", "numbers")},
        "{y!r} against {x!r}.",
        "",
        "rows",
        ("correlation", "slope"),
        studentized=("correlation", "slope"),
    ),
    "Several groups": Question(
        {"value": VALUES, "group": GROUPS},
        "{value!r} in every group of {group!r}.",
        "groups = [x for _, x in rows.groupby({group!r}, observed=True)[{value!r}]]",
        "*groups",
        test="ck.permutation_test(*groups",
    ),
    "One proportion": Question(
        SUCCESS,
        "The share of rows in which {outcome!r} is {success!r}.",
        "success = rows[{outcome!r}] == {success!r}",
        "success",
        ("prop",),
        test="ck.simulation_test(success, model=stats.bernoulli({null!r}), statistic='prop'",
        null=("Proportion under the null", 0.5),
    ),
    "Two proportions": Question(
        {**SUCCESS, "group": GROUPS, **ORDER},
        "The share of {success!r} in {outcome!r} where {group!r} is {first!r}, "
        "minus where it is {second!r}.",
        "success = rows[{outcome!r}] == {success!r}\n"
        "first = success[rows[{group!r}] == {first!r}]\n"
        "second = success[rows[{group!r}] == {second!r}]",
        "first, second",
        ("diff in props",),
    ),
    "Association of two categories": Question(
        {"group": GROUPS, "outcome": SUCCESS["outcome"]},
        "{outcome!r} against {group!r}.",
        "",
        "rows",
        test="ck.permutation_test(rows, statistic='Chisq'",
    ),
}


@dataclass(frozen=True)
class Analysis:
    """Code that makes `result` from `table`, and what to tell the student about it."""

    imports: str
    code: str
    picture: str  # a call, without its closing bracket so that Axes can be added
    about: list[str]

    def script(self, loading: str) -> str:
        """The whole program, given the lines that make `table`."""
        return f"{self.imports}\n\n{loading}\n{self.code}\nprint(result)\n{self.picture})\n"


def write_analysis(
    question: Question,
    table: pd.DataFrame,
    picked: Mapping[str, Any],
    *,
    is_test: bool,
    statistic: str | None,
    level: float,
    alternative: str,
    null: float,
) -> Analysis:
    """The code for a question, once everything has been picked."""
    _check_picks(question, picked)
    columns = [picked[name] for name, pick in question.picks.items() if pick.is_column]
    about = [question.about.format(**picked)]
    lines = [f"rows = table[{columns!r}]"]
    lines += [question.prepare.format(**picked)] if question.prepare else []
    if missing := int(table[columns].isna().any(axis=1).sum()):
        lines[0] += f".dropna()  # leaves out {missing:,} of the {len(table):,} rows"
        about.append(
            f"Left out: {missing:,} of the {len(table):,} rows, for a missing value in the chosen "
            "columns. That can bias the answer if those rows differ from the rest."
        )
    imports = "import coursekit as ck"
    if is_test:
        call = question.test.format(data=question.data, statistic=statistic, null=null)
        if statistic in question.studentized:
            about.append("The effect is measured in standard errors, which allows unequal spreads.")
            call = f"ck.permutation_test({question.data}"
        if "stats.bernoulli" in call:
            imports = f"from scipy import stats\n\n{imports}"
            if not 0 < null < 1:
                raise ValueError(f"The null proportion must be between 0 and 1, not {null:g}.")
        # F and chi-square, which have no interval, have only one tail too.
        tail = f", alternative={alternative!r}" if question.statistics else ""
        lines.append(f"result = {call}{tail}, {SETTINGS})")
        return Analysis(imports, "\n".join(lines), "result.plot(", about)
    lines.append(f"fit = ck.bootstrap({question.data}, statistic={statistic!r}, {SETTINGS})")
    lines.append(f"result = fit.interval(level={level!r})")
    picture = "ck.plots.bootstrap_distribution(fit.replicates, fit.estimate, result, "
    return Analysis(imports, "\n".join(lines), f"{picture}label=result.label", about)


def _check_picks(question: Question, picked: Mapping[str, Any]) -> None:
    prompts: dict[tuple[str, Any], str] = {}
    for name, pick in question.picks.items():
        if picked[name] is None:
            raise ValueError(f"Choose something for “{pick.prompt}”.")
        choice = ("column" if pick.is_column else pick.among, picked[name])
        if choice in prompts:
            raise ValueError(f"“{prompts[choice]}” and “{pick.prompt}” must be different.")
        prompts[choice] = pick.prompt


def _is_literal(value: Any) -> bool:
    """Whether its repr is Python for the same value, which a date's or infinity's is not."""
    return type(value) in (str, int, bool) or (type(value) is float and math.isfinite(value))
