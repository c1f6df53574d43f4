"""Canvas: the gradebook's export and import, and "Re-Upload Submissions"."""

import json
import re
from pathlib import PurePosixPath

import pandas as pd

from coursekit.course.files import zipped
from coursekit.course.homework.gradebook.folder import to_csv
from coursekit.course.homework.gradebook.standing import Standing
from coursekit.course.homework.gradebook.store import Gradebook
from coursekit.course.homework.lms import tables
from coursekit.course.homework.pages import feedback
from coursekit.course.homework.submissions.owners import ANONYMOUS, CANVAS

DETAILS = {"sis": "SIS User ID", "login": "SIS Login ID", "section": "Section"}
ASSIGNMENT = re.compile(r"(.+) \((\d+)\)")


def is_export(table: pd.DataFrame) -> bool:
    """Whether a table is Canvas's gradebook."""
    starts = list(table)[:2] == ["Student", "ID"] or list(table)[:3] == [
        "LastName",
        "FirstName",
        "ID",
    ]
    return starts and "Section" in table


def take_roster(book: Gradebook, table: pd.DataFrame) -> None:
    """Add the students, and remember the assignments' columns."""
    book.remove("canvas_columns")
    points: dict = next(
        (row for row in table.to_dict("records") if not row["ID"] and "oints" in str(row)), {}
    )
    for title in filter(ASSIGNMENT.fullmatch, table):
        is_number = re.fullmatch(r"\d+([.,]\d+)?", points.get(title, ""))
        out_of = is_number and tables.number(points[title])
        grades = json.dumps(dict(zip(table["ID"], table[title], strict=True)))
        book.add("canvas_columns", title=title, points=out_of, grades=grades)
    for row in table.to_dict("records"):
        name = row.get("Student") or f"{row.get('LastName')}, {row.get('FirstName')}"
        # Canvas adds a pretend student for teachers who use its Student View.
        if row["ID"].isdigit() and name not in ("Student, Test", "Test Student"):
            details = {ours: row.get(theirs) for ours, theirs in DETAILS.items()}
            book.add("roster", handle=f"canvas:{row['ID']}", name=name, **details)


def column_for(book: Gradebook, name: str, wanted: str | None) -> tuple[str, float | None, dict]:
    """The homework's column in Canvas's gradebook, its points, and the grades that it holds."""
    columns = {row["title"]: row for row in book.rows("canvas_columns")}
    if not columns:
        return wanted or name, None, {}

    def plain(title: str) -> str:
        return re.sub(r"[\W_]+", "", re.sub(r" \(\d+\)$", "", title)).casefold()

    found = [t for t in columns if t == wanted or t.endswith(f"({wanted})")]
    found = found or [title for title in columns if plain(title) == plain(wanted or name)]
    if not found and not wanted and (number := re.match(r"hw0*(\d+)", name)):
        same_number = rf"(?i)\b(hw|homework)[\s#]*0*{number[1]}\b(?!\.\d)"
        found = [title for title in columns if re.search(same_number, title)]
    if len(found) != 1:
        raise ValueError(
            f"Say which of Canvas's assignments is {name} with --column. If it is new, export "
            f"Canvas's gradebook again first. The assignments are: {'; '.join(found or columns)}."
        )
    return found[0], columns[found[0]]["points"], json.loads(columns[found[0]]["grades"])


def user_id(standing: Standing) -> str | None:
    """A student's number in Canvas."""
    handles = [standing.person.key, *standing.person.handles]
    return next(
        (each.removeprefix("canvas:") for each in handles if each.startswith("canvas:")), None
    )


def grade_import(column: str, out_of: float, grades: list[tuple[Standing, float | str]]) -> bytes:
    """The file for Grades > Import. A student with no grade is left out, so nothing is cleared."""
    rows: list[dict] = [{"Student": "    Points Possible", column: out_of}]
    for standing, grade in grades:
        details = {theirs: standing.person.entry.get(ours) for ours, theirs in DETAILS.items()}
        rows.append(
            {"Student": standing.person.name, "ID": user_id(standing), column: grade} | details
        )
    return to_csv(["Student", "ID", *DETAILS.values(), column], rows)


def feedback_file(name: str, standing: Standing) -> tuple[str, bytes] | None:
    """Feedback under the name of a file that the student handed in, and of the same type.

    Canvas finds the student by the numbers in that name, and shows the comment under it.
    """
    for work in [standing.submission, *standing.others]:
        parts = PurePosixPath(work["file"]).parts
        part = next((p for p in parts if CANVAS.fullmatch(p) or ANONYMOUS.fullmatch(p)), "")
        if work["attempt"] and re.search(r"(?i)\.(ipynb|txt|json|zip)$", part):
            notebook = feedback.notebook(name, standing)
            is_zip = part.lower().endswith(".zip")
            return part, zipped({"feedback.ipynb": notebook}) if is_zip else notebook
    return None
