"""The sandbox's side of the wall: it makes the calls that the judge asks for.

A student's code can take this program over. It would gain nothing by that, since all that it can
send is an answer, and all that it is sent is the question.
"""

import contextlib
import ctypes
import errno
import io
import json
import os
import pickle
import sys
import threading
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from coursekit.course.homework.running import chance, plain
from coursekit.course.homework.running.session import Session, describe, doubt
from coursekit.course.homework.running.surroundings import Surroundings, recreated

MUTABLE = (np.ndarray, list, dict, set, pd.DataFrame, pd.Series)


class Runner:
    """Answers requests, keeping the objects that cannot cross as plain data."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self.session = Session()
        self._requests, self._replies = requests, replies
        self._kept: dict[int, Any] = {0: self.session}
        self._turn = threading.RLock()
        self._reader = type("Reader", (pickle.Unpickler,), {"persistent_load": self._find})

    def listen(self) -> tuple:
        """Make calls until some other message comes, and return that."""
        while size := int.from_bytes(self._requests.read(8)):
            content = io.BytesIO(self._requests.read(size))
            try:
                kind, *message = self._reader(content).load()
                if kind != "call":
                    return kind, *message
                self._send("value", *self._call(*message))
            except BaseException as error:
                if hasattr(error, "lent_number"):
                    self._send("yours", error.lent_number)
                else:
                    self._send("error", _lineage(error), describe(error), doubt(error))
        os._exit(0)

    def call_back(self, number: int, name: str, args: tuple, kwargs: dict) -> Any:
        """Use something that a check lent."""
        with self._turn:
            self._send("call", number, name, list(args), kwargs)
            kind, *reply = self.listen()
        if kind == "value":
            return reply[0]
        error = reply[0].__new__(reply[0])
        error.lent_number = reply[1]
        raise error

    def _call(self, function: Any, args: tuple, kwargs: dict, around: Surroundings) -> tuple:
        arguments, watch = [*args, *kwargs.values()], around.is_watched
        # A watched function was given copies, so only what it draws from a generator matters.
        states = [self._state(each, watch) for each in arguments]
        with recreated(around) as effects:
            value = function(*args, **kwargs)
        changes = {
            place: each if isinstance(each, MUTABLE) else each._bit_generator.state
            for place, (each, state) in enumerate(zip(arguments, states, strict=True))
            if self._state(each, watch) != state
        }
        return value, changes, effects

    def _state(self, argument: Any, is_copy: bool) -> str | None:
        if isinstance(argument, np.random.Generator | np.random.RandomState):
            return self._encoded(argument._bit_generator.state)  # type: ignore[union-attr]
        return self._encoded(argument) if isinstance(argument, MUTABLE) and not is_copy else None

    def _send(self, *message: Any) -> None:
        line = self._encoded(list(message)).encode()
        if len(line) >= plain.MAX_BYTES:
            raise MemoryError("The result is too large to be checked.")
        self._replies.write(line + b"\n")
        self._replies.flush()

    def _encoded(self, value: Any) -> str:
        return json.dumps(plain.encode(value, self._refer))

    def _refer(self, value: Any) -> list:
        if isinstance(value, Lent):
            return [value._number, True, None]
        self._kept[id(value)] = value
        return [id(value), callable(value), _lineage(value)]

    def _find(self, stand_in: tuple) -> Any:
        kind, key = stand_in
        if kind == "lent":
            return Lent(self, key)
        return self._kept[key] if kind == "yours" else self.session.variables[key]


class Lent:
    """A function or helper object of a check's, which stays with the judge."""

    __name__ = "function"

    def __init__(self, runner: Runner, number: int) -> None:
        self._runner, self._number = runner, number

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._runner.call_back(self._number, "__call__", args, kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._runner.call_back(self._number, name, (), {})

    def __deepcopy__(self, _: dict) -> "Lent":
        return self


def _lineage(value: Any) -> list[str]:
    return [f"{kind.__module__}.{kind.__name__}" for kind in type(value).__mro__]


def _deny_network() -> None:
    """Refuse new sockets to this process and its children, for good."""
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    allow, refuse = 0x7FFF0000, 0x00050000 | errno.EPERM
    rules = ctypes.c_void_p(seccomp.seccomp_init(allow))
    for call in (b"socket", b"io_uring_setup"):
        seccomp.seccomp_rule_add(rules, refuse, seccomp.seccomp_syscall_resolve_name(call), 0)
    if seccomp.seccomp_load(rules):
        raise OSError("the network cannot be closed off")


def limit_memory(size: int, soft: bool = False) -> None:
    """Make this process run out of memory before the computer does."""
    if sys.platform == "linux":
        import resource

        ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
        size = size if ceiling == resource.RLIM_INFINITY else min(size, ceiling)
        resource.setrlimit(resource.RLIMIT_AS, (size, ceiling if soft else size))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Standard input and output, moved to where `input` and `print` do not reach them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1):
        os.dup2(nowhere, stream)
    return pipes


def serve(memory_bytes: int, shares_the_machine: bool) -> None:
    """Answer the requests on standard input, until it closes."""
    if shares_the_machine:
        _deny_network()
        with contextlib.suppress(OSError):  # If memory runs out, end this and not the judge.
            Path("/proc/self/oom_score_adj").write_text("1000")
    limit_memory(memory_bytes)
    runner = Runner(*private_pipes())
    os.dup2(1, 2)
    sys.modules["__main__"] = runner.session.module
    with chance.repeatable():
        runner.listen()
