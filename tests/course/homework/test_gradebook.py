"""Submissions accumulate, marks stay with their answers, and nothing that was stored is lost."""

import errno
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pandas as pd
import psutil
import pytest

WRONG = "square = abs"
COMMAND = [sys.executable, "-m", "coursekit.course", "grade", "tiny", "inbox"]
COMMENT = "Très bien; <i> “año”\n\n- a second line"


@pytest.fixture(scope="module")
def first_run(shared_course):
    shared_course.save(
        shared_course.notebook(why='=cmd; "quoted",\nand a second line'), "007.ipynb"
    )
    shared_course.save(shared_course.notebook(), "É.ipynb")
    shared_course.save(shared_course.notebook(why="YOUR ANSWER HERE"), "blank.ipynb")
    assert "still to mark: 2" in shared_course.grade().output
    return shared_course


@pytest.fixture
def sheet(course, first_run):
    """marks.csv as a table, with a mark and a comment for 007 and for É."""
    shutil.copytree(first_run.folder, course.folder, dirs_exist_ok=True)
    course.do("grade", "tiny", "inbox")
    table = pd.DataFrame(course.table("marks.csv"))
    assert table["answer"][0].startswith("'=cmd")
    return table.assign(mark=[1.5, None, 2], comment=[COMMENT, "", "NA"], by="marker-a")


def saved(name, **options):
    return lambda table, out: table.to_csv(out / name, index=False, **options)


SAVED_AS = {
    "utf-8": saved("marks.csv", encoding="utf-8-sig"),
    "european": saved("marks.csv", sep=";", decimal=",", encoding="cp1252"),
    "mac": saved("marks.csv", encoding="mac_roman", lineterminator="\r", quoting=1),
    "utf-16": saved("marks.csv", sep="\t", encoding="utf-16"),
    "capitals": saved("Marks-A.CSV"),
    "any name": saved("from the tutor.csv"),
    "workbook": lambda t, out: t.to_excel(out / "marks.xlsx", index=False),
    "sorted": lambda t, out: t.iloc[::-1, ::-1].to_csv(out / "marks.csv", index=False),
    "two markers": lambda t, out: [t[i : i + 1].to_csv(out / f"marks-{i}.csv") for i in (0, 2)],
}
MARKED = {"007": "8.5", "blank": "7", "É": "9"}


@pytest.mark.parametrize("form", SAVED_AS)
def test_marks_merge_however_they_were_saved_and_stay_without_their_sheet(course, sheet, form):
    SAVED_AS[form](sheet.replace({"007": "7"}), course.out)
    for _ in range(2):
        course.do("grade", "tiny")
        assert course.totals() == MARKED
    for path in [*course.out.glob("*.[cC][sS][vV]"), *course.out.glob("*.xlsx")]:
        path.unlink()
    course.do("grade", "tiny")
    assert course.totals() == MARKED
    assert "Très bien; &lt;i&gt; “año”\n\n- a second line" in course.page("feedback/007.html")


def test_late_work_joins_the_class_and_the_sheet_keeps_its_shape(course, sheet):
    sheet.iloc[::-1].to_csv(course.out / "marks.csv", index=False)
    for name in ("late-1", "late-2"):
        course.save(course.notebook(), f"../late/{name}.ipynb")
    assert "still to mark: 2" in course.do("grade", "tiny", "late")
    assert course.totals() == MARKED | {"late-1": "7", "late-2": "7"}
    rows = [(row["student"], row["mark"], row["by"]) for row in course.table("marks.csv")]
    assert rows[:4] == [
        ("É", "2", "marker-a"),
        ("blank", "", "marker-a"),
        ("007", "1.5", "marker-a"),
        ("late-1", "", ""),
    ]


def test_a_mark_belongs_to_the_answer_that_was_marked(course, sheet):
    course.save(course.notebook(why="A new answer."), "É.ipynb")
    course.save(course.notebook(why="Something at last."), "blank.ipynb")
    course.save(
        course.notebook(why='=cmd; "quoted",\nand a second line', square=WRONG), "007.ipynb"
    )
    course.grade()
    sheet.assign(mark=[1.5, 0, 2]).to_csv(course.out / "marks-2.csv", index=False)
    assert "still to mark: 2" in course.grade().output
    assert course.totals() == {"007": "6.5", "blank": "7", "É": "7"}
    assert "changed after it was marked 2" in course.row("É")["notes"]
    first = course.do("adjust", "tiny", "É").splitlines()[-1].split()[0]
    assert "total 9." in course.do("adjust", "tiny", "É", "--use", first)


