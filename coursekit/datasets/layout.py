"""Where the table is among a file's cells: below any title, and above any totals."""

import math
import re
import statistics
from collections import Counter
from itertools import islice, pairwise

import pandas as pd

from coursekit.datasets.cells import COMMENT, Cell, Rows, is_number, tidy

SUMMARY_LABEL = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)
QUESTION = re.compile(r".+\w ?\?|(Open-Ended )?Response")  # The second is SurveyMonkey's.
UNIT = re.compile(r"\(.+\)|\[.+\]")
MAX_TITLE_ROWS = 20


def header_and_body(rows: Rows, header_row: int | None) -> tuple[int, Rows]:
    """The number of the row of names, and the rows of data below it."""
    if not rows and header_row is None:
        raise ValueError("The table is empty. Check that the file was saved with its data.")
    top = _header_row(rows) if header_row is None else header_row
    if top not in rows:
        raise ValueError(f"header_row={top!r} is not a row with names in it. The first row is 1.")
    body = _without_survey_headers({number: row for number, row in rows.items() if number > top})
    if header_row is None:
        _check_names_are_words(rows[top], top)
        _check_one_row_of_names(rows[top], top, body)
    if not body:
        raise ValueError(f"Row {top} has the columns' names, but there is no data below it.")
    return top, body


def column_names(header: list[Cell], top: int, body: Rows) -> dict[int, str]:
    """The name at each place that has one."""
    names = [str(tidy(name, keep_lines=False)) for name in header]
    if not names[0] and len({row[0] for row in body.values()} - {""}) == len(body):
        names[0] = "row"  # R and pandas save their row labels without a name.
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise ValueError(f"Row {top} names two columns {name!r}. Rename one of them.")
    return {place: name for place, name in enumerate(names) if name}


def check_unnamed_are_empty(cells: pd.DataFrame, names: dict[int, str], top: int) -> None:
    """Refuse a cell that has no name above it."""
    for place in range(cells.shape[1]):
        if place not in names and len(filled := cells[place][cells[place].map(tidy) != ""]):
            raise ValueError(
                f"Row {filled.index[0]} has {filled.iloc[0]!r:.60} in column {place + 1}, which "
                f"has no name in row {top}. Name every column, even one of row labels, or put "
                "quotes round a cell that was split by mistake. If the names are in another row, "
                "give its number as header_row=."
            )


def _header_row(rows: Rows) -> int:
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
                f"names above the data. If these are the names, pass header_row={top}. If spaces "
                "separate the columns, pass separator=' '."
            )


def _without_survey_headers(body: Rows) -> Rows:
    """Qualtrics puts each question's wording, and then its internal id, below the names."""
    for count, row in enumerate(islice(body.values(), 2), start=1):
        if all(str(cell).startswith('{"ImportId"') for cell in row if cell):
            return dict(islice(body.items(), count, None))
    return body


def _check_one_row_of_names(header: list[Cell], top: int, body: Rows) -> None:
    """Among numbers a second row of names is plain to see. Among labels it would pass for data."""
    if not body or any(map(is_number, first := body[number := min(body)])):
        return
    asks = [
        any(QUESTION.fullmatch(str(cell)) for cell in row) or _is_reworded(row[0], header[0])
        for row in islice(body.values(), 50)
    ]
    is_question = asks[0] and len(asks) > 1 and not any(asks[1:])
    if COMMENT.match(str(header[0])) or is_question or _stands_apart(body):
        raise ValueError(
            f"Row {number} ({next(filter(None, first))!r:.60}) may be names or questions, and not "
            f"data. If it names the columns, pass header_row={number}. If it is data, pass "
            f"header_row={top}. If it describes the columns, delete it."
        )


def _stands_apart(body: Rows) -> bool:
    """Whether the first row holds units, or is unlike the rest wherever their labels repeat."""
    first, *rest = body.values()
    if any(first) and all(UNIT.fullmatch(str(cell)) for cell in first if cell):
        return True
    columns = [Counter(column) for column in zip(*rest, strict=False)]
    labels = [
        (cell, seen) for cell, seen in zip(first, columns, strict=False) if min(seen.values()) > 1
    ]
    return len(labels) > 1 and all(cell and cell not in seen for cell, seen in labels)


