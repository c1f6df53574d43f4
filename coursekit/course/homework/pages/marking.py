"""The marking page: one file that holds every answer, and needs only a browser."""

import base64
import hashlib
from collections import defaultdict
from pathlib import Path

from markupsafe import Markup

from coursekit.course.homework import pages
from coursekit.course.homework.gradebook.sheets import ticket, to_mark
from coursekit.course.homework.gradebook.standing import Line, Standing
from coursekit.course.homework.gradebook.store import Gradebook, Question
from coursekit.course.homework.master import digest
from coursekit.course.homework.outline import rubric
from coursekit.course.homework.pages import feedback, rich

SCRIPT = Path(__file__).with_name("templates") / "marking.js"


def page(book: Gradebook, name: str, standings: list[Standing]) -> bytes:
    """The page. With names hidden for the homework, it holds none."""
    named = not book.homework(name)["hide_names"]
    cells: dict[str, int] = {}  # A picture that the whole class shares is kept once.
    students, answers = {}, defaultdict(list)
    for standing, line in to_mark(standings):
        if standing.person not in students:
            shown = pages.shown(book, standing)
            shown["cells"] = [cells.setdefault(cell, len(cells)) for cell in shown["cells"]]
            students[standing.person] = shown
        shown = students[standing.person]
        near = shown["before"].get(line.question.id, [])
        answers[line.question].append(
            {
                "id": ticket(standing, line),
                "name": standing.person.label if named else "",
                "alias": f"Student {digest(name, standing.submission['handle'])[:5].upper()}",
                "html": shown["answers"].get(line.question.id) or _code(line),
                "near": [shown["cells"][index] for index in near],
                "cells": shown["cells"],
                "isBlank": bool(line.answer.get("is_blank")),
                "notice": _notice(line),
                "history": [
                    {key: mark[key] for key in ("points", "comment", "ticks")}
                    for mark in line.history
                ],
            }
        )
    script = SCRIPT.read_text("utf-8")
    data = {
        "homework": name,
        "hasNames": named,
        "cells": list(cells),
        "questions": [_question(question, found) for question, found in answers.items()],
    }
    return pages.render(
        "marking",
        title=f"{name}: marking",
        data=data,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _question(question: Question, answers: list[dict]) -> dict:
    model, items, rest = rubric(question)
    return {
        **{"id": question.id, "title": question.title, "points": question.points},
        "task": rich.markdown(question.task),
        "model": rich.markdown(model) if question.is_written else rich.preformatted(model),
        "items": [{"points": points, "html": rich.markdown(text)} for points, text in items],
        "rest": rich.markdown(rest),
        "answers": sorted(answers, key=lambda answer: answer["id"]),  # Not by name.
    }


def _code(line: Line) -> str:
    elsewhere = map(rich.preformatted, line.answer.get("elsewhere", []))
    return "<p><em>Typed in another cell:</em></p>".join([feedback.as_html(line), *elsewhere])


def _notice(line: Line) -> str:
    verdict = "passed" if line.answer.get("passed") else "failed"
    notice = [f"The check {verdict}, but it needs a look. {line.doubt}"] if line.doubt else []
    if line.earlier and not line.history:
        notice.append(
            f"An earlier answer was given {line.earlier['points']:g}. {line.earlier['comment']}"
        )
    return " ".join(notice)
