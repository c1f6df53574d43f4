"""A simulated class of 150, from each platform's download to its upload.

The two platforms here are mocks. They name their downloads, and read their uploads, by the rules
in the sources of Canvas and Moodle.
"""

import csv
import datetime
import io
import json
import random
import re
import zipfile
from dataclasses import dataclass

import nbformat
import pandas as pd
import pytest

from coursekit.course.files import zipped

DUE = datetime.datetime(2020, 2, 3, 17)
WRONG = {"double": "double = abs", "square": "square = abs", "both": "both = abs"}
POINTS = {"double": 1, "square": 2, "both": 4}


@dataclass
class Student:
    """What one simulated student did, and from that alone, what they should get."""

    number: int
    wrong: list
    mark: float
    version: int = 1
    days_late: int = 0
    extension: int = 0
    regraded: float = 0

    @property
    def name(self):
        return f"Student_É {self.number % 140:03}x"  # So ten pairs are namesakes.

    @property
    def why(self):
        return f"Answer {self.version} of student {self.number}."

    @property
    def handed_in(self):
        return DUE + datetime.timedelta(days=self.days_late, hours=-2)

    @property
    def total(self):
        earned = 7 - sum(map(POINTS.get, self.wrong)) + self.regraded + self.mark
        return max(earned - min(0.9 * max(self.days_late - self.extension, 0), 2.7), 0)

    def notebook(self, course):
        return json.dumps(course.notebook(why=self.why, **{q: WRONG[q] for q in self.wrong}))


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return "\ufeff" + text.getvalue()


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))


class Canvas:
    out_of, knows_times = 9, False

    def id(self, student):
        return str(4000 + student.number)

    def attachment(self, student):
        return 900_000 + 1000 * student.version + student.number

    def file(self, student):
        name = re.sub(r"\W", "", student.name.lower()) + "_LATE" * bool(student.days_late)
        return f"{name}_{self.id(student)}_{self.attachment(student)}_tiny-{student.version}.ipynb"

    def sheet(self, everyone, _):
        header = [
            "Student",
            "ID",
            "SIS User ID",
            "SIS Login ID",
            "Section",
            "Quiz (76)",
            "Tiny (77)",
        ]
        rows = [
            [s.name, self.id(s), f"00{s.number}", f"u{s.number}", "A", "3", "", ""]
            for s in everyone
        ]
        points = ["    Points Possible", "", "", "", "", "5.00", "9.00", "(read only)"]
        pretend = ["Student, Test", "9", "", "abc", "A", "", "", ""]
        return as_csv([[*header, "Current Score"], points, *rows, pretend])

    def upload(self, folder, everyone):
        header, points, *rows = rows_of(folder / "canvas-grades.csv")
        assert header == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Tiny (77)"]
        assert "Points Possible" in points[0] and points[-1] == "9"
        by_id = {self.id(student): student for student in everyone}
        assert all(row[2] == f"00{by_id[row[1]].number}" for row in rows)
        grades = {by_id[r[1]].number: r[-1] if r[-1] == "EX" else float(r[-1]) for r in rows}
        feedback = {}
        with zipfile.ZipFile(folder / "canvas-feedback.zip") as archive:
            for name in archive.namelist():
                user, attachment = [part for part in name.split("_") if part.isdigit()][:2]
                assert int(attachment) == self.attachment(by_id[user]) and name.endswith(".ipynb")
                notebook = nbformat.reads(archive.read(name).decode(), 4)
                nbformat.validate(notebook)
                feedback[by_id[user].number] = "\n".join(cell.source for cell in notebook.cells)
        return grades, feedback


class Moodle:
    """In German, and marked out of 100."""

    out_of, knows_times = 100, True
    header = [
        *("ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Bewertung", "Bestwertung"),
        *("Bewertung kann geändert werden", "Zuletzt geändert (Abgabe)"),
        *("Zuletzt geändert (Bewertung)", "Feedback als Kommentar"),
    ]

    def __init__(self, first=700):
        self.first = first

    def id(self, student):
        return f"u{student.number}@example.org"

    def file(self, student):
        name = student.name.replace("_", " ")
        return f"{name}_{self.first + student.number}_assignsubmission_file/tiny.ipynb"

    def sheet(self, everyone, handed_in):
        rows = []
        for each in everyone:
            time = f"{each.handed_in.day}. Februar 2020, 15:00" if each in handed_in else "-"
            start = [f"Teilnehmer/in {self.first + each.number}", each.name, self.id(each)]
            rows.append([*start, "Abgegeben", "", "100,00", "Ja", time, "-", ""])
        return as_csv([self.header, *rows])

    def upload(self, folder, _):
        header, *rows = rows_of(folder / "moodle-grades.csv")
        assert header == self.header and {row[8] for row in rows} == {"-"}
        given = {int(row[0].removeprefix("Teilnehmer/in ")): row[4] for row in rows}
        grades = {n - self.first: float(g.replace(",", ".")) for n, g in given.items() if g}
        feedback = {}
        with zipfile.ZipFile(folder / "moodle-feedback.zip") as archive:
            for name in archive.namelist():
                _, participant, kind, rest = name.split("_", 3)
                assert (kind, rest) == ("assignsubmission", "file/feedback.html")
                feedback[int(participant) - self.first] = archive.read(name).decode()
        return grades, feedback


