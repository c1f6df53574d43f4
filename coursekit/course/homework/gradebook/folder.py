"""The files beside the gradebook. One that someone else wrote or edited is never overwritten."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from coursekit.course.files import replace
from coursekit.course.homework.master import digest


class Folder:
    """A folder that keeps a receipt for each file that it writes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.displaced: list[Path] = []

    def back_up(self, path: Path) -> Path:
        """Keep one copy of each version of a file."""
        content = path.read_bytes()
        copy = self.path / "backups" / f"{path.stem}-{digest(content.hex())[:8]}{path.suffix}"
        if not copy.exists():
            replace(copy, content)
        return copy

    def write(self, name: str, content: bytes) -> Path:
        """Write a file, first copying any version edited by hand to backups/."""
        path = self.path / name
        is_current = path.exists() and path.read_bytes() == content
        if path.exists() and not is_current and not self.is_untouched(name):
            self.displaced.append(self.back_up(path))
        if not (is_current and self.is_untouched(name)):
            replace(path, content)
            replace(self._receipt(name), digest(content.hex()).encode())
        return path

    def keep_only(self, subfolder: str, names: Iterable[str]) -> None:
        """Remove what was once written in a subfolder and is no longer wanted."""
        present = {f"{subfolder}/{path.name}" for path in (self.path / subfolder).glob("*")}
        for name in sorted(present - set(names)):
            if self._receipt(name).exists():
                if not self.is_untouched(name):
                    self.displaced.append(self.back_up(self.path / name))
                (self.path / name).unlink()

    def is_untouched(self, name: str) -> bool:
        """Whether a file is as it was written here."""
        receipt, content = self._receipt(name), (self.path / name).read_bytes()
        return receipt.exists() and receipt.read_text() == digest(content.hex())

    def _receipt(self, name: str) -> Path:
        return self.path / ".state" / f"{digest(name)}.written"


def to_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    """A CSV file that Excel opens with its accents intact and runs no formula from."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)
    # Excel needs the byte-order mark to see UTF-8, and other readers trip over a needless one.
    encoding = "utf-8" if text.getvalue().isascii() else "utf-8-sig"
    return text.getvalue().encode(encoding, errors="replace")


def as_typed(cell: str) -> str:
    """A cell's text without the apostrophe that kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and _is_formula(cell[1:]) else cell


def _is_formula(text: str) -> bool:
    return text.lstrip().startswith(("=", "+", "-", "@")) and text != "-"


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:g}"
    return f"'{value}" if isinstance(value, str) and _is_formula(value) else value
