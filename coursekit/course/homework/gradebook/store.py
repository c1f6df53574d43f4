"""The gradebook's file. Each change to it is whole or absent, however the command ends."""

import datetime
import json
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from coursekit.course.files import replace

FILE = "gradebook.sqlite"
FORMAT = 2


@dataclass(frozen=True)
class Question:
    """What the gradebook keeps of a question, so that marking needs no master."""

    id: str
    is_written: bool
    points: float
    title: str
    task: str
    model: str  # With its rubric, if it is written.


class Gradebook:
    """The tables of schema.sql. Changes made inside `with book.db:` are saved together."""

    def __init__(self, folder: Path, db: sqlite3.Connection) -> None:
        self.folder, self.db = folder, db

    def rows(self, table: str, **where: Any) -> list[dict[str, Any]]:
        """The rows with these values, oldest first."""
        query = f"SELECT * FROM {table} WHERE {_matching(where)} ORDER BY rowid"
        return [dict(row) for row in self.db.execute(query, where)]

    def add(self, table: str, **values: Any) -> int:
        """Add a row, in place of any with the same key, and return its id."""
        slots = ", ".join(f":{name}" for name in values)
        query = f"INSERT OR REPLACE INTO {table} ({', '.join(values)}) VALUES ({slots})"
        return self.db.execute(query, values).lastrowid or 0

    def change(self, table: str, where: dict[str, Any], **values: Any) -> None:
        """Set some columns of the rows that match."""
        settings = ", ".join(f"{name} = :new_{name}" for name in values)
        new = {f"new_{name}": value for name, value in values.items()}
        self.db.execute(f"UPDATE {table} SET {settings} WHERE {_matching(where)}", where | new)

    def remove(self, table: str, **where: Any) -> None:
        """Delete the rows that match."""
        self.db.execute(f"DELETE FROM {table} WHERE {_matching(where)}", where)

    def submissions(self, name: str) -> list[dict[str, Any]]:
        """A homework's submissions, apart from any that were taken back."""
        return self.rows("submissions", homework=name, withdrawn=False)

    def homework(self, name: str) -> dict[str, Any]:
        """A homework's settings, which start as the defaults."""
        if not self.rows("homework", name=name):
            with self.db:
                self.add("homework", name=name, folder=name)
        return self.rows("homework", name=name)[0]

    def graded(self) -> list[str]:
        """The homeworks that have been graded."""
        return sorted(row["name"] for row in self.rows("homework") if row["questions"])

    def questions(self, name: str) -> list[Question]:
        """A homework's questions, as they were when it was last graded."""
        return [
            Question(**fields) for fields in json.loads(self.homework(name)["questions"] or "[]")
        ]

    def set_questions(self, name: str, questions: list[Question]) -> None:
        """Record a homework's questions. From then on it counts as graded."""
        self.change("homework", {"name": name}, questions=json.dumps(list(map(asdict, questions))))

    def full_marks(self, name: str) -> float:
        """What a homework is out of."""
        return sum(question.points for question in self.questions(name))

    def folder_of(self, name: str) -> Path:
        """Where a homework's sheets and pages are."""
        return self.folder / self.homework(name)["folder"]


def _matching(where: dict[str, Any]) -> str:
    return " AND ".join(f"{name} = :{name}" for name in where) or "1"


def now() -> str:
    """This moment on the computer's clock, as the gradebook writes times."""
    return datetime.datetime.now().isoformat(" ", "seconds")


@contextmanager
def opened(folder: Path) -> Iterator[Gradebook]:
    """The gradebook in a folder, which is made if need be. Other commands wait their turn."""
    path = folder / FILE
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Choose a new folder for the grades.")
    if not (path.exists() or (folder / ".gitignore").exists()):
        # It will hold grades and model answers, and may lie in a public repository.
        replace(folder / ".gitignore", b"*\n")
    lock = FileLock(folder / ".state" / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(f"Waiting for another command that is using {path}.", file=sys.stderr)
        lock.acquire()
    try:
        with closing(sqlite3.connect(path)) as db:
            db.row_factory = sqlite3.Row
            if (found := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise ValueError(f"{path} was written by a later coursekit. Upgrade this one.")
            if found < FORMAT:
                db.executescript(Path(__file__).with_name("schema.sql").read_text("utf-8"))
            yield Gradebook(folder, db)
    except sqlite3.DatabaseError as error:
        remedy = "Free some space" if "full" in str(error) else "Check the file and its disk"
        raise ValueError(f"{path}: {error}. {remedy}, then run this command again.") from error
    finally:
        lock.release()


def homework_folders(folder: Path) -> dict[str, str]:
    """The folder of each graded homework, if there is a gradebook here."""
    if not (folder / FILE).is_file():
        return {}
    with closing(sqlite3.connect(folder / FILE)) as db, suppress(sqlite3.DatabaseError):
        return dict(db.execute("SELECT name, folder FROM homework WHERE questions IS NOT NULL"))
    return {}
