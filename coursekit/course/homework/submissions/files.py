"""The files in a folder or zip file, read within limits."""

import io
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

MAX_MEGABYTES = 50
MAX_ZIPPED_NOTEBOOKS = 20
LITTER = (".", "__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
# A browser may add an ending of its own to a download.
NOTEBOOK_ENDINGS = (".ipynb", ".ipynb.txt", ".ipynb.json")
DAMAGE = (OSError, RuntimeError, EOFError, ValueError, zipfile.BadZipFile, zlib.error)


class Unreadable(ValueError):
    """A file that cannot be graded. Its arguments are a status and the reason."""


@dataclass(frozen=True)
class File:
    """One file, wherever it lies."""

    path: PurePosixPath
    open: Callable[[], IO[bytes]]
    modified: float

    @property
    def is_notebook(self) -> bool:
        """Whether it is named as a notebook."""
        return self.path.name.lower().endswith(NOTEBOOK_ENDINGS)

    @property
    def is_zip(self) -> bool:
        """Whether it is named as a zip file."""
        return self.path.suffix.lower() == ".zip"

    def read(self, limit: int | None = None) -> bytes:
        """Its contents."""
        limit = MAX_MEGABYTES * 10**6 if limit is None else limit
        try:
            with self.open() as file:
                content = file.read(limit + 1)
        except DAMAGE as error:
            raise Unreadable("corrupt", f"The file cannot be opened: {error}.") from error
        if len(content) > limit:
            raise Unreadable("too large", f"The file is over {MAX_MEGABYTES} MB.")
        return content


@contextmanager
def listing(source: Path) -> Iterator[list[File]]:
    """The files of a folder or zip file, or one notebook by itself."""
    if source.is_dir():
        paths = (
            path for path in sorted(source.rglob("*")) if path.is_symlink() or not path.is_dir()
        )
        yield _without_litter([_on_disk(path, source) for path in paths])
    elif source.is_file() and _on_disk(source, source.parent).is_notebook:
        yield [_on_disk(source, source.parent)]
    elif zipfile.is_zipfile(source):
        try:
            archive = _open_zip(source)
        except zipfile.BadZipFile as error:
            raise ValueError(f"{source} is damaged. Download it again.") from error
        with archive:
            yield _in_zip(archive)
    else:
        problem = "is not a folder or a whole zip file" if source.exists() else "does not exist"
        raise ValueError(f"{source} {problem}. Give the folder or zip file of the submissions.")


def members(file: File) -> list[File]:
    """The files in a zip file that one student handed in."""
    content = file.read()
    try:
        inside = _in_zip(_open_zip(io.BytesIO(content)))
    except DAMAGE as error:
        raise Unreadable("corrupt", "The zip file is damaged.") from error
    if sum(part.is_notebook for part in inside) > MAX_ZIPPED_NOTEBOOKS:
        raise Unreadable(
            "too large",
            f"The zip file has over {MAX_ZIPPED_NOTEBOOKS} notebooks. If it is a whole class's, "
            "grade it by itself.",
        )
    return inside


def printable(text: str) -> str:
    """Text without the broken characters that no file or page can hold."""
    return text.encode(errors="replace").decode()


def _on_disk(path: Path, folder: Path) -> File:
    name = PurePosixPath(printable(path.relative_to(folder).as_posix()))
    return File(name, partial(_open_plain_file, path), path.lstat().st_mtime)


def _open_plain_file(path: Path) -> IO[bytes]:
    # A link could point at the master, or at another student's work.
    if path.is_symlink() or not path.is_file():
        raise OSError("it is a link or a device")
    return path.open("rb")


def _open_zip(source: Path | IO[bytes]) -> zipfile.ZipFile:
    try:
        # macOS writes names in UTF-8 without saying so.
        return zipfile.ZipFile(source, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(source)


def _in_zip(archive: zipfile.ZipFile) -> list[File]:
    files = []
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")
        if not name.endswith("/"):
            path = PurePosixPath(printable(name).lstrip("/"))
            modified = time.mktime((*entry.date_time, 0, 0, -1))
            files.append(File(path, partial(archive.open, entry), modified))
    return _without_litter(files)


def _without_litter(files: list[File]) -> list[File]:
    return [
        file
        for file in files
        if file.path.parts and not any(part.startswith(LITTER) for part in file.path.parts)
    ]
