"""What the steps share: they print themselves, and explain a verb used out of turn."""

from typing import TYPE_CHECKING

from coursekit.reports.text import Result

AFTER_CALCULATE = "It follows .generate().calculate(...), or .assume(...)."
PLACES = {
    "hypothesize": "It comes once, straight after ck.specify(...).",
    "generate": "It comes once, after ck.specify(...) or .hypothesize(...).",
    "observe": "It comes before .generate(). After .calculate(...), use .observed.",
    "assume": "It takes the place of .generate() and .calculate(...).",
    "calculate": "It follows .generate(). For the statistic of the data, use .observe(...).",
    "fit": "It takes the place of .calculate(...) or .observe(...).",
    "get_p_value": AFTER_CALCULATE,
    "get_confidence_interval": AFTER_CALCULATE,
    "visualize": AFTER_CALCULATE,
    "shade_p_value": "Use .visualize(direction=...).",
    "shade_confidence_interval": "Use .visualize(level=0.95).",
}


class Step(Result):
    """One immutable step of a pipeline."""

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> None:
            raise AttributeError(f"This step has no .{name}. {PLACES.get(name, '')}".strip())
