"""Regression coefficients, by least squares or logistic regression, and the t of one term."""

import numpy as np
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
    b = _logistic(design, y, anchor) if is_logistic else _least_squares(design, y, gram + anchor)

    origin = ((first + centre) / scale)[:, :, 0]
    intercept = b[:, 0] - np.vecdot(b[:, 1:], origin)
    values = np.column_stack([intercept, b[:, 1:] / scale[:, :, 0]])
    is_free = np.abs(free).max(axis=2) > 1e-6
    is_free[:, 0] = np.abs(origin[:, np.newaxis] @ free[:, 1:]).max(axis=(1, 2)) > 1e-6
    return np.where(is_free, np.nan, values).astype(float, copy=False)


def _least_squares(design: Floats, y: Floats, gram: Floats) -> Floats:
    """The normal equations, X'X b = X'y."""
    b = np.linalg.solve(gram, design @ (y - y[:, :1])[:, :, np.newaxis])[:, :, 0]
    b[:, 0] += y[:, 0]
    return b


def _logistic(design: Floats, y: Floats, anchor: Floats) -> Floats:
    """Newton's method. It never settles if the successes can be separated from the failures."""
    b, active = np.zeros(design.shape[:2]), np.arange(len(design))
    anchor = anchor + SINGULAR * np.eye(design.shape[1])
    for _ in range(NEWTON_STEPS):
        x = design[active]
        p = expit(b[active, np.newaxis] @ x)
        curvature = (x * (p * (1 - p))) @ x.mT + anchor[active]
        step = np.linalg.solve(curvature, x @ (y[active, np.newaxis] - p).mT)[:, :, 0]
        b[active] += step
        is_moving = np.abs(step) > 1e-8
        active, is_moving = active[is_moving.any(axis=1)], is_moving[is_moving.any(axis=1)]
        if not len(active):
            break
    b[active] = np.where(is_moving, np.nan, b[active])
    return b


def basis_of(predictors: list[Floats], n: int) -> Floats:
    """Orthonormal columns that span a constant and the predictors, taken in that order."""
    return np.linalg.qr(np.column_stack([np.ones(n), *(x - x.mean() for x in predictors)]))[0]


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
    design, b = basis.T[np.newaxis] * np.sqrt(len(y)), np.zeros((1, 1, 1))
    p = expit(_logistic(design, y[np.newaxis], b)[0] @ design[0])
    root, term = np.sqrt(p * (1 - p)), term - term.mean()
    return term - basis @ np.linalg.lstsq(basis * root[:, np.newaxis], term * root)[0], y - p
