"""Summaries and pictures of the pipeline's distributions."""

from typing import TYPE_CHECKING, Any

import numpy as np

from coursekit.reports.text import as_label, count_undefined, number, percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def summary(distribution: Any) -> list[str]:
    claim, label, terms = distribution.claim, distribution.statistic.label, distribution.terms
    order = "" if distribution.order is None else " ({!r} against {!r})".format(*distribution.order)
    lines = [f"{'Null' if claim else 'Bootstrap'} distribution of the {label}{order}"]
    lines += [f"The null hypothesis is that {claim}."] if claim else []
    for each in [distribution.term(name) for name in terms] or [distribution]:
        what = f"value for {each.statistic.label}" if terms else label
        lines.append(
            f"The observed {what} is {number(each.observed, each.se)}, "
            f"and the replicates have a standard deviation of {number(each.se)}."
        )
    lines.append(f"This rests on {distribution.basis}.")
    if undefined := count_undefined(distribution.replicates):
        lines.append(f"The statistic was undefined or infinite in {undefined:,} of them.")
    if distribution.is_fit:
        lines.append(
            "Each term's p-value and picture test it given the others, by shuffling the residuals "
            "from the fit without it."
        )
    return lines


def visualize(
    distribution: Any,
    direction: str | None,
    level: float | None,
    method: str,
    theory: bool,
    ax: "Axes | None",
) -> Any:
    from coursekit import plots

    if distribution.terms:
        names = list(distribution.tests) or distribution.terms
        panels = zip(names, _panels(len(names), ax), strict=True)
        options = direction, level, method, theory
        return [visualize(distribution.term(name), *options, panel) for name, panel in panels]
    # Each of these refuses the wrong kind of distribution.
    test = distribution.test(direction) if direction or distribution.is_fit else None
    if level is None and method != "auto":
        raise ValueError(
            "method= chooses the interval to shade, so give level= too. "
            "For the theoretical curve, use theory=True."
        )
    interval = None if level is None else distribution.get_confidence_interval(level, method)
    values, observed = distribution.replicates, distribution.observed
    shared: dict[str, Any] = {"label": as_label(distribution.statistic.label), "ax": ax}
    shared["curve"] = distribution.curve() if theory else None
    if test:
        shared |= {"label": as_label(test.label), "by_size": test.by_size}
        shading = direction and test.alternative
        return plots.null_distribution(test.null_distribution, test.statistic, shading, **shared)
    if distribution.claim:
        return plots.null_distribution(values, observed, None, **shared)
    name = f"{percent(interval.level)} interval" if interval else ""
    return plots.bootstrap_distribution(values, observed, interval, interval_name=name, **shared)


def visualize_curve(
    assumed: Any, test: Any, direction: str | None, level: float | None, ax: "Axes | None"
) -> "Axes":
    from coursekit import plots

    if level is None and direction is None:
        observed = test.statistic if assumed.can_test else None
        return plots.null_distribution(
            None, observed, None, label=test.label, curve=test.curve, ax=ax
        )
    if level is None:
        return assumed.test(direction).plot(ax)
    if direction is not None:
        raise ValueError("Shade a p-value or an interval. Give direction= or level=, not both.")
    interval = assumed.get_confidence_interval(level)
    curve = test.curve.dist(*test.curve.args, loc=test.estimate, scale=test.se)
    grid = curve.ppf([0.001, 0.999])
    grid = np.linspace(min(grid[0], interval.low), max(grid[1], interval.high), 200)
    ax = plots.density(grid, curve.pdf(grid), role="theory", label=interval.label, ax=ax)
    band: Any = {"color": plots.COLORS["bootstrap"], "alpha": 0.5, "linewidth": 0}
    inside = np.linspace(interval.low, interval.high, 200)
    ax.fill_between(inside, curve.pdf(inside), label=f"{percent(level)} interval", **band)
    return plots.legend(plots.mark(interval.estimate, "estimate", ax=ax))


def _panels(count: int, ax: "Axes | None") -> Any:
    from matplotlib import pyplot

    if ax is not None:
        if count == 1:
            return [ax]
        raise ValueError("Each term needs its own Axes. Use .term(name).visualize(ax=ax).")
    width = pyplot.rcParams["figure.figsize"][0]
    size = (width, 0.35 * width * count)
    return pyplot.subplots(count, figsize=size, layout="constrained", squeeze=False)[1][:, 0]