def test_an_older_download_does_not_undo_a_resubmission(course, sheet):
    course.save(course.notebook(square=WRONG), "../again/É.ipynb")
    course.do("grade", "tiny", "again/É.ipynb")
    course.do("grade", "tiny", "inbox")
    assert course.totals()["É"] == "5" and len(course.table()) == 3


def test_a_stale_copy_never_undoes_a_correction(course, sheet):
    sheet.to_csv(course.out / "marks-2.csv", index=False)
    course.do("grade", "tiny")
    merged = pd.DataFrame(course.table("marks.csv"))
    course.do("adjust", "tiny", "007", "--question", "why", "--score", 0.5, "--reason", "Slip")
    merged.to_csv(course.out / "marks-3.csv", index=False)
    merged.to_csv(course.out / "marks.csv", index=False)  # Saved from a window left open.
    course.do("grade", "tiny")
    assert course.totals() == MARKED | {"007": "7.5"}


def test_a_marker_may_revise_their_own_copy(course, sheet):
    for mark in (1, 2, 1):
        sheet.assign(mark=mark).to_csv(course.out / "marks-2.csv", index=False)
        course.do("grade", "tiny")
        assert set(course.totals().values()) == {str(7 + mark)}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda t: t.assign(mark="3"), "from 0 to 2"),
        (lambda t: t.assign(mark="-1"), "from 0 to 2"),
        (lambda t: t.assign(mark="02-Jan"), "'02-Jan'"),
        (lambda t: t.assign(id=""), "lost its id"),
        (lambda t: t.drop(columns="mark"), "no column 'mark'"),
        (lambda t: pd.concat([t, t.assign(mark=0)]), "Make them agree"),
        (lambda t: t.assign(mark=0), "Make them agree"),
    ],
)
def test_a_faulty_sheet_stops_the_run_and_changes_nothing(course, sheet, change, words):
    sheet.to_csv(course.out / "marks.csv", index=False)
    change(sheet).to_csv(course.out / "marks-2.csv", index=False)
    before = {path: path.read_bytes() for path in course.out.glob("*.csv")}
    assert words in course.refuses("grade", "tiny")
    assert {path: path.read_bytes() for path in course.out.glob("*.csv")} == before
    (course.out / "marks-2.csv").unlink()
    course.do("grade", "tiny")
    assert course.totals() == MARKED


def test_no_file_is_ignored_without_a_word(course, sheet):
    (course.out / "list.csv").write_text("name\nx")
    sheet.assign(id=[f"k{n:012}-abcdef" for n in range(3)]).to_csv(course.out / "marks-hw2.csv")
    output = course.do("grade", "tiny")
    assert "list.csv is not a mark sheet" in output and "2 marks are for answers" in output


def test_marks_come_back_from_the_sheet_if_the_gradebook_is_lost(course, sheet):
    sheet.to_csv(course.out / "marks.csv", index=False)
    course.do("grade", "tiny")
    (course.out.parent / "gradebook.sqlite").unlink()
    course.grade()
    assert course.totals() == MARKED


def test_each_student_has_one_page_whatever_their_name_becomes(course, sheet):
    sheet.to_csv(course.out / "marks.csv", index=False)
    course.save(course.notebook(), "same_1_55501_tiny.ipynb")
    course.grade()
    (course.inbox / "007.ipynb").rename(course.inbox / "s07.ipynb")
    course.save(course.notebook(square=WRONG), "same_LATE_2_55502_tiny.ipynb")
    assert "007.ipynb was renamed s07.ipynb" in course.grade().output
    assert course.totals() == {
        "blank": "7",
        "É": "9",
        "s07": "8.5",
        "same (1)": "7",
        "same (2)": "5",
    }
    pages = [path.read_text("utf-8") for path in (course.out / "feedback").iterdir()]
    assert sorted(page.split("feedback for ")[1].split("<")[0] for page in pages) == sorted(
        course.totals()
    )


def test_an_edited_grades_file_is_kept_and_points_to_adjust(course, sheet):
    assert not (course.out / "backups").exists()
    (course.out / "grades.csv").write_text("my own notes")
    assert "coursekit adjust" in course.grade().output
    assert [path.read_text() for path in (course.out / "backups").iterdir()] == ["my own notes"]


