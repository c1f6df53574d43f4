"""The picture of a test: a null distribution whose shaded area is the p-value."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from coursekit.engine.replicates import Replicates
from coursekit.plots.bins import Limits, bin_edges, draw_bars, note_missing, numbers
from coursekit.plots.distributions import curve_heights, draw_curve, draw_histogram, finish
from coursekit.plots.style import COLORS, axes, hide_y_axis, mark

ALTERNATIVES = ("less", "greater", "two-sided")
TAIL = {"color": COLORS["extreme"], "label": "as extreme", "gid": "tail"}


def null_distribution(
    values: ArrayLike | None,
    observed: float | None,
    alternative: str | None,
    *,
    label: str = "",
    curve: Any = None,
    by_size: bool = False,
    limits: Limits | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a null distribution, and shade what is at least as extreme as ``observed``.

    Give simulated ``values``, a frozen SciPy distribution as ``curve``, or both. ``alternative``
    is "less", "greater", "two-sided", or None for no shading. A two-sided picture shades the
    smaller tail and an equal area on the other side or, with ``by_size``, the simulated values
    that are at least as far from 0.

    >>> ax = null_distribution([-2, -1, -1, 0, 0, 0, 1, 1, 2], 2, "two-sided")
    >>> ax.get_legend_handles_labels()[1]
    ['as extreme', 'observed']
    """
    if alternative is not None and alternative not in ALTERNATIVES:
        raise ValueError(f'alternative={alternative!r} must be "less", "greater" or "two-sided".')
    if values is None and curve is None:
        raise ValueError("There is nothing to draw. Give simulated values, a curve, or both.")
    if observed is None or np.isnan(observed):
        observed, alternative = np.nan, None
    values = None if values is None else numbers(values)
    ax = axes(ax)
    if values is not None:
        _simulated(ax, values, observed, alternative, limits, curve is not None, by_size)
        if curve is not None:
            draw_curve(ax, curve, limits or ax.get_xlim())
    elif hasattr(curve, "pmf"):
        _discrete(ax, curve, observed, alternative)
    else:
        _continuous(ax, curve, observed, alternative, limits)
    if not np.isnan(observed):
        mark(observed, "observed" if np.isfinite(observed) else f"observed: {observed}", ax=ax)
    return finish(ax, label, limits)


def _tail_areas(below: float, above: float, alternative: str) -> tuple[float, float]:
    """How much to shade on the left and on the right."""
    smaller = min(below, above)
    return {"less": (below, 0), "greater": (0, above), "two-sided": (smaller, smaller)}[alternative]


def _shaded(mass: np.ndarray, left: float, right: float) -> np.ndarray:
    """The part of each mass that lies in the first ``left`` or the last ``right`` of the total."""
    before = np.cumsum(mass) - mass
    after = mass.sum() - before - mass
    return np.minimum(mass, np.clip(left - before, 0, mass) + np.clip(right - after, 0, mass))


def _simulated(
    ax: Axes,
    values: np.ndarray,
    observed: float,
    alternative: str | None,
    limits: Limits | None,
    scaled: bool,
    by_size: bool,
) -> None:
    edges = bin_edges(values, limits)
    draw_histogram(ax, values, edges, scaled, color=COLORS["null"])
    ordered = np.sort(values[~np.isnan(values)])
    if alternative is not None and ordered.size:
        if by_size and alternative == "two-sided":
            left, right = _as_far(ordered, -abs(observed))[0], _as_far(ordered, abs(observed))[1]
        else:
            left, right = _tail_areas(*_as_far(ordered, observed), alternative)
        counts = np.histogram(ordered[np.isfinite(ordered)], edges)[0]
        # A bar that the tail only partly fills is split by width, so that the tail has one edge.
        passed = np.sum(ordered < edges[0]) + np.r_[0, np.cumsum(counts)]
        cuts = np.interp([left, len(ordered) - right], passed, edges)
        pieces = np.union1d(edges, cuts)
        bar = np.searchsorted(edges, pieces[:-1], side="right") - 1
        heights = counts / (len(ordered) * np.diff(edges) if scaled else 1)
        in_tail = (pieces[:-1] < cuts[0]) | (pieces[:-1] >= cuts[1])
        draw_bars(ax, heights[bar] * in_tail, pieces, **TAIL)
    note_missing(ax, values, *(limits or edges[[0, -1]]))


def _as_far(values: np.ndarray, observed: float) -> tuple[float, float]:
    """How many values are at most, and at least, the observed one."""
    replicates = Replicates.of(values, observed)
    return len(values) - replicates.above, len(values) - replicates.below


def _discrete(ax: Axes, curve: Any, observed: float, alternative: str | None) -> None:
    x = np.arange(curve.ppf(1e-5), curve.isf(1e-5) + 1)
    mass, edges = curve.pmf(x), np.append(x, x[-1] + 1) - 0.5
    draw_bars(ax, mass, edges, color=COLORS["null"])
    if alternative is not None:
        areas = _tail_areas(mass[x <= observed].sum(), mass[x >= observed].sum(), alternative)
        draw_bars(ax, _shaded(mass, *areas), edges, **TAIL)
    ax.set_ylabel("Probability")


def _continuous(
    ax: Axes, curve: Any, observed: float, alternative: str | None, limits: Limits | None
) -> None:
    # Heavy tails (t with 1 df) are cut short, or the middle would be a sliver.
    far_low, low, high, far_high = curve.ppf([0.0005, 0.05, 0.95, 0.9995])
    reach = 2 * (high - low)
    ends = [max(far_low, low - reach), min(far_high, high + reach)]
    if np.isfinite(observed):
        ends += list(np.clip(observed + reach * np.array([-0.05, 0.05]), *curve.support()))
    start, stop = limits or (min(ends), max(ends))
    grid = np.union1d(np.linspace(start, stop, 200), np.linspace(ends[0], ends[1], 200))

    def fill(first: float, last: float, **style: Any) -> None:
        x = np.clip(grid, first, last) if first < last else grid[:0]
        area = ax.fill_between(x, curve_heights(curve, x), linewidth=0, **style)
        area.sticky_edges.y.append(0)  # type: ignore[union-attr]

    fill(start, stop, color=COLORS["null"])
    ax.plot(grid, curve_heights(curve, grid), color=COLORS["theory"])
    if alternative is not None:
        left, right = _tail_areas(curve.cdf(observed), curve.sf(observed), alternative)
        fill(start, min(stop, curve.ppf(left)), **TAIL)
        fill(max(start, curve.isf(right)), stop, **TAIL | {"label": ""})
    hide_y_axis(ax)
