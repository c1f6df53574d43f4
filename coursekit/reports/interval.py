"""The result of every interval method."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from coursekit.engine.aliases import Value
from coursekit.reports.text import Result, as_label, number, percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class NoInterval(ValueError):
    """These data cannot support this interval.

    >>> import coursekit as ck
    >>> try:
    ...     ck.bootstrap([5, 5, 5, 5], statistic="mean").interval()
    ... except ck.NoInterval:
    ...     print("Constant data give no interval.")
    Constant data give no interval.
    """


@dataclass(frozen=True, eq=False, repr=False)
class Interval(Result):
    """A confidence interval, with its `low` and `high` ends, `level` and `method`.

    >>> import coursekit as ck
    >>> interval = ck.bootstrap([1] * 3 + [0] * 17, statistic="prop").interval()
    >>> low, high = interval
    >>> interval.method, 0.3 in interval
    ('wilson', True)
    """

    low: Value
    high: Value
    level: float
    method: str
    method_name: str  # as it reads in a sentence
    estimate: Value
    label: str
    notes: tuple[str, ...] = ()
    outputs: tuple[str, ...] | None = None

    def __iter__(self) -> Iterator[Value]:
        return iter((self.low, self.high))

    def __len__(self) -> int:
        return 2

    def __getitem__(self, index: int) -> Value:
        return (self.low, self.high)[index]

    def __contains__(self, value: float) -> bool:
        return bool(np.all((self.low <= value) & (value <= self.high)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Interval):
            return NotImplemented
        same_kind = (self.level, self.method) == (other.level, other.method)
        return same_kind and np.array_equal([*self], [*other])

    @property
    def width(self) -> Value:
        """The distance between the ends."""
        return self.high - self.low

    def sentences(self) -> list[str]:
        """The interval and any cautions, in words."""
        lines = []
        ends = np.atleast_1d(self.low), np.atleast_1d(self.high)
        for name, low, high in zip(self.outputs or [None], *ends, strict=True):
            if np.isnan(low):
                continue  # A note says why.
            scale = (high - low) / 4
            lines.append(
                f"A {percent(self.level)} confidence interval{f' for {name}' if name else ''} runs "
                f"from {number(low, scale)} to {number(high, scale)} ({self.method_name})."
            )
        return [*lines, *self.notes]

    def summary(self) -> list[str]:
        return [f"Confidence interval for the {self.label}", *self.sentences()]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the interval as a line, with the estimate marked on it."""
        from coursekit import plots

        values = map(np.atleast_1d, (self.estimate, self.low, self.high))
        names = self.outputs or [f"{percent(self.level)} interval"]
        return plots.estimates(*values, names=names, label=as_label(self.label), ax=ax)


def each_or_refusal(answer: Callable[[Any], Any], outputs: Iterable[Any]) -> list[Any]:
    """Each output's answer, or its refusal. It is raised only if every output is refused."""
    found: list[Any] = []
    for output in outputs:
        try:
            found.append(answer(output))
        except NoInterval as refusal:
            found.append(refusal)
    if all(isinstance(each, NoInterval) for each in found):
        raise found[0]
    return found


def side_by_side(found: list[Any], estimate: Value, label: str, names: tuple[str, ...]) -> Interval:
    """One interval with an end for each output, which is NaN for any that was refused."""
    given = [each for each in found if isinstance(each, Interval)]
    low, high = np.array([[*each] if each in given else [np.nan] * 2 for each in found]).T
    notes = [f"For {name}: {x}" for name, x in zip(names, found, strict=True) if x not in given]
    notes += dict.fromkeys(note for each in given for note in each.notes)
    method = ", ".join(dict.fromkeys(each.method for each in given))
    method_name = "; ".join(dict.fromkeys(each.method_name for each in given))
    return Interval(
        low, high, given[0].level, method, method_name, estimate, label, (*notes,), names
    )
