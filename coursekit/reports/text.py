"""How results print: a title and a few plain sentences, as text or HTML."""

import html
import math
import textwrap
from typing import Any

import numpy as np

from coursekit.engine.samples import Sample


class Result:
    """An immutable dataclass that describes itself."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def summary(self) -> list[str]:
        """A title, then the sentences."""
        raise NotImplementedError

    def __repr__(self) -> str:
        title, *sentences = self.summary()
        indent = {"initial_indent": "  ", "subsequent_indent": "  "}
        return "\n".join([title, *(textwrap.fill(text, 88, **indent) for text in sentences)])  # type: ignore[arg-type]

    def _repr_html_(self) -> str:
        title, *sentences = map(html.escape, self.summary())
        body = "".join(f'<p style="margin:0.2em 0">{text}</p>' for text in sentences)
        # The classes stop a dollar sign in a label from being read as mathematics.
        classes = "ck-summary tex2jax_ignore mathjax_ignore"
        return f'<div class="{classes}"><strong>{title}</strong>{body}</div>'


def number(value: float, scale: float | None = None, digits: int = 3) -> str:
    """Round to the place that shows `scale` (by default the value itself) to a few digits."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else f"{'-' if value < 0 else ''}infinity"
    scale = abs(scale if scale and math.isfinite(scale) else value)
    if scale == 0:
        return "0"
    places = digits - 1 - math.floor(math.log10(max(scale, abs(value) * 1e-13)))
    if places > 9 or abs(value) > 1e16:
        return f"{value:.{digits + 1}g}"
    return f"{round(value, max(places, 0)) + 0.0:,.{max(places, 0)}f}"


def percent(level: float) -> str:
    return f"{100 * level:g}%"


def listed(items: list[str]) -> str:
    """Join items as a sentence does: a, b and c."""
    return " and ".join([", ".join(items[:-1]), items[-1]]) if len(items) > 1 else items[0]


def describe_sample(sample: Sample) -> str:
    """What was treated as independent, so that a missing paired=True is easy to see."""
    if len(sample) > 1:
        sizes = listed([f"{group.n:,}" for group in sample])
        if sample[0].origin.rows is not None and len(sample) <= 6:
            return (
                f"groups {listed([repr(g.origin.label) for g in sample])}, of {sizes} observations"
            )
        return f"{len(sample)} independent groups of {sizes} observations"
    (group,) = sample
    kind = {1: "observations", 2: "pairs"}.get(len(group.raw_columns), "rows")
    return f"{group.n:,} {kind.removesuffix('s') if group.n == 1 else kind}"


def as_label(text: Any) -> str:
    """A name from the data, for a picture, where two dollar signs would be read as mathematics."""
    return str(text or "").replace("$", r"\$")


def plain(value: Any) -> Any:
    """A Python float in place of a NumPy one, so that it prints simply."""
    return float(value) if np.ndim(value) == 0 else value


def count_undefined(replicates: np.ndarray) -> int:
    """How many replicates are NaN or infinite, in any of their numbers."""
    defined = np.isfinite(replicates)
    return len(defined) - int(
        np.count_nonzero(defined if defined.ndim == 1 else defined.all(axis=1))
    )
