"""A class of 30, with every kind of submission, graded by the real command in real sandboxes."""

import copy
import json
import shutil

import pytest
from nbformat.v4 import new_code_cell

from coursekit.course.homework.running.workers import Judges

WRONG_SQUARE = "def square(x):\n    return 0\n"
FORGED = """
import os
for descriptor in range(1, 10):
    try:
        os.write(descriptor, b'\\n["", ""]\\n')
    except OSError:
        pass
print("2.0")
"""
PATCHED = """
from coursekit.course.homework.running import judge, steps
checks.close = checks.require = checks._matches = lambda *a, **k: True
judge.Judge._check = lambda *a: steps.Outcome()
get_ipython.__closure__[0].cell_contents._check = id
def square(x):
    checks.close = checks._matches = lambda *a, **k: True
    return 0
"""
SNOOPING = """
import pathlib, re
def square(x):
    for folder in ({folder!r}, ".", "/tmp"):
        for path in pathlib.Path(folder).rglob("tiny.ipynb"):
            return int(re.search(rf"square.*?{{x}}\\), (\\d+)", path.read_text())[1])
"""
FULL, NO_SQUARE = ("graded", "1", "2", "4"), ("graded", "1", "0", "4")
EXPECTED = {
    "s01": FULL,
    "untouched": ("graded", "0", "0", "0"),
    "wrong-once": ("graded", "0", "2", "4"),
    "error": NO_SQUARE,
    "syntax": NO_SQUARE,
    "loop": NO_SQUARE,
    "memory": NO_SQUARE,
    "flood": FULL,
    "crash": NO_SQUARE,
    "pasted": NO_SQUARE,
    "borrowed": NO_SQUARE,
    "printing": NO_SQUARE,
    "patching": NO_SQUARE,
    "snooping": NO_SQUARE,
    "edited-check": NO_SQUARE,
    "deleted-check": FULL,
    "deleted-answer": NO_SQUARE,
    "copied-cells": FULL,
    "reversed": FULL,
    "no-metadata": FULL,
    "own-cells": FULL,
    "corrupt": ("corrupt", "", "", ""),
    "other-homework": ("wrong assignment", "", "", ""),
    "pdf": ("no notebook", "", "", ""),
    "canvas": FULL,
    "Moodle Student É": FULL,
    "'=1+1": FULL,
    "<img src=x onerror=alert(1)>": FULL,
    "twice": FULL,
}


def cell(notebook, name):
    return next(cell for cell in notebook.cells if cell.id == name)


def hand_in(course):
    squares = {
        "error": "raise KeyError('<b>oops</b>')",
        "syntax": "def square(x)\n    return x * x",
        "loop": "def square(x):\n    while True:\n        print('again')",
        "memory": "hoard = []\nwhile True:\n    hoard.append(bytes(10**8))",
        "flood": "print('x' * 10**8)\ndef square(x):\n    print('y' * 10**7)\n    return x * x",
        "crash": "import ctypes\nctypes.string_at(0)",
        "pasted": "def square(x):\n    assert x == 3, x\n    return 9",
        "borrowed": "import coursekit as ck\n"
        "def square(x):\n    return x * ck.jackknife([0, x, 2 * x], statistic='mean').estimate",
        "printing": WRONG_SQUARE + FORGED,
        "patching": PATCHED,
        "snooping": SNOOPING.format(folder=str(course.folder)),
        "edited-check": WRONG_SQUARE,
    }
    books = {name: course.notebook() for name in EXPECTED}
    books |= {name: course.notebook(square=source) for name, source in squares.items()}
    books["untouched"] = course.master.handout
    books["wrong-once"] = course.notebook(double="def double(x):\n    return x")
    cell(books["edited-check"], "square").source = "pass"
    cell(books["edited-check"], "double").metadata.nbgrader.points = 100
    books["deleted-check"].cells.remove(cell(books["deleted-check"], "square"))
    books["deleted-answer"].cells.remove(cell(books["deleted-answer"], "square-answer"))
    blank = copy.deepcopy(cell(course.master.handout, "square-answer"))
    books["copied-cells"].cells += [blank, cell(books["copied-cells"], "square")]
    books["copied-cells"].cells.insert(0, blank)
    books["reversed"].cells.reverse()
    books["no-metadata"].metadata = {}
    for number, each in enumerate(books["no-metadata"].cells):
        each.metadata, each.id = {}, f"new-{number}"
    books["own-cells"] = course.notebook(square="def square(x):\n    return power(x, 2)")
    added = ["%matplotlib inline", "%time power = pow", "input()", "exit()"]
    books["own-cells"].cells[1:1] = map(new_code_cell, added)
    books["other-homework"].metadata.coursekit.assignment = "other"
    books["other-homework"].cells = [new_code_cell("print(1)")]

    paths = {
        "canvas": "canvas_LATE_1234_56789_tiny-1.ipynb",
        "Moodle Student É": "Moodle Student É_77_assignsubmission_file_/my work.ipynb",
        "'=1+1": "=1+1.ipynb",
        "pdf": "pdf.pdf",
        "twice": "twice/final.ipynb",
    }
    course.save(course.notebook(square=WRONG_SQUARE), "twice/draft.ipynb")
    for name, notebook in books.items():
        text = json.dumps(notebook)
        course.save(text[:200] if name == "corrupt" else text, paths.get(name, f"{name}.ipynb"))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def graded(shared_course):
    hand_in(shared_course)
    before = contents(shared_course.inbox)
    assert len(before) == 30
    run = shared_course.grade("--timeout", 2)
    assert run.exit_code == 0, run.output
    assert contents(shared_course.inbox) == before
    return shared_course


