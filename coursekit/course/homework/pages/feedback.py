"""A student's marks and hints. Nothing here comes from the master but titles and points."""

import re

import nbformat
from markupsafe import Markup
from nbformat.v4 import new_markdown_cell, new_notebook

from coursekit.course.homework import pages
from coursekit.course.homework.gradebook.people import Person
from coursekit.course.homework.gradebook.standing import Line, Standing
from coursekit.course.homework.gradebook.store import Gradebook
from coursekit.course.homework.master import digest
from coursekit.course.homework.pages import rich

UNSURE = "The grader could not be sure, so a person will mark this."


def file_name(person: Person) -> str:
    """A name for the page that is safe, and unique even where case is ignored."""
    safe = re.sub(r"[^\w-]+", "_", person.label)[:50]
    is_plain = safe == person.label.lower() and not person.shares_label
    return f"{safe}.html" if is_plain else f"{safe}-{digest(person.key)[:6]}.html"


def page(book: Gradebook, name: str, standing: Standing) -> bytes:
    """The feedback as a web page."""
    html = pages.shown(book, standing)["answers"]
    sections = [
        {
            "title": line.question.title,
            "score": _score(line),
            "style": ""
            if line.is_waiting
            else "right"
            if line.points == line.question.points
            else "wrong",
            "remarks": _remarks(line),
            "answer": Markup(html.get(line.question.id) or as_html(line)),
            "is_written": line.question.is_written,
        }
        for line in standing.lines
    ]
    return pages.render(
        "feedback", title=_title(name, standing), lead=_lead(standing), sections=sections
    )


def notebook(name: str, standing: Standing) -> bytes:
    """The feedback as a notebook with no code to run."""
    texts = [
        "\n\n".join([f"# {_literal(_title(name, standing))}", *map(_literal, _lead(standing))])
    ]
    for line in standing.lines:
        parts = [f"## {line.question.title}: {_score(line)}", *map(_literal, _remarks(line))]
        if text := line.answer["text"]:
            fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
            parts.append(
                f"{fence}{'text' if line.question.is_written else 'python'}\n{text}\n{fence}"
            )
        texts.append("\n\n".join(parts))
    cells = [new_markdown_cell(text, id=f"part-{number}") for number, text in enumerate(texts)]
    return nbformat.writes(new_notebook(cells=cells)).encode(errors="replace")


def as_html(line: Line) -> str:
    """An answer's text, for where its pictures and outputs are not kept."""
    text = line.answer["text"]
    return rich.markdown(text) if line.question.is_written else text and rich.preformatted(text)


def _literal(text: str) -> str:
    """Text that Markdown and MathJax leave alone."""
    escaped = re.sub(r"[\\`*_\[\]#|~!+=-]|(?<=\d)[.)](?= )", r"\\\g<0>", text)
    escaped = escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return escaped.replace("$", "<span>$</span>").replace("\n", "<br>")


def _title(name: str, standing: Standing) -> str:
    return f"{name}: feedback for {standing.person.label}"


def _lead(standing: Standing) -> list[str]:
    """The total, and how it was reached. The instructor's reasons are not shown."""
    if standing.status == "excused":
        return ["You are excused from this homework."]
    if not standing.lines:
        why = " ".join(standing.submission["notes"])
        total = (
            f"Your instructor has set your total to {standing.total:g}."
            if standing.is_set_by_hand
            else "Please speak to your instructor."
        )
        return [f"{standing.submission['file']} could not be graded.", why, total]
    full = {
        w: sum(x.question.points for x in standing.lines if x.question.is_written == w)
        for w in (False, True)
    }
    so_far = " so far" if standing.undecided else ""
    lead = [f"Total{so_far}: {standing.total:g} of {sum(full.values()):g}."]
    lead.append(f"Code and choices: {standing.points(written=False):g} of {full[False]:g}.")
    if full[True]:
        lead.append(f"Written answers: {standing.points(written=True):g} of {full[True]:g}.")
    if standing.is_set_by_hand:
        lead.append("Your instructor has set the total.")
    elif standing.penalty:
        days = f" by {standing.late.days} day{'s' * (standing.late.days != 1)}" * bool(
            standing.late.days
        )
        lead.append(f"Late{days}: {standing.penalty:g} taken off.")
    return lead


def _score(line: Line) -> str:
    return "not marked yet" if line.is_waiting else f"{line.points:g} / {line.question.points:g}"


def _remarks(line: Line) -> list[str]:
    is_by_hand = line.mark["points"] is not None and not line.question.is_written
    if line.question.is_written:
        verdict = "Not answered." if line.answer.get("is_blank") else ""
    elif line.is_waiting:
        verdict = f"{UNSURE} {line.answer.get('hint', '')}"
    elif is_by_hand and (line.mark["reason"] or line.doubt or not line.answer.get("passed")):
        verdict = "A person marked this."
    else:
        verdict = line.answer.get("hint", "")
    return [text for text in (verdict, line.mark["comment"]) if text]
