"""Where the table is among a file's cells: below any title, and above any totals."""

import math
import re
import statistics
from itertools import islice

import pandas as pd

from coursekit.datasets.cells import Grid
from coursekit.datasets.columns import Cell, is_number

SUMMARY_LABEL = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)
QUESTION = re.compile(r".+\w ?\?|(Open-Ended )?Response")  # The second is SurveyMonkey's.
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
    body = _without_survey_headers(body)
    if header_row is None:
        _check_names_are_words(header, top)
        _check_one_row_of_names(header, top, body)
    if not body:
        raise ValueError(f"Row {top} has the columns' names, but there is no data below it.")
    if grid.separator is not None:
        header = ["", *header] if _has_row_labels(header, body, grid) else header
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


def _without_survey_headers(body: dict[int, list[Cell]]) -> dict[int, list[Cell]]:
    """Qualtrics puts each question's wording, and then its internal id, below the names."""
    for count, row in enumerate(islice(body.values(), 2), start=1):
        if all(str(cell).startswith('{"ImportId"') for cell in row if cell):
            return dict(islice(body.items(), count, None))
    return body


def _check_one_row_of_names(header: list[Cell], top: int, body: dict[int, list[Cell]]) -> None:
    """Among numbers a second row of names is plain to see. Among labels it would pass for data."""
    if not body or any(map(is_number, first := body[number := min(body)])):
        return
    asks = [any(QUESTION.fullmatch(str(cell)) for cell in row) for row in islice(body.values(), 50)]
    if str(header[0]).startswith("#") or (asks[0] and len(asks) > 1 and not any(asks[1:])):
        raise ValueError(
            f"Row {number} ({next(filter(None, first))!r:.60}) may be names or questions, and not "
            f"data. If it names the columns, pass header_row={number}. If it is data, pass "
            f"header_row={top}."
        )


def _has_row_labels(header: list[Cell], body: dict[int, list[Cell]], grid: Grid) -> bool:
    """Whether each row starts with a label that has no cell above it, as R's write.table has."""
    labels = [row[0] for row in body.values()]
    is_one_longer = all(len(row) == len(header) + 1 and row[-1] for row in body.values())
    # With no other sign of R, the further cell may be half of one that was split by mistake.
    is_counted = grid.separator in (" ", "\t") and labels == [
        str(n + 1) for n in range(len(labels))
    ]
    return is_one_longer and (is_counted or (grid.starts_quoted and grid.separator != ","))


def _check_row_lengths(header: list[Cell], body: dict[int, list[Cell]], separator: str) -> None:
    named = max(place for place, name in enumerate(header, start=1) if name)
    for number, row in body.items():
        if len(row) < named:
            raise ValueError(
                f"Row {number} has {len(row)} of the {named} cells that the header names. Keep the "
                f"{separator!r} beside an empty cell, and delete any notes below the table."
            )


def check_not_spaced(columns: dict[str, list[Cell]]) -> None:
    """Refuse one column that could as well be several, with spaces between them."""
    (name, cells), *others = columns.items()
    rows, words = [str(cell).split() for cell in cells], len(name.split())
    if others or words == 1 or len(counts := set(map(len, rows))) > 1:
        return
    # A name may have a space in it, and R writes a row's label under no name at all.
    count = counts.pop()
    if count == words or (1 < count <= words + 1 and all(is_number(row[-1]) for row in rows)):
        raise ValueError(
            "The columns seem to be separated by spaces. Pass separator=' '. "
            "If this is one column, pass separator='\\t'."
        )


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
