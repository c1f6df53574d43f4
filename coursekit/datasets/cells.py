"""A file's cells, row by row, before anything is known about what they mean."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any
from xml.etree.ElementTree import ParseError

import charset_normalizer

from coursekit.datasets.columns import Cell, is_number

MAX_MEGABYTES = 20
MAX_CELLS = 2_000_000
MAX_UNZIPPED_MEGABYTES = 100
SAVE_AGAIN = "Open it in your spreadsheet program and save it as .xlsx or as CSV UTF-8."


@dataclass(frozen=True)
class Grid:
    """The rows that are not empty, by the number that a spreadsheet would show beside them."""

    rows: dict[int, list[Cell]]
    separator: str | None = None
    starts_quoted: bool = False  # Whether every line does, as when R writes its row labels.


def decode(content: bytes, encoding: str | None) -> str:
    """The text in a file's bytes."""
    # Left to choose among all encodings, detectors often misread the accents of a short table.
    allowed = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    text = charset_normalizer.from_bytes(content, cp_isolation=allowed, threshold=100).best()
    if text is None:
        raise ValueError(f"The file is not {' or '.join(allowed)} text. {SAVE_AGAIN}")
    return str(text)


def text_grid(text: str, separator: str | None) -> Grid:
    """The cells of CSV or TSV text."""
    lines = io.StringIO(text.removeprefix("\ufeff"), newline=None).readlines()
    # Excel's "sep=;" line, and the fence round a table copied from a web page, hold no data.
    for end in (0, -1):
        if lines and re.fullmatch(r"sep=.|```\w*", lines[end].rstrip("\n")):
            lines[end] = ""
    filled = [place for place, line in enumerate(lines) if line.strip()]
    comments = list(takewhile(lambda place: lines[place].startswith("#"), filled))
    below = [lines[place] for place in filled[len(comments) :]]
    separator = separator or _separator((below or lines)[:100])
    # The last may be the columns' names, as in "# of visits,age", if it has as many cells.
    if comments and below and _width(lines[comments[-1]], separator) == _width(below[0], separator):
        comments.pop()
    for place in comments:
        lines[place] = ""
    starts_quoted = all(line.startswith('"') for line in below)
    return Grid(_numbered(_split(lines, separator)), separator, starts_quoted)


def _width(line: str, separator: str) -> int:
    return len(next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True)))


def _separator(lines: list[str]) -> str:
    # In a single column of numbers, no comma or semicolon stands outside a number.
    numbers = [is_number(_tidy(line)) for line in lines]
    if any(numbers[1:]) and not numbers[0]:
        from_header = slice(numbers.index(True) - 1, None)
        pairs = zip(lines[from_header], numbers[from_header], strict=True)
        if all(number or not re.search("[,;]", line) for line, number in pairs):
            return "\t"
    unquoted = re.sub(r'"[^"]*"', "", "".join(lines)).splitlines()
    # A comma comes last because it may be a decimal mark between semicolons or tabs.
    shares = {mark: sum(mark in line for line in unquoted) for mark in "\t;,"}
    mark = max(shares, key=lambda mark: shares[mark] + (mark != ",") * 0.5)
    return mark if shares[mark] * 2 >= len(unquoted) or mark in "".join(unquoted[:1]) else "\t"


def _split(lines: list[str], separator: str) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    finished = 0
    try:
        for row in reader:
            finished = reader.line_num
            yield row
    except csv.Error:
        raise ValueError(
            f'Line {finished + 1} has a quotation mark (") that does not close at the end of its '
            "cell, or a cell too long to be data. Correct it in the file. If spaces separate the "
            "columns, pass separator=' '."
        ) from None


def workbook_grid(content: bytes, sheet: str | None) -> Grid:
    """The cells of the named sheet of an Excel workbook, or of its only sheet of data."""
    try:
        with warnings.catch_warnings():
            # openpyxl warns of styles and validation rules that it could not write back.
            warnings.filterwarnings("ignore", module="openpyxl")
            sheets = _sheets(content, sheet)
    except (zipfile.BadZipFile, KeyError, OSError, ParseError):
        raise ValueError(f"The file is damaged, or is not an .xlsx file. {SAVE_AGAIN}") from None
    filled = [name for name, rows in sheets.items() if rows]
    numeric = [n for n in filled if any(any(map(is_number, row)) for row in sheets[n].values())]
    choices = numeric or filled
    if len(choices) > 1:
        raise ValueError(
            f"The workbook has data on the sheets {choices}. Choose one, as in "
            f"sheet={choices[0]!r}."
        )
    return Grid(sheets[choices[0]] if choices else {})


def _sheets(content: bytes, wanted: str | None) -> dict[str, dict[int, list[Cell]]]:
    import openpyxl  # Slow to import, and most users never need it.

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNZIPPED_MEGABYTES * 10**6:
            raise ValueError(
                f"The workbook unpacks to more than the limit of {MAX_UNZIPPED_MEGABYTES} MB. "
                "Save the sheet that you need as CSV."
            )
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    if wanted is not None and wanted not in book.sheetnames:
        raise ValueError(f"There is no sheet {wanted!r}. The sheets are {book.sheetnames}.")
    sheets = {}
    for sheet in book.worksheets:
        if sheet.title == wanted or (wanted is None and sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # Some programs record the wrong size.
            sheets[sheet.title] = _numbered([_shown(cell) for cell in row] for row in sheet.rows)
    return sheets


def _shown(cell: Any) -> Cell:
    """An Excel cell as text, or as a float where text could be read in two ways."""
    value = cell.value
    if isinstance(value, float) and not value.is_integer():
        return value
    if isinstance(value, int | float) and not isinstance(value, bool):
        # An id may be stored as 42 and formatted to show as 00042.
        padded = re.fullmatch("0+", cell.number_format) and value >= 0
        return str(int(value)).zfill(len(cell.number_format) if padded else 0)
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def _numbered(rows: Iterable[Sequence[Cell]]) -> dict[int, list[Cell]]:
    kept: dict[int, list[Cell]] = {}
    width = 0
    for number, row in enumerate(rows, start=1):
        cells = [_tidy(cell) if isinstance(cell, str) else cell for cell in row]
        width = max(width, len(cells))
        if cells and (len(kept) + 1) * width > MAX_CELLS:
            raise ValueError(
                f"The table has more than the limit of {MAX_CELLS:,} cells. Keep only the columns "
                "that you need, or read it with pandas."
            )
        if any(cells):
            kept[number] = cells
    return kept


def _tidy(text: str) -> str:
    """Labels that look the same must be the same: one kind of space, one form of each accent."""
    if text.isascii() and text.isprintable() and " " not in text:
        return text
    visible = re.sub("[\0\u200b\ufeff]", "", text)
    lines = unicodedata.normalize("NFC", visible).strip().splitlines()
    return "\n".join(" ".join(line.split()) for line in lines)
