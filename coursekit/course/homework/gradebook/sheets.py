"""Mark sheets: marks.csv, markers' copies of it, and what the marking page saves."""

import datetime
import io
import re
from pathlib import Path

from coursekit.course.homework.gradebook.folder import Folder, as_typed, to_csv
from coursekit.course.homework.gradebook.marks import SHEET, Entry, merge
from coursekit.course.homework.gradebook.standing import Line, Standing
from coursekit.course.homework.gradebook.store import Gradebook
from coursekit.course.homework.master import digest
from coursekit.datasets import read_table

COLUMNS = ("student", "question", "out_of", "mark", "comment", "answer", "note", "id")
FROM_THE_PAGE = ("ticked", "marker", "saved")
EXPORTS = ("grades.csv", "totals.csv")
MAX_ANSWER = 5000  # Characters shown in the sheet. The marking page shows them all.
# Each id holds this letter, whose bytes tell how a spreadsheet program saved the file.
TELLTALE = "ø"
ENCODINGS = ("utf_8", "cp1252", "mac_roman", "cp850")
ID = re.compile(r"(k[0-9a-f]{12}-[0-9a-f]{6,})(?:-\D*(\d+))?")
Row = dict[str, str]


def ticket(standing: Standing, line: Line) -> str:
    """The id of one answer. Rows match by id, as a spreadsheet rewrites names like 007 and MAR1."""
    student = digest(standing.submission["handle"], line.question.id)[:12]
    return f"k{student}-{digest(line.answer['digest'])[:10]}"


def row_id(standing: Standing, line: Line) -> str:
    """An answer's id, with the number of marks that it has had."""
    return f"{ticket(standing, line)}-{TELLTALE}{len(line.history)}"


def to_mark(standings: list[Standing]) -> list[tuple[Standing, Line]]:
    """The answers that a person marks, question by question."""
    pairs = [
        (number, standing, line)
        for standing in standings
        for number, line in enumerate(standing.lines)
        if line.question.is_written or line.doubt
    ]
    return [(standing, line) for _, standing, line in sorted(pairs, key=lambda pair: pair[0])]


def issue_tickets(book: Gradebook, name: str, standings: list[Standing]) -> None:
    """Record what each id stands for, before any sheet with it goes out."""
    with book.db:
        for standing, line in to_mark(standings):
            about = {"handle": standing.submission["handle"], "question": line.question.id}
            about |= {"homework": name, "answer": line.answer["digest"]}
            book.add("tickets", id=ticket(standing, line), **about)


