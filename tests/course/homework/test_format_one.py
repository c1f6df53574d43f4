"""Files that commit 5fce54e wrote: its masters, its handouts and a graded simulated class.

In that class one student's notebook was left out of the last run, one answer changed after it was
marked, one is a picture, and one is longer than the sheet shows. Two markers gave the marks.
"""

import csv
import shutil
import zipfile
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from coursekit.course.homework.master import load_master, master_names, role

STORED = Path(__file__).parent / "stored" / "format-1.zip"
COURSE = Path(__file__).parents[3]
NAME = "hw3-bootstrap"


@pytest.fixture
def old(course):
    course.master_path.unlink()
    with zipfile.ZipFile(STORED) as archive:
        archive.extractall(course.folder)
    course.out = course.folder / "graded" / "hw3"
    return course


def marks_in(folder):
    sheets = [pd.read_csv(folder / "marks.csv"), pd.read_excel(folder / "marks-2.xlsx")]
    rows = pd.concat(sheets).dropna(subset=["mark", "comment"], how="all").astype(object).fillna("")
    return {(r.student, r.question): (r.mark, r.comment) for r in rows.itertuples()}


def assert_whole(old, grades, marks):
    now = {(row["student"], row["status"]): row for row in old.table()}
    for row in grades:
        kept = now[row["student"], row["status"]]
        assert {name: kept[name] for name in row if name != "notes"} | {
            "notes": row["notes"]
        } == row
    assert now["studentf", "graded"]["total"] == "26.5"
    sheet = {(r["student"], r["question"]): r for r in old.table("marks.csv")}
    pages = "".join(path.read_text("utf-8") for path in (old.out / "feedback").iterdir())
    assert len(marks) == 17
    for key, (mark, comment) in marks.items():
        assert (sheet[key]["mark"] and float(sheet[key]["mark"])) == mark and comment in pages
    assert "Follow the grey lines" in pages and "Long. " * 999 in pages
    assert len(list((old.out / "feedback").iterdir())) == 7


@pytest.mark.parametrize("how", [("--out", "graded/hw3"), ()], ids=["apart", "in the term"])
def test_a_graded_folder_opens_whole_with_and_without_its_notebooks(old, how):
    grades, marks = old.table(), marks_in(old.out)
    for submissions in ([], [], ["inbox"], ["inbox"]):
        old.do("grade", NAME, *submissions, *how)
        assert_whole(old, grades, marks)
    (old.out / "marks-2.xlsx").unlink()
    shutil.copy(COURSE / "solutions" / f"{NAME}.ipynb", old.folder / "solutions")
    old.do("grade", NAME, "--out", "graded/hw3")
    assert_whole(old, grades, marks)
    assert not any("Altered" in row["notes"] for row in old.table())


def test_a_folder_elsewhere_is_adopted_and_left_as_it_was(old):
    grades, marks = old.table(), marks_in(old.out)
    elsewhere = old.out.rename(old.folder / "last week")
    before = {path: path.read_bytes() for path in elsewhere.rglob("*") if path.is_file()}
    old.out = old.out.with_name(NAME)
    for _ in range(2):
        old.do("adopt", elsewhere)
        assert_whole(old, grades, marks)
    assert {path: path.read_bytes() for path in before} == before


def test_marks_survive_a_lost_sheet_and_a_lost_table(old):
    totals = old.totals()
    (old.out / "marks-2.xlsx").unlink()
    (old.out / "grades.csv").unlink()
    old.do("grade", NAME, "inbox", "--out", "graded/hw3")
    assert old.totals() == totals | {"studentf": "26.5"}


def test_a_copy_that_went_out_before_the_upgrade_still_merges(old):
    copy = pd.read_excel(old.out / "marks-2.xlsx")
    old.do("grade", NAME, "inbox")
    copy.loc[copy["student"] == "studentd", "mark"] = 2
    copy.to_csv(old.out / "marks-3.csv")
    old.do("grade", NAME)
    assert (old.row("studentd")["total"], old.row("studentd")["unmarked"]) == ("27.5", "0")


@pytest.mark.parametrize("name", master_names(COURSE))
def test_an_old_handout_earns_full_marks_from_its_own_master_and_from_todays(old, name):
    notebook = nbformat.read(old.folder / "exercises" / f"{name}.ipynb", as_version=4)
    models = load_master(old.folder, name).notebook.cells
    for cell, model in zip(notebook.cells, models, strict=True):
        if role(cell) == "answer":
            cell.source = model.source.replace("### BEGIN SOLUTION", "")
    path = old.save(notebook, "../one/s01.ipynb")
    old.do("assign", name)
    assert_full_marks(old, name, path, "then")
    shutil.copy(COURSE / "solutions" / f"{name}.ipynb", old.folder / "solutions")
    assert_full_marks(old, name, path, "now")


def test_a_master_that_rests_on_an_old_default_stops_and_points_to_the_upgrade_step(old):
    path = old.folder / "solutions" / f"{NAME}.ipynb"
    master = nbformat.read(path, as_version=4)
    check = next(cell for cell in master.cells if "BEGIN HIDDEN TESTS" in cell.source)
    check.source += "\nassert ck.permutation_test([5, 6, 7], [1, 2, 3]).statistic == 4"
    nbformat.write(master, path)
    message = " ".join(old.refuses("grade", NAME, "inbox", "--out", "elsewhere").split())
    assert "fails its own check" in message and "CHANGELOG.md gives the upgrade step" in message


def assert_full_marks(old, name, path, out):
    old.do("grade", name, path, "--out", out)
    with (old.folder / out / "grades.csv").open() as file:
        (row,) = csv.DictReader(file)
    assert (row["auto_score"], row["unmarked"], row["notes"]) == (row["auto_max"], "0", "")


def test_adjustments_made_before_the_notebooks_return_are_kept(old):
    old.do("due", NAME, "2020-02-01", "--penalty", 10)
    old.do("adjust", NAME, "studenta", "--question", "pairs", "--score", 1, "--reason", "Copied")
    old.do("adjust", NAME, "studentb", "--handed-in", "2020-02-02")
    for submissions in ([], ["inbox"]):
        old.do("grade", NAME, *submissions)
        assert (old.totals()["studenta"], old.totals()["studentb"]) == ("27", "20.5")


def test_marks_are_whole_when_the_notebooks_were_graded_first(old):
    totals, elsewhere = old.totals(), old.out.rename(old.folder / "last week")
    old.out = old.out.with_name(NAME)
    old.do("grade", NAME, "inbox")
    old.do("adopt", elsewhere)
    assert old.totals() == totals | {"studentf": "26.5"}
