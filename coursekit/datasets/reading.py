"""Read a table of your own."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import pandas as pd

from coursekit.datasets.cells import (
    MAX_MEGABYTES,
    SAVE_AGAIN,
    Grid,
    decode,
    text_grid,
    workbook_grid,
)
from coursekit.datasets.columns import MISSING, Cell, Column
from coursekit.datasets.layout import check_no_totals, check_not_spaced, named_columns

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
    if separator is not None and len(separator) != 1:
        raise ValueError(f"separator={separator!r} must be one character, such as ';' or '\\t'.")
    grid = _grid(_content(source), sheet, separator, encoding)
    cells, rows = named_columns(grid, header_row)

    as_text = _text_columns(text, list(cells))
    if separator is None and grid.separator and not as_text:
        check_not_spaced(cells)
    markers = MISSING | set(_listed(missing))
    columns = [
        Column(name, cells[name], rows, frozenset({""}))
        if name in as_text
        else Column(name, _on_one_line(cells[name]), rows, markers)
        for name in cells
    ]
    numeric = [column for column in columns if column.name not in as_text and column.is_numeric]
    # A column that holds only the likes of 1,234 follows the other columns, if they agree.
    marks = {mark for column in numeric for mark in column.decimal_marks}
    usual = min(marks) if len(marks) == 1 and grid.separator not in marks else None
    strict = "," in marks or grid.separator == ";"

    read = {column.name: column.as_numbers(decimal, usual, strict) for column in numeric}
    for column in columns:
        if column.name not in read:
            read[column.name] = column.as_text() if column.name in as_text else column.as_labels()
    table = pd.DataFrame(read, columns=list(cells))
    check_no_totals(table, rows)
    return table


def _on_one_line(cells: list[Cell]) -> list[Cell]:
    """Only text that is kept as it is written keeps its line breaks."""
    return [" ".join(c.split()) if isinstance(c, str) and "\n" in c else c for c in cells]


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


def _grid(
    content: str | bytes, sheet: str | None, separator: str | None, encoding: str | None
) -> Grid:
    if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
        return workbook_grid(content, sheet)
    if isinstance(content, bytes) and content.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise ValueError(f"This is an old .xls file, a locked workbook or a PDF. {SAVE_AGAIN}")
    if sheet is not None:
        raise ValueError("sheet= is for .xlsx workbooks, and this file is not one.")
    return text_grid(content if isinstance(content, str) else decode(content, encoding), separator)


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
