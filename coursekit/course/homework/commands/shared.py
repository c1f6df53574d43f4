"""What several commands take, and how they open the gradebook."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from coursekit.course.homework.gradebook.store import Gradebook

Name = Annotated[str, typer.Argument(help="The homework, such as hw3-bootstrap.")]
Student = Annotated[str, typer.Argument(help="A name as in grades.csv, an id or an email address.")]
Book = Annotated[Path, typer.Option("--gradebook", "--out", help="The gradebook's folder.")]
WHEN = 'such as "2027-02-01 17:00". A day alone means its last minute.'


@contextmanager
def opened(folder: Path, may_be_new: bool = False, name: str = "") -> Iterator["Gradebook"]:
    """The gradebook in a folder, with any grades for this homework that lie apart inside it."""
    from coursekit.course.homework.gradebook import adoption

    if not (may_be_new or folder.exists()):
        raise ValueError(f"There is no gradebook in {folder}. Grade some submissions first.")
    with adoption.gradebook_in(folder, Path.cwd()) as book:
        if name:
            say(adoption.adopt_beside(book, Path(name).name.removesuffix(".ipynb"), Path.cwd()))
        yield book


def known(book: "Gradebook", name: str) -> str:
    """A homework's name, which the gradebook or solutions/ must have."""
    from coursekit.course.homework.master import load_master

    return name if name in book.graded() else load_master(Path.cwd(), name).name


def republish(book: "Gradebook", name: str = "") -> list[str]:
    """Write one homework's files again, or every one's, and return any warnings."""
    from coursekit.course.homework import publishing

    names = [each for each in book.graded() if name in ("", each)]
    return [line for each in names for line in publishing.publish(book, each, quietly=True)]


def parse_time(text: str | None) -> str | None:
    """A time as the gradebook writes it. With the year first, it cannot be read two ways."""
    if text is None:
        return None
    try:
        time = datetime.fromisoformat(text if ":" in text else f"{text.strip()} 23:59")
    except ValueError:
        raise ValueError(f"{text!r} is not a time. Give the year first, {WHEN}") from None
    local = time.astimezone().replace(tzinfo=None) if time.tzinfo else time
    return local.isoformat(" ", "seconds")


def say(lines: list[str]) -> None:
    """Print some lines."""
    for line in lines:
        typer.echo(line)
