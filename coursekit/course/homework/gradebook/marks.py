"""Merging a marker's mark into the gradebook, given what they had seen when they made it."""

import re
from collections import defaultdict
from dataclasses import dataclass

from coursekit.course.homework.gradebook.people import People
from coursekit.course.homework.gradebook.store import Gradebook

SHEET = "marks.csv"


@dataclass(frozen=True)
class Entry:
    """One filled-in row of a sheet."""

    ticket: str
    base: int  # How many marks the answer had had when the sheet was written.
    points: float | None
    comment: str | None  # None if the sheet has no such column.
    ticks: str
    source: str
    time: str
    where: str  # For messages.


def merge(book: Gradebook, name: str, entries: list[Entry]) -> list[Entry]:
    """Record what is new, all or nothing. Return the entries that are for no answer here."""
    people = People(book)
    tickets = {row["id"]: row for row in book.rows("tickets", homework=name)}
    limits = {question.id: question.points for question in book.questions(name)}
    histories = defaultdict(list)
    for row in book.rows("marks", homework=name):
        histories[people.of(row["handle"]), row["question"], row["answer"]].append(row)
    with book.db:
        for entry in (entry for entry in entries if entry.ticket in tickets):
            about = {k: v for k, v in tickets[entry.ticket].items() if k != "id"}
            history = histories[people.of(about["handle"]), about["question"], about["answer"]]
            limit = limits.get(about["question"], float("inf"))
            # A question may be worth less now than when an old sheet was merged.
            if (entry.points or 0) > limit and entry.points not in (m["points"] for m in history):
                raise ValueError(
                    f"{entry.where} has the mark {entry.points:g}. "
                    f"Give a number from 0 to {limit:g}."
                )
            if mark := _news(entry, history):
                book.add("marks", **about, **mark)
                history.append(mark)
    return [entry for entry in entries if entry.ticket not in tickets]


def _news(entry: Entry, history: list[dict]) -> dict | None:
    """The mark to add, or None if the entry says nothing new."""
    base = entry.base if entry.base <= len(history) else 0
    nothing = {"points": None, "comment": "", "reason": ""}
    seen, current, since = [nothing, *history][base], [nothing, *history][-1], history[base:]
    points = seen["points"] if entry.points is None else entry.points
    comment = seen["comment"] if entry.comment is None else entry.comment

    def agrees(mark: dict) -> bool:
        return mark["points"] == points and _words(mark["comment"]) == _words(comment)

    def covers(mark: dict) -> bool:
        return entry.points in (None, mark["points"]) and _words(comment) in _words(mark["comment"])

    # Anyone may hand back a file called marks.csv, so that name does not say whose it is.
    is_named = entry.source != SHEET
    is_own = is_named and bool(since) and all(mark["source"] == entry.source for mark in since)
    if agrees(current) or (is_own and entry.time < current["time"]):
        return None
    is_revision = is_own and current["base"] == base
    if not is_revision and (agrees(seen) or any(map(covers, since))):
        return None
    if since and not is_revision:
        both_changed = seen["points"] not in (points, current["points"])
        if both_changed and points != current["points"]:
            other = "no mark" if current["points"] is None else f"{current['points']:g}"
            raise ValueError(
                f"{entry.where} has the mark {points:g}, but {current['source']} gave it {other}. "
                "Make them agree, or clear one. To replace a mark that is already merged, type "
                "it in the latest marking page or marks.csv."
            )
        points = current["points"] if points == seen["points"] else points
        if (
            _words(current["comment"]) not in _words(comment)
            and current["comment"] != seen["comment"]
        ):
            comment = "\n".join(filter(None, [current["comment"], comment]))
    return {
        **{"points": points, "comment": comment, "ticks": entry.ticks, "base": base},
        **{"source": entry.source, "time": entry.time},
        "reason": current["reason"] if points == current["points"] else "",
    }


def _words(comment: str) -> str:
    # A spreadsheet may change spaces and line endings.
    return re.sub(r"\s+", " ", comment).strip()
