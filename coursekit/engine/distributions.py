"""Fitting and drawing from SciPy's distributions."""

from functools import partial
from typing import Any

import numpy as np

from coursekit.engine.aliases import Floats


def is_family(distribution: Any) -> bool:
    """Whether this is a family such as `stats.norm`, and not one member of it."""
    from scipy import stats

    # These two are made from their values, so they have no parameters left to give.
    is_complete = hasattr(distribution, "xk") or isinstance(distribution, stats.rv_histogram)
    return callable(distribution) and hasattr(distribution, "rvs") and not is_complete


def is_distribution(distribution: Any) -> bool:
    """Whether this is a SciPy distribution, in the classic style or the newer one."""
    newer = hasattr(distribution, "icdf") and not isinstance(distribution, type)
    return newer or hasattr(type(distribution), "rvs")


def draw_from(distribution: Any, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
    """Random values, with a last axis for the columns if the distribution has several."""
    if not hasattr(distribution, "rvs"):
        return np.asarray(distribution.sample(shape, rng=rng), dtype=float)
    count = int(np.prod(shape))
    try:
        values = np.asarray(distribution.rvs(size=count, random_state=rng), dtype=float)
    except ValueError as error:
        raise ValueError(
            f"{describe(distribution)} cannot be drawn from. Check its parameters: a probability "
            "lies from 0 to 1, and a scale or a rate is positive."
        ) from error
    return values.reshape(shape if values.size == count else (*shape, -1))


def describe(distribution: Any) -> str:
    """A short name such as "poisson(3)"."""
    if hasattr(distribution, "icdf"):
        return str(distribution)
    if hasattr(distribution, "xk"):
        return f"the given distribution of {len(distribution.xk)} values"
    if not hasattr(distribution, "dist"):
        return type(distribution).__name__.removesuffix("_frozen").removesuffix("_gen")
    show = partial(np.array2string, formatter={"all": "{:.4g}".format})
    values = [show(np.asarray(value)) for value in distribution.args]
    values += [f"{name}={show(np.asarray(value))}" for name, value in distribution.kwds.items()]
    return f"{distribution.dist.name}({', '.join(values)})"


def fit(family: Any, columns: tuple[Floats, ...], fixed: dict[str, float]) -> Any:
    """The member of the family with the greatest likelihood, holding the `fixed` parameters."""
    from scipy import stats

    if not isinstance(family, stats.rv_continuous | stats.rv_discrete):
        if not hasattr(family, "fit"):
            raise ValueError("SciPy cannot fit this family. Give its parameters yourself.")
        return family(*family.fit(np.column_stack(columns)))
    if len(columns) > 1:
        raise ValueError(
            f"{family.name} describes one column, but the data have {len(columns)}. "
            "For a table, use scipy.stats.multivariate_normal."
        )
    (x,) = columns
    shapes = family.shapes.replace(" ", "").split(",") if family.shapes else []
    discrete = isinstance(family, stats.rv_discrete)
    names = [*shapes, "loc"] + ([] if discrete else ["scale"])
    if unknown := set(fixed) - set(names):
        raise ValueError(f"{family.name} has no parameter {min(unknown)!r}. It has {names}.")
    try:
        values = _fit_counts(family, x, shapes, fixed) if discrete else _fit(family, x, fixed)
    except (ValueError, RuntimeError) as error:
        raise ValueError(f"{family.name} cannot be fitted to these data: {error}") from None
    # A number of trials must reach SciPy as an int.
    values = [int(v) if discrete and float(v).is_integer() else float(v) for v in values]
    member = family(**dict(zip(names, values, strict=False)))
    low, high = member.support()
    slack = 1e-9 * np.ptp(x)
    if not (low - slack <= x.min() and x.max() <= high + slack):
        raise ValueError(f"{family.name} cannot produce these data. Choose another distribution.")
    return member


def _fit(family: Any, x: Floats, fixed: dict[str, float]) -> Any:
    # Families for positive quantities start at 0, as in textbooks; fitting that end is unstable.
    if np.isfinite(family.a) and np.isinf(family.b) and x.min() >= 0:
        fixed = {"loc": 0, **fixed}
    return family.fit(x, **{f"f{name}": value for name, value in fixed.items()})


def _fit_counts(family: Any, x: Floats, shapes: list[str], fixed: dict[str, float]) -> Any:
    from scipy import optimize, stats

    if (x != np.rint(x)).any():
        raise ValueError("it describes whole numbers, and some of the values are not whole.")
    if family.name == "poisson" and not fixed:
        return [x.mean()]
    reach = 10 * (np.abs(x).max() + 1)
    bounds = {name: (-reach, reach) for name in shapes} | {k: (v, v) for k, v in fixed.items()}
    result = stats.fit(family, x, bounds, optimizer=partial(optimize.differential_evolution, rng=0))
    if not result.success:
        raise ValueError("no parameters make all of the values possible.")
    return result.params
