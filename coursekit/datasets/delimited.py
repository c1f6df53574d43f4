"""CSV and TSV text. pandas reads the data, once it is known where they start."""

import csv
import io
import re
from functools import partial
from itertools import islice, takewhile
from typing import Any

import numpy as np
import pandas as pd

from coursekit.datasets import cells
from coursekit.datasets.cells import COMMENT, MISSING, Rows, is_number, tidy

FIRST_ROWS = 200
ZERO_PADDED = re.compile(r"0(?<![\w.:/-]0)\d")


class Delimited:
    """Text with a separator between its cells, from row number `start` on."""

    def __init__(self, text: str, separator: str | None, start: int) -> None:
        text = cells.visible(text.replace("\t", " ") if separator == " " else text)
        self._lines = lines = io.StringIO(text, newline=None).readlines()
        # Excel's "sep=;" line, and the fence round a table copied from a web page, hold no data.
        for end in (0, -1):
            if lines and re.fullmatch(r"sep=.|```\w*", lines[end].rstrip("\n")):
                lines[end] = "\n"
        comments = list(takewhile(lambda line: COMMENT.match(line) or line.isspace(), lines))
        table = lines[max(len(comments), start - 1) :]
        below = list(islice(filter(str.strip, table or lines), 100))
        self.separator = separator or _separator(below)
        self.starts_quoted = all(line.startswith('"') for line in below)
        self._split = partial(csv.reader, delimiter=self.separator, skipinitialspace=True)
        if 0 < len(comments) < len(lines):
            # The last may be the columns' names, as in "# of visits,age", if it has as many cells.
            last = "".join(comments).rstrip().count("\n")
            own, usual = (len(next(self._split([x[:10_000]]))) for x in (lines[last], below[0]))
            skipped = last if own == usual else last + 1
            lines[:skipped] = ["\n"] * skipped
        self._measure(start)

    def _measure(self, start: int) -> None:
        """Count each row's cells: pandas pads a short row, and runs past a stray quote."""
        self.first_rows: Rows = {}
        self._first_lines: dict[int, int] = {}
        reader, line, widths = self._split(self._lines, strict=True), 0, []
        try:
            for number, row in enumerate(reader, start=1):
                if number < start or not "".join(row).strip():
                    row = []
                    self._lines[line : reader.line_num] = [""] * (reader.line_num - line)
                elif len(self.first_rows) < FIRST_ROWS:
                    self.first_rows[number], self._first_lines[number] = [*map(tidy, row)], line
                widths.append(len(row))
                line = reader.line_num
        except csv.Error:
            raise ValueError(
                f'Line {line + 1} has a quotation mark (") that does not close at the end of its '
                "cell, or a cell too long to be data. Correct it in the file. If spaces separate "
                "the columns, pass separator=' '."
            ) from None
        counts = np.fromiter(widths, int)
        self.widths = pd.Series(counts[counts > 0], index=np.flatnonzero(counts) + 1)
        cells.check_size(len(self.widths), counts.max(initial=0))

    def read(self, body: Rows, convert: list[int], decimal: str | None) -> tuple[pd.DataFrame, str]:
        """All the rows that `body` begins, as text by each column's place, and a decimal mark.

        A column in `convert` comes as numbers if it can mean nothing else: whole numbers that lose
        no digit, or decimals with a cell in `body` that needs that mark.
        """
        widths = self.widths.loc[min(body) :]
        places = range(widths.max())
        # Below a row as long as any, pandas takes no row's first cell for an index.
        longest = self.separator.join(['""'] * len(places)) + "\n"
        text = "".join([longest, *self._lines[self._first_lines[min(body)] :]])
        first = {p: [row[p] for row in body.values()] for p in convert}
        marks = {p: next(filter(None, map(cells.decimal_mark, first[p])), "") for p in convert}
        mark = decimal or next(filter(None, marks.values()), ".")
        kinds = {p: "i" for p in convert if is_number(first[p][0]) and not marks[p]}
        if kinds and ZERO_PADDED.search(text):  # pandas would read the id 007 as 7.
            kinds = {}
        kinds |= {p: "f" for p in convert if marks[p] == mark}

        def parse(**options: Any) -> pd.DataFrame:
            return pd.read_csv(
                io.BytesIO(text.encode(errors="backslashreplace")),
                sep=self.separator,
                header=0,
                names=places,
                skipinitialspace=True,
                keep_default_na=False,
                low_memory=False,
                **options,
            ).set_axis(widths.index)

        as_text = {place: object for place in places if place not in kinds}
        table = parse(dtype=as_text, na_values=dict.fromkeys(kinds, MISSING), decimal=mark)
        if others := [p for p in sorted(kinds) if not _is_exact(table[p], kinds[p])]:
            table[others] = parse(dtype=object, usecols=others)
        return table, mark


def _is_exact(column: pd.Series, kind: str) -> bool:
    return column.dtype.kind == kind and not (np.abs(column.to_numpy(float)) >= 1e15).any()


def _separator(lines: list[str]) -> str:
    # In a single column of numbers, no comma or semicolon stands outside a number.
    numbers = [is_number(tidy(line.strip())) for line in lines]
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
