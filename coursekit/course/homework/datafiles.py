"""An instructor's own files beside a master: which it uses, and which of those students get."""

import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from coursekit.course.files import files_under

MAX_MEGABYTES = 50


def files_named(paths: Iterable[str], cells: list[str]) -> list[str]:
    """The paths that some cell spells out, whole or part by part, or imports as a module."""
    return [path for path in paths if any(_names(cell, PurePosixPath(path)) for cell in cells)]


def _names(cell: str, path: PurePosixPath) -> bool:
    whole = rf"(?<![\w./-])(\./)?{re.escape(str(path))}(?![\w/-]|\.\w)"
    if not path.suffix:  # Or a file called `notes` would go out with that word.
        whole = rf"""["']{whole}["']"""
    module = rf"^\s*(import|from) +{re.escape('.'.join(path.with_suffix('').parts))}\b"
    parts = [rf"""["']{re.escape(part)}/?["']""" for part in path.parts]
    return bool(
        re.search(whole, cell)
        or (path.suffix == ".py" and re.search(module, cell, re.MULTILINE))
        or all(re.search(part, cell) for part in parts)
    )


def read_files(folder: Path, cells: list[str]) -> dict[str, bytes]:
    """The files below `folder` that a master's cells name. Other masters are never among them."""
    paths = [path.relative_to(folder) for path in files_under(folder)]
    data = [p.as_posix() for p in paths if p.suffix != ".ipynb" and p.parts[0] != "fairness"]
    named = files_named(data, cells)
    if sum((folder / name).stat().st_size for name in named) > MAX_MEGABYTES * 10**6:
        raise ValueError(f"its data files are over the limit of {MAX_MEGABYTES} MB")
    return {name: (folder / name).read_bytes() for name in named}
