"""Stand-ins, in the judge's process, for objects and errors that stay in the sandbox."""

import copy
import operator
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

# Other underscored names are never forwarded: NumPy would read `__array_interface__` as an address.
FORWARDED = {
    *("__name__", "__qualname__", "__doc__", "__code__", "__defaults__", "__kwdefaults__"),
    *("__annotations__", "_fields", "_asdict"),
}
KNOWN_PACKAGES = ("builtins", "coursekit", "matplotlib", "numpy", "pandas", "scipy")


class Raised(Exception):
    """Mixed into any error that came from the sandbox, whose words are therefore a student's."""

    doubt = ""


class Remote:
    """An object in the sandbox. Whatever is read from it comes back as plain data.

    It is never compared or combined with a value of the judge's, which would hand that value to
    the student and let their code say that the two are equal.
    """

    def __init__(self, ask: Callable[..., Any], number: int, kind: type) -> None:
        self._ask, self._number, self._kind = ask, number, kind

    def __getattribute__(self, name: str) -> Any:
        if name == "__class__":
            return self._kind  # For `isinstance`.
        if name.startswith("_") and name not in FORWARDED:
            return object.__getattribute__(self, name)
        return self._ask(getattr, self, name)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._ask(list, self))

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        array = self._ask(np.asarray, self)
        if type(array) is not np.ndarray:
            raise TypeError("This is not an array.")
        return np.asarray(array, dtype)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._ask(operator.setitem, self, key, value)

    def __hash__(self) -> int:
        return self._number


class RemoteFunction(Remote):
    """A student's function, or anything else of theirs that can be called."""

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._ask(self, *args, **kwargs)


def _forwarding(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *args: self._ask(function, self, *args)


def _between_remotes(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, other: (
        self._ask(function, self, other) if isinstance(other, Remote) else NotImplemented
    )


_READERS: tuple[Any, ...] = (len, next, bool, int, float, str, repr, abs, round, copy.copy)
for _function in (*_READERS, operator.getitem, operator.neg):
    setattr(Remote, f"__{_function.__name__}__", _forwarding(_function))
for _name in ("add", "sub", "mul", "truediv", "matmul", "eq", "ne", "lt", "le", "gt", "ge"):
    setattr(Remote, f"__{_name}__", _between_remotes(getattr(operator, _name)))


def with_attributes(value: Any, remote: Any) -> Any:
    """A plain value that also has its subclass's attributes, such as a named tuple's fields."""

    def attribute(_: Any, name: str) -> Any:
        if name.startswith("_") and name not in FORWARDED:
            raise AttributeError(name)
        return getattr(remote, name)

    members = {"__getattr__": attribute, "__missing__": lambda _, key: remote[key], "_own": remote}
    return type(type(value).__name__, (type(value),), members)(value)


def known_classes(lineage: list[str], given: dict[str, Any]) -> Iterator[type]:
    """Those of an object's classes that the judge has already. Nothing is imported."""
    for line in lineage:
        module, _, name = str.rpartition(line if type(line) is str else "", ".")
        home = given if module == "__main__" else {}
        if module.split(".")[0] in KNOWN_PACKAGES and module in sys.modules:
            home = {"function": types.FunctionType} | vars(sys.modules[module])
        found: Any = home.get(name)
        if issubclass(type(found), type):
            yield found


def raised(classes: Iterator[type], message: str, doubt: str, may_stop: bool) -> Raised:
    """A student's error, as a class that a check can catch by its usual name."""
    # A stray StopIteration would end a check's loop early, as if it had passed.
    usable = (
        kind
        for kind in classes
        if issubclass(kind, Exception)
        and not issubclass(kind, BaseExceptionGroup)
        and (may_stop or not issubclass(kind, StopIteration))
    )
    base = next(usable, Exception)
    bases = (Raised,) if base is Exception else (base, Raised)
    kind: Any = type(base.__name__, bases, {"__str__": lambda _: message})
    error = kind.__new__(kind)  # Each class has its own arguments, so __init__ is not called.
    error.args, error.doubt = (message,), doubt
    return error
