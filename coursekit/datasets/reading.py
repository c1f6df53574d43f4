"""Read a table of your own."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import charset_normalizer
import pandas as pd

from coursekit.datasets import layout
from coursekit.datasets.cells import MISSING, SAVE_AGAIN
from coursekit.datasets.columns import Column
from coursekit.datasets.delimited import Delimited
from coursekit.datasets.workbook import sheet_rows

MAX_MEGABYTES = 20
Source = str | os.PathLike[str] | IO[str] | IO[bytes]


def read_table(
    source: Source,
    *,
    text: Iterable[str] | bool = (),
    missing: Iterable[str | float] = (),
    decimal: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV or Excel (.xlsx) table of up to 20 MB from a path or an open file.

    Titles, empty rows, stray spaces and decimal commas need no options. Where the file could
    mean two things, the error names the row and the option that settles it:

    - `text`: columns to keep as they are written, such as ids; `True` for all of them.
    - `missing`: what else means "no value", besides an empty cell, NA, N/A and NaN.
    - `decimal`: "." or ",".
    - `header_row`: the number of the row that names the columns, counting from 1.
    - `sheet`: the name of a workbook's sheet.
    - `separator`, `encoding`: for text files, such as " " and "cp1252".

    >>> import io, coursekit as ck
    >>> ck.read_table(io.StringIO("Plot yields\\n\\nfeed;kg\\nNone;1,5\\nbone meal;2,25"))
            feed    kg
    0       None  1.50
    1  bone meal  2.25
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal={decimal!r} is not a decimal mark. Use '.' or ','.")
    if separator is not None and not (len(separator) == 1 and separator.isascii()):
        raise ValueError(f"separator={separator!r} must be one ASCII character, such as ';'.")
    content = _content(source)
    if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
        file, rows = None, sheet_rows(content, sheet)
    else:
        start = header_row if isinstance(header_row, int) else 1
        file = Delimited(_text(content, sheet, encoding), separator, start)
        rows = file.first_rows
    top, body = layout.header_and_body(rows, header_row)
    header = rows[top]
    if file:
        if layout.has_row_labels(header, body, file.separator, file.starts_quoted):
            header = ["", *header]
        layout.check_row_lengths(header, file.widths.loc[min(body) :], file.separator)
    names = layout.column_names(header, top, body)
    as_text = _text_columns(text, list(names.values()))
    markers = MISSING | set(_listed(missing))

    if file:
        convert = [p for p, name in names.items() if name not in as_text and markers == MISSING]
        cells, mark = file.read(body, convert, decimal)
    else:
        width = max(map(len, rows.values()))
        padded = [row + [""] * (width - len(row)) for row in body.values()]
        cells, mark = pd.DataFrame(padded, index=list(body), dtype=object), "."
    layout.check_unnamed_are_empty(cells, names, top)
    if file and separator is None and not as_text and len(names) == 1:
        layout.check_one_column(names[min(names)], body)

    table = {name: cells[place] for place, name in names.items()}
    columns = [
        Column(name, column, None if name in as_text else markers)
        for name, column in table.items()
        if column.dtype == object
    ]
    marks = {mark for column in table.values() if column.dtype == float}
    table |= _interpreted(columns, marks, decimal, file.separator if file else None)
    layout.check_no_totals(frame := pd.DataFrame(table))
    layout.check_no_stray_rows(frame, as_text)
    return frame.reset_index(drop=True)


def _interpreted(
    columns: list[Column], marks: set[str], decimal: str | None, separator: str | None
) -> dict[str, pd.Series]:
    """The columns as numbers, labels or text, in a file whose other columns have these `marks`."""
    numeric = [column for column in columns if column.is_numeric]
    # A column that holds only the likes of 1,234 follows the other columns, if they agree.
    marks = marks.union(*(column.decimal_marks for column in numeric))
    usual = min(marks) if len(marks) == 1 and separator not in marks else None
    strict = "," in marks or separator == ";"
    read = {column.name: column.as_numbers(decimal, usual, strict) for column in numeric}
    for column in columns:
        if column.name not in read:
            read[column.name] = column.as_text() if column.is_text else column.as_labels()
    return read


def _content(source: Source) -> str | bytes:
    limit = MAX_MEGABYTES * 10**6
    if isinstance(source, str) and "\n" in source:
        raise ValueError("This is a table, not a file's name. Pass io.StringIO(your_text).")
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).expanduser().open("rb") as file:
                return _content(file)
        except OSError as error:
            raise ValueError(
                f"Cannot open {os.fspath(source)!r}: {error.strerror}. Check the name. Python is "
                f"working in the folder {Path.cwd()}."
            ) from None
    if not hasattr(source, "read"):
        raise TypeError(
            f"read_table needs a file's name or an open file, not a {type(source).__name__}."
        )
    content = source.read(limit + 1)
    if len(content) > limit:
        raise ValueError(
            f"The file is larger than the limit of {MAX_MEGABYTES} MB. Keep only the columns that "
            "you need, or read it with pandas."
        )
    return content


def _text(content: str | bytes, sheet: str | None, encoding: str | None) -> str:
    if isinstance(content, bytes) and content.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise ValueError(f"This is an old .xls file, a locked workbook or a PDF. {SAVE_AGAIN}")
    if sheet is not None:
        raise ValueError("sheet= is for .xlsx workbooks, and this file is not one.")
    if isinstance(content, str):
        return content
    # Left to choose among all encodings, detectors often misread the accents of a short table.
    allowed = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    text = charset_normalizer.from_bytes(content, cp_isolation=allowed, threshold=100).best()
    if text is None:
        raise ValueError(f"The file is not {' or '.join(allowed)} text. {SAVE_AGAIN}")
    return str(text)


def _text_columns(text: Iterable[str] | bool, names: list[str]) -> list[str]:
    if isinstance(text, bool):
        return names if text else []
    wanted = _listed(text)
    for name in wanted:
        if name not in names:
            raise ValueError(f"There is no column {name!r}. The columns are {names}.")
    return wanted


def _listed(values: Any) -> list[str]:
    one = isinstance(values, str | int | float)
    return [str(value) for value in ([values] if one else values)]
