"""An instructor's own files beside a master: which it uses, and which of those students get."""

import re
from pathlib import Path, PurePosixPath

from coursekit.course.files import files_under

MAX_MEGABYTES = 50


def files_named(files: dict[str, Path] | dict[str, bytes], cells: list[str]) -> list[str]:
    """The paths that a cell, or a module that it imports, spells out or imports."""
    found: list[str] = []
    while new := [
        p for p in files if p not in found and any(_names(c, PurePosixPath(p)) for c in cells)
    ]:
        found += new
        cells = [_as_cell(PurePosixPath(p), files[p]) for p in new if p.endswith(".py")]
    return sorted(found)


def _as_cell(path: PurePosixPath, file: Path | bytes) -> str:
    text = (file if isinstance(file, bytes) else file.read_bytes()).decode(errors="replace")
    return re.sub(r"from \.", f"from {'.'.join(path.parent.parts)}.", text)


def _names(cell: str, path: PurePosixPath) -> bool:
    whole = rf"(?<![\w./-])(\./)?{re.escape(str(path))}(?![\w/-]|\.\w)"
    if not path.suffix:  # Or a file called `notes` would go out with that word.
        whole = rf"""["']{whole}["']"""
    parts = [rf"""["']{re.escape(part)}/?["']""" for part in path.parts]
    return bool(
        re.search(whole, cell)
        or (path.suffix == ".py" and _imports(cell, path))
        or all(re.search(part, cell) for part in parts)
    )


def _imports(cell: str, path: PurePosixPath) -> bool:
    """Whether a cell imports this file, and not just something of its name from a package."""
    module = [part for part in path.with_suffix("").parts if part != "__init__"]
    for verb, rest in re.findall(r"^[ \t]*(import|from) ([^#\n]*)", cell, re.MULTILINE):
        for clause in rest.split(",") if verb == "import" else [rest]:
            words = re.findall(r"\w+", clause)
            if module and words[:1] == module[:1] and set(module) <= set(words):
                return True
    return False


def read_files(folder: Path, cells: list[str]) -> dict[str, bytes]:
    """The files below `folder` that a master's cells name. Other masters are never among them."""
    paths = [path.relative_to(folder) for path in files_under(folder)]
    data = [p.as_posix() for p in paths if p.suffix != ".ipynb" and p.parts[0] != "fairness"]
    named = files_named({name: folder / name for name in data}, cells)
    if sum((folder / name).stat().st_size for name in named) > MAX_MEGABYTES * 10**6:
        raise ValueError(f"its data files are over the limit of {MAX_MEGABYTES} MB")
    return {name: (folder / name).read_bytes() for name in named}
