"""Laying a student's cells over the master's, however they were copied, moved or edited."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum

from coursekit.course.homework.master import Master, role
from coursekit.course.homework.running.steps import Step


def is_this_assignment(master: Master, notebook: NotebookNode) -> bool:
    """Whether a notebook is a copy of this homework, even if its metadata was stripped."""
    label = notebook.metadata.get("coursekit")
    if isinstance(label, dict) and label.get("assignment") == master.name:
        return True
    texts = {cell.source.strip() for cell in notebook.cells}
    labels = {_label(cell) for cell in notebook.cells}
    found = [cell.id in labels or cell.source.strip() in texts for cell in master.handout.cells]
    answers = [cell.id in labels for cell in master.cells("answer")]
    return sum(found) > len(found) / 2 or (label is None and sum(answers) > len(answers) / 2)


@dataclass(frozen=True)
class Piece:
    """One of a student's cells, and where it belongs among the master's."""

    cell: NotebookNode
    place: int  # Its position in the handout, or for an added cell the position that it precedes.
    role: str  # The role of the handout's cell, or "added".
    typed: str  # What the student wrote in it: empty if it is as it was handed out.


class Work:
    """A student's notebook, matched with the master."""

    def __init__(self, master: Master, notebook: NotebookNode) -> None:
        self.master, self._handout = master, master.handout.cells
        places = _places(self._handout, notebook.cells)
        texts = {cell.source.strip() for cell in self._handout}
        self.pieces: list[Piece] = []
        for cell, place, slot in zip(
            notebook.cells, places, _slots(places, len(self._handout)), strict=True
        ):
            if place is None:
                is_copy = cell.source.strip() in texts or is_as_handed_out(cell)
                self.pieces.append(Piece(cell, slot, "added", "" if is_copy else cell.source))
            else:
                original = self._handout[place]
                typed = _typed(cell, original) if _is_edited(cell, original) else ""
                self.pieces.append(Piece(cell, place, role(original), typed))
        self._own = {piece.place: piece for piece in self.pieces if piece.role != "added"}

    @property
    def is_blank(self) -> bool:
        """Whether the student typed nothing at all."""
        return all(not p.typed.strip() or is_as_handed_out(p.cell) for p in self.pieces)

    @property
    def notes(self) -> list[str]:
        """What the instructor should know of how the notebook was changed."""
        checks = {i: cell.id for i, cell in enumerate(self._handout) if role(cell) == "check"}
        edited = [name for i, name in checks.items() if i in self._own and self._own[i].typed]
        missing = [name for i, name in checks.items() if i not in self._own]
        notes = [f"Altered checks were restored: {', '.join(edited)}."] if edited else []
        if missing:
            notes.append(f"Missing checks were restored: {', '.join(missing)}.")
        if any("BEGIN SOLUTION" in piece.cell.source for piece in self.pieces):
            notes.append("It holds a master's markers, which the students' version does not.")
        return notes

    @cached_property
    def scripts(self) -> list[list[Step]]:
        """The ways to run it: as the student's Jupyter would, and in the master's order."""
        own, masters = _to_last_check(self._own_order()), _to_last_check(self._masters_order())
        return [masters] if own == masters else [own, masters]

    def _masters_order(self) -> list[Step]:
        extras: list[list[Step]] = [[] for _ in range(len(self._handout) + 1)]
        for piece in self.pieces:
            if piece.role in ("added", "given"):
                # An import or a helper added to a given cell still counts.
                extras[piece.place + (piece.role == "given")] += _extra(piece)
        steps = []
        for place, original in enumerate(self._handout):
            step = self._step(place)
            steps += extras[place]
            if role(original) == "check" and self._is_unanswered(place - 1):
                # With the answer cell left blank, code just below the check is the answer.
                steps, extras[place + 1] = steps + extras[place + 1], []
            steps += step
        return steps

    def _own_order(self) -> list[Step]:
        steps: list[Step] = []
        missing = [place for place in range(len(self._handout)) if place not in self._own]
        for piece in self.pieces:
            while missing and piece.role != "added" and missing[0] < piece.place:
                steps += self._step(missing.pop(0))
            step = [] if piece.role == "added" else self._step(piece.place)
            if piece.role == "given" and piece.typed and step[0].kind == "given":
                steps.append(step[0]._replace(own=piece.typed))
            elif piece.role == "given":
                steps += step + _extra(piece)
            else:
                steps += (_extra(piece) if piece.role in ("added", "check") else []) + step
        return steps + [step for place in missing for step in self._step(place)]

    def _is_unanswered(self, place: int) -> bool:
        is_filled_in = place in self._own and self._own[place].typed.strip()
        return role(self._handout[place]) == "answer" and not is_filled_in

    def _step(self, place: int) -> list[Step]:
        if role(self._handout[place]) == "answer" and not self._is_unanswered(place):
            return [Step("answer", self._own[place].typed)]
        return step_for(self.master, place)


