"""A confidence interval is the values that a test does not reject (chapter 11)."""

import math
from collections.abc import Callable

from coursekit.reports.interval import Interval, NoInterval
from coursekit.schemes.nulls import Null
from coursekit.statistics import Statistic

ROUNDING = 1e-12  # so that a p-value of 2 * 25 / 1000 rejects at 0.05
DOUBLINGS = 10
HALVINGS = 14


def last_kept(is_kept: Callable[[float], bool], start: float, step: float, limit: float) -> float:
    """Walk from a value that is kept, in growing steps, and close in on where rejection begins."""
    inside = start
    for doubling in range(DOUBLINGS):
        outside = start + step * 4**doubling
        if is_last := (outside - limit) * step >= 0:
            outside = limit - 1e-6 * (limit - inside)
        if not is_kept(outside):
            break
        if is_last:
            return limit
        inside = outside
    else:
        return limit
    for _ in range(HALVINGS):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if is_kept(middle) else (inside, middle)
    return (inside + outside) / 2


def values_not_rejected(
    null: Null,
    statistic: Statistic | None,
    test: Callable[[Null], tuple[float, bool]],
    level: float,
) -> Interval:
    """`test` gives a claim's p-value, and says whether the data lie high in its null world."""
    label, estimate = _effect(null, statistic)

    def run(value: float) -> tuple[bool, bool]:
        claim = null.at(value)
        assert claim is not None
        p, is_high = test(claim)
        return p > 1 - level + ROUNDING, is_high

    start, step = _some_value_kept(run, estimate, null), 3 * null.scale
    low = last_kept(lambda value: run(value)[0], start, -step, null.lowest)
    high = last_kept(lambda value: run(value)[0], start, step, math.inf)
    if math.isinf(low) and math.isinf(high):
        raise NoInterval(
            "There is no interval: at this level the test rejects no effect, however large. There "
            "are too few arrangements or reps, or the statistic does not respond to a shift."
        )
    is_open = math.isinf(low) or math.isinf(high)
    notes = ("It is open at one end. A two-sided test of enough data gives both.",) * is_open
    name = "the values that the test does not reject"
    return Interval(float(low), float(high), level, "test", name, float(estimate), label, notes)


def _effect(null: Null, statistic: Statistic | None) -> tuple[str, float]:
    """The parameter that the interval is for, and its estimate."""
    follows = (
        statistic is None or statistic.is_custom or statistic.about and not statistic.is_binary
    )
    effects = null.effects() if follows else {}
    if not effects or null.at(next(iter(effects.values()))) is None:
        raise NoInterval(
            "There is no interval: this test is not about one shift, slope or mean. "
            "For the interval of its statistic, use ck.bootstrap."
        )
    label, estimate = next(iter(effects.items()))
    if statistic and statistic.about in ("median", "centre"):
        return statistic.label, statistic.of(null.data)
    if statistic and statistic.is_custom and not null.value:
        return f"shift or slope, here estimated by the {label}", estimate
    return label, estimate


def _some_value_kept(run: Callable[[float], tuple[bool, bool]], start: float, null: Null) -> float:
    """The estimate, unless the test's statistic tells another story, as a median may."""
    reach = null.scale * 4**5
    below, above, side_below = max(start - reach, null.lowest), start + reach, None
    for _ in range(2 * HALVINGS):
        is_kept, side = run(start)
        if is_kept:
            return start
        side_below = run(below + 1e-6 * (start - below))[1] if side_below is None else side_below
        below, above = (start, above) if side == side_below else (below, start)
        start = (below + above) / 2
    raise NoInterval(
        "There is no interval: the test rejects every shift, so the data differ from the null "
        "hypothesis in some other way. For the interval of its statistic, use ck.bootstrap."
    )
