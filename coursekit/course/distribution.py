"""The public course inside the installed package: copying it out, and packing it as a wheel."""

import os
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path

from wheel.wheelfile import WheelFile

from coursekit.course.files import copy, files_under
from coursekit.course.leaks import refuse_masters

PACKAGE = Path(__file__).parents[1]
PACKED = PACKAGE / "course" / "material"
# A wheel carries the course inside the package. In a clone it stands beside the package.
MATERIAL = PACKED if PACKED.is_dir() else PACKAGE.parent
PUBLIC_FILES = ("_config.yml", "_toc.yml", ".github/workflows/pages.yml")
PUBLIC_FOLDERS = ("book", "lectures", "exercises")
INSTALLED = distribution("resampling-coursekit")
STEM = f"resampling_coursekit-{INSTALLED.version}"
GITIGNORE = """
_build/
.ipynb_checkpoints/
.venv/
# Keep the answers out of a public repository.
solutions/
# And the students' work.
submissions*
*.zip
"""


def public_files() -> dict[str, Path]:
    """The public course: each file's place in a course folder, and where it is now."""
    paths = [MATERIAL / name for name in PUBLIC_FILES]
    paths += [path for folder in PUBLIC_FOLDERS for path in files_under(MATERIAL / folder)]
    return {path.relative_to(MATERIAL).as_posix(): path for path in paths}


def wheel_name() -> str:
    """The file name of this version's wheel."""
    return f"{STEM}-py3-none-any.whl"


def write_wheel(folder: Path) -> Path:
    """Pack the installed package as a wheel. This needs no network and no source checkout."""
    files = {
        path.relative_to(PACKAGE).as_posix(): path
        for path in files_under(PACKAGE)
        if PACKED not in path.parents
    }
    files |= {f"course/material/{name}": path for name, path in public_files().items()}
    folder.mkdir(parents=True, exist_ok=True)
    with WheelFile(folder / wheel_name(), "w") as wheel:
        for name, path in files.items():
            wheel.write(str(path), f"coursekit/{name}")
        for name in ("METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE"):
            wheel.writestr(f"{STEM}.dist-info/{name}", INSTALLED.read_text(name) or "")
    return folder / wheel_name()


def masters_in(clone: Path) -> dict[str, Path]:
    """The homework masters in a clone of the repository, or in its `solutions` folder."""
    folder = clone if clone.resolve().name == "solutions" else clone / "solutions"
    if not any(folder.glob("*.ipynb")):
        raise ValueError(
            f"There are no homework masters in {folder}. "
            "Give --solutions the path of a clone of the course's repository."
        )
    return {f"solutions/{p.relative_to(folder).as_posix()}": p for p in files_under(folder)}


def init(folder: Path, solutions: Path | None = None) -> None:
    """Copy the course into `folder`, or only add the masters if it is already there."""
    files = masters_in(solutions) if solutions else {}
    is_new = not (solutions and (folder / "_toc.yml").exists())
    if is_new:
        public = public_files()
        refuse_masters(public)
        files = public | files
    wheel = [f".github/{wheel_name()}"] if is_new else []
    targets = [folder / name for name in [*files, *wheel]]
    if in_the_way := [parent for path in targets for parent in path.parents if parent.is_file()]:
        raise ValueError(f"{in_the_way[0]} is a file. Nothing was copied. Choose a new folder.")
    if clashes := [path for path in targets if os.path.lexists(path)]:
        remedy = "Choose a new folder" if is_new else "Move your solutions folder away first"
        raise ValueError(
            f"{clashes[0]} already exists, and init never overwrites. Nothing was copied. {remedy}."
        )
    try:
        for name, path in files.items():
            copy(path, folder / name)
        if is_new:
            write_wheel(folder / ".github")  # the Pages workflow installs the tools from it
            with (folder / ".gitignore").open("a", encoding="utf-8") as ignored:
                ignored.write(GITIGNORE)
    except BaseException:  # half a course would stop the next attempt
        for path in targets:
            with suppress(OSError):
                path.unlink()
        raise
