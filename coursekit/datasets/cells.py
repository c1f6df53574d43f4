"""What one cell says."""

import re
import unicodedata

Cell = str | float  # A float is a number that was stored as one, and needs no interpreting.
Rows = dict[int, list[Cell]]  # Those that are not empty, numbered as a spreadsheet shows them.

MAX_CELLS = 2_000_000
SAVE_AGAIN = "Open it in your spreadsheet program and save it as .xlsx or as CSV UTF-8."
MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan"})
COMMENT = re.compile(r"#|%|//|/\*|!|(\*|--) |;+ [^;]+$")


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?P<gap>[{thousands} '’])\d{{3}}(?:(?P=gap)\d{{3}})*"
    digits = rf"(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[-+−]?(?:{digits})(?:[eE][-+−]?\d+)?")


POINT, COMMA = _number_pattern(".", ","), _number_pattern(",", ".")  # 1,234.5 and 1.234,5


def is_number(cell: Cell) -> bool:
    """Whether the cell is a number under either decimal mark."""
    return isinstance(cell, float) or bool(POINT.fullmatch(cell) or COMMA.fullmatch(cell))


def decimal_mark(cell: Cell) -> str | None:
    """The decimal mark that makes the cell a number, if only one does. 1,234 could have either."""
    if isinstance(cell, float) or ("." not in cell and "," not in cell):
        return None
    fits = bool(POINT.fullmatch(cell)), bool(COMMA.fullmatch(cell))
    return {(True, False): ".", (False, True): ","}.get(fits)


def visible(text: str) -> str:
    """Labels that look the same must be the same: no hidden marks, one form of each accent."""
    shown = text.replace("\0", "").replace("\u200b", "").replace("\ufeff", "")
    return unicodedata.normalize("NFC", shown)


def tidy(cell: Cell, keep_lines: bool = True) -> Cell:
    """The cell with one plain space between its words, and none around them."""
    if not isinstance(cell, str) or (cell.isprintable() and " " not in cell):
        return cell
    lines = cell.strip().splitlines() if keep_lines else [cell]
    return "\n".join(" ".join(line.split()) for line in lines)


def check_size(rows: int, columns: int) -> None:
    """Refuse a table that could exhaust the memory."""
    if rows * columns > MAX_CELLS:
        raise ValueError(
            f"The table has more than the limit of {MAX_CELLS:,} cells. Keep only the columns "
            "that you need, or read it with pandas."
        )
