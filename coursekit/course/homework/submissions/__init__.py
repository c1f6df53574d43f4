"""Finding each student's notebook in a folder or zip file, without changing or unpacking it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from coursekit.course.homework.submissions.files import File, Unreadable, listing, members
from coursekit.course.homework.submissions.owners import Owner, owners

MAX_HELPER_MEGABYTES = 20
MAX_HELPERS = 200
DOCUMENTS = (".pdf", ".html", ".doc", ".docx", ".zip")


@dataclass(frozen=True)
class Submission:
    """One handed-in notebook, or whatever came instead."""

    owner: Owner
    file: str
    modified: float
    content: bytes = b""
    helpers: dict[str, bytes] = field(default_factory=dict)  # The files that came with it.
    problem: Unreadable | None = None


def find_submissions(source: Path, assignment: str, named_by: str = "") -> Iterator[Submission]:
    """Every notebook in `source`, one student at a time."""
    with listing(source) as files:
        if not any(file.is_notebook or file.is_zip for file in files):
            raise ValueError(f"There are no .ipynb files in {source}.")
        students = defaultdict(list)
        named = owners([file.path for file in files], assignment, named_by)
        for file, owner in zip(files, named, strict=True):
            students[owner.handle].append((file, owner))
        for own in students.values():
            yield from of_one_student(own)


def of_one_student(own: list[tuple[File, Owner]]) -> Iterator[Submission]:
    """The notebooks among one student's files, zipped ones too."""
    parts, problem = [], Unreadable("no notebook", "No .ipynb file was handed in.")
    for file, owner in own:
        try:
            inside = members(file) if file.is_zip else []
        except Unreadable as unreadable:
            inside, problem = [], unreadable
        parts += [(part, owner, part.path, f"{file.path}/{part.path}") for part in inside]
        parts.append((file, owner, owner.path, str(file.path)))
    notebooks = [part for part in parts if part[0].is_notebook]
    others = {path: file for file, _, path, _ in parts if not file.is_notebook}
    for file, owner, path, name in notebooks:
        try:
            yield Submission(owner, name, file.modified, file.read(), _helpers(others, path.parent))
        except Unreadable as unreadable:
            yield Submission(owner, name, file.modified, problem=unreadable)
    if not notebooks:
        yield Submission(own[0][1], str(own[0][0].path), own[0][0].modified, problem=problem)


def _helpers(files: dict[PurePosixPath, File], folder: PurePosixPath) -> dict[str, bytes]:
    """What a notebook in `folder` could open or import. Code comes first, in case of the limit."""
    found: dict[str, bytes] = {}
    room = MAX_HELPER_MEGABYTES * 10**6
    for path in sorted(files, key=lambda path: (path.suffix != ".py", path))[:MAX_HELPERS]:
        name = str(path.relative_to(folder)) if path.is_relative_to(folder) else path.name
        if path.suffix.lower() in DOCUMENTS or re.search(r":|(^|/)\.\.(/|$)", name):
            continue
        try:
            found[name] = files[path].read(room)
        except Unreadable:
            continue
        room -= len(found[name])
    # Canvas renames a file that is handed in again: helpers.py becomes helpers-1.py.
    return {re.sub(r"-\d+(?=\.\w+$)", "", name): data for name, data in found.items()} | found
