"""The wording and pictures of density estimates and tests of modes."""

from typing import TYPE_CHECKING, Any

import numpy as np

from coursekit.engine.aliases import Floats
from coursekit.reports.text import listed, number

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def modes(count: int) -> str:
    return f"{count:,} mode{'s' * (count != 1)}"


def estimate(n: int, bandwidth: float, peaks: Floats) -> list[str]:
    places = [number(peak, bandwidth, digits=2) for peak in peaks[:10]]
    places += [f"{len(peaks) - 10:,} more places"] * (len(peaks) > 10)
    return [
        f"Kernel density estimate, from {n:,} observations",
        f"With bandwidth {number(bandwidth)} it has {modes(len(peaks))}, at {listed(places)}.",
    ]


def silverman(n: int, k: int, h: float, counts: Floats) -> dict[str, Any]:
    """The fields of the result that describe Silverman's test."""
    return _setting("silverman", k, h, counts) | {
        "title": f"Silverman's test, from {n:,} observations",
        "label": "critical bandwidth",
        "basis": f"It rests on {len(counts):,} smoothed resamples, of which "
        f"{np.sum(counts > k):,} had more than {modes(k)} at that bandwidth.",
        "notes": (
            "The test is often conservative: a large p-value does not rule out more modes. "
            "But long tails or a flat top can give a small one, so plot the data.",
        ),
    }


def valleys(
    n: int, k: int, h: float, null: Floats | None, fewest: int, step: float | None
) -> dict[str, Any]:
    """The fields that describe the valley test. `step` is the rounding, if there are ties."""
    notes = [
        f"A mode counts only if it holds at least {fewest:,} of the {n:,} values, so strays in a "
        "tail are ignored. A large p-value does not rule out more modes, or smaller ones."
    ]
    if step is not None:
        notes.append(
            f"Tied values were taken as rounded to steps of {step:.3g}, and spread evenly over "
            "one step. Heaps further apart than that can count as modes, so plot the data."
        )
    if null is None:
        basis = f"No bandwidth gives more than {modes(k)} that count{'s' * (k == 1)}."
    else:
        basis = (
            f"It rests on {len(null):,} resamples smoothed with bandwidth {number(h)}, which just "
            f"leaves {modes(k)}. Depths are measured at half that bandwidth, as the square root "
            "of a peak's height less that of the valley's floor."
        )
    return _setting("valleys", k, h, null) | {
        "title": f"Valley test for modes, from {n:,} observations",
        "label": "depth of the valley" if k == 1 else "depth of the extra valley",
        "basis": basis,
        "notes": tuple(notes),
    }


def not_one_column(columns: int) -> str:
    return (
        f"Modes are counted in one column, and this table has {columns}. "
        "Choose one, as in table['thickness']."
    )


def too_few_distinct(distinct: int, k: int) -> str:
    return (
        f"The data have {distinct} distinct value{'s' * (distinct > 1)}, so no bandwidth gives "
        f"more than {modes(k)}. Modes need measurements with more distinct values than that."
    )


def too_few(n: int, k: int, fewest: int) -> str:
    return (
        f"A mode must hold at least {fewest} values, so {n:,} values cannot show more than "
        f"{modes(k)}. The test needs at least {fewest * (k + 1):,}. To count every bump, "
        "use method='silverman'."
    )


def plot_estimate(curve: Any, ax: "Axes | None") -> "Axes":
    from coursekit import plots

    grid = curve.grid
    return plots.density(grid, curve(grid), data=curve.data, modes=curve.modes, ax=ax)


def plot_test(test: Any, ax: "Axes | None") -> "Axes":
    from coursekit import plots

    null = test.null_distribution
    if null is None:
        raise ValueError(f"There is nothing to plot. {test.basis} Try ck.kernel_density.")
    if test.method == "valleys":
        label = test.label.capitalize()
        return plots.null_distribution(null, test.statistic, "greater", label=label, ax=ax)
    label = f"Modes at bandwidth {number(test.statistic)}"
    ax = plots.null_distribution(null, test.modes + 0.5, "greater", label=label, ax=ax)
    # What was observed is a bandwidth, so the line marks the hypothesis instead.
    ax.lines[-1].set_label(f"limit of {modes(test.modes)}")
    ax.locator_params(axis="x", integer=True)
    return plots.legend(ax)


def _setting(method: str, k: int, h: float, null: Floats | None) -> dict[str, Any]:
    return {
        "method": method,
        "modes": k,
        "bandwidth": h,
        "null_distribution": null,
        "alternative": "greater",
        "null_hypothesis": f"the population has {'one mode' if k == 1 else f'at most {k} modes'}",
    }
