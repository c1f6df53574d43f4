"""Chapter 12: the size and power of three tests, as skew, spread and sample sizes change.

`power_study` runs one test at a time, and would take seconds over each picture. Here all the
experiments are tested at once, and every spread and effect reuses the same resamples.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import stats

from coursekit import plots
from coursekit.engine.aliases import Floats, Seed
from coursekit.engine.batches import as_seed
from coursekit.explore.frame import Choice, Explorer, Slider
from coursekit.explore.inputs import varying_column

SAMPLES, REPS, ALPHA = 4000, 99, 0.05
TESTS = ["shifted diff.", "shifted t", "Student's t"]
EFFECTS = [0, 0.5, 1, 1.5]  # differences in means, in units of the groups' root mean square SD
RATIOS = {"1/3": 1 / 3, "1": 1, "1.5": 1.5, "3": 3}
DESIGNS = {"7 and 9": (7, 9), "10 and 30": (10, 30), "30 and 30": (30, 30)}

Shape = Callable[[np.random.Generator, tuple[int, int]], Floats]  # draws with mean 0 and SD 1


def power(data: Any = None, *, rng: Seed = 1) -> Explorer:
    """Compare the size and power of three upper-tailed tests of two means, at level 0.05.

    With no ``data`` the populations are normal, gamma (skewness 1) or exponential. Give one
    column to compare its shape with the normal.

    >>> power().frame(ratio="3", n="10 and 30").caption
    "Sizes in 4,000 simulated experiments: 0.0... Student's t test (Monte Carlo error..."
    """
    seed = as_seed(rng)
    shapes: dict[str, Shape] = {"normal": np.random.Generator.standard_normal}
    if data is None:
        shapes |= {"skewed": partial(_gamma, 4), "very skewed": partial(_gamma, 1)}
    else:
        shapes = {"your data": _like(data)} | shapes

    @cache
    def group(shape: str, n: int, which: int) -> _Groups:
        return _simulate(shapes[shape], n, np.random.default_rng([seed, n, which]))

    def draw(top: Axes, bottom: Axes, *, shape: str, ratio: float, n: tuple[int, int]) -> str:
        rates = _rejection_rates(group(shape, n[0], 0), group(shape, n[1], 1), ratio)
        errors = np.sqrt(rates * (1 - rates) / SAMPLES)
        _draw_sizes(top, rates[:, 0], errors[:, 0])
        _draw_power(bottom, rates, errors)
        raw, studentized, student = rates[:, 0]
        return (
            f"Sizes in {SAMPLES:,} simulated experiments: {raw:.3f} for the shifted difference, "
            f"{studentized:.3f} for shifted t and {student:.3f} for Student's t test "
            f"(Monte Carlo error up to {errors[:, 0].max():.3f})."
        )

    controls = {
        "shape": Choice("Populations", list(shapes)),
        "ratio": Slider("SD of z ÷ SD of y", RATIOS, start="1"),
        "n": Choice("Sizes of z and y", DESIGNS),
    }
    predict = "Which test keeps its size when the small group is noisy? Will it survive skew too?"
    return Explorer(draw, controls, predict=predict, panels="A;B", height=5.2)


def _gamma(k: float, rng: np.random.Generator, size: tuple[int, int]) -> Floats:
    return (rng.gamma(k, size=size) - k) / np.sqrt(k)


def _like(data: Any) -> Shape:
    x = varying_column(data)
    return lambda rng, size: rng.choice((x - x.mean()) / x.std(), size)


@dataclass(frozen=True)
class _Groups:
    """One group in every experiment. Row 0 is the sample; the rest are its shifted resamples."""

    n: int
    means: Floats
    variances: Floats


def _simulate(shape: Shape, n: int, rng: np.random.Generator) -> _Groups:
    samples = shape(rng, (n, SAMPLES))
    shifted, each = samples - samples.mean(axis=0), np.arange(SAMPLES)
    summaries = [(samples.mean(axis=0), samples.var(axis=0, ddof=1))]
    for _ in range(REPS):
        drawn = shifted.take(rng.integers(n, size=samples.shape) * SAMPLES + each)
        summaries.append((drawn.mean(axis=0), drawn.var(axis=0, ddof=1)))
    return _Groups(n, *np.stack(summaries, axis=1))


def _rejection_rates(z: _Groups, y: _Groups, ratio: float) -> Floats:
    """A row for each test, and a column for each effect, when z is stretched by `ratio`."""
    differences = ratio * z.means - y.means
    errors = np.sqrt(ratio**2 * z.variances / z.n + y.variances / y.n)
    # Shifting removes any effect from the resamples, so only the observed difference moves.
    observed = differences[0] + np.sqrt((ratio**2 + 1) / 2) * np.array(EFFECTS)[:, np.newaxis]
    z_sd, y_sd = ratio * np.sqrt(z.variances[0]), np.sqrt(y.variances[0])
    with np.errstate(divide="ignore", invalid="ignore"):  # tied data can leave no spread
        p_values = [
            _upper_tail(differences[1:], observed),
            _upper_tail(differences[1:] / errors[1:], observed / errors[0]),
            stats.ttest_ind_from_stats(observed, z_sd, z.n, 0, y_sd, y.n, alternative="greater")[1],
        ]
    return np.mean(np.array(p_values) <= ALPHA, axis=-1)


def _upper_tail(null: Floats, observed: Floats) -> Floats:
    less_extreme = np.sum(null[:, np.newaxis] < observed - 1e-9, axis=0)
    return (REPS - less_extreme + 1) / (REPS + 1)


def _draw_sizes(ax: Axes, sizes: Floats, errors: Floats) -> None:
    plots.rates(sizes, errors, TESTS, ALPHA, label="Size", ax=ax)
    ax.set_xlim(0, max(0.2, 1.1 * sizes.max()))
    ax.locator_params(axis="x", nbins=4)


def _draw_power(ax: Axes, rates: Floats, errors: Floats) -> None:
    names, nominal = np.repeat(TESTS, len(EFFECTS)), np.full(rates.size, ALPHA)
    ax.set(ylim=(0, 1.02), yticks=[0, 0.5, 1])
    labels = "True difference in means (SDs)", "Power"
    plots.rate_curves(
        EFFECTS * len(TESTS), rates.ravel(), errors.ravel(), names, nominal, labels=labels, ax=ax
    )
    ax.lines[-1].set_label("")  # the panel above names the nominal level
    plots.legend(ax)
