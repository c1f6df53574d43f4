"""Each student's grade for a homework, worked out afresh from what the gradebook holds."""

import datetime
import json
import math
from collections import defaultdict
from dataclasses import dataclass, field

from coursekit.course.homework.gradebook.people import People, Person
from coursekit.course.homework.gradebook.store import Gradebook, Question, now


@dataclass
class Line:
    """One student's answer to one question, and what it earns."""

    question: Question
    answer: dict  # Its `digest` and `text`. For code, also `passed`, `hint` and `doubt`.
    history: list[dict]  # The marks for this very answer.
    earlier: dict | None  # The last mark for some other version of it.

    @property
    def mark(self) -> dict:
        """The mark that counts, if any."""
        return self.history[-1] if self.history else {"points": None, "comment": "", "reason": ""}

    @property
    def doubt(self) -> str:
        """Why a person should decide an autograded question."""
        if self.question.is_written or self.answer.get("passed"):
            return ""
        was_marked = self.earlier and "A person marked an earlier version of this code."
        return self.answer.get("doubt") or was_marked or ""

    @property
    def is_waiting(self) -> bool:
        """Whether it still needs a person's mark."""
        needs_one = not self.answer.get("is_blank") if self.question.is_written else self.doubt
        return bool(needs_one) and self.mark["points"] is None

    @property
    def points(self) -> float:
        """What it earns so far."""
        # A look was asked for because the check failed. Only an override outranks a pass.
        if self.answer.get("passed") and (self.mark["points"] is None or not self.mark["reason"]):
            return self.question.points
        return min(self.mark["points"] or 0, self.question.points)


@dataclass(eq=False)
class Standing:
    """One student's grade for one homework."""

    person: Person
    status: str
    submission: dict = field(default_factory=dict)  # The one that counts.
    others: list[dict] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # For the instructor alone.
    days_late: int | None = None
    penalty: float = 0
    total: float | None = None
    is_dated: bool = False  # Whether the time of handing in is known.
    is_set_by_hand: bool = False
    undecided: int = 0  # How many things a person must settle before the total is final.

    def points(self, written: bool) -> float:
        """The sum for the written questions, or for the others."""
        return sum(line.points for line in self.lines if line.question.is_written == written)


def standings(book: Gradebook, name: str, people: People) -> list[Standing]:
    """The grade of everyone who is on the roster, handed something in or has an adjustment."""
    records: dict[Person | None, dict[str, list]] = defaultdict(lambda: defaultdict(list))
    for table in ("submissions", "marks", "adjustments"):
        for row in book.rows(table, homework=name):
            records[people.of(row["handle"])][table].append(row)
    for row in book.rows("moodle_times"):
        if row["handle"].startswith(f"moodle:{name}:"):
            records[people.of(row["handle"])]["times"].append(row)
    homework, questions = book.homework(name), book.questions(name)
    found = [
        _standing(person, records[person], homework, questions)
        for person in people.enrolled
        if person.entry or person in records
    ]
    for standing in (each for each in found if people.roster and not each.person.entry):
        standing.notes.append("Not on the roster. `coursekit student` can link or drop this name.")
    return found


def _standing(person: Person, record: dict, homework: dict, questions: list[Question]) -> Standing:
    changes: dict[str, dict] = {}
    for row in record["adjustments"]:
        changes = {} if row["kind"] == "undo" else changes | {row["kind"]: row}
    due = changes["due"]["value"] if "due" in changes else homework["due"]
    standing = Standing(person, "missing")
    if record["submissions"]:
        _count(standing, record, questions, changes.get("use", {}).get("value"))
    elif record["times"]:
        standing.status, standing.undecided = "not downloaded", 1
        standing.notes.append("Moodle has work that is not here. Download the submissions again.")
    elif due and due < now():
        standing.total = 0

    full = sum(question.points for question in questions)
    if standing.lines:
        _charge_for_lateness(standing, record["times"], changes, homework | {"due": due}, full)
        earned = standing.points(written=True) + standing.points(written=False)
        standing.penalty = min(standing.penalty, earned)
        standing.total = round(earned - standing.penalty, 2)
    if "total" in changes:
        standing.total, standing.is_set_by_hand = float(changes["total"]["value"]), True
        standing.undecided = int(changes["total"]["content"] != standing.submission.get("content"))
        if standing.undecided:
            standing.notes.append(
                "New work came after the total was set. Set it again, or undo it."
            )
    if "excuse" in changes:
        standing.status, standing.total, standing.undecided = "excused", None, 0
    standing.notes += [_described(change) for change in changes.values()]
    return standing


