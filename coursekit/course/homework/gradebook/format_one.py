"""Reading an --out folder of format 1, which kept its grades in CSV files and pages.

It did not keep the notebooks. So its scores stand as they are until a notebook is graded again,
and until then a mark is tied to the first six digits of its answer's digest.
"""

import csv
import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from bs4 import BeautifulSoup

from coursekit.course.homework.gradebook.folder import Folder, as_typed
from coursekit.course.homework.gradebook.intake import unreadable
from coursekit.course.homework.gradebook.people import People
from coursekit.course.homework.gradebook.sheets import Row, Sheets
from coursekit.course.homework.gradebook.standing import standings
from coursekit.course.homework.gradebook.store import Gradebook, Question, now
from coursekit.course.homework.master import digest
from coursekit.course.homework.submissions.owners import Owner, owners

LABEL = Path(".state", "assignment")
CHANGED = "The answer changed after it was marked."
NAMESAKE = re.compile(r"(.+) \((\d+)\)")


@dataclass
class Record:
    """What the folder says of one handed-in file."""

    owner: Owner
    row: Row  # From grades.csv.
    sections: dict[str, Row]  # From the feedback page, by question.
    marks: list[Row] = field(default_factory=list)  # From the sheets, marks.csv's first.


def homework_in(folder: Path) -> str | None:
    """The homework whose grades a folder holds in format 1."""
    return (folder / LABEL).read_text("utf-8") if (folder / LABEL).is_file() else None


def migrate(book: Gradebook, folder: Path, name: str, questions: list[Question]) -> None:
    """Copy everything into the gradebook, and end the caller's transaction."""
    sheets = Sheets(Folder(folder))
    records = _records(folder, name, questions)
    by_key = {
        _key(label, q.id): r for r in records[::-1] for label in _labels(r) for q in questions
    }
    by_label = {record.row["student"]: record for record in records[::-1]}
    for row in (row for rows in sheets.rows.values() for row in rows):
        key, _, version = row["id"].lower().partition("-")
        record = by_key.get(key) or by_label.get(row["student"])
        about = {"homework": name, "question": row["question"], "answer": _version(version)}
        if record:
            record.marks.append(row)
            listed = next(each for each in record.marks if each["question"] == row["question"])
            if listed.get("note") == CHANGED:  # That mark stood, as its note said.
                about["answer"] = _version(listed["id"].partition("-")[2])
        # Marks of a student whom only the sheet remembers wait for that student's notebook.
        handle = record.owner.handle if record else f"file:{row['student']}"
        book.add("tickets", id=row["id"].lower(), handle=handle, **about)
    for record in records:
        _store(book, name, record, questions)
    sheets.merge_into(book, name)


def carry_over(book: Gradebook, name: str) -> None:
    """Tie marks from format 1 to their whole answers, once those have been read again."""
    tickets = {row["id"]: row["handle"] for row in book.rows("tickets", homework=name)}
    with book.db:
        for standing in standings(book, name, People(book)):
            work = standing.submission
            for stored in (other for other in standing.others if _is_record_of(other, work)):
                own = {"homework": name, "content": stored["content"]}
                book.change("adjustments", own, content=work["content"])
            for line in (x for x in standing.lines if "typed" in x.answer and not x.history):
                label = f"{work['name']} ({work['handle'].rpartition(':')[2]})"
                ids = (
                    f"{_key(each, line.question.id)}-{line.answer['typed'][:6]}"
                    for each in (label, work["name"])
                )
                for handle in {*standing.person.handles, *filter(None, map(tickets.get, ids))}:
                    old = {"homework": name, "handle": handle, "question": line.question.id}
                    old["answer"] = _version(line.answer["typed"])
                    for table in ("marks", "tickets"):
                        book.change(table, old, answer=line.answer["digest"], handle=work["handle"])


def _is_record_of(stored: dict, work: dict) -> bool:
    """Whether a submission from format 1 has the answers of one that has been read since."""
    typed = {_version(answer.get("typed", "")) for answer in work["answers"].values()}
    return bool(stored["answers"]) and all(a["digest"] in typed for a in stored["answers"].values())


def _key(label: str, question: str) -> str:
    return f"k{digest(label, question)[:12]}"


def _labels(record: Record) -> tuple[str, str]:
    number = record.owner.handle.rpartition(":")[2]
    return record.row["student"], f"{record.owner.name} ({number})"


def _version(text_digest: str) -> str:
    return f"format 1: {text_digest[:6].lower()}"