class Sheets:
    """The mark sheets in a homework's folder, as they are at this moment."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.remarks = folder, []
        self.rows: dict[Path, list[Row]] = {}
        self._read: dict[Path, bytes] = {}
        paths = (p for p in folder.path.glob("[!.~]*") if p.is_file() and p.name not in EXPORTS)
        for path in sorted(
            paths, key=lambda path: (path.name != SHEET, path.stat().st_mtime, path)
        ):
            is_named = "marks" in path.name.lower()
            if path.suffix.lower() in (".ods", ".xls", ".numbers") and is_named:
                raise ValueError(f"{path} cannot be read. Save it as .xlsx or .csv, and move it.")
            if path.suffix.lower() not in (".csv", ".xlsx", ".tsv", ".txt"):
                continue
            try:
                self._read[path] = path.read_bytes()
                self.rows[path] = _rows(path, self._read[path])
            except ValueError:
                if is_named:
                    raise
                self.remarks.append(f"{path} is not a mark sheet, so it was left out.")

    def merge_into(self, book: Gradebook, name: str) -> list[str]:
        """Merge every sheet, or none if any has a fault. Return remarks on what was left out."""
        entries = {path: _entries(path, rows) for path, rows in self.rows.items()}
        strangers = merge(book, name, [entry for each in entries.values() for entry in each])
        for path in (path for path in entries if entries[path]):
            if not (path.name == SHEET and self.folder.is_untouched(SHEET)) or strangers:
                self.folder.back_up(path)
        if not strangers:
            return self.remarks
        return [
            *self.remarks,
            f"{len(strangers)} marks are for answers that this gradebook does not have, so they "
            f"were left out, and kept in backups/. {strangers[0].where} is one.",
        ]

    def rewrite(self, standings: list[Standing]) -> None:
        """Bring marks.csv up to date, keeping its order and any columns that were added."""
        path = self.folder.path / SHEET
        old = self.rows.get(path, [])
        if path.exists() and path.read_bytes() != self._read.get(path):
            return  # It was saved just now. The next run merges it.
        places = {(row["student"], row["question"]): place for place, row in enumerate(old)}
        by_id = {row["id"].lower()[:13]: place for place, row in enumerate(old)}
        rows = []
        for standing, line in to_mark(standings):
            row = _row(standing, line)
            place = by_id.get(row["id"][:13], places.get((row["student"], row["question"])))
            rows.append((len(old), row) if place is None else (place, old[place] | row))
        columns = dict.fromkeys([*COLUMNS, *(old[0] if old else ())])
        table = [row for _, row in sorted(rows, key=lambda pair: pair[0])]
        displaced = list(self.folder.displaced)
        self.folder.write(SHEET, to_csv(list(columns), table))
        self.folder.displaced = displaced  # Editing this file is what it is for.


def _row(standing: Standing, line: Line) -> dict:
    note = line.doubt
    if line.earlier and line.mark["points"] is None:
        note = f"An earlier answer was given {line.earlier['points']:g}. {note}".strip()
    return {
        "student": standing.person.label,
        "question": line.question.id,
        "out_of": line.question.points,
        "mark": line.mark["points"],
        "comment": line.mark["comment"],
        "answer": line.answer["text"][:MAX_ANSWER],
        "note": note,
        "id": row_id(standing, line),
    }


def _rows(path: Path, content: bytes) -> list[Row]:
    told = (e for e in ENCODINGS if re.search(rb"[\da-f]{10}-%b\d" % TELLTALE.encode(e), content))
    try:
        table = read_table(io.BytesIO(content), text=True, encoding=next(told, None)).fillna("")
    except ValueError as error:
        if "no data below" in str(error):
            return []
        raise ValueError(f"{path} cannot be read, so nothing was changed. {error}") from error
    table = table.rename(columns=lambda n: n.lower() if n.lower() in COLUMNS + FROM_THE_PAGE else n)
    if missing := [name for name in ("student", "question", "mark", "id") if name not in table]:
        raise ValueError(
            f"{path} has no column {missing[0]!r}. Put it back, or rename the file if it is not "
            "a copy of marks.csv."
        )
    rows = [
        {k: as_typed(v) for k, v in row.items()} for row in table.astype(str).to_dict("records")
    ]
    has_lost_letters = any(re.search(r"-[?_o]\d+$", row["id"]) for row in rows)
    if has_lost_letters and not all(row.get("comment", "").isascii() for row in rows):
        raise ValueError(f"{path} was saved in an unknown alphabet. Save it as CSV UTF-8 or .xlsx.")
    return rows


def _entries(path: Path, rows: list[Row]) -> list[Entry]:
    saved = datetime.datetime.fromtimestamp(path.stat().st_mtime, datetime.UTC).isoformat()
    entries: dict[str, Entry] = {}
    for row in (row for row in rows if row["mark"] or row.get("comment")):
        where = (
            f"In {path.name}, the row of {row['student'] or row['id']!r} for {row['question']!r}"
        )
        if not (match := ID.fullmatch(row["id"].lower())):
            raise ValueError(f"{where} has lost its id. Copy it back from backups/.")
        if not re.fullmatch(r"|\d+|\d*[.,]\d+", row["mark"]):
            limit = f"from 0 to {row['out_of']}" if row.get("out_of") else "from 0 up"
            raise ValueError(f"{where} has the mark {row['mark']!r}. Give a number {limit}.")
        is_from_page = row.get("marker") and row.get("saved")
        entry = Entry(
            ticket=match[1],
            base=int(match[2] or 0),
            points=float(row["mark"].replace(",", ".")) if row["mark"] else None,
            comment=row.get("comment"),
            ticks=row.get("ticked", ""),
            source=row["marker"] if is_from_page else path.name,
            time=row["saved"] if is_from_page else saved,
            where=where,
        )
        if entries.setdefault(entry.ticket, entry).points != entry.points:
            raise ValueError(f"{where} is there twice, with two marks. Make them agree.")
    return list(entries.values())
