"""Taking a roster from a platform, and writing the files to upload to it."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from coursekit.course.files import zipped
from coursekit.course.homework.gradebook.folder import Folder
from coursekit.course.homework.gradebook.people import People
from coursekit.course.homework.gradebook.standing import Standing, standings
from coursekit.course.homework.gradebook.store import Gradebook
from coursekit.course.homework.lms import canvas, moodle, tables

HEADERS = {
    "name": ("name", "student", "full name", "student name"),
    "first": ("first name", "given name"),
    "last": ("last name", "surname", "family name"),
    "email": ("email", "email address", "e-mail"),
    "sis": ("id", "student id", "id number", "sid"),
    "login": ("login", "username"),
    "section": ("section",),
}


def take_roster(
    book: Gradebook, path: Path, name: str | None, may_be_plain: bool = True
) -> moodle.Worksheet | None:
    """Add the students in Canvas's gradebook, Moodle's worksheet or a plain list."""
    table, worksheet = tables.read(path), None
    with book.db:
        if canvas.is_export(table):
            canvas.take_roster(book, table)
        elif not moodle.is_worksheet(table):
            if not may_be_plain:
                raise ValueError(f"{path} is not Canvas's gradebook or Moodle's grading worksheet.")
            _take_list(book, table, path)
        elif name:
            worksheet = moodle.Worksheet(table, name)
            worksheet.take_roster(book)
        else:
            raise ValueError("A Moodle worksheet is for one homework. Name it with --homework.")
    return worksheet


def _take_list(book: Gradebook, table: pd.DataFrame, path: Path) -> None:
    ours = {theirs: key for key, names in HEADERS.items() for theirs in names}
    table = table.rename(columns=lambda header: ours.get(header.lower().replace("_", " "), header))
    if "name" not in table and "first" in table and "last" in table:
        table["name"] = table["first"] + " " + table["last"]
    if "name" not in table or table.columns.has_duplicates:
        raise ValueError(
            f"{path} is not Canvas's gradebook or Moodle's worksheet. A plain roster needs one "
            "column called name, and may have id, email, login and section."
        )
    handles = set()
    for row in table[table["name"].str.strip() != ""].to_dict("records"):
        kind = next(kind for kind in ("email", "sis", "login", "name") if row.get(kind))
        handle = f"{kind}:{row[kind].lower() if kind == 'email' else row[kind]}"
        if handle in handles:
            raise ValueError(f"{path} lists {row[kind]!r} twice. Give each student their own id.")
        handles.add(handle)
        details = {key: row.get(key) for key in ("name", "email", "sis", "login", "section")}
        book.add("roster", handle=handle, **details)


def write_upload(
    book: Gradebook, name: str, worksheet: moodle.Worksheet | None, column: str | None
) -> list[str]:
    """Write the grades and feedback that are final, and return a summary."""
    found = standings(book, name, People(book))
    row_of = worksheet.handle_of if worksheet else canvas.user_id
    listed = [each for each in found if row_of(each)]
    if not listed:
        raise ValueError(
            "Nobody here is known to Canvas. After the homework's name, give Canvas's exported "
            "gradebook or Moodle's grading worksheet. After anonymous grading in Canvas, show the "
            "names there, download the submissions again, and grade those."
        )
    full = book.full_marks(name)
    title, out_of, held = (
        ("", worksheet.out_of, worksheet.grades)
        if worksheet
        else canvas.column_for(book, name, column)
    )
    out_of = out_of or full
    final = [each for each in listed if each.total is not None and not each.undecided]
    # An excuse or a grade that was typed in there outranks a zero for want of a file.
    kept = [
        each
        for each in final
        if not each.is_set_by_hand
        and re.search(
            r"(?i)^ex" if each.submission else r"[^0.,]", held.get(row_of(each) or "", "")
        )
    ]
    final = [each for each in final if each not in kept]
    excused = [each for each in listed if each.status == "excused"]
    grades: list[tuple[Standing, float | str]] = [
        (each, round((each.total or 0) * out_of / (full or 1), 2)) for each in final
    ]
    feedback_file: Callable[[Standing], tuple[str, bytes] | None]
    if worksheet:
        platform, sheet = "moodle", worksheet.filled_in(grades)
        feedback_file = partial(worksheet.feedback_file, book)
    else:
        grades += [(each, "EX") for each in excused]
        platform, sheet = "canvas", canvas.grade_import(title, out_of, grades)
        feedback_file = partial(canvas.feedback_file, name)
    files = {each.person: feedback_file(each) for each in final if each.submission}
    folder = Folder(book.folder_of(name))
    paths = [
        folder.write(f"upload/{platform}-grades.csv", sheet),
        folder.write(f"upload/{platform}-feedback.zip", zipped(dict(filter(None, files.values())))),
    ]

    lines = [f"Wrote {len(grades)} grades to {paths[0]}.", f"Wrote the feedback to {paths[1]}."]
    if out_of != full:
        lines.append(f"Totals out of {full:g} were scaled to {platform.title()}'s {out_of:g}.")
    if not worksheet and not canvas.ASSIGNMENT.fullmatch(title):
        lines.append(f"Canvas will ask which assignment {title!r} is, unless one has that name.")
    groups = {
        "Given 0, as nothing was handed in by the due date": [
            e for e in final if not e.submission and not e.is_set_by_hand
        ],
        f"Left out, as {platform.title()} has excused them, or graded work that is not here": kept,
        "Left out, as their grade is not final": [e for e in listed if e.undecided],
        "Left out, as nothing was handed in and no due date has passed": [
            e for e in listed if e.status == "missing" and e.total is None and not e.undecided
        ],
        "Left out, as Moodle's worksheet cannot excuse": excused if worksheet else [],
        f"Left out, as {platform.title()} does not list them": [
            e for e in found if e.submission and e not in listed
        ],
        "Send these their page from feedback/, as Canvas has no notebook of theirs": [
            e for e in final if e.submission and not files[e.person]
        ],
    }
    for reason, students in groups.items():
        if students:
            lines.append(
                f"{reason} ({len(students)}): {'; '.join(e.person.label for e in students)}."
            )
    return lines + [f"Your edited file is kept as {path}." for path in folder.displaced]