def _records(folder: Path, name: str, questions: list[Question]) -> list[Record]:
    paths = sorted(folder.glob("feedback/*.html"), key=lambda path: path.stat().st_mtime)
    pages = dict(_page(path, questions) for path in paths)
    rows = _grades(folder / "grades.csv")
    named = owners([PurePosixPath(row["file"]) for row in rows], name, "folder") if rows else []
    records = []
    for row, owner in zip(rows, named, strict=True):
        # A plain name stands, unless it came of taking stat_301_2_ann.ipynb for Canvas's.
        if owner.handle.startswith("file:") and not re.fullmatch(r".+_\d+_\d+_.+", owner.name):
            owner = Owner(f"file:{row['student']}", row["student"], owner.path)
        records.append(Record(owner, row, pages.get(row["student"], {})))

    # A run on late work alone dropped the rest of the class from grades.csv, but not their pages.
    known = {label for record in records for label in _labels(record)}
    known |= {match[1] for match in map(NAMESAKE.fullmatch, pages) if match}
    for student in (student for student in pages if student and student not in known):
        owner = Owner(f"file:{student}", student, PurePosixPath())
        if match := NAMESAKE.fullmatch(student):
            # Canvas writes a name as one word in small letters.
            is_canvas = match[1] == match[1].lower() and " " not in match[1]
            platform = "canvas" if is_canvas else f"moodle:{name}"
            owner = Owner(f"{platform}:{match[2]}", match[1], PurePosixPath())
        row = {"student": student, "status": "graded" if pages[student] else "corrupt", "file": ""}
        row["notes"] = "Recovered from a feedback page."
        records.append(Record(owner, row, pages[student]))
    return records


def _grades(path: Path) -> list[Row]:
    """If a spreadsheet has saved it in some other form, the feedback pages say the same."""
    with suppress(OSError, UnicodeDecodeError, csv.Error):
        lines = path.read_text("utf-8-sig").splitlines(keepends=True)
        rows = [
            {k: as_typed(v or "") for k, v in row.items() if k} for row in csv.DictReader(lines)
        ]
        return [row for row in rows if row.get("student") and row.get("file") and "status" in row]
    return []


def _page(path: Path, questions: list[Question]) -> tuple[str, dict[str, Row]]:
    """A feedback page's student, and its score, words, code and prose for each question."""
    soup = BeautifulSoup(path.read_bytes(), "html.parser")
    sections, found = soup.select("section:has(h2)"), {}
    ids = {question.title: question.id for question in questions}
    for place, section in enumerate(sections):
        *title, score = section.select("h2")[0].stripped_strings
        texts = {tag.name: tag.get_text() for tag in section.select("p, pre, blockquote")[::-1]}
        is_same_master = len(sections) == len(questions)
        question = questions[place].id if is_same_master else ids.get(" ".join(title), "")
        found[question] = texts | {"score": score.partition(" / ")[0]}
    return soup.h1.get_text().partition("feedback for ")[2] if soup.h1 else "", found


def _store(book: Gradebook, name: str, record: Record, questions: list[Question]) -> None:
    owner, status = record.owner, record.row["status"]
    if book.rows("submissions", homework=name, content=digest(record.row)):
        return
    result = unreadable(status, "")
    result["notes"] = list(filter(None, [record.row.get("notes")]))
    for question in questions if status in ("graded", "out of time") else []:
        section = record.sections.get(question.id, {})
        score = record.row.get(question.id, section.get("score", ""))
        points = float(score) if re.fullmatch(r"\d+(\.\d+)?", score) else None
        rows = [row for row in record.marks if row["question"] == question.id]
        if question.is_written:
            text = section.get("blockquote", rows[0].get("answer", "") if rows else "")
            version = rows[0]["id"].partition("-")[2] if rows else digest(text)
            answer = {"digest": _version(version), "text": text, "is_blank": not text}
            comment = section.get("p", "").removeprefix("Not answered.")
            # Its sheet may have been removed since it was merged.
            is_kept = points is None or any(row["mark"] for row in rows) or not (text or points)
        else:
            text, comment = section.get("pre", ""), ""
            answer = {"digest": _version(digest(text)), "text": text, "hint": section.get("p", "")}
            answer["passed"] = points == question.points
            is_kept = points in (None, 0, question.points)
        if question.is_written or points is not None:
            result["answers"][question.id], result["is_blank"] = answer, False
        if not is_kept:
            about = {"handle": owner.handle, "question": question.id, "answer": answer["digest"]}
            about |= {"points": points, "comment": comment, "source": "grades.csv", "time": ""}
            book.add("marks", homework=name, **about)
    number = book.add(
        "submissions",
        **{"homework": name, "handle": owner.handle, "name": owner.name, "received": now()},
        **{"file": record.row["file"], "attempt": owner.attempt, "late": owner.late},
        **{"content": digest(record.row), "result": json.dumps(result)},
    )
    book.add("notebooks", submission=number)
