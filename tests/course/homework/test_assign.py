import subprocess
import sys
import zipfile

import nbformat
import pytest


def test_assign_removes_everything_private(course):
    assert "written" in course.run("assign").output
    assert "up to date" in course.run("assign", "tiny").output
    text = (course.folder / "exercises" / "tiny.ipynb").read_text()
    nbformat.validate(nbformat.reads(text, as_version=4))
    assert "Try 3 by hand" in text
    for private in ("x**2", "7001", "Model prose", "Secret rubric"):
        assert private not in text


def test_a_model_answer_in_a_plain_text_cell_is_refused(course):
    notebook = nbformat.read(course.master_path, as_version=4)
    notebook.cells[-1].metadata.clear()
    nbformat.write(notebook, course.master_path)
    run = course.run("assign")
    assert run.exit_code == 1 and "cell 12 has BEGIN MARK SCHEME" in run.output
    assert not (course.folder / "exercises").exists()


def test_assign_replaces_a_stale_copy_but_never_work(course):
    path = course.folder / "exercises" / "tiny.ipynb"
    course.run("assign")
    course.master_path.write_text(course.master_path.read_text().replace("Why?", "How?"))
    assert course.run("assign").exit_code == 0 and "How?" in path.read_text()
    for work in (path.read_text().replace("YOUR ANSWER HERE", "Mine."), "not a notebook"):
        path.write_text(work)
        run = course.run("assign")
        assert run.exit_code == 1 and "left alone" in run.output and path.read_text() == work


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("BEGIN HIDDEN TESTS", "BEGIN HIDDEN TEST", "do not pair up"),
        ("HIDDEN TESTS", "hidden tests", "do not pair up"),
        ("### BEGIN SOLUTION", "", "do not pair up"),
        ('"solution": true', '"solution": false', "cannot be used"),
        ("MARK SCHEME", "NOTES", "no MARK SCHEME"),
        ('"grade_id": "square"', '"grade_id": "double"', "Duplicate grade id"),
        ('"grade_id": "square"', '"grade_id": "total"', "another grade_id"),
        ('"cells"', "cells", "cannot be used"),
        ('"nbgrader": {', '"nbgrader": "x", "other": {', "wrong form"),
    ],
)
def test_a_master_that_could_leak_is_refused(course, old, new, words):
    course.master_path.write_text(course.master_path.read_text().replace(old, new))
    run = course.run("assign")
    assert run.exit_code == 1 and words in run.output
    assert not (course.folder / "exercises").exists()


SET_B = '### BEGIN SOLUTION\nseen = "b"\n### END SOLUTION'
SET_PI = SET_B.replace('seen = "b"', "se = 3.14")
KEY = '### BEGIN HIDDEN TESTS\nchecks.choice(seen, "abc", key="b")\n### END HIDDEN TESTS'


@pytest.mark.parametrize(
    ("model", "check", "words"),
    [
        (SET_B, 'checks.choice(seen, "abc", key="b")', "shows students a key"),
        (SET_B, 'checks.choice(seen, ("a", "b"), "b")', "shows students the key"),
        (SET_B, f'# checks.choice(seen, "abc", key="b")\n{KEY}', "shows students a key"),
        (SET_B, f'assert seen.lower() == "b"\n{KEY}', "shows students the key"),
        (SET_B, f'checks.require(seen not in "ac", "No.")\n{KEY}', "rules out an option"),
        (SET_B.replace('"b"', "8.89"), 'checks.close(seen, 8.89, "No.")', "shows students the key"),
        (SET_PI, "checks.close(se, expected=3.14, hint='No.')", "shows students the key"),
        (SET_PI, "right = 3.14\nchecks.close(se, right, 'No.')", "shows students the key"),
        (SET_PI, "np.testing.assert_allclose(se, 3.14)", "shows students the key"),
        (SET_PI, "checks.close(se, checks.Band(3.13, 3.15), 'No.')", "shows students the key"),
        (SET_B, 'key = "b"\n' + KEY.replace('"b"', "key"), "variable to the key"),
        (SET_B.replace('"b"', '"a"'), KEY, "fails its own check 'q'"),
        (f'seen = "b"\n{SET_PI}', KEY, "variable to the key"),
        (f'seen = "ab"[int(1)]\n{SET_B}', KEY, "untouched handout earns the marks for 'q'"),
        (SET_B, "checks.passed()", "untouched handout earns the marks for 'q'"),
    ],
)
def test_a_master_that_fails_or_gives_marks_away_is_refused(course, model, check, words):
    course.ask(model, check)
    assert words in course.refuses("assign")
    assert not (course.folder / "exercises").exists()