def _is_reworded(cell: Cell, name: Cell) -> bool:
    """Whether the cell is to the name as Record ID is to record_id."""
    letters = [re.sub(r"[\W_]", "", str(text)).casefold() for text in (cell, name)]
    return len(letters[0]) > 1 and letters[0] == letters[1]


def has_row_labels(header: list[Cell], body: Rows, separator: str, starts_quoted: bool) -> bool:
    """Whether each row starts with a label that has no cell above it, as R's write.table has."""
    is_one_longer = all(len(row) == len(header) + 1 and row[-1] for row in body.values())
    # With no other sign of R, the further cell may be half of one that was split by mistake.
    is_counted = all(row[0] == str(n) for n, row in enumerate(body.values(), start=1))
    return is_one_longer and (
        (is_counted and separator in " \t") or (starts_quoted and separator != ",")
    )


def check_row_lengths(header: list[Cell], widths: pd.Series, separator: str) -> None:
    """Refuse a short row, since nothing shows which of its cells was left out."""
    named = max(place for place, name in enumerate(header, start=1) if name)
    if len(short := widths[widths < named]):
        raise ValueError(
            f"Row {short.index[0]} has {short.iloc[0]} of the {named} cells that the header names. "
            f"Keep the {separator!r} beside an empty cell, and delete any notes in or below the "
            "table. If spaces or several tabs line up the columns, write NA in each empty cell "
            "and pass separator=' '."
        )


def check_one_column(name: str, body: Rows) -> None:
    """Refuse one column that could as well be several, with spaces or bars between them."""
    cells = [" ".join(map(str, row)).strip() for row in body.values()]
    rows, words = [cell.split() for cell in cells], len(name.split())
    # A name may have a space in it, R writes a row's label under no name, and a title is no name.
    has_numbers = [
        (words > 1 and len(row) > 1 and any(map(is_number, row)))
        or ((True, True) in pairwise(map(is_number, row)) and not is_number(cell))
        for cell, row in zip(cells, rows, strict=True)
    ]
    is_even = words > 1 and set(map(len, rows)) in ({words}, {words + 1})
    is_labelled = all(len(row) == words + 1 and is_number(row[-1]) for row in rows)
    is_even |= is_labelled and len({row[0] for row in rows}) == len(rows) > 1
    if all("|" in cell for cell in [name, *cells]):
        marks, mark = "bars", "|"
    elif 2 * sum(has_numbers) > len(rows) or is_even:
        marks, mark = "spaces", " "
    else:
        return
    raise ValueError(
        f"The columns seem to be separated by {marks}. Pass separator={mark!r}. "
        "If this is one column, pass separator='\\t'."
    )


def check_no_stray_rows(table: pd.DataFrame, as_text: list[str]) -> None:
    """Refuse the names again, or a note, in a table that has no numbers to make it stand out."""
    labels = table.select_dtypes(exclude="number")
    if labels.shape != table.shape or as_text:
        return
    again = table.eq(list(table.columns)).fillna(False).all(axis=1) & (table.shape[1] > 1)
    notes = table.iloc[:, 0].astype(str).str.match(r"#[^\W\d]")
    for row in table.index[again | (notes & (notes.mean() < 0.5))]:
        raise ValueError(
            f"Row {row} ({table.loc[row].iloc[0]!r:.60}) seems to be the columns' names again, or "
            f"a comment. Delete it. If it is data, pass text=[{table.columns[0]!r}]."
        )


def check_no_totals(table: pd.DataFrame) -> None:
    """Refuse a closing row of totals or means, which would pass for one more observation."""
    for i in range(max(2, len(table) - 3), len(table)):
        labels = [c for c in table.iloc[i] if isinstance(c, str) and SUMMARY_LABEL.fullmatch(c)]
        if not labels or table.iloc[:i].isin(labels).any(axis=None):
            continue
        for _, column in table.select_dtypes("number").items():
            above = column.iloc[:i]
            if any(
                math.isclose(column.iloc[i], x, rel_tol=0.01) for x in (above.sum(), above.mean())
            ):
                raise ValueError(
                    f"Row {table.index[i]} ({labels[0]!r}) summarises the rows above it, and "
                    "would be counted as one more observation. Delete it from the file."
                )
