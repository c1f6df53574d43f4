"""The checks that homework notebooks run. This module holds no answers.

A check that finds a problem raises `CheckFailed` with a hint. A simulated answer is compared
with a `Band`: the range in which a correct simulation lands, whatever its seed.

>>> from coursekit.course import checks
>>> checks.close(0.515, checks.proportion_band(0.5, reps=2000), "Count the heads.")
"""

import copy
import random
from collections.abc import Callable, Iterable, Mapping
from math import floor, isfinite, log10, sqrt
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from coursekit.course import ready_made

# The chance of a correct answer falling off one end of a band. A check may use up to
# twenty bands and still fail a correct answer less than once in 10,000 times.
TAIL = 1e-6
UNFINISHED = "Replace `raise NotImplementedError()` with your code."
ROUNDED = "This is close, but not right. If you rounded it, keep all its digits."
_Z = float(-special.ndtri(TAIL))


class CheckFailed(AssertionError):
    """An answer is not right yet. The message is a hint, and then what was found, if given.

    Feedback on a hidden test leaves out what was found, since that could repeat hidden data.

    >>> print(CheckFailed("Draw with replacement."))
    Draw with replacement.
    """

    def __str__(self) -> str:
        return " ".join(map(str, self.args))

    def _render_traceback_(self) -> list[str]:
        # Jupyter shows this in place of a traceback through code the student did not write.
        return [f"Not yet. {self}"]


class Band(NamedTuple):
    """The range in which a correct answer lies.

    >>> Band(1.5, 2.5).high
    2.5
    """

    low: float
    high: float


Mistakes = Mapping[str, float | Band]


def require(condition: object, hint: str) -> None:
    """Fail with the hint unless the condition holds.

    >>> require(len([4, 7]) == 2, "Return two values.")
    """
    if not condition:
        raise CheckFailed(hint)


def passed() -> None:
    """Tell the student that the visible checks are over.

    >>> passed()
    No problem found so far. More checks may run when this is graded.
    """
    print("No problem found so far. More checks may run when this is graded.")


def number(value: Any) -> float:
    """The answer as one finite float.

    >>> number(np.int64(3))
    3.0
    """
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    if not isinstance(value, Real):
        raise CheckFailed("Expected one number.", f"This is a {value.__class__.__name__}.")
    result = float(value)
    require(isfinite(result), f"Expected a finite number, not {result}.")
    return result


def array(values: Any, length: int | None = None, hint: str = "") -> np.ndarray:
    """The answer (a list, tuple, array or Series) as finite floats; `hint` is for a wrong length.

    >>> array((1, 2), length=2)
    array([1., 2.])
    """
    try:
        result = np.array(list(values), dtype=float)
    except (TypeError, ValueError):
        found = f"This is a {values.__class__.__name__}."
        raise CheckFailed("Expected several numbers.", found) from None
    if result.ndim != 1:
        raise CheckFailed("Expected one row of numbers.", f"These have the shape {result.shape}.")
    if length not in (None, len(result)):
        counts = f"Expected {length} numbers.", f"There are {len(result)}."
        raise CheckFailed(hint) if hint else CheckFailed(*counts)
    require(np.isfinite(result).all(), "Some of the values are NaN or infinite.")
    return result


def close(value: Any, expected: float | Band, hint: str, mistakes: Mistakes | None = None) -> None:
    """Require a number to equal `expected` to six figures, or to lie in a band.

    A right answer may be rounded to four figures, or above 1 to two decimal places.
    `mistakes` maps a hint to the value or band that its mistake gives. It is consulted only
    for a wrong answer, so it can never fail a right one.

    >>> close(4.0, 2.0, "Check the formula.", {"That is the variance.": 4.0})
    Traceback (most recent call last):
    coursekit.course.checks.CheckFailed: That is the variance.
    """
    if not _matches(number(value), expected):
        avoid(value, mistakes or {})
        _require_only_rounded(number(value), expected, hint)


def avoid(value: Any, mistakes: Mistakes) -> None:
    """Require a number that is none of the known mistakes, without showing the right one.

    >>> avoid(2.0, {"That is the variance.": 4.0})
    """
    found = number(value)
    for hint, wrong in mistakes.items():
        require(not _matches(found, wrong), hint)


def choice(
    answer: Any, options: Iterable[str], key: str = "", why_not: Mapping[str, str] | None = None
) -> None:
    """Require one of the options. Only a hidden test gives the `key` and the hints `why_not`.

    >>> choice("B", "abc")
    """
    options = list(options)
    picked = str(answer).strip(" ().").lower()
    listed = ", ".join(f'"{option}"' for option in options)
    require(picked in [option.lower() for option in options], f"Answer with one of {listed}.")
    hints = {option.lower(): hint for option, hint in (why_not or {}).items()}
    require(key.lower() in ("", picked), hints.get(picked, "That is not the best option."))


