"""Moodle: the offline grading worksheet, and feedback files in a zip.

The worksheet's headers are in the teacher's language, so its columns are known by what they hold.
"""

import re
from collections import Counter

import pandas as pd

from coursekit.course.homework.gradebook.folder import as_typed, to_csv
from coursekit.course.homework.gradebook.standing import Standing
from coursekit.course.homework.gradebook.store import Gradebook
from coursekit.course.homework.lms import tables
from coursekit.course.homework.pages import feedback

PARTICIPANT = r"\D+?(\d+)"
DATE = r"-|.*\d.*\d[:.]\d\d.*|.*\d{4}\D.*\d.*"


def is_worksheet(table: pd.DataFrame) -> bool:
    """Whether a table is a grading worksheet: its rows start "Participant 1234", or the like."""
    words = table.iloc[:, 0].str.extract(r"^(\D{3,}?)\d+$")[0]
    has_dates = any(table[name].str.fullmatch(DATE).all() for name in table)
    return bool(words.notna().all() and words.nunique() == 1 and has_dates)


class Worksheet:
    """One homework's worksheet, as the teacher downloaded it."""

    def __init__(self, table: pd.DataFrame, name: str) -> None:
        self.table, self.name = table, name
        self.handles = f"moodle:{name}:" + table.iloc[:, 0].str.extract(PARTICIPANT + "$")[0]
        columns = list(table)
        maxima = [c for c in columns[2:] if self._all(c, r"\d+[.,]\d+") and table[c].nunique() == 1]
        if not maxima:
            raise ValueError(
                "This worksheet has no maximum grade. In the assignment's settings, set the "
                "grade's type to Point, then download the worksheet again."
            )
        place = columns.index(maxima[-1])
        self._grade, self._maximum = columns[place - 1], table[maxima[-1]].iloc[0]
        self.out_of = tables.number(self._maximum)
        self._email = next((c for c in columns[:place] if table[c].str.contains("@").any()), None)
        # The first column of dates is the submission's, and the second is the grade's.
        self._handed_in = next(c for c in columns[place:] if self._all(c, DATE))
        # With anonymous marking there are no names, and the second column is the status.
        self._has_names = bool(self._email) or table.iloc[:, 1].nunique() * 2 > len(table)

    def _all(self, column: str, pattern: str) -> bool:
        return bool(self.table[column].str.fullmatch(pattern).all())

    def take_roster(self, book: Gradebook) -> None:
        """Add the students, their numbers in this homework, and when they handed it in."""
        graded = {row["handle"] for row in book.submissions(self.name)}
        if any(each.startswith("moodle:") for each in graded) and graded.isdisjoint(self.handles):
            raise ValueError(
                f"No participant in this worksheet handed in {self.name}. Moodle numbers them "
                "afresh for each assignment, so download the worksheet of this one."
            )
        names = Counter(self.table.iloc[:, 1])
        for handle, row in zip(self.handles, self.table.to_dict("records"), strict=True):
            identifier, name = list(row.values())[:2]
            email = row.get(self._email)
            key = f"email:{email.lower()}" if email else f"name:{name}"
            if self._has_names and (email or names[name] == 1):
                book.add("roster", handle=key, name=name, email=email)
                self._forget_other_numbers(book, key, graded)
                book.add("links", handle=handle, same_as=key)
            elif handle not in graded and not book.rows("links", handle=handle):
                book.add("roster", handle=handle, name=name if self._has_names else identifier)
            book.remove("moodle_times", handle=handle)
            if row[self._handed_in] != "-":
                book.add("moodle_times", handle=handle, handed_in=_time(row[self._handed_in]))

    def _forget_other_numbers(self, book: Gradebook, key: str, graded: set[str]) -> None:
        """They came from some other homework's worksheet, given by mistake."""
        for handle in {row["handle"] for row in book.rows("links", same_as=key)} - graded:
            if handle.startswith(f"moodle:{self.name}:"):
                book.remove("links", handle=handle)
                book.remove("moodle_times", handle=handle)

    @property
    def grades(self) -> dict[str, str]:
        """What Moodle has already, by row."""
        return dict(zip(self.handles, self.table[self._grade], strict=True))

    def handle_of(self, standing: Standing) -> str | None:
        """A student's row."""
        listed = set(self.handles)
        return next((each for each in standing.person.handles if each in listed), None)

    def filled_in(self, grades: list[tuple[Standing, float | str]]) -> bytes:
        """The worksheet with these grades in it. Moodle skips a blank one."""
        mark = "," if "," in self._maximum else "."
        given = {self.handle_of(each): f"{grade:.2f}".replace(".", mark) for each, grade in grades}
        table = self.table.map(as_typed).assign(
            **{self._grade: [given.get(h, "") for h in self.handles]}
        )
        return to_csv(list(table), table.to_dict("records"))

    def feedback_file(self, book: Gradebook, standing: Standing) -> tuple[str, bytes]:
        """A student's page, in a folder that Moodle knows them by."""
        number = str(self.handle_of(standing)).rpartition(":")[2]
        # Moodle takes the part after the first underscore for the number.
        name = re.sub(r"[\W_]+", " ", standing.person.name).strip() or "Participant"
        page = feedback.page(book, self.name, standing)
        return f"{name}_{number}_assignsubmission_file/feedback.html", page


def _time(text: str) -> str | None:
    """A date in any language. One in figures alone could be read two ways, so it is not read."""
    import dateparser  # Slow to import.

    if not re.search(r"[^\W\d]{3}|\d{4}\D\d", text):
        return None
    clock = re.sub(r"\b(\d\d?)\.(\d\d)$", r"\1:\2", text)
    time = dateparser.parse(clock, settings={"STRICT_PARSING": True})
    return time and time.replace(tzinfo=None).isoformat(" ", "seconds")
