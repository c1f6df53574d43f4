"""Each student's grade for a homework, worked out afresh from what the gradebook holds."""

from collections import defaultdict
from dataclasses import dataclass, field

from coursekit.course.homework.gradebook import versions
from coursekit.course.homework.gradebook.lateness import Lateness, lateness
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
        if self.question.is_written:
            return ""
        if self.earlier and self.earlier["reason"]:
            return "An earlier version was set to {points:g}: {reason}".format(**self.earlier)
        was_marked = self.earlier and "A person marked an earlier version of this code."
        return "" if self.answer.get("passed") else self.answer.get("doubt") or was_marked or ""

    @property
    def is_waiting(self) -> bool:
        """Whether it still needs a person's mark."""
        needs_one = not self.answer.get("is_blank") if self.question.is_written else self.doubt
        return bool(needs_one) and self.mark["points"] is None

    @property
    def points(self) -> float:
        """What it earns so far."""
        # A mark given while the check still failed yields to a pass. An override does not.
        is_decided = self.mark["points"] is not None and (self.mark["reason"] or self.doubt)
        if self.answer.get("passed") and not is_decided:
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
    late: Lateness = Lateness()
    penalty: float = 0
    total: float | None = None
    is_set_by_hand: bool = False
    undecided: int = 0  # How many things a person must settle before the total is final.

    def points(self, written: bool) -> float:
        """The sum for the written questions, or for the others."""
        return sum(line.points for line in self.lines if line.question.is_written == written)


def standings(book: Gradebook, name: str, people: People) -> list[Standing]:
    """The grade of everyone who is on the roster, handed something in or has an adjustment."""
    records: dict[Person | None, dict[str, list]] = defaultdict(lambda: defaultdict(list))
    for table in ("submissions", "marks", "adjustments"):
        for row in (
            book.submissions(name) if table == "submissions" else book.rows(table, homework=name)
        ):
            records[people.of(row["handle"])][table].append(row)
    for row in book.rows("moodle_times"):
        if row["handle"].startswith(f"moodle:{name}:"):
            records[people.of(row["handle"])]["times"].append(row)
    homework, questions = book.homework(name), book.questions(name)
    found = [
        _standing(person, records[person], homework, questions)
        for person in people.enrolled
        if person.entry or records[person]["submissions"] or records[person]["adjustments"]
    ]
    strangers = [each for each in found if people.roster and not each.person.entry]
    for standing in strangers:
        standing.notes.append("Not on the roster. `coursekit student` can link or drop this name.")
    # Canvas says whose its files are. Any other may belong to a student who seems to have none.
    if any(each.lines and not each.person.key.startswith("canvas:") for each in strangers):
        for standing in (e for e in found if e.status == "missing" and not e.is_set_by_hand):
            standing.total, standing.undecided = None, 1
            standing.notes.append("Some work is under a name that is not on the roster.")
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

    if standing.lines:
        work = standing.submission
        moodle = next((row for row in record["times"] if row["handle"] == work["handle"]), None)
        standing.late = lateness(work, moodle, changes, homework)
        if standing.late.share is None:
            standing.undecided += 1
            standing.notes.append("It may be late. Give the time with `adjust --handed-in`.")
        full = sum(question.points for question in questions)
        earned = standing.points(written=True) + standing.points(written=False)
        standing.penalty = min(round(full * (standing.late.share or 0), 2), earned)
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
    chosen, *standing.others = versions.in_order(record["submissions"], wanted)
    standing.submission, standing.status = chosen, chosen["status"]
    standing.notes += chosen["notes"]
    standing.undecided = int(chosen["is_in_doubt"] or not chosen["answers"])
    if not chosen["answers"]:
        return
    for question in questions:
        unknown = {"digest": "", "text": "", "doubt": "This was not run. Grade its notebook again."}
        answer = chosen["answers"].get(question.id, unknown)
        marks = [mark for mark in record["marks"] if mark["question"] == question.id]
        history = [mark for mark in marks if mark["answer"] == answer["digest"]]
        latest = {mark["answer"]: mark for mark in marks if mark["answer"] != answer["digest"]}
        others = [mark for mark in latest.values() if mark["points"] is not None]
        line = Line(question, answer, history, others[-1] if others else None)
        standing.lines.append(line)
        standing.undecided += line.is_waiting
        standing.notes += _remarks(line)


def _remarks(line: Line) -> list[str]:
    name = line.question.id
    if line.mark["reason"] and line.mark["points"] is not None:
        return [f"{name} was set to {line.mark['points']:g}: {line.mark['reason'].rstrip('.')}."]
    if line.is_waiting and line.doubt:
        return [f"{name} needs a look: {line.doubt.rstrip('.')}."]
    if line.earlier and line.mark["points"] is None and line.question.is_written:
        return [f"The answer to {name} changed after it was marked {line.earlier['points']:g}."]
    return []


def _described(change: dict) -> str:
    what = {
        "total": "The total was set to {}",
        "excuse": "Excused",
        "due": "Extended to {}",
        "handed_in": "Handed in at {}",
        "use": "Version {:.8} counts",
    }[change["kind"]].format(change["value"])
    return f"{what}: {change['reason'].rstrip('.')}." if change["reason"] else f"{what}."
