"""Writing the students' versions, and their data files, into exercises/."""

from pathlib import Path

import nbformat

from coursekit.course.files import replace
from coursekit.course.homework.master import Master, content_digest, file_digest


def write_handout(master: Master, course: Path) -> bool:
    """Bring `exercises/NAME.ipynb` and its files up to date, and say whether any had to change."""
    folder, name = course / "exercises", f"{master.name}.ipynb"
    wanted = master.public_files | {name: (nbformat.writes(master.handout) + "\n").encode()}
    present = {file: (folder / file).read_bytes() for file in wanted if (folder / file).exists()}
    stale = [file for file, content in wanted.items() if present.get(file) != content]
    generated = _generated(folder)
    for file in stale:
        if file in present and (file, file_digest(present[file])) not in generated:
            raise ValueError(
                f"exercises/{file} has been edited since it was generated, so it was left "
                "alone. Move it elsewhere or delete it, then run this command again."
            )
    for file in stale:
        replace(folder / file, wanted[file])
    return bool(stale)


def _generated(folder: Path) -> set[tuple[str, str]]:
    """The name and digest of each file that was written here, and that nobody has typed in."""
    found = set()
    for path in folder.glob("*.ipynb"):
        try:
            notebook = nbformat.read(path, as_version=4)
            found |= set(notebook.metadata.coursekit.get("files", {}).items())
            if notebook.metadata.coursekit.digest == content_digest(notebook):
                found.add((path.name, file_digest(path.read_bytes())))
        except (ValueError, AttributeError, nbformat.ValidationError):
            continue
    return found
