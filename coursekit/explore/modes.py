"""Chapter 13: how the number of modes depends on the bandwidth."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from coursekit import datasets, plots
from coursekit.engine.aliases import Integers, Seed
from coursekit.engine.batches import as_seed
from coursekit.explore.frame import Choice, Explorer, Slider
from coursekit.methods.modes import count_modes, critical_bandwidth, kernel_density
from coursekit.reports.text import as_label, number

STEPS = np.geomspace(1 / 7, 1.4, 21)  # the slider's bandwidths, as multiples of the critical one


def modes(data: Any = None, *, rng: Seed = 1) -> Explorer:
    """Smooth the modes away, in the data and in a simulated normal sample of the same size.

    With no ``data`` it uses the stamps. Otherwise give one column.

    >>> modes().frame(bandwidth=0.0019).caption
    'At bandwidth 0.0019 the estimate from the data has 7 modes. ... bandwidth of 0.00673.'
    """
    if data is None:
        data = datasets.load("stamps").thickness.rename("Thickness (mm)")
    critical = critical_bandwidth(data)
    x, label = kernel_density(data, critical).data, as_label(getattr(data, "name", None))
    normal = np.random.default_rng(as_seed(rng)).normal(x.mean(), x.std(), len(x))
    samples = {"the data": x, "a simulated normal sample": normal}
    criticals = dict(zip(samples, [critical, critical_bandwidth(normal)], strict=True))
    bandwidths = [float(f"{h:.2g}") for h in critical * STEPS]
    fine = np.union1d(np.geomspace(bandwidths[0], bandwidths[-1], 150), [*bandwidths, critical])
    limits = min(x[0], normal.min()) - critical, max(x[-1], normal.max()) + critical

    @cache
    def staircase(sample: str) -> Integers:
        return np.array([count_modes(samples[sample], h) for h in fine])

    def draw(top: Axes, bottom: Axes, *, bandwidth: float, sample: str) -> str:
        estimate = kernel_density(samples[sample], bandwidth)
        grid, count = estimate.grid, len(estimate.modes)
        top.set_xlim(limits)
        plots.density(
            grid, estimate(grid), data=estimate.data, modes=estimate.modes, label=label, ax=top
        )
        plots.mode_counts(fine, staircase(sample), ax=bottom)
        bottom.plot(bandwidth, count, "o", color=plots.COLORS["extreme"], ms=9)
        highest = max(staircase(each).max() for each in samples)
        bottom.set(xlim=(0, 1.05 * fine[-1]), ylim=(0, highest + 1))
        return (
            f"At bandwidth {bandwidth:g} the estimate from {sample} has {count} "
            f"mode{'s' * (count > 1)}. Getting down to one takes a bandwidth of "
            f"{number(criticals[sample])}."
        )

    controls = {
        "bandwidth": Slider("Bandwidth h", bandwidths, start=bandwidths[6], play=True),
        "sample": Choice("Sample", dict(zip(["data", "simulated normal"], samples, strict=True))),
    }
    predict = "A normal population has one mode. How many will its sample show at the smallest h?"
    return Explorer(draw, controls, predict=predict, panels="A;B")
