"""What a student wrote for each question, including what they put in an odd place."""

import re
from dataclasses import dataclass, field

from nbformat import NotebookNode

from coursekit.course.homework.arrange import Piece, Work, added_lines, is_as_handed_out
from coursekit.course.homework.master import role
from coursekit.course.homework.running.scoring import OWN, questions
from coursekit.course.homework.running.steps import STOPPED_EARLY, Score, Step

PLACEHOLDER = "YOUR ANSWER HERE"
VISIBLE_CHECK_PASSED = "No problem found so far."


@dataclass
class Prose:
    """A written answer."""

    text: str = ""  # In its own cell, or in a text cell added beside it.
    attachments: dict = field(default_factory=dict)
    strays: list[Piece] = field(default_factory=list)  # Other cells that may hold it.


def written(work: Work) -> dict[str, Prose]:
    """Each written question's answer."""
    handout = work.master.handout.cells
    found = {i: Prose() for i, cell in enumerate(handout) if role(cell) == "written"}
    elsewhere: list[Piece] = []  # Prose that is not in a written question's own cell.
    for piece in (p for p in work.pieces if p.typed.strip() and not is_as_handed_out(p.cell)):
        reach = {"written": [0], "added": [-1, 0], "answer": []}.get(piece.role, [1, -1])
        near = [found[piece.place + step] for step in reach if piece.place + step in found]
        is_text = piece.role == "added" and piece.cell.cell_type != "code"
        is_prose = piece.role not in ("written", "answer") and _holds_prose(work, piece)
        if near and (is_text or piece.role == "written"):
            text = piece.typed.strip() if is_text else piece.typed
            near[0].text = f"{near[0].text}\n\n{text}".lstrip()
            near[0].attachments |= piece.cell.attachments
        elif near and is_prose:
            near[0].strays.append(piece)
        if is_prose or (near and piece.role == "added"):  # Code may print or draw the answer.
            elsewhere.append(piece)
    for place, prose in found.items():
        prose.text = prose.text.replace(PLACEHOLDER, "").strip()
        if not prose.text and not prose.strays:
            prose.strays = elsewhere + _commented_answers(work, place)
    return {handout[place].id: prose for place, prose in found.items()}


def _commented_answers(work: Work, place: int) -> list[Piece]:
    """The code answers on either side of a place, if they have a sentence in a comment."""
    code = [piece for piece in work.pieces if piece.role == "answer"]
    beside = [p for p in code if p.place < place][-1:] + [p for p in code if p.place > place][:1]
    return [p for p in beside if _has_sentence(" ".join(re.findall("#.*", own_words(work, p))))]


def own_words(work: Work, piece: Piece) -> str:
    """What a student added to a cell."""
    if is_as_handed_out(piece.cell):
        return ""
    if piece.role in ("given", "check"):
        return added_lines(piece.typed, work.master.handout.cells[piece.place].source)
    return piece.typed


def _holds_prose(work: Work, piece: Piece) -> bool:
    """Whether a cell has a sentence in it: as text, a comment, a string or a syntax error."""
    text = own_words(work, piece)
    if piece.cell.cell_type != "code":
        return bool(text.strip())
    is_all_comment = all(
        line.lstrip().startswith("#") for line in text.splitlines() if line.strip()
    )
    return bool(text.strip()) and (is_all_comment or _has_sentence(text))


def _has_sentence(text: str) -> bool:
    return bool(re.search(r"\b([^\W\d]+[,.]? ){4}", re.sub(r"\b(for|in|if|else)\b", "0", text)))


def code(work: Work) -> dict[str, str]:
    """The student's own code that leads up to each check."""
    given = {piece.typed for piece in work.pieces if is_as_handed_out(piece.cell)}
    return {
        check.question: "\n\n".join(
            s.source for s in steps if s.kind in OWN and s.source not in given
        )
        for check, steps in questions(work.scripts[-1])
    }


def second_thoughts(work: Work, check: NotebookNode, score: Score) -> tuple[str, list[str]]:
    """Why a failed question might deserve its marks after all, and the cells that suggest it."""
    master = work.master
    place = [cell.id for cell in master.notebook.cells].index(check.id)
    start = place - 1
    while start and role(master.notebook.cells[start - 1]) not in ("check", "written"):
        start -= 1
    wanted = master.asked_for(check)
    ran = {step.source for step in _before(work, check.id)}
    sets = rf"^[^\w\n]*(def +({'|'.join(wanted)})\b|({'|'.join(wanted)}) *=(?!=))"
    elsewhere = [
        text
        for piece in work.pieces
        if wanted
        and piece.typed not in ran
        and re.search(sets, text := own_words(work, piece), re.MULTILINE)
    ]
    if elsewhere:
        return "An answer to this stands in another cell.", elsewhere
    nearby = [p for p in work.pieces if start <= p.place <= place + (p.role == "added")]
    is_set = any(re.search(sets, piece.typed, re.MULTILINE) for piece in nearby)
    texts = [own_words(work, piece) for piece in nearby]
    texts = [text for text in texts if text.strip()]
    if texts and not is_set and score.is_unset:
        return f"Something was typed here, but it does not set {', '.join(wanted)}.", texts
    outputs = [piece.cell.outputs for piece in nearby if piece.role == "check"]
    if score.failed_visibly and VISIBLE_CHECK_PASSED in str(outputs):
        return "The saved notebook shows its visible check passing, but here it failed.", []
    return "", []


def is_explained(work: Work, doubt: str) -> bool:
    """Whether the error that stopped a cell here is one that the saved notebook shows too."""
    saved = {str(each.get("ename")) for piece in work.pieces for each in piece.cell.outputs}
    error = doubt.removeprefix(STOPPED_EARLY).partition(":")[0].strip()
    return doubt.startswith(STOPPED_EARLY) and error in saved


def _before(work: Work, question: str) -> list[Step]:
    script = work.scripts[-1]
    return script[: [step.question for step in script].index(question)]
