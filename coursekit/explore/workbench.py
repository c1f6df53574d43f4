"""Your own data: choose a question, and get the picture, the answer and the code."""

import os
from html import escape
from typing import Any

import ipywidgets as widgets
import pandas as pd
from matplotlib.axes import Axes

from coursekit.explore.frame.canvas import Canvas
from coursekit.explore.workbench_questions import QUESTIONS, Analysis, Question, write_analysis
from coursekit.explore.workbench_source import TableSource, paragraph
from coursekit.reports.text import number

LEVELS = [("90%", 0.9), ("95%", 0.95), ("99%", 0.99)]
FIELD = {"style": {"description_width": "165px"}, "layout": {"width": "auto"}}


def workbench(data: pd.DataFrame | str | os.PathLike[str] | None = None) -> "Workbench":
    """Paste or upload a table, ask for an interval or a test, and copy the code that gives it.

    It needs a running notebook. To start with a table, pass a DataFrame or a file's name.

    >>> import coursekit as ck
    >>> bench = ck.explore.workbench(ck.datasets.load("mouse"))
    >>> bench.picks["value"].value = "days"
    >>> bench.run.click()
    >>> round(bench.result.estimate, 1)
    69.6
    """
    return Workbench(data)


class Workbench(widgets.VBox):
    """The widget. After a run, `result` is the interval or test, and `code` reproduces it."""

    def __init__(self, data: pd.DataFrame | str | os.PathLike[str] | None = None) -> None:
        super().__init__(layout={"max_width": "960px"})
        self.result: Any = None
        self.code = ""
        self.source = TableSource(on_change=self._ask)
        self.question = _menu("Question", list(QUESTIONS))
        self.picks: dict[str, widgets.Dropdown] = {}
        self.goal = _menu("Answer with", ["an interval", "a test"])
        self.statistic = _menu("Statistic", [])
        self.level = _menu("Confidence level", LEVELS, value=0.95)
        self.alternative = _menu("Alternative", ["two-sided", "greater", "less"])
        self.null = widgets.FloatText(**FIELD)
        self.run = widgets.Button(description="Run", button_style="primary")
        self.answer, self.listing = widgets.HTML(), widgets.HTML()
        self.answer.layout = {"flex": "3 1 380px", "min_width": "0"}
        self._form = widgets.VBox(
            layout={"flex": "1 1 350px", "max_width": "440px", "margin": "0 1em 0.5em 0"}
        )
        self.children = [
            self.source.widget,
            widgets.Box([self._form, self.answer], layout={"flex_flow": "row wrap"}),
            self.listing,
        ]
        # The classes stop a dollar sign in a label from being read as mathematics.
        self.add_class("ck-workbench").add_class("mathjax_ignore").add_class("tex2jax_ignore")
        self.question.observe(self._ask, "value")
        for control in (self.goal, self.statistic, self.level, self.alternative, self.null):
            control.observe(self._refresh, "value")
        self.run.on_click(self._run)
        self._ask()
        if data is not None:
            self.source.start_from(data)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        words = "The workbench needs a running notebook. Run ck.explore.workbench() in JupyterLab."
        static = {"text/plain": words, "text/html": paragraph(words)}
        return super()._repr_mimebundle_(**options) | static

    @property
    def _asked(self) -> Question:
        return QUESTIONS[self.question.value]

    @property
    def _picked(self) -> dict[str, Any]:
        return {name: menu.value for name, menu in self.picks.items()}

    def _ask(self, _: Any = None) -> None:
        """Start a question afresh. No column, order or success is ever chosen for the student."""
        question = self._asked
        for menu in self.picks.values():
            menu.close()
        self.picks = {name: _menu(pick.prompt, []) for name, pick in question.picks.items()}
        for menu in self.picks.values():
            menu.observe(self._refresh, "value")
        self.statistic.options = question.statistics
        self.statistic.index = 0 if question.statistics else None
        self.null.description, self.null.value = question.null or ("", 0.0)
        self._refresh()

    @property
    def _is_test(self) -> bool:
        return self.goal.value == "a test" or not self._asked.statistics

    def _refresh(self, _: Any = None) -> None:
        """Offer what suits the choices so far, and clear an answer that no longer matches them."""
        self.result, self.code, self.answer.value, self.listing.value = None, "", "", ""
        question = self._asked
        for name, menu in self.picks.items():
            choices = question.picks[name].options(self.source.table, self._picked)
            options = tuple((str(choice), choice) for choice in choices)
            if options != tuple(menu.options):
                menu.index = None
                menu.options = options
                menu.index = None
        tests_one_value = self._is_test and question.null
        shown = {
            self.goal: question.statistics,
            self.statistic: len(question.statistics) > 1 and not tests_one_value,
            self.level: not self._is_test,
            self.null: tests_one_value,
            self.alternative: self._is_test and question.statistics,
        }
        controls = [control for control, is_shown in shown.items() if is_shown]
        self._form.children = [self.question, *self.picks.values(), *controls, self.run]

    def _run(self, _: Any) -> None:
        self.answer.value = paragraph("Working…", "status")
        try:
            if self.source.table.empty:
                raise ValueError("First paste, upload or choose a table.")
            self._show(
                write_analysis(
                    self._asked,
                    self.source.table,
                    self._picked,
                    is_test=self._is_test,
                    statistic=self.statistic.value,
                    level=self.level.value,
                    alternative=self.alternative.value,
                    null=self.null.value,
                )
            )
        except Exception as error:
            # JupyterLab hides a callback's traceback, so the message has to be shown here.
            self.answer.value = paragraph(str(error), "alert")
            if not isinstance(error, ValueError | TypeError):
                raise

    def _show(self, analysis: Analysis) -> None:
        scope: dict[str, Any] = {"table": self.source.table}
        exec(f"{analysis.imports}\n{analysis.code}", scope)
        result = scope["result"]
        title, *sentences = result.summary()
        if not self._is_test:
            estimate = number(result.estimate, result.width / 4)
            sentences.insert(0, f"The estimate is {estimate}, from {scope['fit'].data}.")

        def draw(ax: Axes) -> str:
            comma = "" if analysis.picture.endswith("(") else ", "
            exec(f"{analysis.picture}{comma}ax=ax)", scope | {"ax": ax})
            return f"The {'null' if self._is_test else 'bootstrap'} distribution. {title}."

        frame = Canvas("A", height=3.2).frame(draw)
        self.result, self.code = result, analysis.script(self.source.loading)
        self.answer.value = (
            f'<div role="status" style="line-height: 1.4"><b>{escape(title)}</b>'
            + "".join(map(paragraph, [*analysis.about, *sentences]))
            + f'</div><img src="{frame.uri}" alt="{escape(frame.caption)}" style="width: 100%">'
        )
        self.listing.value = (
            "<b>The code that gives this result</b> (click it to select it all)"
            '<pre tabindex="0" style="user-select: all; white-space: pre-wrap; line-height: 1.4; '
            'max-height: 36em; overflow: auto; padding: 0.6em; border: 1px solid #999">'
            f"{escape(self.code)}</pre>"
        )


def _menu(prompt: str, options: list[Any], **start: Any) -> widgets.Dropdown:
    return widgets.Dropdown(description=prompt, options=options, **start, **FIELD)
