"""What a column of cells means: numbers, true and false, or labels."""

import re
import unicodedata
import warnings
from collections import Counter
from functools import cached_property

import numpy as np
import pandas as pd

from coursekit.datasets.cells import Cell, decimal_mark, is_number, tidy

WITH_UNIT = re.compile(r"-?[$£€¥] ?-?[\d.,]+|-?[\d.,]+(?: ?[%€°].?| [^\d\s]+)")
PLACEHOLDER = re.compile(r"(?i)[-.?*_–—]+|\.[a-z]|null|missing|n\.?[ad]\.?")


class Column:
    """One column's cells, by row number. Each distinct cell is looked at only once."""

    def __init__(self, name: str, cells: pd.Series, missing: frozenset[str] | None) -> None:
        """Without `missing`, the cells are text to be kept as it is written."""
        self.name, self.rows, self.missing = name, cells.index, missing or {""}
        self.is_text = missing is None
        self._codes, distinct = pd.factorize(cells.to_numpy())
        self._distinct = [tidy(cell, keep_lines=self.is_text) for cell in distinct]
        self.values: Counter[Cell] = Counter()  # How often each occurs, unless it is missing.
        for cell, count in zip(self._distinct, np.bincount(self._codes).tolist(), strict=True):
            if str(cell) not in self.missing:
                self.values[cell] = self.values.get(cell, 0) + count

    @cached_property
    def words(self) -> list[Cell]:
        """The distinct cells that are not numbers."""
        return [cell for cell in self.values if not is_number(cell)]

    @cached_property
    def is_numeric(self) -> bool:
        """Whether most of the column is numbers, and they are amounts rather than ids."""
        if self.is_text:
            return False
        counts = self.values
        if 0 < len(self.words) < len(counts):  # However many values are missing, by any sign.
            signs = {cell: counts[cell] for cell in self.words if PLACEHOLDER.fullmatch(str(cell))}
            counts = counts - Counter(signs)
        if 2 * sum(counts[word] for word in self.words) > counts.total():
            return False
        # As numbers, ids would lose their leading zeros, or their last digits beside a gap.
        digits = 18 if self.values.total() == len(self.rows) else 15
        is_id = (len(cell) > digits or (cell[0] == "0" != cell) for cell in map(str, self.values))
        return not ("".join(map(str, self.values)).isdecimal() and any(is_id))

    @cached_property
    def decimal_marks(self) -> dict[str, Cell]:
        """Each decimal mark that some cell needs, with such a cell. 1,234 needs neither."""
        needed: dict[str, Cell] = {}
        for cell in self.values:
            if mark := decimal_mark(cell):
                needed.setdefault(mark, cell)
        return needed

    def as_text(self) -> pd.Series:
        """The cells as labels."""
        return self._spread([str(c) if c in self.values else None for c in self._distinct])

    def as_labels(self) -> pd.Series:
        """The cells as true and false if that is all they say, and otherwise as text."""
        text = self.as_text()
        if all(str(cell).lower() in ("true", "false") for cell in self.values):
            truth = text.map({cell: str(cell).lower() == "true" for cell in self.values})
            return truth.astype("boolean" if truth.isna().any() else bool)
        # A few repeated values, such as doses of 5 mg and 10 mg, are the names of groups.
        with_unit = [cell for cell in self.values if WITH_UNIT.fullmatch(str(cell))]
        if 2 * len(with_unit) > self.values.total():
            raise ValueError(
                f"{self._at(with_unit[0])}, a number with a unit. Put the unit in the column's "
                f"name, or keep the column as labels with text=[{self.name!r}]."
            )
        comments = [cell for cell in self.values if str(cell).startswith(("# ", "## ", "// "))]
        if 0 < 2 * len(comments) < len(self.values):
            raise ValueError(
                f"{self._at(comments[0])}, which looks like a comment. Delete that row, or keep it "
                f"as data with text=[{self.name!r}]."
            )
        if "NA" in self._distinct and all(re.fullmatch("[A-Z]{2}", str(c)) for c in self.values):
            warnings.warn(
                f"{self._at('NA')}, which is read as missing. If it is a code like the others, "
                f"such as Namibia's, pass text=[{self.name!r}].",
                stacklevel=4,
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
                    stacklevel=5,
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
        written = [
            "nan" if c not in self.values else c if isinstance(c, float) else c.translate(plain)
            for c in self._distinct
        ]
        is_whole = all(len(c) <= 18 and c.lstrip("+-").isdecimal() for c in map(str, written))
        numbers = self._spread(np.array(written, object).astype("int64" if is_whole else float))
        # The code -999 may be written -999.0 in a column of decimals.
        codes = [float(c) for c in self.missing if re.fullmatch(r"(-?[1-9]\d*|0)(\.0)?", c)]
        return numbers.mask(numbers.isin(codes)) if codes else numbers

    def _plain_mark(self, strict: bool) -> str:
        for cell in self.values:
            if isinstance(cell, str) and ("," in cell or (strict and "." in cell)):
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
        if word == self._distinct[0]:
            message += (
                f" If row {self.rows[0]} holds units, delete it. If it holds the columns' names, "
                f"pass header_row={self.rows[0]}."
            )
        return message

    def _spread(self, distinct: list[str | None] | np.ndarray) -> pd.Series:
        """One value for each row, from one for each distinct cell."""
        return pd.Series(distinct).take(self._codes).set_axis(self.rows)

    def _at(self, cell: Cell) -> str:
        row = self.rows[np.argmax(self._codes == self._distinct.index(cell))]
        return f"Row {row} of column {self.name!r} has {cell!r:.60}"
