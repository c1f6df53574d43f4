"""A submission's process, seen from outside: watched, and restarted when a cell brings it down."""

import contextlib
import operator
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from typing import Any

import psutil

from coursekit.course.homework.running import plain
from coursekit.course.homework.running.proxies import Raised
from coursekit.course.homework.running.sandbox import (
    CELLS_OF_TIME,
    IDLE_FACTOR,
    MAX_PROCESSES,
    START_SECONDS,
    Sandbox,
)
from coursekit.course.homework.running.steps import Outcome
from coursekit.course.homework.running.wall import Broken, Wall


def _fatal(error: str, message: str) -> Outcome:
    return Outcome(error, message, doubt=message)


CRASHED = _fatal("Crash", "Python crashed or quit while running this.")
TOO_SLOW = _fatal("Timeout", "This ran past the time limit. Is there a loop that never ends?")
TOO_BIG = _fatal("MemoryError", "This used more memory or processes than the limit allows.")
OUT_OF_TIME = _fatal("OutOfTime", "The notebook had used up all its time before this point.")


class CannotStart(ValueError):
    """No sandbox can be had, for any notebook."""


class Stopped(Exception):
    """The sandbox was lost in the middle of a step. Its argument is the outcome."""


class Kernel:
    """A sandbox within limits. After a fatal step it starts afresh and replays the others."""

    def __init__(self, sandbox: Sandbox, files: dict[str, bytes], given: dict[str, Any]) -> None:
        self.sandbox, self._given = sandbox, given
        self.time_used = 0.0
        self._deadline = time.monotonic() + sandbox.clock_seconds
        self._history: list[tuple] = [("unpack", files)]
        self._process: subprocess.Popen[bytes] | None = None
        self._cleanup = contextlib.ExitStack()
        self._fate: Outcome | None = None
        self._members: list[psutil.Process] = []  # Listing them is too slow to do at every step.

    @property
    def time_left(self) -> float:
        """The share of the notebook's time that is left."""
        by_work = 1 - self.time_used / (CELLS_OF_TIME * self.sandbox.seconds)
        return min(by_work, (self._deadline - time.monotonic()) / self.sandbox.clock_seconds)

    def tell(self, method: str, *args: Any) -> Any:
        """Call one of the session's methods, and again after any restart."""
        with self.step():
            reply = self.session(method, *args)
        self._history.append((method, *args))
        return reply

    def session(self, method: str, *args: Any) -> Any:
        """Call one of the session's methods, inside a step."""
        return self.wall.ask(operator.methodcaller(method, *args), self.wall.session)

    @contextlib.contextmanager
    def step(self) -> Iterator[None]:
        """Use `wall` within a cell's limits. Raises `Stopped` if the sandbox is lost."""
        while self._process is None and self.time_left > 0:
            self._start()
        if self.time_left <= 0:
            raise Stopped(OUT_OF_TIME)
        with self._watched(self.sandbox.seconds):
            yield

    def close(self) -> None:
        """End the process and everything that it started."""
        self._kill()
        self._process, self._members = None, []
        with contextlib.suppress(OSError):  # A request may be stuck in the dead pipe.
            self._cleanup.close()

    def _start(self) -> None:
        keep = self._cleanup.enter_context
        scratch = keep(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        with tempfile.TemporaryFile() as log:
            self._process = keep(self.sandbox.start(scratch, log))
            self.wall = Wall(self._send, self._receive, self._given)
            time_used = self.time_used
            try:
                with self._watched(START_SECONDS):
                    self.session("seed", 1)
                    self._members = self._family()
            except Stopped:
                log.seek(0)
                words = log.read().decode(errors="replace").strip().splitlines() or ["no message"]
                raise CannotStart(
                    f"Python did not start ({words[-1]}). Is --memory too small?"
                ) from None
        self.time_used = time_used
        for position, call in enumerate(self._history):
            try:
                with self._watched(self.sandbox.seconds):
                    self.session(*call)
            except Stopped:
                del self._history[position]
                return

    @contextlib.contextmanager
    def _watched(self, seconds: float) -> Iterator[None]:
        began, (cpu_before, _, _) = time.monotonic(), self._usage()
        done, used, self._fate = threading.Event(), 0.0, None

        def measure() -> None:
            nonlocal used
            cpu, memory, processes = self._usage()
            used = max(used, cpu - cpu_before, (time.monotonic() - began) / IDLE_FACTOR)
            if memory > self.sandbox.memory_mb << 20 or processes > MAX_PROCESSES:
                self._fate = TOO_BIG
            elif not done.is_set() and (used > seconds or time.monotonic() > self._deadline):
                self._fate = TOO_SLOW

        def watch() -> None:
            while not done.wait(0.2) and not self._fate:
                self._members = self._family()
                measure()
            if self._fate:
                self._kill()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        except (Broken, Raised):
            self._fate = self._fate or CRASHED
        finally:
            done.set()
            watcher.join()
            measure()
            self.time_used += used
        if self._fate:
            self.close()
            raise Stopped(self._fate)

    def _send(self, message: bytes) -> None:
        assert self._process and self._process.stdin
        try:
            self._process.stdin.write(len(message).to_bytes(8) + message)
            self._process.stdin.flush()
        except OSError:
            self._fate = self._fate or CRASHED
            raise Broken from None

    def _receive(self) -> bytes:
        assert self._process and self._process.stdout
        line = self._process.stdout.readline(plain.MAX_BYTES)
        if not line.endswith(b"\n"):
            self._fate = self._fate or CRASHED  # Even if a check catches everything.
        return line

    def _kill(self) -> None:
        for process in self._family():
            with contextlib.suppress(psutil.Error):
                process.kill()

    def _family(self) -> list[psutil.Process]:
        with contextlib.suppress(psutil.Error):
            if self._process:
                return self.sandbox.processes(self._process.pid)
        return []

    def _usage(self) -> tuple[float, int, int]:
        """Processor seconds, bytes of memory and number of processes."""
        cpu, memory, count = 0.0, 0, 0
        for process in self._members:
            with contextlib.suppress(psutil.Error), process.oneshot():
                cpu += sum(process.cpu_times()[:4])
                memory += process.memory_info().rss
                count += 1
        return cpu, memory, count
