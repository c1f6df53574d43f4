"""The judge's side of the wall: calling into the sandbox, and answering its calls back."""

import io
import json
import threading
import types
from collections.abc import Callable
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd

from coursekit.course import ready_made
from coursekit.course.homework.running import plain, proxies, surroundings
from coursekit.course.homework.running.proxies import Remote, RemoteFunction
from coursekit.course.homework.running.steps import ALTERS, JUDGES

JUDGE_MODULE = "__judge__"  # The `__module__` of whatever a given cell or a check defines.


class Broken(BaseException):
    """The sandbox has ended, or has stopped making sense. No `except Exception` hides this."""


class Wall:
    """One conversation with a runner. `send` and `receive` each carry a whole message."""

    def __init__(
        self, send: Callable[[bytes], None], receive: Callable[[], bytes], given: dict[str, Any]
    ) -> None:
        self.session = Remote(self.ask, 0, object)
        self.write_back = True  # Whether a function's changes to its arguments reach the check.
        self.habits: set[str] = set()
        self.answers: list[Any] = []  # The variables that the check was given.
        self._send, self._receive, self._given = send, receive, given
        self._lent: list[Any] = []
        self._errors: list[Exception] = []
        self._turn = threading.RLock()
        self._pickler = type("Pickler", (cloudpickle.Pickler,), {"persistent_id": self._stand_in})

    def ask(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Call a function in the sandbox."""
        # The sandbox does any watching. Here it would only slow the call down.
        with self._turn, ready_made.tracing(None):
            arguments, around = [*args, *kwargs.values()], surroundings.Surroundings()
            if type(function) is RemoteFunction:
                around = surroundings.of_call(arguments)
                if arguments and not any(function is each for each in self.answers):
                    self.habits.add(JUDGES)
            self._tell("call", function, args, kwargs, around)
            while True:
                match self._listen():
                    case ["call", int(number), str(name), list(theirs), dict(named)]:
                        self._serve(number, name, theirs, named)
                    case [
                        "value",
                        value,
                        dict(changes),
                        {"printed": str(), "warned": list()} as effects,
                    ]:
                        surroundings.repeat(effects)
                        self._apply(changes, arguments)
                        return value
                    case ["error", list(lineage), str(message), str(doubt)]:
                        classes = proxies.known_classes(lineage, self._given)
                        raise proxies.raised(classes, message, doubt, function is next)
                    case ["yours", int(number)] if 0 <= number < len(self._errors):
                        raise self._errors[number]
                    case _:
                        raise Broken

    def _tell(self, *message: Any) -> None:
        content = io.BytesIO()
        self._pickler(content).dump(message)
        self._send(content.getvalue())

    def _listen(self) -> Any:
        references: dict = {"reference": self._reference, "subclass": self._subclass}
        try:
            return plain.decode(json.loads(self._receive()), references)
        except Exception:
            raise Broken from None

    def _stand_in(self, value: Any) -> tuple | None:
        """What crosses in place of an object. A check's own code never does."""
        kind = type(value)
        if kind in (str, int, float, bool, bytes, tuple, list, dict):
            return None
        if issubclass(kind, Remote):
            if value._ask != self.ask:
                raise Broken  # It belonged to a sandbox that has since been restarted.
            return "yours", value._number
        if isinstance(own := vars(kind).get("_own"), Remote):
            return self._stand_in(own)
        if issubclass(kind, type) and self._is_given(value):
            return "given", value.__name__
        is_recorder = kind is types.BuiltinMethodType and type(value.__self__) in (list, dict, set)
        is_code = issubclass(kind, type | types.FunctionType) and value.__module__ == JUDGE_MODULE
        is_helper = kind.__module__ == JUDGE_MODULE and not self._is_given(kind)
        if is_recorder or is_code or is_helper:
            self._lent.append(value)
            return "lent", len(self._lent) - 1
        return None

    def _is_given(self, kind: type) -> bool:
        return kind.__module__ == JUDGE_MODULE and self._given.get(kind.__name__) is kind

    def _serve(self, number: int, name: str, args: list, kwargs: dict) -> None:
        """Call something that was lent, or read one of a helper object's public attributes."""
        try:
            lent = self._lent[number]
            if name == "__call__":
                reply = lent(*args, **kwargs)
            elif type(lent).__module__ == JUDGE_MODULE and not name.startswith("_"):
                reply = getattr(lent, name)
            else:
                raise AttributeError(name)
        except Exception as error:
            self._errors.append(error)
            builtin = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
            self._tell("error", builtin, len(self._errors) - 1)
        else:
            self._tell("value", reply)

    def _reference(self, number: int, is_callable: bool, lineage: list | None) -> Any:
        if lineage is None:
            return self._lent[number]
        kind = next(proxies.known_classes(lineage, self._given), object)
        if kind.__module__ == "builtins" and kind is not types.FunctionType:
            kind = object  # Nothing may pass for plain data that is not.
        return (RemoteFunction if is_callable else Remote)(self.ask, int(number), kind)

    def _subclass(self, value: Any, number: int, *_: Any) -> Any:
        if type(value) not in plain.BASES:
            raise Broken
        return proxies.with_attributes(value, Remote(self.ask, int(number), object))

    def _apply(self, changes: dict, arguments: list) -> None:
        """Repeat what a function did to its arguments, as it would in a notebook."""
        for place, old in enumerate(arguments):
            if place not in changes:
                continue
            new = changes[place]
            if type(old) is np.random.Generator or type(old) is np.random.RandomState:
                _advance(old, new)
            elif type(old) is type(new):
                self.habits.add(ALTERS)
                if self.write_back:
                    _replace_contents(old, new)


def _advance(generator: Any, state: Any) -> None:
    bits = generator._bit_generator
    # NumPy checks this kind of state. Others hold an index that it trusts, so are reseeded.
    is_safe = type(bits) is np.random.PCG64
    bits.state = state if is_safe else type(bits)(bits.random_raw()).state


def _replace_contents(old: Any, new: Any) -> None:
    if type(old) in (np.ndarray, list):
        old[:] = new
    elif type(old) in (dict, set):
        old.clear()
        old.update(new)
    elif type(old) in (pd.DataFrame, pd.Series):
        old.__init__(new)