def test_overrides_need_a_reason_survive_a_regrade_and_can_be_undone(course, sheet):
    square = ("adjust", "tiny", "blank", "--question", "square", "--score")
    assert "reason" in course.refuses(*square, 1)
    assert "from 0 to 2" in course.refuses(*square, 3, "--reason", "x")
    course.do(*square, 0.5, "--reason", "Private reason", "--comment", "See me.")
    course.do("adjust", "tiny", "7".zfill(3), "--total", 3, "--reason", "Agreed")
    course.do("adjust", "tiny", "é", "--excuse", "--reason", "Ill")
    course.rewrite(lambda cells: cells[9].metadata.nbgrader.update(points=5))
    course.do("grade", "tiny")
    assert course.totals() == {"007": "3", "blank": "6.5", "É": ""}
    assert "Private reason" in course.row("blank")["notes"]
    assert "See me." in course.page("feedback/blank.html")
    assert "Private reason" not in course.page("feedback/blank.html")
    for student in course.totals():
        course.do("adjust", "tiny", student, "--undo")
    assert set(course.totals().values()) == {"8"}


def test_a_look_is_settled_in_the_sheet(course):
    course.save(
        course.notebook(square="from absent import square", why="YOUR ANSWER HERE"), "a.ipynb"
    )
    course.grade()
    assert (course.row("a")["total"], course.row("a")["unmarked"]) == ("5", "1")
    table = pd.DataFrame(course.table("marks.csv"))
    assert "absent" in table["note"][0]
    table.assign(mark=[2, None]).to_csv(course.out / "marks.csv", index=False)
    course.do("grade", "tiny")
    assert (course.row("a")["total"], course.row("a")["unmarked"]) == ("7", "0")


def test_a_plain_roster_late_work_and_the_terms_totals(course, sheet):
    course.save(
        "Name;Email\nOne, Student;007@example.org\nTwo, Student;two@example.org", "../r.csv"
    )
    course.do("roster", "r.csv")
    course.do("student", "É", "--same-as", "two@example.org")
    course.do("student", "blank", "--drop")
    assert course.totals() == {"One, Student": "7", "Two, Student": "7"}
    shutil.copy(course.master_path, course.master_path.with_stem("next"))
    course.save(course.notebook(), "../more/two.ipynb")
    assert "year first" in course.refuses("due", "next", "01/02/2020")
    course.do("due", "next", "2020-02-01", "--penalty", 10, "--most", 25)
    course.do("grade", "next", "more/two.ipynb", "--handed-in", "2020-02-03 00:00")
    term = [list(row.values()) for row in course.table("../totals.csv")]
    assert term == [
        ["One, Student", "007@example.org", "0", "7", "7", "18", "38.9", "1"],
        ["Two, Student", "two@example.org", "5.2", "7", "12.2", "18", "67.8", "2"],
    ]
    assert "total 4.75" in course.do("adjust", "next", "two", "--handed-in", "2020-03-01")
    assert "total 6.1" in course.do("adjust", "next", "two", "--extend", "2020-02-29")
    course.do("student", "blank", "--undo")
    course.do("student", "Two, Student", "--undo")
    assert set(course.totals()) == {"One, Student", "Two, Student", "blank", "É"}


def test_out_keeps_a_homework_apart_until_it_is_adopted(course, sheet):
    course.save(course.notebook(), "../other/s09.ipynb")
    course.do("grade", "tiny", "other/s09.ipynb", "--out", "apart")
    assert [row["student"] for row in course.table("../../apart/grades.csv")] == ["s09"]
    course.do("adjust", "tiny", "s09", "--total", 1, "--reason", "x", "--out", "apart")
    for _ in range(2):
        course.do("adopt", "apart")
        assert course.totals() == {"007": "7", "blank": "7", "É": "7", "s09": "1"}
    shutil.copy(course.master_path, course.master_path.with_stem("other"))
    assert "holds the grades of tiny" in course.refuses("grade", "other", "inbox", "--out", "apart")


def test_git_leaves_the_grades_and_model_answers_out(course):
    course.out.parent.mkdir()  # As it is after `--out graded/hw1`.
    course.save(course.notebook(), "s01.ipynb")
    course.grade()
    subprocess.run(["git", "init", "--quiet"], cwd=course.folder, check=True)
    status = subprocess.check_output(["git", "status", "--short"], cwd=course.folder, text=True)
    assert "inbox" in status and "graded" not in status


