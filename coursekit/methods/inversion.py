"""A confidence interval is the values that a test does not reject (chapter 11)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import cloudpickle
import numpy as np

from coursekit.reports.interval import Interval, NoInterval
from coursekit.schemes.nulls import Null
from coursekit.statistics import Statistic

ROUNDING = 1e-12  # so that a p-value of 2 * 25 / 1000 rejects at 0.05
MOST_STEPS = 10


def last_kept(
    is_kept: Callable[[float], bool], start: float, step: float, limit: float, halvings: int
) -> float:
    """Walk from a value that is kept, in growing steps, and close in on where rejection begins."""
    inside = start
    for k in range(MOST_STEPS):
        outside = start + step * 4**k
        if is_past_limit := (outside - limit) * step >= 0:
            outside = limit + 1e-6 * (inside - limit)
        if not is_kept(outside):
            for _ in range(halvings):
                middle = (inside + outside) / 2
                inside, outside = (middle, outside) if is_kept(middle) else (inside, middle)
            return (inside + outside) / 2
        if is_past_limit:
            break
        inside = outside
    return limit


@dataclass(frozen=True)
class Inversion:
    """A test that can be run again, on the same draws, with other values for its claim."""

    null: Null
    statistic: Statistic | None
    test: Callable[[Null], tuple[float, bool]]  # the p-value, and whether the data lie high
    is_exact: bool

    def interval(self, level: float) -> Interval:
        def is_kept(value: float) -> bool:
            return self._test_at(value)[0] > 1 - level + ROUNDING

        label, estimate = self._effect()
        start = estimate if is_kept(estimate) else self._value_that_fits_best(estimate)
        if start != estimate and not is_kept(start):
            raise NoInterval(
                "There is no interval: the test rejects every shift, so the data differ from the "
                "null hypothesis in another way. For its statistic's interval, use ck.bootstrap."
            )
        # Random draws blur each end by about a hundredth of the width, so stop sooner for them.
        step, halvings = 3 * self.null.scale, 16 if self.is_exact else 9
        low = last_kept(is_kept, start, -step, self.null.lowest, halvings)
        high = last_kept(is_kept, start, step, math.inf, halvings)
        if math.isinf(low) and math.isinf(high):
            raise NoInterval(
                "There is no interval: at this level the test rejects no effect, however large. "
                "It has too few arrangements or reps. Lower the level, or collect more data."
            )
        is_open = math.isinf(low) or math.isinf(high)
        notes = ("It is open at one end. A two-sided test of enough data gives both.",) * is_open
        name = "the values that the test does not reject"
        if not low <= estimate <= high:
            label, estimate = "shift", start
        return Interval(float(low), float(high), level, "test", name, float(estimate), label, notes)

    def _test_at(self, value: float) -> tuple[float, bool]:
        claim = self.null.at(value)
        assert claim is not None
        return self.test(claim)

    def _effect(self) -> tuple[str, float]:
        """The parameter that the interval is for, and its estimate."""
        null, theta = self.null, self.statistic
        has_one = theta is None or theta.is_custom or (theta.about and not theta.is_binary)
        effects = null.effects() if has_one else {}
        label, estimate = next(iter(effects.items()), ("", 0.0))
        moved = label and null.at(estimate + 9 * null.scale)
        if moved and theta and theta.is_custom:  # A ratio of variances, say, ignores a shift.
            has_one = not np.isclose(theta.of(moved.data), theta.of(null.data), rtol=1e-9, atol=0)
        if not (moved and has_one):
            raise NoInterval(
                "There is no interval: this test is not about one shift, slope or mean. "
                "For the interval of its statistic, use ck.bootstrap."
            )
        if theta and theta.about in ("median", "centre"):
            return theta.label, theta.of(null.data)
        if theta and theta.is_custom and not null.value:
            return f"shift or slope, here estimated by the {label}", estimate
        return label, estimate

    def _value_that_fits_best(self, near: float) -> float:
        """Where the statistic lies in the middle of its null distribution."""
        reach = self.null.scale * 4**4
        below, above = max(near - reach, self.null.lowest + 1e-6 * abs(near)), near + reach
        side = self._test_at(below)[1]
        return last_kept(lambda x: self._test_at(x)[1] == side, below, 2 * reach, above, 14)

    def __reduce__(self) -> Any:
        # Plain pickle cannot save a lambda, and a test's result should not depend on that.
        return _restored, (cloudpickle.dumps(vars(self)),)


def _restored(packed: bytes) -> Inversion:
    return Inversion(**cloudpickle.loads(packed))
