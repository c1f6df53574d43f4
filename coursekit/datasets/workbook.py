"""The rows of an Excel workbook.

pandas.read_excel would turn #DIV/0! into a missing value, and an id shown as 00042 into 42.
"""

import datetime
import io
import re
import warnings
import zipfile
from typing import Any
from xml.etree.ElementTree import ParseError

from coursekit.datasets.cells import SAVE_AGAIN, Cell, Rows, check_size, is_number, tidy, visible

MAX_UNZIPPED_MEGABYTES = 100


def sheet_rows(content: bytes, sheet: str | None) -> Rows:
    """The rows of the named sheet, or of the only sheet of data."""
    try:
        with warnings.catch_warnings():
            # openpyxl warns of styles and validation rules that it could not write back.
            warnings.filterwarnings("ignore", module="openpyxl")
            sheets = {each.title: _rows(each) for each in _sheets(content, sheet)}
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
    return sheets[choices[0]] if choices else {}


def _sheets(content: bytes, wanted: str | None) -> list[Any]:
    import openpyxl  # Slow to import, and most users never need it.

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNZIPPED_MEGABYTES * 10**6:
            raise ValueError(
                f"The workbook unpacks to more than the limit of {MAX_UNZIPPED_MEGABYTES} MB. "
                "Save the sheet that you need as CSV."
            )
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    if wanted is None:
        return [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if wanted not in book.sheetnames:
        raise ValueError(f"There is no sheet {wanted!r}. The sheets are {book.sheetnames}.")
    return [sheet for sheet in book.worksheets if sheet.title == wanted]


def _rows(sheet: Any) -> Rows:
    sheet.reset_dimensions()  # Some programs record the wrong size.
    rows: Rows = {}
    width = 0
    for number, row in enumerate(sheet.rows, start=1):
        if any(cells := [_shown(cell) for cell in row]):
            rows[number] = cells
        check_size(len(rows), width := max(width, len(cells)))
    return rows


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
    return "" if value is None else tidy(visible(str(value)))