def test_bad_arguments_are_explained(course, sheet):
    course.save("", "../text/notes.txt")
    assert "Choose from: tiny" in course.refuses("grade", "tin", "inbox")
    assert "does not exist" in course.refuses("grade", "tiny", "nowhere")
    assert "not a folder or a whole zip" in course.refuses("grade", "tiny", "text/notes.txt")
    assert "no .ipynb files" in course.refuses("grade", "tiny", "text")
    assert "inside the submissions" in course.refuses("grade", "tiny", "inbox", "--out", "inbox/o")
    assert "no student 'nobody'" in course.refuses("adjust", "tiny", "nobody")
    assert "no gradebook" in course.refuses("export", "tiny", "--gradebook", "nowhere")
    assert "Nobody here is known to Canvas" in course.refuses("export", "tiny")
    before = course.table()
    course.master_path.write_text(course.master_path.read_text().replace("x**2", "x**3"))
    assert "master fails its own check 'square'" in course.refuses("grade", "tiny")
    assert course.table() == before


def test_a_full_disk_names_the_file(course, sheet, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    sheet.to_csv(course.out / "marks-2.csv", index=False)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        assert "graded/tiny/" in (message := course.refuses("grade", "tiny"))
    assert "Free some space" in message
    course.do("grade", "tiny")
    assert course.totals() == MARKED


# Runs the command in copies of the course. Each is ended as `kill -9` would, just before its nth
# commit or finished file, and is then run again.
KILLED_AT_EACH_WRITE = """
import itertools, os, pathlib, shutil, sqlite3, sys
import coursekit.course.homework.grading, coursekit.course.homework.publishing
from coursekit.course.cli import app

def count():
    if next(writes) == fatal:
        os.kill(os.getpid(), 9)
def connect(path, real=sqlite3.connect):
    db = real(path)
    db.set_trace_callback(lambda sql: sql == "COMMIT" and count())
    return db
def replace(path, target, real=pathlib.Path.replace):
    count()
    return real(path, target)
sqlite3.connect, pathlib.Path.replace = connect, replace

def run(folder):
    global writes
    writes = itertools.count()
    if not os.fork():
        os.chdir(folder)
        app(["grade", "tiny", "inbox"])
    return os.wait()[1]

for number in range(100):
    folder = shutil.copytree(".", f"{sys.argv[1]}/{number}")
    fatal = number
    was_killed = run(folder) == 9
    fatal = None
    assert run(folder) == 0
    if not was_killed:
        break
"""


def test_killing_the_command_at_any_write_loses_nothing(course, sheet, tmp_path_factory):
    sheet.to_csv(course.out / "marks.csv", index=False)
    course.save(course.notebook(why="Late."), "late.ipynb")
    copies = tmp_path_factory.mktemp("killed")
    subprocess.run(
        [sys.executable, "-c", KILLED_AT_EACH_WRITE, copies], cwd=course.folder, check=True
    )
    assert 15 < len(list(copies.iterdir())) < 100
    for copy in copies.iterdir():
        course.out = copy / "graded" / "tiny"
        assert course.totals() == MARKED | {"late": "7"}
        assert [row["mark"] for row in course.table("marks.csv")] == ["1.5", "", "2", ""]
        assert "Très bien" in course.page("feedback/007.html")
        with closing(sqlite3.connect(course.out.parent / "gradebook.sqlite")) as db:
            assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            assert db.execute("SELECT count(*) FROM marks").fetchone() == (2,)


@pytest.mark.parametrize("signal", [2, 9])
def test_a_run_that_is_stopped_leaves_nothing_running_and_resumes(course, signal):
    course.save(course.notebook(square="import time\ntime.sleep(3)\nsquare = abs"), "slow.ipynb")
    run = psutil.Popen(COMMAND, cwd=course.folder, stderr=subprocess.PIPE)
    assert b"Grading" in run.stderr.read(10)
    time.sleep(0.5)
    family = run.children(recursive=True)
    run.send_signal(signal)
    assert run.wait(30) == {2: 130, 9: -9}[signal]
    psutil.wait_procs(family, 20)
    assert not [p for p in family if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]
    run.stderr.close()
    course.do("grade", "tiny")
    assert course.totals() == {"slow": "5"}


def test_two_runs_at_once_both_count(course):
    for name in ("a", "b"):
        course.save(course.notebook(), f"{name}.ipynb")
    runs = [subprocess.Popen([*COMMAND[:-1], f"inbox/{n}.ipynb"], cwd=course.folder) for n in "ab"]
    assert [run.wait(120) for run in runs] == [0, 0]
    assert course.totals() == {"a": "7", "b": "7"}


def test_an_override_survives_a_change_to_a_given_cell_and_to_other_answers(course, sheet):
    course.do("adjust", "tiny", "blank", "--question", "both", "--score", 0, "--reason", "Copied")
    blank = {"why": "YOUR ANSWER HERE"}
    course.save(course.notebook(double="double = lambda x: 2 * x", **blank), "blank.ipynb")
    changed = course.notebook(both="both = lambda x: 10 + 2 * x", **blank)
    course.rewrite(lambda cells: cells[0].update(source=f"import math\n{cells[0].source}"))
    course.grade()
    assert (course.row("blank")["total"], course.row("blank")["unmarked"]) == ("3", "0")
    course.save(changed, "blank.ipynb")
    course.grade()
    assert course.row("blank")["unmarked"] == "1" and "Copied" in course.row("blank")["notes"]


def test_two_markers_who_both_return_marks_csv_do_not_overwrite_each_other(course, sheet):
    sheet.to_csv(course.out / "marks.csv", index=False)
    course.do("grade", "tiny")
    sheet.assign(comment="").to_csv(course.out / "marks.csv", index=False)
    course.do("grade", "tiny")
    assert "Très bien" in course.page("feedback/007.html")
    sheet.assign(mark=0.5).to_csv(course.out / "marks.csv", index=False)
    assert "Make them agree" in course.refuses("grade", "tiny")


def test_a_time_can_be_given_after_the_work_was_graded(course, sheet):
    course.do("due", "tiny", "2020-02-01", "--penalty", 10)
    assert "dated 2020-02-02 09:00: 3" in course.grade("--handed-in", "2020-02-02 09:00").output
    assert set(course.totals().values()) == {"6.1"}


def test_downloads_graded_in_the_wrong_order_are_asked_about(course, sheet):
    os.utime(course.save(course.notebook(square=WRONG), "../first/blank.ipynb"), (10**9, 10**9))
    course.do("grade", "tiny", "first/blank.ipynb")
    assert "dated before" in course.row("blank")["notes"] and course.row("blank")["unmarked"] == "2"


def test_a_wrong_download_can_be_taken_back(course, sheet):
    before = course.table()
    for name in ("blank", "stranger"):
        course.save(course.notebook(square=WRONG), f"../other/{name}.ipynb")
    course.do("grade", "tiny", "other")
    assert "taken back: 2" in course.do("withdraw", "tiny")
    assert course.table() == before and len(course.table("../totals.csv")) == 3
    course.do("grade", "tiny", "other")
    assert course.totals()["stranger"] == course.totals()["blank"] == "5"


def test_a_renamed_file_takes_its_versions_and_marks_but_not_an_excuse(course, sheet):
    sheet.to_csv(course.out / "marks.csv", index=False)
    course.save(course.notebook(square=WRONG), "É.ipynb")
    course.grade()
    course.save("name\nÉ\nother\n007\nblank", "../r.csv")
    course.do("roster", "r.csv")
    course.do("adjust", "tiny", "É", "--excuse", "--reason", "Ill")
    (course.inbox / "É.ipynb").rename(course.inbox / "other.ipynb")
    assert "excuse does not" in course.grade().output
    assert course.totals() == MARKED | {"É": "", "other": "7"}
    assert course.row("É")["status"] == "excused" and not course.row("É")["file"]


def test_nobody_gets_zero_while_work_lies_under_an_unknown_name(course, sheet):
    course.save("name,id\nOne Two,007\nTwo One,é\nThree,blank_1\nFour,blank1", "../r.csv")
    course.do("roster", "r.csv")
    course.do("due", "tiny", "2020-02-01")
    assert course.totals() == {
        "One Two": "7",
        "Two One": "7",
        "Three": "",
        "Four": "",
        "blank": "7",
    }
    course.do("student", "blank", "--same-as", "blank_1")
    assert course.totals() == {"One Two": "7", "Two One": "7", "Three": "7", "Four": "0"}


def test_adopted_work_is_the_latest(course, sheet):
    course.save(course.notebook(square=WRONG), "../late/É.ipynb")
    course.do("grade", "tiny", "late", "--out", "graded/late")
    course.do("adopt", "graded/tiny", "graded/late")
    assert course.totals()["É"] == "5"