def by_hand(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Call a student's function on copies of the arguments, refusing ready-made methods.

    >>> by_hand(sum, [1, 2])
    3
    """
    __tracebackhide__ = True  # Jupyter then shows a student only their own lines.
    # Functions and generators are not copied, so a check can record what is done with them.
    args = tuple(a if callable(a) or hasattr(a, "bit_generator") else copy.copy(a) for a in args)
    try:
        with ready_made.watching() as borrowed:
            result = function(*args, **kwargs)
    except NotImplementedError:
        raise CheckFailed(UNFINISHED) from None
    require(not borrowed, "Write this one yourself in NumPy, without coursekit or SciPy's version.")
    require(result is not None, "Your function returns nothing. Is `return` missing?")
    return result


def generator() -> np.random.Generator:
    """A new generator to hand to a student's function. The grader makes it repeatable.

    >>> 0 <= generator().random() < 1
    True
    """
    return np.random.default_rng(random.getrandbits(64))


def mean_band(reference: ArrayLike, reps: int) -> Band:
    """Where the mean of `reps` replicates lands, given many more from a correct simulation.

    >>> mean_band(np.tile([-1, 1], 50_000), reps=1000)
    Band(low=-0.151..., high=0.151...)
    """
    values = _reference(reference, reps)
    centre, spread = float(values.mean()), float(values.std())
    if spread == 0:
        return Band(centre, centre)
    error = spread * sqrt(1 / reps + 1 / len(values))
    # A mean keeps some of its terms' skew, so its long tail is read from a gamma curve.
    skew = float(np.mean(((values - centre) / spread) ** 3)) / sqrt(reps)
    shape = 4 / max(skew**2, 1e-8)
    long_tail = float(special.gammainccinv(shape, TAIL) - shape) / sqrt(shape)
    below, above = (_Z, long_tail) if skew > 0 else (long_tail, _Z)
    return Band(centre - below * error, centre + above * error)


def sd_band(reference: ArrayLike, reps: int) -> Band:
    """Where the SD of `reps` replicates lands, whether it divides by `reps` or `reps - 1`.

    >>> sd_band(np.random.default_rng(1).normal(size=100_000), reps=2000)
    Band(low=0.9..., high=1.0...)
    """
    values = _reference(reference, reps)
    low, high = mean_band((values - values.mean()) ** 2, reps)
    # Centring on the replicates' own mean takes up to z squared / reps off the variance.
    low -= float(values.var()) * _Z**2 / reps
    return Band(sqrt(max(low, 0)), sqrt(high * reps / (reps - 1)))


def quantile_band(reference: ArrayLike, q: float, reps: int) -> Band:
    """Where quantile `q` of `reps` replicates lands, by any rule of interpolation.

    >>> quantile_band(np.linspace(0, 1, 100_001), 0.5, reps=2000)
    Band(low=0.44..., high=0.55...)
    """
    values = _reference(reference, reps)
    n = 1 / (1 / reps + 1 / len(values))
    # The share of any distribution below its k-th smallest of n draws is Beta(k, n + 1 - k).
    first, last = max(q * n - 1, 1), min(q * n + 2, n)
    low = special.betaincinv(first, n + 1 - first, TAIL)
    high = special.betainccinv(last, n + 1 - last, TAIL)
    if min(low, 1 - high) * len(values) < 10:
        raise ValueError(f"Quantile {q} is too far out to check fairly. Ask for more replicates.")
    return Band(
        float(np.quantile(values, low, method="lower")),
        float(np.quantile(values, high, method="higher")),
    )


def proportion_band(p: float, reps: int, reference_reps: int | None = None) -> Band:
    """Where a simulated probability lands, as b / B or as (b + 1) / (B + 1).

    Give `reference_reps` if `p` was itself simulated.

    >>> proportion_band(0.01, reps=1000)
    Band(low=0.0, high=0.03...)
    """
    # The reference's own error is allowed for by acting as if there were fewer replicates.
    n = reps if reference_reps is None else int(1 / (1 / reps + 1 / reference_reps))
    # Exact binomial tails, which are lopsided near 0 and 1.
    chance_at_most = special.bdtr(np.arange(n + 1), n, p)
    fewest, most = np.searchsorted(chance_at_most, [TAIL, 1 - TAIL]).tolist()
    return Band(max(fewest - 1, 0) / n, min(most + 2, n) / n)


def _matches(value: float, expected: float | Band) -> bool:
    low, high = expected if isinstance(expected, tuple) else (expected, expected)
    return bool(low - 1e-6 * abs(low) - 1e-12 <= value <= high + 1e-6 * abs(high) + 1e-12)


def _require_only_rounded(value: float, expected: float | Band, hint: str) -> None:
    low, high = expected if isinstance(expected, tuple) else (expected, expected)
    nearest = float(min(max(value, low), high))
    # The numbers of decimal places at which the right answer would be written as this one.
    places = [count for count in range(12) if value and round(nearest, count) == value]
    enough = 1 if abs(value) >= 100 else 2 if abs(value) >= 1 else 3 - floor(log10(abs(value) or 1))
    if places and places[-1] >= enough:
        return
    # With fewer figures it may as well be a near miss, such as 60/100 for 61/101.
    is_near = places and (places[-1] >= 2 or abs(value - nearest) < 0.05 * abs(nearest))
    raise CheckFailed(ROUNDED if is_near else hint)


def _reference(reference: ArrayLike, reps: int) -> np.ndarray:
    values = np.asarray(reference, dtype=float)
    if reps < 100 or values.ndim != 1 or len(values) < 4 * reps:
        raise ValueError(
            f"A band needs reps of 100 or more, and a row of four times as many reference "
            f"replicates. This one has reps={reps} and a reference of shape {values.shape}."
        )
    return values