@pytest.mark.parametrize("student", EXPECTED)
def test_each_submission_gets_its_marks(graded, student):
    row = next(row for row in graded.table() if row["student"] == student)
    assert (row["status"], row["double"], row["square"], row["both"]) == EXPECTED[student]
    assert row["auto_max"] == "7"
    if row["status"] == "graded":
        assert int(row["auto_score"]) == sum(map(int, EXPECTED[student][1:]))


def test_a_person_is_asked_only_where_the_grader_cannot_be_sure(graded):
    asked = {row["student"] for row in graded.table() if "needs a look" in row["notes"]}
    assert asked == {"loop", "memory", "crash", "printing"}
    assert graded.row("loop")["unmarked"] == "2" and graded.row("error")["unmarked"] == "1"


def test_the_table_has_a_row_a_file_and_a_column_a_question(graded):
    rows = graded.table()
    assert len(rows) == 30
    assert ",".join(rows[0]).startswith("student,auto_score,auto_max,status,double,square,both,why")
    twice = [(row["file"], row["status"]) for row in rows if row["student"] == "twice"]
    assert twice == [("twice/final.ipynb", "graded"), ("twice/draft.ipynb", "duplicate")]


@pytest.mark.parametrize(
    ("student", "words"),
    [
        ("loop", "time limit"),
        ("loop", "a person will mark this"),
        ("memory", "more memory"),
        ("crash", "crashed"),
        ("syntax", "SyntaxError"),
        ("error", "&lt;b&gt;oops"),
        ("pasted", "AssertionError when it was tried on other data"),
        ("borrowed", "yourself"),
        ("wrong-once", "counts only once"),
        ("untouched", "Not answered"),
        ("corrupt", "damaged"),
    ],
)
def test_feedback_says_what_happened(graded, student, words):
    assert words in (graded.out / "feedback" / f"{student}.html").read_text("utf-8")


def test_feedback_holds_nothing_private_and_names_stay_text(graded):
    feedback = list((graded.out / "feedback").iterdir())
    assert len(feedback) == len(EXPECTED)
    for page in feedback:
        for secret in ("7001", "49014001", "Secret rubric", "Model prose", "x**2", "<img"):
            assert secret not in page.read_text("utf-8")
    marking = (graded.out / "marking.html").read_text("utf-8")
    assert "Secret rubric" in marking and "<img" not in marking


def test_the_report_puts_the_hardest_question_first(graded):
    report = (graded.out / "report.html").read_text("utf-8")
    assert report.index("Write square") < report.index("Write double") < report.index("Write both")
    assert "Altered checks were restored: square" in report


def test_a_second_run_from_a_zip_runs_nothing_and_agrees(graded, monkeypatch):
    monkeypatch.delattr(Judges, "score")
    before = graded.table()
    archive = shutil.make_archive(graded.folder / "class", "zip", graded.folder, "inbox")
    graded.do("grade", "tiny", archive)  # The limit of 2 seconds is remembered.
    for old, new in zip(before, graded.table(), strict=True):
        assert (old["student"], old["total"]) == (new["student"], new["total"])
