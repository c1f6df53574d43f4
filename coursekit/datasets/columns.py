"""What a column of cells means: numbers, true and false, or labels."""

import re
import unicodedata
import warnings
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

Cell = str | float
MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan"})


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?P<gap>[{thousands} '’])\d{{3}}(?:(?P=gap)\d{{3}})*"
    digits = rf"(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[-+−]?(?:{digits})(?:[eE][-+−]?\d+)?")


# How a number is written, for each decimal mark: 1,234.5 and 1.234,5.
NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
WITH_UNIT = re.compile(r"-?[$£€¥] ?-?[\d.,]+|-?[\d.,]+(?: ?[%€°].?| [^\d\s]+)")
PLACEHOLDER = re.compile(r"(?i)[-.?*_–—]+|\.[a-z]|null|missing|n\.?[ad]\.?")


def is_number(cell: Cell) -> bool:
    """Whether the cell is a number under either decimal mark."""
    return isinstance(cell, float) or any(style.fullmatch(cell) for style in NUMBER.values())


@dataclass(frozen=True)
class Column:
    """One column's cells, with each one's row number so that a message can point to it."""

    name: str
    cells: list[Cell]
    rows: list[int]
    missing: frozenset[str]

    @cached_property
    def values(self) -> list[Cell]:
        """The distinct cells that are not missing, in order."""
        return [cell for cell in dict.fromkeys(self.cells) if str(cell) not in self.missing]

    @cached_property
    def words(self) -> list[Cell]:
        """The distinct cells that are not numbers."""
        return [cell for cell in self.values if not is_number(cell)]

    @cached_property
    def is_numeric(self) -> bool:
        """Whether most of the column is numbers, and they are amounts rather than ids."""
        words = set(self.words)
        present = [cell for cell in self.cells if str(cell) not in self.missing]
        if words and words != set(self.values):  # However many values are missing, by any sign.
            present = [cell for cell in present if not PLACEHOLDER.fullmatch(str(cell))]
        if 2 * sum(cell in words for cell in present) > len(present):
            return False
        # As numbers, ids would lose their leading zeros or their last digits.
        whole = [str(cell) for cell in self.values if str(cell).isdecimal()]
        looks_like_id = any(len(cell) > 18 or re.match(r"0\d", cell) for cell in whole)
        return not (looks_like_id and len(whole) == len(self.values))

    @cached_property
    def decimal_marks(self) -> dict[str, Cell]:
        """Each decimal mark that some cell needs, with such a cell. 1,234 needs neither."""
        needed: dict[str, Cell] = {}
        for cell in self._punctuated:
            marks = [mark for mark, style in NUMBER.items() if style.fullmatch(cell)]
            if len(marks) == 1:
                needed.setdefault(marks[0], cell)
        return needed

    @cached_property
    def _punctuated(self) -> list[str]:
        return [c for c in self.values if isinstance(c, str) and ("." in c or "," in c)]

    def as_text(self) -> pd.Series:
        """The cells as labels."""
        return pd.Series([None if str(c) in self.missing else str(c) for c in self.cells])

    def as_labels(self) -> pd.Series:
        """The cells as true and false if that is all they say, and otherwise as text."""
        text = self.as_text()
        if {str(cell).lower() for cell in self.values} <= {"true", "false"}:
            truth = text.str.lower().map({"true": True, "false": False})
            return truth.astype("boolean" if truth.isna().any() else bool)
        # A few repeated values, such as doses of 5 mg and 10 mg, are the names of groups.
        with_unit = [cell for cell in self.values if WITH_UNIT.fullmatch(str(cell))]
        if 2 * len(with_unit) > text.count():
            raise ValueError(
                f"{self._at(with_unit[0])}, a number with a unit. Put the unit in the column's "
                f"name, or keep the column as labels with text=[{self.name!r}]."
            )
        comments = [cell for cell in self.values if str(cell).startswith("# ")]
        if 0 < 2 * len(comments) < len(self.values):
            raise ValueError(
                f"{self._at(comments[0])}, which looks like a comment. Delete that row, or keep it "
                f"as data with text=[{self.name!r}]."
            )
        self._warn_of_lookalikes()
        return text

    def _warn_of_lookalikes(self) -> None:
        # Only a warning, since the genotypes Aa and aa really do differ.
        first_spelling: dict[str, Cell] = {}
        for cell in self.values:
            plain = unicodedata.normalize("NFKC", str(cell)).casefold().rstrip(".")
            if (first := first_spelling.setdefault(plain, cell)) != cell:
                warnings.warn(
                    f"{self._at(cell)}, which is read as a different label from {first!r}. If they "
                    f"are one label, correct the file. If not, pass text=[{self.name!r}].",
                    stacklevel=4,
                )
                return

    def as_numbers(self, decimal: str | None, usual: str | None, strict: bool) -> pd.Series:
        """The cells as numbers, by the user's `decimal` mark, the column's own, or the `usual`.

        With none of these, 1.234 is taken to have a decimal point unless `strict`.
        """
        if self.words:
            raise ValueError(self._stray_word())
        mark = decimal or next(iter(self.decimal_marks), usual) or self._plain_mark(strict)
        for other, cell in self.decimal_marks.items():
            if other != mark:
                why = "you gave" if decimal else f"{self.decimal_marks[mark]!r} above it has"
                raise ValueError(
                    f"{self._at(cell)}, but {why} the decimal mark {mark!r}. Use one throughout."
                )
        plain = str.maketrans({**dict.fromkeys(",. '’"), mark: ".", "−": "-"})
        written = {c: c if isinstance(c, float) else c.translate(plain) for c in self.values}
        numbers = {cell: _number(text) for cell, text in written.items()}
        return pd.Series([numbers.get(cell, float("nan")) for cell in self.cells])

    def _plain_mark(self, strict: bool) -> str:
        for cell in self._punctuated:
            if strict or "," in cell:
                raise ValueError(
                    f"{self._at(cell)}, which could be {cell.replace(',', '.')} or "
                    f"{re.sub('[.,]', '', cell)}. Say which mark starts the decimals, with "
                    "decimal=',' or decimal='.'."
                )
        return "."

    def _stray_word(self) -> str:
        word = self.words[0]
        message = (
            f"{self._at(word)}, but that column is otherwise numbers. Correct the cell, or mark it "
            f"as missing with missing=[{word!r}], or keep the column as labels with "
            f"text=[{self.name!r}]."
        )
        if word == self.cells[0]:
            message += (
                f" If row {self.rows[0]} holds units, delete it. If it holds the columns' names, "
                f"pass header_row={self.rows[0]}."
            )
        return message

    def _at(self, cell: Cell) -> str:
        return f"Row {self.rows[self.cells.index(cell)]} of column {self.name!r} has {cell!r:.60}"


def _number(text: Cell) -> int | float:
    whole = isinstance(text, str) and len(text) <= 18 and text.lstrip("+-").isdecimal()
    return int(text) if whole else float(text)
