"""Whose each file is, and what can be read of it."""

import json
import os
import zipfile

import nbformat
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from coursekit.course.files import zipped
from coursekit.course.homework.grading import read_work, result_of
from coursekit.course.homework.running.steps import Score, Verdict
from coursekit.course.homework.submissions import files, find_submissions


def students_in(source, named_by=""):
    found = {
        each.owner.handle: each.owner.name for each in find_submissions(source, "tiny", named_by)
    }
    return sorted(found.values())


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        ("s01/tiny.ipynb", ["s01"]),
        ("class/s01.ipynb class/s02/a/b.ipynb __MACOSX/class/._s01.ipynb", ["s01", "s02"]),
        ("s01.ipynb s01(1).ipynb .ipynb_checkpoints/s01-checkpoint.ipynb", ["s01"]),
        ("a_1_20_x.ipynb a_1_21_x-1.ipynb a_late_2_22_x.ipynb", ["a", "a"]),
        ("a_b_1_assignsubmission_file_x.ipynb c_2_assignsubmission_file/y.IPYNB", ["a_b", "c"]),
        ("class\\s01\\x.ipynb class\\s02\\x.ipynb", ["s01", "s02"]),
        ("s01/tiny.IPYNB s01/data.csv", ["s01"]),
        ("s01/mine.ipynb s02.pdf", ["s01", "s02"]),
        ("s01/a.ipynb s01/b.ipynb s02/c.pdf", ["s01", "s02"]),
        ("class/s01.ipynb class/s02.ipynb list.csv", ["list", "s01", "s02"]),
        ("a_b_1_20_x.ipynb a_b_1_21_x.ipynb a_c_LATE_2_22_x.ipynb", ["a_b", "a_c"]),
        ("x/a_1_55501_x.ipynb x/b_2_55502_x.ipynb y/c_3_55503_x.ipynb s01.ipynb", [*"abc", "s01"]),
        ("x/a_1_assignsubmission_file/x.ipynb y/b_2_assignsubmission_file/x.ipynb", ["a", "b"]),
        ("a_1_assignsubmission_file/x.ipynb a_1_assignsubmission_file/y.ipynb", ["a"]),
        ("s01/hw_2027_01_02.ipynb s02/hw_2027_01_02.ipynb", ["s01", "s02"]),
        ("s01/hw_20270102_153000_x.ipynb s02/x.ipynb", ["s01", "s02"]),
        ("stat_301_2_a.ipynb stat_301_2_b.ipynb", ["stat_301_2_a", "stat_301_2_b"]),
        ("stat_301_1_a.ipynb stat_301_2_b.ipynb", ["stat_301_1_a", "stat_301_2_b"]),
        ("hw_3_2027_a.ipynb", ["hw_3_2027_a"]),
        ("hw_3_20270102_a.ipynb hw_3_20270103_b.ipynb", ["hw_3_20270102_a", "hw_3_20270103_b"]),
        ("a_1_55501_x.ipynb a_1_55502_helpers.py b_2_text.html", ["a", "b"]),
        ("anon_Ab3Xz_900001_x.ipynb LATE_anon_12345_900002_x.ipynb", ["anon_12345", "anon_Ab3Xz"]),
        ("section/s01.ipynb section/s02.ipynb", ["s01", "s02"]),
        ("sec1/s01.ipynb sec1/s02.ipynb sec2/s01.ipynb", ["s01", "s01", "s02"]),
        ("section-a/s01.ipynb section-b/s02.ipynb", ["s01", "s02"]),
        ("lab1/s01/tiny.ipynb lab1/s02/tiny.ipynb lab2/s03/tiny.ipynb", ["s01", "s02", "s03"]),
        ("group1/tiny.ipynb group2/tiny.ipynb", ["group1", "group2"]),
        ("a/draft.ipynb a/hw3-final.ipynb b/Untitled1.ipynb b/tiny-v2.ipynb", ["a", "b"]),
        ("a.ipynb late/b.ipynb late/c.ipynb", ["a", "b", "c"]),
        ("late/s05.ipynb", ["s05"]),
        ("s01/mine.ipynb s01/helpers.py", ["s01"]),
        ("s01.ipynb.txt s02.ipynb.json", ["s01", "s02"]),
        ("s01/b_2_55502_x.ipynb s02/x.ipynb s03/x.ipynb", ["s01", "s02", "s03"]),
    ],
)
def test_students_are_named_as_their_downloads_name_them(tmp_path, paths, students):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for path in paths.split():
            archive.writestr(path, "{}")
    assert students_in(tmp_path / "class.zip") == students