def step_for(master: Master, place: int) -> list[Step]:
    """What runs at one place in an untouched handout."""
    cell = master.notebook.cells[place]
    match role(cell):
        case "given":
            is_display = "display-only" in cell.metadata.get("tags", [])
            return [Step("display" if is_display else "given", cell.source)]
        case "answer":
            return [Step("stub", master.handout.cells[place].source)]
        case "check":
            return [Step("check", cell.source, question=cell.id)]
    return []


def _to_last_check(steps: list[Step]) -> list[Step]:
    return steps[: max(i for i, step in enumerate(steps) if step.kind == "check") + 1]


def _extra(piece: Piece) -> list[Step]:
    is_code = piece.cell.cell_type == "code" and piece.typed.strip()
    return [Step("extra", piece.typed)] if is_code else []


def _label(cell: NotebookNode) -> str:
    fields = cell.metadata.get("nbgrader")
    return str(fields.get("grade_id") if isinstance(fields, dict) else cell.get("id"))


def is_as_handed_out(cell: NotebookNode) -> bool:
    """By nbgrader's checksum, which holds even if the master has been changed since."""
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        return cell.metadata.nbgrader.checksum == compute_checksum(cell)
    return False


def _is_edited(cell: NotebookNode, original: NotebookNode) -> bool:
    if cell.source.strip() == original.source.strip():
        return False
    # A given cell of an earlier handout is run as well, as the answers may rest on it.
    return role(original) == "given" or not is_as_handed_out(cell)


def _typed(cell: NotebookNode, original: NotebookNode) -> str:
    return added_lines(cell.source, original.source) if role(original) == "text" else cell.source


def added_lines(source: str, original: str) -> str:
    """The lines of `source`, or ends of lines, that `original` does not have."""
    known = sorted({line.strip() for line in original.splitlines()} - {""}, key=len, reverse=True)
    lines = []
    for line in source.splitlines():
        start = next((old for old in known if line.strip().startswith(old)), None)
        lines.append(line if start is None else line.strip().removeprefix(start).lstrip())
    return "\n".join(lines).strip()


def _places(handout: list[NotebookNode], cells: list[NotebookNode]) -> list[int | None]:
    """Each cell's position in the handout, or None for an added cell or a further copy."""
    by_label = {cell.id: place for place, cell in enumerate(handout)}
    texts = [cell.source.strip() for cell in handout]
    by_text = {text: place for place, text in enumerate(texts) if texts.count(text) == 1}
    candidates: dict[int, list[int]] = {}
    for index, cell in enumerate(cells):
        place = by_label.get(_label(cell), by_text.get(cell.source.strip()))
        if place is not None:
            candidates.setdefault(place, []).append(index)
    places: list[int | None] = [None] * len(cells)
    for place, copies in candidates.items():
        # Of several copies, take the first answer that was filled in, or the first intact check.
        want_edited = role(handout[place]) in ("answer", "written")
        best = [i for i in copies if _is_edited(cells[i], handout[place]) == want_edited]
        if role(handout[place]) == "written":
            # A copy that was pasted under another question is that question's answer.
            best = [
                i for i in copies if i and _label(cells[i - 1]) == handout[place - 1].id
            ] or best
        places[(best or copies)[0]] = place
    return places


def _slots(places: list[int | None], end: int) -> list[int]:
    """For each cell: just after the known cell above, but never later than the known one below."""
    slots, above, below = [], -1, end
    for place in places:
        slots.append(above + 1)
        above = above if place is None else place
    for index, place in reversed(list(enumerate(places))):
        below = below if place is None else place
        slots[index] = min(slots[index], below)
    return slots
