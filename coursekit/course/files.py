"""Listing, copying and writing a course's files."""

import io
import os
import shutil
import zipfile
from pathlib import Path


def files_under(folder: Path) -> list[Path]:
    """Every file below `folder`, without hidden files, bytecode and lint settings."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(
            part.startswith((".", "__pycache__", "ruff.toml"))
            for part in path.relative_to(folder).parts
        )
    )


def copy(source: Path, target: Path) -> None:
    """Copy a file's contents, making the folders that lead to it."""
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def replace(path: Path, content: bytes) -> None:
    """Write all of a file or none of it. An error names the file."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def zipped(files: dict[str, bytes], programs: tuple[str, ...] = ()) -> bytes:
    """A zip file. The same files always give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in programs else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
