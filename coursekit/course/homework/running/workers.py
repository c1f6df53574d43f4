"""Judges in processes of their own: one for each core, each scoring a notebook at a time.

A check works on whatever numbers a student returns, so it too can hang or run out of memory.
"""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

import psutil

from coursekit.course.homework.running.sandbox import ENVIRONMENT, PACKAGE, Sandbox
from coursekit.course.homework.running.steps import Job, Score, Verdict

JUDGE_BYTES = 8 * 2**30
RUNS_OF_A_NOTEBOOK = 3  # Two rehearsals at the most, and the run that counts.
LOST = "The check itself crashed or ran out of time on this notebook."


class Judges:
    """Scores jobs side by side. The processes start at once, and end when this is closed."""

    def __init__(self, sandbox: Sandbox, count: int) -> None:
        self.sandbox, self._count = sandbox, count
        self._all: list[subprocess.Popen[bytes]] = []
        self._idle: queue.Queue[subprocess.Popen[bytes]] = queue.Queue()
        self._closed = False
        for _ in range(min(count, 2)):
            self._idle.put(self._start())

    def score(self, job: Job) -> tuple[Verdict, Verdict | None]:
        """What `scoring.score` returns for one job."""
        try:
            judge = self._idle.get_nowait()
        except queue.Empty:
            judge = self._start()
        assert judge.stdin and judge.stdout
        patience = RUNS_OF_A_NOTEBOOK * self.sandbox.clock_seconds + 60
        alarm = threading.Timer(patience, _kill, [judge])
        alarm.daemon = True
        alarm.start()
        try:
            pickle.dump((job, self.sandbox), judge.stdin)
            judge.stdin.flush()
            reply = pickle.load(judge.stdout)  # From a judge, which runs no student's code.
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            if self._closed:
                raise InterruptedError from None
            return _lost(job, LOST)
        finally:
            alarm.cancel()
        self._idle.put(judge)
        if isinstance(reply, Exception):
            raise reply
        return reply

    def score_all(self, jobs: Mapping[str, Job]) -> Iterator[tuple[str, Verdict]]:
        """Each key with its verdict, as they finish."""
        pool = ThreadPoolExecutor(self._count)
        try:
            running = {pool.submit(self.score, job): key for key, job in jobs.items()}
            for done in as_completed(running):
                yield running[done], done.result()[0]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def close(self) -> None:
        """End the judges and their sandboxes."""
        self._closed = True
        for judge in self._all:
            _kill(judge)
            with contextlib.suppress(OSError), judge:
                pass

    def _start(self) -> subprocess.Popen[bytes]:
        if self._closed:
            raise InterruptedError
        start = f"import sys; sys.path.append({str(PACKAGE.parent)!r}); import {__name__} as w"
        judge = subprocess.Popen(
            [sys.executable, "-P", "-c", f"{start}; w.serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ENVIRONMENT | {"PATH": os.environ.get("PATH", "")},
            start_new_session=True,  # So that Ctrl-C is not taken for a student's crash.
        )
        self._all.append(judge)
        return judge


def _lost(job: Job, doubt: str) -> tuple[Verdict, None]:
    return Verdict(dict.fromkeys(job.models, Score(False, LOST, doubt))), None


def _kill(judge: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(psutil.Error):
        if judge.poll() is None:
            for process in [psutil.Process(judge.pid), *psutil.Process(judge.pid).children(True)]:
                with contextlib.suppress(psutil.Error):
                    process.kill()


def serve() -> None:
    """Score each job on standard input, until it closes."""
    from coursekit.course.homework.running import kernel, runner, scoring

    requests, replies = runner.private_pipes()
    os.dup2(1, 2)
    while requests.peek(1):  # type: ignore[attr-defined]
        job, sandbox = pickle.load(requests)
        runner.limit_memory(JUDGE_BYTES + (sandbox.memory_mb << 20), soft=True)
        sys.path.append("")  # For a module of the instructor's, beside the master.
        known = set(sys.modules)
        try:
            reply: Any = scoring.score(job, sandbox)
        except (kernel.CannotStart, OSError) as error:
            reply = error
        except Exception as error:  # No notebook may keep the others from being graded.
            reply = _lost(job, f"{LOST} {error!r:.200}")
        sys.path.remove("")
        for name in set(sys.modules) - known:
            path = name.replace(".", "/")
            if {f"{path}.py", f"{path}/__init__.py"} & set(job.master_files):
                del sys.modules[name]
        if plots := sys.modules.get("matplotlib.pyplot"):
            plots.close("all")
        pickle.dump(reply, replies)
        replies.flush()