@pytest.mark.parametrize(
    ("model", "visible"),
    [
        (SET_B, 'checks.choice(seen, "a b".split())'),
        (SET_PI, "if se == 0: checks.require(False, 'An SE is never 0.')"),
        (SET_PI, "checks.close(se, checks.Band(0, 10), 'That cannot be.')"),
    ],
)
def test_a_visible_check_that_keeps_the_key_is_accepted(course, model, visible):
    course.ask(model, visible)
    assert "written" in course.do("assign")


def test_a_package_takes_along_what_it_imports_and_opens(course):
    files = {"lib/__init__.py": "", "lib/tools.py": "from .more import N", "d.txt": "3.14"}
    files["lib/more.py"] = "N = float(open('d.txt').read())"
    for name, text in (files | {"lib/private.py": "", "checks.py": ""}).items():
        course.save(text, course.master_path.parent / name)
    course.ask(SET_PI, "checks.close(se, tools.N, 'No.')", "from lib import tools")
    course.do("assign")
    assert set(course.master.public_files) == set(files)


@pytest.fixture
def with_data(course):
    """A master with data, a module, a file for its hidden test and one that it never names."""
    files = {"data/mine.csv": "x\n1\n5\n", "tools.py": "TWO = 2", "unseen.csv": "x\n7001\n"}
    for name, text in (files | {"notes.txt": "private"}).items():
        course.save(text, course.master_path.parent / name)
    course.ask(
        "def top(t):\n    ### BEGIN SOLUTION\n    return t.x.max()\n    ### END SOLUTION",
        'checks.close(top(table), 5, "No.")\n### BEGIN HIDDEN TESTS\n'
        'checks.close(top(pd.read_csv("unseen.csv")), 7001, "No.")\n### END HIDDEN TESTS',
        'import pandas as pd\nimport tools\ntable = pd.read_csv("data/mine.csv")',
    )
    return course


def test_an_instructors_files_reach_the_handout_and_the_sandbox(with_data):
    with_data.do("assign")
    exercises = with_data.folder / "exercises"
    handed_out = {p.relative_to(exercises).as_posix() for p in exercises.rglob("*.*")}
    assert handed_out == {"tiny.ipynb", "data/mine.csv", "tools.py"}
    right = (
        "import os\nassert tools.TWO and open('data/mine.csv') and not os.path.exists('unseen.csv')"
    )
    with_data.save(with_data.notebook(q=f"{right}\ndef top(t): return max(t.x)"), "s01.ipynb")
    with_data.grade()
    assert with_data.totals() == {"s01": "1"}


def test_a_data_file_is_updated_unless_it_was_edited(with_data):
    source, copy = (with_data.folder / part / "tools.py" for part in ("solutions", "exercises"))
    with_data.do("assign")
    source.write_text("TWO = 2.0")
    with_data.do("assign")
    assert copy.read_text() == "TWO = 2.0"
    copy.write_text("mine")
    assert "left alone" in with_data.refuses("assign") and copy.read_text() == "mine"


def test_a_missing_data_file_is_named(with_data):
    (with_data.folder / "solutions" / "data" / "mine.csv").unlink()
    with_data.save(with_data.notebook(q="pass"), "s01.ipynb")
    for message in (with_data.refuses("assign"), with_data.refuses("grade", "tiny", "inbox")):
        assert "'q'" in message and "FileNotFoundError" in message and "data/mine.csv" in message


def test_the_site_serves_a_homework_with_its_data(with_data):
    with_data.do("assign")
    with_data.save("# Home\n\n{{ homework }}", with_data.folder / "book" / "index.md")
    with_data.save("title: Mine", with_data.folder / "_config.yml")
    with_data.save("format: jb-book\nroot: book/index", with_data.folder / "_toc.yml")
    command = [sys.executable, "-m", "coursekit.course", "build"]
    subprocess.run(command, cwd=with_data.folder, check=True)
    site = with_data.folder / "_build" / "html"
    assert "exercises/tiny.zip" in (site / "book" / "index.html").read_text()
    with zipfile.ZipFile(site / "exercises" / "tiny.zip") as bundle:
        assert sorted(bundle.namelist()) == ["data/mine.csv", "tiny.ipynb", "tools.py"]
    assert not [*site.rglob("unseen.csv"), *site.rglob("notes.txt")]
