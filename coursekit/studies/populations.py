"""Where a study's samples come from: data, a SciPy distribution, a function, or one per group."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from coursekit.engine import distributions
from coursekit.engine.checks import check_count
from coursekit.engine.intake import as_sample
from coursekit.engine.resamples import Picked, Resamples, Simulated
from coursekit.engine.samples import Group
from coursekit.reports.text import listed
from coursekit.schemes.given_models import takes_n_and_rng

MAX_N = 10_000_000
Sizes = tuple[int, ...]  # one for each source


class Source(NamedTuple):
    """The population of one group. Just one of these is given."""

    data: Group | None = None
    model: Any = None  # a SciPy distribution
    simulate: Callable[..., Any] | None = None


@dataclass(frozen=True)
class Population:
    """One source for each independent group."""

    sources: tuple[Source, ...]
    replace: bool = True

    def batches(self, sizes: Sizes, count: int, rng: np.random.Generator) -> list[Resamples]:
        """Many samples at once, in the form that statistics compute on. Not for a function."""
        return [self._batch(s, n, count, rng) for s, n in zip(self.sources, sizes, strict=True)]

    def samples(self, sizes: Sizes, count: int, rng: np.random.Generator) -> list[tuple[Any, ...]]:
        """The same samples one by one, as a user would pass them to a method."""
        groups = [
            _simulated(s.simulate, n, count, rng)
            if s.simulate
            else self._batch(s, n, count, rng).each()
            for s, n in zip(self.sources, sizes, strict=True)
        ]
        return [sum(parts, ()) for parts in zip(*groups, strict=True)]

    def sizes(self, n: Any) -> list[Sizes]:
        """The sample sizes to try. With groups, a flat list gives the size of each group."""
        groups, designs = len(self.sources), as_list(n, "n")
        if groups > 1 and all(np.ndim(size) == 0 for size in designs):
            designs = [n]
        sizes = [tuple(each) if np.ndim(each) else (each,) * groups for each in designs]
        if any(len(each) != groups for each in sizes):
            raise ValueError(
                f"n={n!r} does not suit a population of {groups} group{'s' * (groups > 1)}. For "
                "two groups, give n=10, or n=(7, 9), or several designs as n=[(7, 9), (30, 30)]."
            )
        sizes = [tuple(check_count(size, "n") for size in each) for each in sizes]
        if max(map(sum, sizes)) > MAX_N:
            raise ValueError(f"n is more than the limit of {MAX_N:,}. Use smaller samples.")
        return list(dict.fromkeys(sizes))

    def __str__(self) -> str:
        return listed([self._describe(source) for source in self.sources])

    def _batch(self, source: Source, n: int, count: int, rng: np.random.Generator) -> Resamples:
        if source.data is None:
            drawn = distributions.draw_from(source.model, (count, n), rng)
            return Simulated(Group((drawn[0],)), *np.moveaxis(drawn.reshape(count, n, -1), 2, 0))
        rows = source.data.n
        if self.replace:
            return Picked(source.data, rng.integers(rows, size=(count, n)))
        if n > rows:
            raise ValueError(
                f"A sample of {n:,} cannot be drawn without replacement from {rows:,} rows. "
                "Use a smaller n, or leave out replace=False."
            )
        return Picked(source.data, np.array([rng.choice(rows, n, False) for _ in range(count)]))

    def _describe(self, source: Source) -> str:
        if source.data:
            return f"{source.data.n:,} rows (with{'' if self.replace else 'out'} replacement)"
        if source.simulate is None:
            return distributions.describe(source.model)
        name = getattr(source.simulate, "__name__", "<lambda>")
        return "the given function" if name == "<lambda>" else f"the function {name}"


def _simulated(simulate: Callable[..., Any], n: int, count: int, rng: np.random.Generator) -> Any:
    drawn = [simulate(n, rng) for _ in range(count)]
    samples = [each if isinstance(each, tuple) else (each,) for each in drawn]
    as_sample(samples[0], least=1)  # a faulty function should not pass for a method's refusal
    return [tuple(x if hasattr(x, "ndim") else np.array(x) for x in each) for each in samples]


def as_population(given: Any, replace: bool = True) -> Population:
    """A list of numbers is data. A list of distributions, columns or functions is groups."""
    is_groups = isinstance(given, list | tuple) and any(
        hasattr(each, "__len__") and not isinstance(each, str) or _is_model(each) for each in given
    )
    sources = tuple(_as_source(each, replace) for each in (given if is_groups else [given]))
    return Population(sources, replace)


def as_populations(given: Any, replace: bool) -> dict[Any, Population]:
    """Several populations by name, or one under the name None."""
    named = given if isinstance(given, Mapping) else {None: given}
    as_list(list(named), "population")
    return {name: as_population(each, replace) for name, each in named.items()}


def as_list(value: Any, name: str) -> list[Any]:
    """One value or several, as a list."""
    values = list(value) if np.iterable(value) and not isinstance(value, str) else [value]
    if not values:
        raise ValueError(f"{name} is empty. Give at least one.")
    return values


def size_label(sizes: Sizes) -> int | str:
    """How a table shows n: one number, unless the groups differ in size."""
    return sizes[0] if len(set(sizes)) == 1 else listed([str(n) for n in sizes])


def _is_model(given: Any) -> bool:
    return callable(given) or distributions.is_distribution(given)


def _as_source(given: Any, replace: bool) -> Source:
    if not _is_model(given):
        return Source(data=as_sample([given])[0])
    if distributions.is_family(given):
        raise ValueError(
            "The population must be given its parameters, in brackets: stats.norm(0, 1), "
            "not stats.norm."
        )
    if not replace:
        raise ValueError("replace=False is for a population given as data. Leave it out.")
    if distributions.is_distribution(given):
        return Source(model=given)
    if not takes_n_and_rng(given):
        raise TypeError(
            "A function used as a population must take (n, rng) and return one sample, "
            "as in lambda n, rng: rng.normal(size=n)."
        )
    return Source(simulate=given)