def download(course, platform, students, everyone):
    files = {platform.file(student): student.notebook(course) for student in students}
    (course.folder / "download.zip").write_bytes(zipped(files))
    (course.folder / "sheet.csv").write_text(platform.sheet(everyone, students), "utf-8")


def fill_in(sheet, students):
    marks = {student.why: student.mark for student in students}
    rows = sheet[sheet["answer"].isin(marks) & (sheet["mark"] == "")]
    return rows.assign(mark=rows["answer"].map(marks), comment="On " + rows["answer"])


@pytest.mark.parametrize("platform", [Canvas(), Moodle()], ids=["Canvas", "Moodle"])
def test_a_class_of_150_goes_from_download_to_upload_with_every_total_right(course, platform):
    chance = random.Random(1)

    def work():
        wrong = [question for question in POINTS if chance.random() < 0.3]
        return {"wrong": wrong, "mark": chance.choice([0, 0.5, 1, 1.5, 2])}

    everyone = [Student(number, **work()) for number in range(150)]
    missing, excused, late, again = everyone[20:25], everyone[20], everyone[135:146], everyone[3:15]
    on_time = [student for student in everyone if student not in missing + late]
    course.do("due", "tiny", f"{DUE:%Y-%m-%d %H:%M}", "--penalty", 10, "--most", 30)
    download(course, platform, on_time, everyone)
    course.do("grade", "tiny", "download.zip")
    course.do("roster", "sheet.csv", "--homework", "tiny")

    # Two markers take copies. Before the second's comes back, there is late and new work.
    sheet = pd.DataFrame(course.table("marks.csv"))
    fill_in(sheet[::2], everyone).to_excel(course.out / "Marks-A.xlsx", index=False)
    second = fill_in(sheet[1::2], everyone)
    for student in again:
        vars(student).update(work(), version=2, days_late=int(student.number > 12))
    for student in late:
        student.days_late = 1 + student.number % 5
    download(course, platform, on_time + late, everyone)
    course.do("grade", "tiny", "download.zip")
    second.to_csv(course.out / "marks-b.csv", sep=";", decimal=",", encoding="cp1252", index=False)
    assert f"still to mark: {len(again + late)}." in course.do("grade", "tiny")

    assert "not final (23)" in course.do("export", "tiny", "sheet.csv")
    assert len(platform.upload(course.out / "upload", everyone)[0]) == 150 - 23
    rest = fill_in(pd.DataFrame(course.table("marks.csv")), everyone)
    rest.to_csv(course.out / "marks-c.csv", index=False)

    def adjust(student, *words):
        course.do("adjust", "tiny", platform.id(student), *words)

    for student in (s for s in everyone if s.days_late and not platform.knows_times):
        adjust(student, "--handed-in", student.handed_in)
    late[2].extension = 2
    adjust(late[2], "--extend", DUE + datetime.timedelta(days=2), "--reason", "Ill")
    adjust(excused, "--excuse", "--reason", "Away")
    appealed = next(student for student in on_time if "both" in student.wrong)
    appealed.regraded = 2.5
    adjust(appealed, "--question", "both", "--score", 2.5, "--reason", "Regrade")
    # A corrected master regrades everyone, and undoes nothing.
    course.master_path.write_text(course.master_path.read_text().replace("Try 3", "Work out 3"))
    course.do("grade", "tiny")
    output = course.do("export", "tiny", "sheet.csv")
    assert "not final" not in output and "by the due date (4)" in output

    grades, feedback = platform.upload(course.out / "upload", everyone)
    totals = {s.number: 0 if s in missing else s.total for s in everyone if s is not excused}
    assert grades.pop(excused.number, "EX") == "EX"
    assert grades == pytest.approx(
        {n: t * platform.out_of / 9 for n, t in totals.items()}, abs=0.005
    )
    assert set(feedback) == {student.number for student in on_time + late}
    for student in on_time + late:
        text = feedback[student.number]
        assert re.findall(r"Answer \d of student \d+", text) == [student.why[:-1]] * 2
        assert f"Total: {round(student.total, 2):g} of 9." in text and "Secret" not in text
    term = {row["lms id"]: row for row in course.table("../totals.csv")}
    assert len(term) == 150 and {row["not final"] for row in term.values()} == {"0"}
    for student in everyone:
        row = term[platform.id(student)]
        assert float(row["term total"]) == pytest.approx(totals.get(student.number, 0))
        assert row["out of"] == ("0" if student is excused else "9")
    assert len(list((course.out / "feedback").iterdir())) == 145


