"""grades.csv and totals.csv. They are written from the gradebook, and never read back."""

from coursekit.course.homework.gradebook.folder import to_csv
from coursekit.course.homework.gradebook.people import People
from coursekit.course.homework.gradebook.standing import Standing, standings
from coursekit.course.homework.gradebook.store import Gradebook, Question
from coursekit.course.homework.master import FIRST_COLUMNS, LAST_COLUMNS

# With a space, these can never be a question's id.
TERM_COLUMNS = ("lms id", "days late", "late penalty")


def grades_csv(questions: list[Question], found: list[Standing]) -> bytes:
    """A row for each student, and one for each other notebook that came with theirs."""
    full = {
        "auto_max": sum(each.points for each in questions if not each.is_written),
        "written_max": sum(each.points for each in questions if each.is_written),
    }
    rows = []
    for standing in found:
        student = full | {"student": standing.person.label, "lms id": standing.person.number}
        rows.append(student | _grades(standing))
        work = standing.submission
        for other in (other for other in standing.others if other["seen"] == work["seen"]):
            status = "duplicate" if other["answers"] else other["status"]
            notes = [f"{work['file']} was graded instead."] if other["answers"] else other["notes"]
            rows.append(
                student | {"status": status, "file": other["file"], "notes": " ".join(notes)}
            )
    ids = [each.id for each in sorted(questions, key=lambda each: each.is_written)]
    return to_csv([*FIRST_COLUMNS, *ids, *LAST_COLUMNS, *TERM_COLUMNS], rows)


def _grades(standing: Standing) -> dict:
    """A score is left empty, never 0, where nothing was graded."""
    row = {"status": standing.status, "file": standing.submission.get("file")}
    row |= {"notes": " ".join(standing.notes), "total": standing.total}
    if standing.lines or standing.total is not None:
        row["unmarked"] = standing.undecided
    if standing.lines:
        shown = (x for x in standing.lines if not (x.is_waiting and x.question.is_written))
        row |= {line.question.id: line.points for line in shown}
        row |= {"auto_score": standing.points(False), "written_score": standing.points(True)}
        row |= {"days late": standing.late.days, "late penalty": standing.penalty}
    return row


def totals_csv(book: Gradebook, people: People) -> bytes:
    """Each student's term so far. An excused homework is left out of what was possible."""
    rows: dict = {
        person: {"student": person.label, "lms id": person.number}
        | {"term total": 0.0, "out of": 0.0, "not final": 0}
        for person in people.enrolled
    }
    for name in book.graded():
        full = book.full_marks(name)
        by_person = {standing.person: standing for standing in standings(book, name, people)}
        for person, row in rows.items():
            standing = by_person.get(person, Standing(person, "missing"))
            if standing.status == "excused":
                row[name] = "EX"
                continue
            row[name] = standing.total
            row["term total"] += standing.total or 0
            row["out of"] += full
            row["not final"] += bool(standing.undecided or standing.total is None)
    for row in rows.values():
        row["per cent"] = (
            round(100 * row["term total"] / row["out of"], 1) if row["out of"] else None
        )
    last = ("term total", "out of", "per cent", "not final")
    return to_csv(["student", "lms id", *book.graded(), *last], rows.values())
