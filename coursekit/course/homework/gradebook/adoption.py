"""Finding the gradebook that a command means, and taking in grades that were kept apart."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from coursekit.course.homework.gradebook import format_one, intake
from coursekit.course.homework.gradebook.folder import Folder
from coursekit.course.homework.gradebook.sheets import Sheets
from coursekit.course.homework.gradebook.store import FILE, Gradebook, homework_folders, opened
from coursekit.course.homework.master import load_master
from coursekit.course.homework.outline import outline

SHARED_TABLES = ("roster", "links", "dropped", "canvas_columns", "moodle_times", "runs", "tickets")


@contextmanager
def gradebook_in(folder: Path, course: Path) -> Iterator[Gradebook]:
    """The gradebook in a folder, or the term's if this is one of its homeworks' folders."""
    if not (folder / FILE).exists() and folder.name in homework_folders(folder.parent).values():
        folder = folder.parent
    with opened(folder) as book:
        if (name := format_one.homework_in(folder)) and name not in book.graded():
            _migrate(book, folder, name, ".", course)
        yield book


def keep_apart(book: Gradebook, name: str) -> None:
    """Give a homework the gradebook's own folder, as --out asks."""
    if name in book.graded():
        return
    if others := [row["homework"] for row in book.rows("submissions") if row["homework"] != name]:
        raise ValueError(
            f"{book.folder} holds the grades of {others[0]}. Give --out "
            "a new folder, or use --gradebook to keep the term's homeworks together."
        )
    book.homework(name)
    with book.db:
        book.change("homework", {"name": name}, folder=".")


def adopt_beside(book: Gradebook, name: str, course: Path) -> list[str]:
    """Take in the one folder, inside the gradebook's, where this homework was graded apart."""
    if name in book.graded():
        return []
    folders = [path for path in book.folder.iterdir() if name in _held_in(path)]
    if not folders:
        return []
    if len(folders) > 1:
        raise ValueError(
            f"{folders[0]} and {folders[1]} both hold grades for {name}. Say which belong to this "
            "term with `coursekit adopt FOLDER`."
        )
    adopt(book, folders[0], course)
    return [f"The grades in {folders[0]} are now part of {book.folder / FILE}."]


def adopt(book: Gradebook, folder: Path, course: Path) -> list[str]:
    """Add the homeworks of an --out folder to the gradebook, and return their names."""
    names = _held_in(folder)
    if not names and (folder.resolve() in (book.folder_of(n).resolve() for n in book.graded())):
        return []  # It has been adopted already.
    if not names or folder.resolve() == book.folder.resolve():
        raise ValueError(f"{folder} holds no grades apart from {book.folder / FILE}.")
    is_inside = folder.resolve().parent == book.folder.resolve()
    for name in names:
        # A folder beside the gradebook stays in use, so markers' sheets can still go there.
        place = folder.resolve().name if is_inside and len(names) == 1 else name
        if (folder / FILE).exists():
            with opened(folder) as other:
                Sheets(Folder(other.folder_of(name))).merge_into(other, name)
                _copy(other, book, name, place)
        else:
            _migrate(book, folder, name, place, course)
        format_one.carry_over(book, name)
    if is_inside and (folder / FILE).exists():
        Folder(folder).back_up(folder / FILE)
        (folder / FILE).unlink()
    return names


def _held_in(folder: Path) -> list[str]:
    return list(homework_folders(folder)) or list(filter(None, [format_one.homework_in(folder)]))


def _migrate(book: Gradebook, folder: Path, name: str, place: str, course: Path) -> None:
    questions = outline(load_master(course, name))
    stays = (book.folder / place).resolve() == folder.resolve()
    if stays:
        kept = folder / "backups" / "format-1"
        skip = shutil.ignore_patterns("backups", ".*", f"{FILE}*")
        shutil.copytree(folder, kept, ignore=skip, dirs_exist_ok=True)
    book.homework(name)
    with book.db:
        if name not in book.graded():
            book.change("homework", {"name": name}, folder=place)
            book.set_questions(name, questions)
        format_one.migrate(book, folder, name, questions)
    if stays:
        (folder / format_one.LABEL).unlink()


def _copy(source: Gradebook, book: Gradebook, name: str, place: str) -> None:
    def version(row: dict) -> tuple:
        return row["handle"], row["content"], row["attempt"], row["file"]

    def decision(row: dict) -> tuple:
        return tuple(value for column, value in row.items() if column != "id")

    with book.db:
        if name not in book.graded():
            settings = source.homework(name) | {"folder": place}
            policy = next((row for row in book.rows("homework", name=name) if row["due"]), {})
            book.add(
                "homework",
                **settings | {k: policy[k] for k in ("due", "penalty", "most") if policy},
            )
        for table in SHARED_TABLES:
            for row in source.rows(table):
                book.add(table, **row)
        present, earlier = set(map(version, book.submissions(name))), intake.last_batch(book, name)
        for row in (row for row in source.submissions(name) if version(row) not in present):
            later = {column: row[column] and row[column] + earlier for column in ("batch", "seen")}
            number = book.add("submissions", **row | later | {"id": None})
            (stored,) = source.rows("notebooks", submission=row["id"])
            book.add("notebooks", **stored | {"submission": number})
        for table in ("marks", "adjustments"):
            present = set(map(decision, book.rows(table, homework=name)))
            for row in (r for r in source.rows(table, homework=name) if decision(r) not in present):
                book.add(table, **row | {"id": None})