def test_moodles_namesakes_are_told_apart_from_one_homework_to_the_next(course):
    pair = [Student(1, [], 0), Student(141, ["both"], 0)]
    course.master_path.with_stem("next").write_text(course.master_path.read_text())
    for name, moodle, students in [
        ("tiny", Moodle(700), pair[:1]),
        ("next", Moodle(300), pair[1:]),
    ]:
        download(course, moodle, students, pair)
        course.do("grade", name, "download.zip")
        course.do("export", name, "sheet.csv")
    term = [(row["lms id"], row["tiny"], row["next"]) for row in course.table("../totals.csv")]
    assert sorted(term) == [("u141@example.org", "", "3"), ("u1@example.org", "7", "")]
    assert "worksheet of this one" in course.refuses("export", "tiny", "sheet.csv")


def test_work_that_moodle_has_and_the_gradebook_lacks_is_not_given_zero(course):
    pair = [Student(1, [], 0), Student(2, [], 0)]
    download(course, Moodle(), pair[:1], pair)
    course.do("grade", "tiny", "download.zip")
    course.do("due", "tiny", "2020-02-03")
    download(course, Moodle(), pair, pair)
    course.do("export", "tiny", "sheet.csv")
    assert course.row(pair[1].name)["status"] == "not downloaded"
    assert Moodle().upload(course.out / "upload", pair) == ({}, {})


def test_anonymous_work_in_canvas_keeps_its_marks_when_names_are_shown(course):
    student, canvas = Student(1, [], 2), Canvas()
    course.save(student.notebook(course), f"anon_Ab3Xz_{canvas.attachment(student)}_tiny-1.ipynb")
    course.grade()
    fill_in(pd.DataFrame(course.table("marks.csv")), [student]).to_csv(course.out / "marks-2.csv")
    assert "show the names" in course.refuses("export", "tiny")
    download(course, canvas, [student], [student])
    course.do("grade", "tiny", "download.zip")
    course.do("export", "tiny", "sheet.csv")
    assert canvas.upload(course.out / "upload", [student])[0] == {1: 9}


@pytest.mark.parametrize("platform", [Canvas(), Moodle()], ids=["Canvas", "Moodle"])
def test_a_plain_roster_and_a_platforms_are_one_class(course, platform):
    pair = [Student(1, [], 0), Student(2, ["both"], 0)]
    course.save("name,id\n" + "".join(f"{s.name},00{s.number}\n" for s in pair), "../r.csv")
    for student in pair:
        wrong = {question: WRONG[question] for question in student.wrong}
        course.save(course.notebook(why="YOUR ANSWER HERE", **wrong), f"00{student.number}.ipynb")
    course.grade()
    course.do("roster", "r.csv")
    course.do("due", "tiny", "2020-02-03")
    assert "not Canvas's gradebook" in course.refuses("export", "tiny", "r.csv")
    download(course, platform, [], pair)
    course.do("export", "tiny", "sheet.csv")
    expected = {1: 7 * platform.out_of / 9, 2: 3 * platform.out_of / 9}
    assert platform.upload(course.out / "upload", pair)[0] == pytest.approx(expected, abs=0.005)
    assert len(course.table("../totals.csv")) == 2


def test_a_grade_typed_into_canvas_is_not_replaced_by_a_zero(course):
    students = [Student(number, [], 0) for number in range(4)]
    download(course, Canvas(), students[:1], students)
    course.do("grade", "tiny", "download.zip")
    course.do("due", "tiny", "2020-02-03")
    sheet = pd.read_csv(course.folder / "sheet.csv", dtype=str)
    sheet.loc[2:3, "Tiny (77)"] = ["EX", "8"]
    sheet.to_csv(course.folder / "sheet.csv", index=False)
    assert "work that is not here (2)" in course.do("export", "tiny", "sheet.csv")
    assert Canvas().upload(course.out / "upload", students)[0] == {3: 0}


@pytest.mark.parametrize(
    ("date", "total", "unmarked"),
    [
        ("Wednesday, 5 February 2020, 3:00 PM", "5.2", "1"),
        ("mercredi 5 février 2020, 15:00", "5.2", "1"),
        ("5. helmikuuta 2020, 15.00", "5.2", "1"),
        ("05/02/20, 15:00", "7", "2"),
    ],
)
def test_moodles_time_is_read_or_asked_for_whatever_else_was_uploaded(
    course, date, total, unmarked
):
    student = Student(1, [], 0, days_late=2)
    download(course, Moodle(), [student], [student])
    with zipfile.ZipFile(course.folder / "download.zip", "a") as archive:
        archive.writestr(Moodle().file(student).replace("tiny", "Untitled"), '{"cells": []}')
    sheet = pd.read_csv(course.folder / "sheet.csv", dtype=str)
    sheet.assign(**{Moodle.header[7]: date}).to_csv(course.folder / "sheet.csv", index=False)
    course.do("due", "tiny", DUE, "--penalty", 10)
    course.do("grade", "tiny", "download.zip")
    course.do("export", "tiny", "sheet.csv")
    assert (course.table()[0]["total"], course.table()[0]["unmarked"]) == (total, unmarked)
