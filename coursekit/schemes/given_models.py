"""Schemes that draw from a model that a null hypothesis gives in full."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from coursekit.engine import distributions
from coursekit.engine.aliases import Floats
from coursekit.engine.batches import Sampler, stream
from coursekit.engine.resamples import Resamples, Simulated
from coursekit.engine.samples import Group
from coursekit.schemes.models import Parametric
from coursekit.schemes.scheme import Scheme


@dataclass(frozen=True, eq=False)
class WholeSamples(Scheme):
    """Each draw is a whole sample, as from a multinomial or the user's own function."""

    model: Any

    def plain(self, group: Group) -> Sampler:
        def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
            if distributions.is_distribution(self.model):
                return [Simulated(group, distributions.draw_from(self.model, (size,), rng))]
            samples = [np.asarray(self.model(group.n, rng), dtype=float) for _ in range(size)]
            if any(x.shape != group.parts[0].shape for x in samples):
                raise ValueError(
                    f"The model must return a sample shaped like the data, {group.parts[0].shape}."
                )
            return [Simulated(group, *np.moveaxis(np.reshape(samples, (size, group.n, -1)), 2, 0))]

        is_thread_safe = distributions.is_distribution(self.model)
        return replace(Sampler.plain(draw, group.n), is_thread_safe=is_thread_safe)


@dataclass(frozen=True, eq=False)
class Categories(Scheme):
    """Draw each of the `values` with its probability."""

    values: Floats
    probabilities: Floats

    def plain(self, group: Group) -> Sampler:
        def draw(size: int, rng: np.random.Generator) -> list[Resamples]:
            drawn = rng.choice(self.values, (size, group.n), p=self.probabilities)
            return [Simulated(group, drawn)]

        return Sampler.plain(draw, group.n)


def scheme_of_model(model: Any, group: Group) -> tuple[Scheme, str]:
    """How to draw samples like `group` from the user's `model=`, and the model's name."""
    if distributions.is_family(model):
        raise ValueError(
            "The model must be given its parameters, as in scipy.stats.poisson(3). "
            "Choose them from the hypothesis, not from the data."
        )
    if not distributions.is_distribution(model):
        if not takes_n_and_rng(model):
            raise TypeError(
                "model must be a SciPy distribution, such as scipy.stats.poisson(3), "
                "or a function model(n, rng) that returns one simulated sample."
            )
        return WholeSamples(model), "the given model"
    one_draw = distributions.draw_from(model, (1,), stream(0, 0))
    if len(group.columns) > 1 or one_draw.shape != (1, group.n):
        return Parametric(model), distributions.describe(model)
    if hasattr(model, "n") and one_draw.sum() != group.columns[0].sum():
        raise ValueError(
            f"The model's counts add up to {one_draw.sum():g}, but the data's add up to "
            f"{group.columns[0].sum():g}. Give the model the same total."
        )
    return WholeSamples(model), distributions.describe(model)


def takes_n_and_rng(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind("n", "rng")
    except ValueError:  # some built-in functions do not declare their arguments
        return True
    except TypeError:
        return False
    return True
