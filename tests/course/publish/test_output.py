"""A build loses nothing and leaks nothing."""

import gzip
import json
import shutil

import pytest

from coursekit.course import distribution
from coursekit.course.files import zipped
from coursekit.course.leaks import refuse_masters
from coursekit.course.publish import book, output, site

MASTER = json.dumps({"cells": [{"source": "### BEGIN SOLUTION\n42\n### END SOLUTION"}]}).encode()


def put(path, content=b"mine"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def snapshot(folder):
    return {name: (folder / name).read_bytes() for name in output.names_in(folder)}


@pytest.fixture(scope="module")
def original(write, tmp_path_factory):
    root = tmp_path_factory.mktemp("original")
    write.notebook(root / "exercises/hw1.ipynb", write.text("# One"))
    site.build(write.course(root, "# Home"), root / "_build")
    return root


@pytest.fixture
def built(original, write, tmp_path):
    """A course with one homework, built once."""
    shutil.copytree(original, tmp_path, dirs_exist_ok=True)
    return write.course(tmp_path, "# Home, edited")


def test_a_rebuild_removes_its_own_stale_files_and_no_others(built, capsys):
    out = built.root / "_build"
    names = ["html/.git/HEAD", "html/CNAME", "html/book/notes.txt", "source/thesis.tex"]
    mine = [put(out / name) for name in [*names, "cache/mine/f", "cache/.DS_Store"]]
    stale_cache = put(out / "cache" / ("0" * 20) / "old.json")
    assert (out / "html/exercises/hw1.ipynb").exists()
    (built.root / "exercises/hw1.ipynb").unlink()
    site.build(built, out)
    assert [path.read_bytes() for path in mine] == [b"mine"] * 6
    assert not (out / "html/exercises").exists()
    assert not stale_cache.parent.exists()
    assert "Home, edited" in (out / "html/book/index.html").read_text("utf-8")
    assert "did not write, such as CNAME" in capsys.readouterr().out


def test_a_fault_an_interruption_or_a_preview_leaves_the_last_site(built, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    out = built.root / "_build"
    before = snapshot(out / "html")
    (page,) = site.preview(built, out, [built.find("book/index")])
    assert "Home, edited" in page.read_text("utf-8")
    (built.root / "book/index.md").write_text("# Home\n\n[A page](nowhere.md)\n")
    with pytest.raises(ValueError, match="nowhere.md"):
        site.build(built, out)
    monkeypatch.setattr(book, "render", interrupt)
    with pytest.raises(KeyboardInterrupt):
        site.build(built, out)
    assert snapshot(out / "html") == before
    assert not list(out.glob(".building-*"))


def test_a_build_never_writes_in_a_folder_that_it_did_not_make(write, tmp_path):
    page = put(tmp_path / "mine/html/index.html")
    with pytest.raises(ValueError, match="was not made by"):
        site.build(write.course(tmp_path, "# Home"), tmp_path / "mine")
    assert page.read_bytes() == b"mine"


def test_a_build_does_not_replace_a_file_that_was_added_by_hand(built, write):
    mine = put(built.root / "_build/html/exercises/hw2.ipynb")
    write.notebook(built.root / "exercises/hw2.ipynb", write.text("# Two"))
    with pytest.raises(ValueError, match="hw2.ipynb was not made by"):
        site.build(built, built.root / "_build")
    assert mine.read_bytes() == b"mine"


@pytest.mark.parametrize(
    "name", ["exercises/hw.ipynb", "lectures/hw.ipynb.bak", "_build/html/old.ipynb"]
)
def test_a_master_in_a_public_folder_is_refused(built, name):
    put(built.root / name, MASTER)
    before = snapshot(built.root / "_build/html")
    with pytest.raises(ValueError, match=f"{name} .* looks like a master"):
        site.build(built, built.root / "_build")
    assert snapshot(built.root / "_build/html") == before


def test_a_draft_in_a_clone_reaches_neither_the_wheel_nor_a_copy(built, monkeypatch):
    put(built.root / "exercises/old/hw1.ipynb", MASTER)
    put(built.root / ".github/workflows/pages.yml")
    monkeypatch.setattr(distribution, "MATERIAL", built.root)
    with pytest.raises(ValueError, match=r"\.whl/.*exercises/old/hw1.ipynb"):
        site.build(built, built.root / "_build")
    with pytest.raises(ValueError, match="exercises/old/hw1.ipynb"):
        distribution.init(built.root / "copy")
    assert not (built.root / "copy").exists()


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(MASTER * 9, mtime=0),
        zipped({"inner.zip": zipped({"hw.py": MASTER * 9})}),
        b"PK\x03\x04" + MASTER,
    ],
    ids=["gzip", "zip in a zip", "damaged zip"],
)
def test_a_master_is_found_in_an_archive(content, tmp_path):
    with pytest.raises(ValueError, match="looks like a master"):
        refuse_masters({"backup": put(tmp_path / "backup", content)})


def test_init_copies_nothing_if_a_file_stands_where_a_folder_goes(tmp_path):
    put(tmp_path / "lectures")
    with pytest.raises(ValueError, match="lectures is a file"):
        distribution.init(tmp_path)
    assert snapshot(tmp_path) == {"lectures": b"mine"}


def test_init_takes_back_its_files_if_it_cannot_finish(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError("No space left")

    put(tmp_path / "book/notes.md")
    monkeypatch.setattr(distribution, "write_wheel", disk_full)
    with pytest.raises(OSError, match="No space"):
        distribution.init(tmp_path)
    assert snapshot(tmp_path) == {"book/notes.md": b"mine"}
