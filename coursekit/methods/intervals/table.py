"""The interval methods by name."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from coursekit.core.aliases import Floats
from coursekit.methods.intervals import classic, order, proportions, tukey

if TYPE_CHECKING:
    from coursekit.methods.bootstrap import Bootstrap


class Method(NamedTuple):
    ends: Callable[["Bootstrap", float], Floats]
    name: str
    uses_replicates: bool = True
    counts_rows: bool = False  # whether it takes every row for an independent observation


METHODS = {
    "normal": Method(classic.normal, "normal method"),
    "student": Method(classic.student, "normal method, widened for the sample size"),
    "basic": Method(classic.basic, "basic method"),
    "t": Method(classic.bootstrap_t, "bootstrap-t method"),
    "expanded t": Method(classic.expanded_t, "bootstrap-t method, widened for the sample size"),
    "percentile": Method(classic.percentile, "percentile method"),
    "expanded": Method(classic.expanded, "expanded percentile method"),
    "bc": Method(classic.bc, "BC method"),
    "bca": Method(classic.bca, "BCa method"),
    "expanded bca": Method(classic.expanded_bca, "BCa method, widened for the sample size"),
    "jackknife": Method(tukey.jackknife_t, "jackknife-t method", uses_replicates=False),
    "wilson": Method(
        proportions.wilson, "Wilson's method", uses_replicates=False, counts_rows=True
    ),
    "order": Method(
        order.order_statistics, "from order statistics", uses_replicates=False, counts_rows=True
    ),
}
