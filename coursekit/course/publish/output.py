"""The folder that a build writes to, which may hold its owner's files as well."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from coursekit.course.files import files_under, replace
from coursekit.course.layout import Course

FOLDERS = ("html", "preview", "executed", "cache", "pdf")
MARKER = ".coursekit-build"


def claim(course: Course, out: Path) -> None:
    """Make sure that the folders a build writes to in `out` were made by one."""
    if any(out.is_relative_to(course.root / name) for name in ("book", "lectures", "exercises")):
        raise ValueError(f"{out} is among the course's own pages. Choose another --out.")
    taken = [name for name in FOLDERS if (out / name).exists()]
    if taken and not (out / MARKER).exists():
        raise ValueError(
            f"{out / taken[0]} was not made by `coursekit build`, which would write in it. "
            "Move it away, or choose another folder with --out."
        )
    replace(out / MARKER, b"")


def names_in(folder: Path) -> set[str]:
    """Every file below `folder`, hidden or not, by its path from there."""
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def kept_files(fresh: Path, folder: Path) -> dict[str, Path]:
    """The visible files of `folder` that no build wrote, and that `update` would leave there."""
    ours = _written(folder) | names_in(fresh)
    present = {path.relative_to(folder).as_posix(): path for path in files_under(folder)}
    return {name: path for name, path in present.items() if name not in ours}


def update(fresh: Path, folder: Path) -> None:
    """Move a finished build into `folder`, and remove only what the last build left over."""
    present, new = names_in(folder), names_in(fresh)
    old = _written(folder) & present
    if old and (clashes := (present - old) & new):
        raise ValueError(
            f"{folder / min(clashes)} was not made by `coursekit build`, which would replace it. "
            "Move it away, then build again."
        )
    _record(folder, old | new)  # so that the next build can tidy up after an interruption
    for name in old - new:  # first, as on some disks a new name may be an old one in another case
        (folder / name).unlink()
        with suppress(OSError):  # at the first folder that is not empty
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(fresh / name, folder / name)
    _record(folder, new)


def _list_of(folder: Path) -> Path:
    return folder.with_name(f"{MARKER}-{folder.name}.json")


def _written(folder: Path) -> set[str]:
    path = _list_of(folder)
    return set(json.loads(path.read_bytes())) if path.exists() else set()


def _record(folder: Path, names: set[str]) -> None:
    replace(_list_of(folder), json.dumps(sorted(names)).encode())
