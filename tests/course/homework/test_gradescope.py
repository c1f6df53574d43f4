"""The autograder's own scripts, run as Gradescope runs them: as root, in /autograder, in 768 MB.

A mount namespace gives them that folder, and their own /opt and /etc, so the machine is unchanged.
"""

import contextlib
import json
import os
import shutil
import socket
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest

from coursekit.course.homework.master import load_master, role

NAME = "hw3-bootstrap"
COURSE = Path(__file__).parents[3]
pytestmark = pytest.mark.skipif(
    os.geteuid() != 0 and "CI" not in os.environ,
    reason="Gradescope's scripts add a user, so this needs root. Run the tests with sudo.",
)


class Image:
    """A stand-in for the image that Gradescope builds."""

    def __init__(self, folder, archive):
        self.folder, self.root = folder, folder / "autograder"
        with zipfile.ZipFile(archive) as source:
            assert source.getinfo("run_autograder").external_attr >> 16 & 0o111
            source.extractall(self.root / "source")
        shutil.copytree("/etc", folder / "etc", symlinks=True)
        (folder / "opt").mkdir()
        assert self.run("bash", "/autograder/source/setup.sh") < 2048
        shutil.copy(self.root / "source" / "run_autograder", self.root)
        (self.root / "run_autograder").chmod(0o755)

    def run(self, *command):
        """Run a script, and return the most megabytes that its processes held at once."""
        own = [
            word
            for n in ("autograder", "etc", "opt")
            for word in ("--bind", self.folder / n, f"/{n}")
        ]
        system = [
            word
            for n in ("/usr", "/bin", "/sbin", "/lib", "/lib64")
            for word in ("--ro-bind-try", n, n)
        ]
        # Where the system's Python is not this one's release, uv finds this one or fetches it.
        python = [
            w
            for n in Path(sys.base_prefix).parents[-2::-1]
            for w in ("--perms", "0755", "--dir", n)
        ]
        python += ["--ro-bind", sys.base_prefix, sys.base_prefix]
        mounts = [*system, *own, *python, "--dev", "/dev", "--proc", "/proc"]
        mounts += ["--perms", "1777", "--tmpfs", "/tmp", "--chdir", "/autograder"]
        settings = {"PATH": f"/usr/sbin:/usr/bin:{sys.base_prefix}/bin", "HOME": "/tmp"}
        script = psutil.Popen(
            ["bwrap", "--unshare-pid", "--cap-add", "ALL", *mounts, *command],
            env=os.environ | settings,
        )
        peak = 0
        while script.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in script.children(True)))
            time.sleep(0.05)
        assert script.returncode == 0
        return peak / 2**20

    def grade(self, files):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        for folder in ("submission", "results"):
            (self.root / folder).mkdir(exist_ok=True)
        for name, text in files.items():
            (self.root / "submission" / name).write_text(text)
        assert self.run("/autograder/run_autograder") < 768
        return json.loads((self.root / "results" / "results.json").read_text())


@pytest.fixture(scope="module")
def image(shared_course, tmp_path_factory):
    shutil.copy(COURSE / "solutions" / f"{NAME}.ipynb", shared_course.master_path.parent)
    assert "24 points" in shared_course.do("gradescope", NAME)
    return Image(
        tmp_path_factory.mktemp("image"), shared_course.out.parent / f"{NAME}-autograder.zip"
    )


def notebook(**above):
    """Right answers, with more code below some of them."""
    master = load_master(COURSE, NAME)
    cells = [
        {**cell, "source": f"{model.source}\n{above.get(cell.id[:-7].replace('-', '_'), '')}"}
        if role(cell) == "answer"
        else cell
        for cell, model in zip(master.handout.cells, master.notebook.cells, strict=True)
    ]
    return json.dumps({**master.handout, "cells": cells})


def lost(results):
    assert all("score" in test for test in results["tests"])
    scored = [test for test in results["tests"] if test["max_score"]]
    assert sum(test["max_score"] for test in scored) == 24
    assert {test["visibility"] for test in scored} == {"after_published"}
    return [test["number"] for test in scored if test["score"] < test["max_score"]]


def seen_at_once(results):
    return [test["output"] for test in results["tests"] if test["visibility"] == "visible"]


def test_right_work_gets_full_marks_with_its_helper_file(image):
    files = {"mine.ipynb": notebook(bias="from helpers import bias")}
    results = image.grade(files | {"helpers.py": "def bias(x, f, v): return v.mean() - f(x)"})
    assert lost(results) == [] and seen_at_once(results) == ["No problem found so far."]


def test_what_a_student_sees_at_once_says_nothing_of_the_hidden_tests(image):
    results = image.grade(
        {"a.ipynb": notebook(explore='seen = "a"', left_out="chance_left_out = abs")}
    )
    assert lost(results) == ["2", "5"]
    (visible,) = seen_at_once(results)
    assert "Question 5" in visible and "Question 2" not in visible


def test_students_code_reaches_no_solution_result_or_network(image):
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = [
            "os.listdir('/autograder/source')",
            "open('/autograder/results/results.json', 'a')",
            "open(f'/proc/{os.getppid()}/mem')",
            "open(np.__file__, 'a')",
            f"socket.create_connection({server.getsockname()!r}, timeout=5)",
        ]
        code = "import os, socket\n" + "".join(
            f"try:\n    {attempt}\n    seen = 'a'\nexcept PermissionError:\n    pass\n"
            for attempt in attempts
        )
        results = image.grade(
            {"a.ipynb": notebook(explore=f"del seen\n{code}seen = globals().get('seen', 'b')")}
        )
    assert lost(results) == []


def test_a_memory_hog_costs_one_question_and_is_pointed_out(image):
    hog = "def bias(*_):\n    hoard = []\n    while True: hoard.append(np.ones(10**6))"
    results = image.grade({"a.ipynb": notebook(bias=hog)})
    assert lost(results) == ["8"]
    assert [test["name"] for test in results["tests"] if test["visibility"] == "hidden"]


@pytest.mark.parametrize(
    ("files", "words"), [({"a.pdf": ""}, "No .ipynb"), ({"a.ipynb": "{"}, "damaged")]
)
def test_a_student_is_told_at_once_of_a_file_that_cannot_be_graded(image, files, words):
    results = image.grade(files)
    assert results["score"] == 0 and words in results["output"]