@pytest.mark.parametrize(("name", "encoding"), [("e\u0301", "utf-8"), ("é", "cp437")])
def test_accents_survive_a_zip_that_does_not_name_its_encoding(tmp_path, name, encoding):
    path, raw = tmp_path / "class.zip", name.encode(encoding)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(f"{'Q' * len(raw)}.ipynb", "{}")
    path.write_bytes(path.read_bytes().replace(b"Q" * len(raw) + b".ipynb", raw + b".ipynb"))
    assert students_in(path) == ["é"]


def test_folders_that_could_be_sections_or_students_are_asked_about(tmp_path):
    path = tmp_path / "class.zip"
    path.write_bytes(zipped(dict.fromkeys(["mon/a.ipynb", "mon/b.ipynb", "tue/c.ipynb"], b"{}")))
    with pytest.raises(ValueError, match="--named-by file"):
        students_in(path)
    assert students_in(path, "file") == ["a", "b", "c"]
    assert students_in(path, "folder") == ["mon", "tue"]


def test_a_notebook_is_graded_however_it_was_wrapped(course):
    text = json.dumps(course.notebook(square="from helpers import square"))
    helper = "def square(x):\n    return x * x"
    course.save(course.notebook(), "a.ipynb.txt")
    (course.inbox / "b.zip").write_bytes(zipped({"w/x.ipynb": text, "w/helpers.py": helper}))
    for name, content in {
        "c/x.ipynb": text,
        "c/helpers.py": helper,
        "d_1_55501_x-1.ipynb": text,
        "d_1_55502_helpers-1.py": helper,
        "e_2_assignsubmission_file/x.ipynb": text,
        "e_2_assignsubmission_file/helpers.py": helper,
        "f.ipynb": text,
    }.items():
        course.save(content, name)
    course.grade()
    assert course.totals() == dict.fromkeys("abcde", "7") | {"f": "5"}
    assert "square needs a look: ModuleNotFoundError" in course.row("f")["notes"]


def test_odd_files_get_a_status(course, monkeypatch):
    odd = [
        "",
        "[]",
        '{"cells": [1]}',
        '{"cells": [{"cell_type": "code", "source": 1}]}',
        "[" * 9999,
    ]
    for number, text in enumerate(odd):
        course.save(text, f"odd-{number}.ipynb")
    course.save("not a zip", "odd.zip")
    (course.inbox / "link.ipynb").symlink_to(course.master_path)
    course.save("\ufeff" + nbformat.writes(course.notebook()), "windows.ipynb")
    course.save(" " * 2 * 10**6 + "{}", "big.ipynb")
    course.save(course.notebook(why="word " * 210_000), "bigger.ipynb")
    monkeypatch.setattr(files, "MAX_MEGABYTES", 2)
    course.grade()
    statuses = [row["status"] for row in course.table()]
    assert statuses == [*["too large"] * 2, *["corrupt"] * 7, "graded"]


def test_a_blank_copy_does_not_displace_the_real_work(course):
    os.utime(course.save(course.notebook(), "s01/mine.ipynb"), (0, 0))
    course.save(course.master.handout, "s01/tiny.ipynb")
    course.save(course.notebook(), "s02.ipynb")
    course.grade()
    assert [row["total"] for row in course.table()] == ["7", "", "7"]


KEYS = ["data", "text", "text/html", "image/png", "ename", "a.png", "nbgrader", "checksum"]
JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "<", "\ud800", "a.png", "stream", "$x$"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.dictionaries(st.sampled_from(["outputs", "attachments", "metadata", "id"]), JSON))
@example({"outputs": [{"data": "NESTED"}]})
def test_no_flaw_in_a_cells_other_parts_keeps_it_from_being_read(shared_course, parts):
    notebook = json.loads(json.dumps(shared_course.notebook(why="![](attachment:a.png)")))
    notebook["cells"][-1] |= parts
    notebook["cells"][3] |= parts
    content = json.dumps(notebook).replace('"NESTED"', "[" * 800 + "]" * 800)
    work = read_work(shared_course.master, content.encode())
    failed = Score(False, failed_visibly=True)
    result, shown = result_of(work, {}, Verdict(dict.fromkeys(work.master.models, failed)))
    assert "a.png" in result["answers"]["why"]["text"] and shown["answers"]["why"]
