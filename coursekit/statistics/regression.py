"""Regression coefficients, by least squares or logistic regression, and the t of one term."""

import numpy as np
from scipy.linalg import orth
from scipy.special import expit

from coursekit.engine.aliases import Floats
from coursekit.engine.resamples import Resamples

NEWTON_STEPS = 25
SINGULAR = 1e-12


def coefficients(is_logistic: bool, *columns: Floats) -> Floats:
    """The intercept and slopes of the last column on the others, with a row for each resample.

    A coefficient is NaN if the resample does not determine it, as when a category is absent.
    """
    x, y = np.stack(columns[:-1], axis=1), columns[-1]
    # Standardised terms keep the equations well conditioned, in any unit and at any offset.
    first = x[:, :, :1].copy()
    x -= first
    centre, scale = x.mean(axis=2, keepdims=True), x.std(axis=2, keepdims=True)
    scale[scale == 0] = 1
    design = np.concatenate([np.ones_like(x[:, :1]), (x - centre) / scale], axis=1)
    gram = design @ design.mT
    sizes, directions = np.linalg.eigh(gram)
    free = directions * (sizes <= SINGULAR * sizes[:, -1:])[:, np.newaxis]
    anchor = free @ free.mT  # holds the coefficients at 0 along directions that the data leave free
    if is_logistic:
        b, is_moving = _logistic(design, y, anchor)
        b[is_moving] = np.nan
    else:
        b = _least_squares(design, y, gram + anchor)

    origin = ((first + centre) / scale)[:, :, 0]
    intercept = b[:, 0] - np.vecdot(b[:, 1:], origin)
    values = np.column_stack([intercept, b[:, 1:] / scale[:, :, 0]])
    is_free = np.abs(free).max(axis=2) > 1e-6
    is_free[:, 0] = np.abs(origin[:, np.newaxis] @ free[:, 1:]).max(axis=(1, 2)) > 1e-6
    return np.where(is_free, np.nan, values)


def _least_squares(design: Floats, y: Floats, gram: Floats) -> np.ndarray:
    """The normal equations, X'X b = X'y."""
    b = np.linalg.solve(gram, design @ (y - y[:, :1])[:, :, np.newaxis])[:, :, 0]
    b[:, 0] += y[:, 0]
    return b


def _logistic(design: Floats, y: Floats, anchor: Floats) -> tuple[Floats, np.ndarray]:
    """Newton's method, and which coefficients never settle, as when they separate the outcomes."""
    b, active = np.zeros(design.shape[:2]), np.arange(len(design))
    is_moving = np.ones(b.shape, dtype=bool)
    anchors = anchor + SINGULAR * np.eye(design.shape[1]) * np.ones((len(design), 1, 1))
    for _ in range(NEWTON_STEPS):
        x = design[active]
        p = expit(b[active, np.newaxis] @ x)
        curvature = (x * (p * (1 - p))) @ x.mT + anchors[active]
        step = np.linalg.solve(curvature, x @ (y[active, np.newaxis] - p).mT)[:, :, 0]
        b[active] += step
        is_moving[active] = np.abs(step) > 1e-8
        if not len(active := active[is_moving[active].any(axis=1)]):
            break
    return b, is_moving


def basis_of(predictors: list[Floats], n: int) -> Floats:
    """Orthonormal columns that span a constant and the predictors."""
    columns = [(x - x.mean()) / x.std() for x in predictors if np.ptp(x) > 0]
    return orth(np.column_stack([np.ones(n), *columns]), rcond=1e-10)


def residuals(y: Floats, basis: Floats) -> Floats:
    """What is left of y after its least-squares fit. The last axis runs over the rows."""
    return np.subtract(y, (y @ basis) @ basis.T)


def robust_t(y: Resamples, others: Floats, term: Floats) -> Floats:
    """A term's coefficient over its sandwich standard error, which allows unequal scatter.

    `others` is a basis for the other terms, and `term` is what they leave of this one. The scatter
    is measured about the fit without the term, which holds the level better in small samples.
    """
    left = residuals(y.columns[0], others)
    se = np.sqrt(left**2 @ term**2)
    return np.where(se > 0, left @ term / se, 0.0)


def score_parts(others: list[Floats], term: Floats, y: Floats) -> tuple[Floats, Floats]:
    """For logistic regression: the term and the response, each less what the others explain."""
    basis = basis_of(others, len(y))
    design = basis.T * np.sqrt(len(y))
    (b,), _ = _logistic(design[np.newaxis], y[np.newaxis], anchor=np.zeros(1))
    p = expit(b @ design)
    root, term = np.sqrt(p * (1 - p)), term - term.mean()
    return term - basis @ np.linalg.lstsq(basis * root[:, np.newaxis], term * root)[0], y - p
