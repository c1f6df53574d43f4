"""The simulated populations of the calibration. Each is `draw(n, rng)`, or a SciPy distribution."""

import numpy as np
import pandas as pd
from scipy import signal, special, stats

NORMAL, SKEWED, HEAVY = stats.norm(), stats.expon(), stats.t(5)
SHAPES = {"normal": NORMAL, "heavy-tailed": HEAVY, "skewed": SKEWED}


def centred(shape, scale=1):
    """Draws with mean 0 and this SD."""
    mean, sd = shape.mean(), shape.std()
    return lambda n, rng: scale * (shape.rvs(n, random_state=rng) - mean) / sd


def line(shape, fanned=False, slope=0.6):
    """Pairs with this slope. Unless they fan out, a slope of 0.6 is their correlation too."""
    draw = centred(shape)

    def pairs(n, rng):
        x, errors = draw(2 * n, rng).reshape(2, n)
        return np.column_stack([x, slope * x + 0.8 * errors * (np.abs(x) if fanned else 1)])

    return pairs


def series(phi):
    return lambda n, rng: signal.lfilter([1], [1, -phi], rng.normal(size=n + 100))[100:]


def clustered(labels, shape, scales=1):
    """Rows whose clusters' effects have this shape, and mean 0."""
    effects = centred(shape)
    return lambda n, rng: (
        scales * (effects(labels.max() + 1, rng)[labels] + 0.7 * rng.normal(size=n))
    )


def stratified(labels, shape, scales=1):
    """Rows whose strata have fixed effects, which average 0."""
    errors = centred(shape)
    return lambda n, rng: 3 * (labels - labels.mean()) + scales * errors(n, rng)


def with_labels(draw, labels):
    """A table of the rows' labels, as a predictor, and their values."""
    return lambda n, rng: np.column_stack([labels, draw(n, rng)])


def confounded(shape, b, fanned=False, logistic=False):
    """A table in which `a` has coefficient 1, and `b`, which follows `a`, has coefficient b."""
    draw = centred(shape)

    def table(n, rng):
        a, noise, errors = draw(3 * n, rng).reshape(3, n)
        d = pd.DataFrame({"a": a, "b": a / 2 + noise})
        if logistic:
            return d.assign(y=rng.random(n) < special.expit(d.a + b * d.b))
        return d.assign(y=d.a + b * d.b + errors * (np.abs(d.b) if fanned else 1))

    return table


def scored(shift):
    """Normal scores, which are higher by `shift` for the third of the rows labelled 1."""

    def table(n, rng):
        label = np.arange(n) % 3 == 0
        return np.column_stack([rng.normal(size=n) + shift * label, label])

    return table


def humps(gap):
    return lambda n, rng: rng.normal(size=n) + gap * rng.integers(2, size=n)


def peak_on_a_shelf(n, rng):
    return np.where(rng.random(n) < 0.3, rng.uniform(90, 100, n), rng.uniform(0, 90, n))
