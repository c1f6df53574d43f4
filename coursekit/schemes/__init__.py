"""Every way to draw: rows, blocks, models, shuffles, and the worlds that obey a null hypothesis.

A scheme only says how to draw, and declares its traits. Methods never ask which scheme it is.
"""

from coursekit.schemes.blocks import MovingBlocks, StationaryBlocks
from coursekit.schemes.models import Parametric, Residuals, Smoothed, Wild
from coursekit.schemes.rows import Clusters, Ordinary, Strata, check_scheme
from coursekit.schemes.scheme import Scheme

__all__ = [
    "Clusters",
    "MovingBlocks",
    "Ordinary",
    "Parametric",
    "Residuals",
    "Scheme",
    "Smoothed",
    "StationaryBlocks",
    "Strata",
    "Wild",
    "check_scheme",
]