def _count(standing: Standing, record: dict, questions: list[Question], wanted: str | None) -> None:
    """Take the marks from the submission that counts."""
    waiting = {"status": "not run yet", "notes": ["Run `coursekit grade` again."], "answers": {}}
    rows = [row | json.loads(row["result"] or json.dumps(waiting)) for row in record["submissions"]]
    newest_first = _newest_first(rows)
    usable = [row for row in newest_first if row["answers"] or row["status"] == "not run yet"]
    asked = [row for row in rows if row["content"] == wanted]
    chosen = (
        asked or [row for row in usable if not row.get("is_blank")] or usable or newest_first
    )[0]
    standing.submission, standing.status = (
        chosen | {"is_newest": chosen is newest_first[0]},
        chosen["status"],
    )
    standing.others = [row for row in newest_first if row is not chosen]
    standing.notes += chosen["notes"]
    for newer in newest_first[: newest_first.index(chosen)] if not asked else []:
        if newer["batch"] > chosen["batch"]:
            why = newer["status"] if not newer["answers"] else "blank"
            standing.notes.append(f"A later file, {newer['file']}, was passed over ({why}).")
    if not chosen["answers"]:
        standing.undecided = 1
        return
    for question in questions:
        unknown = {"digest": "", "text": "", "doubt": "This was not run. Grade its notebook again."}
        answer = chosen["answers"].get(question.id, unknown)
        marks = [mark for mark in record["marks"] if mark["question"] == question.id]
        history = [mark for mark in marks if mark["answer"] == answer["digest"]]
        others = [m for m in marks if m["answer"] != answer["digest"] and m["points"] is not None]
        line = Line(question, answer, history, others[-1] if others else None)
        standing.lines.append(line)
        standing.undecided += line.is_waiting
        standing.notes += _remarks(line)


def _newest_first(rows: list[dict]) -> list[dict]:
    """By arrival, except that Canvas's own numbers order its files."""
    rows = sorted(rows, key=lambda row: (row["batch"], row["modified"], row["file"]), reverse=True)
    numbered = iter(sorted((r for r in rows if r["attempt"]), key=lambda row: -row["attempt"]))
    return [next(numbered) if row["attempt"] else row for row in rows]


def _remarks(line: Line) -> list[str]:
    name = line.question.id
    if line.mark["reason"] and line.mark["points"] is not None:
        return [f"{name} was set to {line.mark['points']:g}: {line.mark['reason'].rstrip('.')}."]
    if line.is_waiting and line.doubt:
        return [f"{name} needs a look: {line.doubt.rstrip('.')}."]
    if line.earlier and line.mark["points"] is None and line.question.is_written:
        return [f"The answer to {name} changed after it was marked {line.earlier['points']:g}."]
    return []


def _charge_for_lateness(
    standing: Standing, times: list[dict], changes: dict, policy: dict, full: float
) -> None:
    """A file's own date is never used, since downloading or copying it changes that."""
    work, time = standing.submission, standing.submission["handed_in"]
    is_late = work["late"]
    for row in times if work["is_newest"] else []:
        if row["handle"] == work["handle"]:
            time, is_late = row["handed_in"], True  # Unless that time shows otherwise.
    if changes.get("handed_in", {}).get("content") == work["content"]:
        time = changes["handed_in"]["value"]
    standing.is_dated = bool(time)
    if not policy["due"]:
        return
    if time:
        delay = datetime.datetime.fromisoformat(time) - datetime.datetime.fromisoformat(
            policy["due"]
        )
        standing.days_late = max(math.ceil(delay / datetime.timedelta(days=1)), 0)
    elif not is_late or ("due" in changes and work["received"] <= policy["due"]):
        standing.days_late = 0
    if standing.days_late is not None:
        standing.penalty = round(
            full * min(policy["penalty"] * standing.days_late, policy["most"]) / 100, 2
        )
    elif work["late"] and policy["penalty"] >= policy["most"] and "due" not in changes:
        standing.penalty = round(full * policy["most"] / 100, 2)  # However late it was.
    elif policy["penalty"]:
        standing.undecided += 1
        standing.notes.append("It may be late. Give the time with `coursekit adjust --handed-in`.")


def _described(change: dict) -> str:
    what = {
        "total": "The total was set to {}",
        "excuse": "Excused",
        "due": "Extended to {}",
        "handed_in": "Handed in at {}",
        "use": "Version {:.8} counts",
    }[change["kind"]].format(change["value"])
    return f"{what}: {change['reason'].rstrip('.')}." if change["reason"] else f"{what}."
