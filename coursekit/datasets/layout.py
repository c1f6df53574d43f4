"""Where the table is among a file's cells: below any title, and above any totals."""

import math
import re
import statistics
from itertools import islice

import pandas as pd

from coursekit.datasets.cells import Grid
from coursekit.datasets.columns import Cell, is_number

SUMMARY_LABEL = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)
MAX_TITLE_ROWS = 20


def named_columns(grid: Grid, header_row: int | None) -> tuple[dict[str, list[Cell]], list[int]]:
    """Each column's cells under its name, and the numbers of the rows that they came from."""
    if not grid.rows:
        raise ValueError("The table is empty. Check that the file was saved with its data.")
    top = _header_row(grid.rows) if header_row is None else header_row
    if top not in grid.rows:
        raise ValueError(f"header_row={top!r} is not a row with names in it. The first row is 1.")
    header = grid.rows[top]
    body = {number: row for number, row in grid.rows.items() if number > top}
    if header_row is None:
        _check_names_are_words(header, top)
    if not body:
        raise ValueError(f"Row {top} has the columns' names, but there is no data below it.")
    if grid.separator is not None:
        _check_row_lengths(header, body, grid.separator)

    columns: dict[str, list[Cell]] = {}
    for place in range(max(map(len, [header, *body.values()]))):
        name = " ".join(str(header[place]).split()) if place < len(header) else ""
        cells = [row[place] if place < len(row) else "" for row in body.values()]
        if not name and place == 0 and all(cells) and len(set(cells)) == len(cells):
            name = "row"  # R and pandas save their row labels without a name.
        if name in columns:
            raise ValueError(f"Row {top} names two columns {name!r}. Rename one of them.")
        if name:
            columns[name] = cells
        elif any(cells):
            number, cell = next(pair for pair in zip(body, cells, strict=True) if pair[1])
            raise ValueError(
                f"Row {number} has {cell!r:.60} in column {place + 1}, which has no name in row "
                f"{top}. Name the column, or put quotes round a cell that was split by mistake. "
                "If the names are in another row, give its number as header_row=."
            )
    return columns, list(body)


def _header_row(rows: dict[int, list[Cell]]) -> int:
    """The first row that is not a title or a block of notes."""
    filled = {
        number: [place for place, cell in enumerate(row) if cell]
        for number, row in islice(rows.items(), 200)
    }
    width = statistics.median_high(map(len, filled.values()))
    numbers = list(filled)
    header = 0
    for i, number in enumerate(numbers[:-1][:MAX_TITLE_ROWS]):
        below = numbers[i + 1]
        gap_below = below > number + 1
        if width == 1:
            # With one column, a title looks like a name: only a word above numbers can tell.
            rest = [any(map(is_number, rows[later])) for later in numbers[i : i + 3]]
            if gap_below and rest == [False, False, True]:
                return below
        elif len(filled[number]) >= width:
            break
        elif gap_below or (header == i and _is_title(filled[number], filled[below])):
            header = i + 1
    return numbers[header]


def _is_title(filled: list[int], below: list[int]) -> bool:
    # A lone name in the second place heads a column that was saved with its row labels.
    return len(filled) == 1 and (filled, below) != ([1], [0, 1])


def _check_names_are_words(header: list[Cell], top: int) -> None:
    for name in header:
        if is_number(name):
            raise ValueError(
                f"Row {top} should name the columns, but it has the number {name}. Add a row of "
                f"names above the data. If these are the names, pass header_row={top}."
            )


def _check_row_lengths(header: list[Cell], body: dict[int, list[Cell]], separator: str) -> None:
    named = max(place for place, name in enumerate(header, start=1) if name)
    for number, row in body.items():
        if len(row) < named:
            raise ValueError(
                f"Row {number} has {len(row)} of the {named} cells that the header names. Keep the "
                f"{separator!r} beside an empty cell, and delete any notes below the table."
            )
    if len(header) == 1 and separator != " " and (words := len(str(header[0]).split())) > 1:
        split = (str(row[0]).split() for row in body.values())
        if all(len(cells) == words and is_number(cells[-1]) for cells in split):
            raise ValueError("The columns seem to be separated by spaces. Pass separator=' '.")


def check_no_totals(table: pd.DataFrame, rows: list[int]) -> None:
    """Refuse a closing row of totals or means, which would pass for one more observation."""
    numbers = table.select_dtypes("number")
    for i in range(max(2, len(table) - 3), len(table)):
        labels = [c for c in table.iloc[i] if isinstance(c, str) and SUMMARY_LABEL.fullmatch(c)]
        if not labels or table.iloc[:i].isin(labels).any(axis=None):
            continue
        for _, column in numbers.items():
            above = column.iloc[:i]
            if any(
                math.isclose(column.iloc[i], x, rel_tol=0.01) for x in (above.sum(), above.mean())
            ):
                raise ValueError(
                    f"Row {rows[i]} ({labels[0]!r}) summarises the rows above it, and would be "
                    "counted as one more observation. Delete it from the file."
                )
