"""Confinement and limits, tried on this checkout and on a server that the test starts."""

import socket
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from coursekit.course.homework.running import kernel, sandbox
from coursekit.course.homework.running.judge import Judge
from coursekit.course.homework.running.sandbox import PACKAGE, Sandbox
from coursekit.course.homework.running.steps import Step

SOLUTIONS = Path(__file__).parents[3] / "solutions"


def started(**options):
    return closing(Judge(Sandbox(**options), {}, []))


@pytest.mark.parametrize("confined", [True, False])
def test_only_unconfined_code_reaches_outside(confined, tmp_path, monkeypatch):
    monkeypatch.setenv("INSTRUCTOR_SETTING", "private")
    (tmp_path / "grades.csv").write_text("private")
    # These two stand for private paths inside a folder that the sandbox needs.
    folder, file = PACKAGE / "datasets" / "licences", Path(sys.prefix) / "bin" / "pytest"
    server = socket.create_server(("127.0.0.1", 0))
    with server, started(confined=confined, private=(folder, file)) as running:
        attempts = [
            f"assert os.listdir({str(SOLUTIONS)!r})",
            f"assert os.listdir({str(folder)!r})",
            f"assert open({str(file)!r}).read()",
            f"open({str(tmp_path / 'grades.csv')!r}).read()",
            f"open({str(tmp_path / 'new')!r}, 'w')",
            f"assert not os.statvfs({str(PACKAGE)!r}).f_flag & os.ST_RDONLY",
            f"socket.create_connection({server.getsockname()!r}, timeout=5)",
        ]
        assert not running.run(Step("extra", "import os, socket; open('mine', 'w')")).error
        for attempt in attempts:
            assert bool(running.run(Step("extra", attempt)).error) == confined, attempt
        assert running.run(Step("extra", "os.environ['INSTRUCTOR_SETTING']")).error == "KeyError"


def test_limits_hold_and_leave_nothing_running():
    before = set(psutil.Process().children(recursive=True))
    fill = "with open('big', 'wb') as file:\n    for _ in range(101): file.write(bytes(2**20))"
    crowd = "from subprocess import Popen\n[Popen(['sleep', '60']) for _ in range(70)][0].wait()"
    with started() as running:
        running.run(Step("answer", "kept = 1"))
        assert "No space" in running.run(Step("extra", fill)).quoted
        assert running.run(Step("extra", crowd)) == kernel.TOO_BIG
        assert not running.run(Step("check", "assert kept == 1")).error
    assert set(psutil.Process().children(recursive=True)) <= before


def test_waiting_counts_and_the_whole_notebook_has_a_limit(monkeypatch):
    monkeypatch.setattr(kernel, "CELLS_OF_TIME", 1)
    with started(seconds=0.2) as running:
        assert running.run(Step("answer", "import time; time.sleep(60)")) == kernel.TOO_SLOW
        assert running.run(Step("check", "pass")) == kernel.OUT_OF_TIME


def test_without_bubblewrap_the_command_stops_and_says_how_to_go_on(course, monkeypatch):
    course.save(course.notebook(), "s01.ipynb")
    monkeypatch.setenv("PATH", str(course.folder))
    run = course.grade()
    assert run.exit_code == 1 and "--unconfined" in run.output and not course.out.parent.exists()
    assert course.grade("--unconfined").exit_code == 0
    assert course.table()[0]["auto_score"] == "7"


def test_ubuntus_refusal_gets_its_own_remedy(course, monkeypatch, tmp_path):
    (tmp_path / "bwrap").write_text(
        "#!/bin/sh\necho 'bwrap: setting up uid map: denied' >&2; exit 1"
    )
    (tmp_path / "bwrap").chmod(0o755)
    (tmp_path / "restricted").write_text("1\n")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sandbox, "APPARMOR", tmp_path / "restricted")
    course.save(course.notebook(), "s01.ipynb")
    message = course.refuses("grade", "tiny", "inbox")
    assert "uid map" in message and "sudo apparmor_parser -r /etc/apparmor.d/bwrap" in message
