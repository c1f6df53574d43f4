"""Null hypotheses: each is a claim, and a world that obeys it. Read `null.py` first."""

from coursekit.schemes.nulls.exchangeable import Independent, Interchangeable, SameDistribution
from coursekit.schemes.nulls.moved import EqualMeans, MeanIs, MedianIs, OfInfluence, SdIs
from coursekit.schemes.nulls.null import FromModel, Null, Trial
from coursekit.schemes.nulls.terms import term_is_zero, varies_within

__all__ = [
    "EqualMeans",
    "FromModel",
    "Independent",
    "Interchangeable",
    "MeanIs",
    "MedianIs",
    "Null",
    "SameDistribution",
    "SdIs",
    "OfInfluence",
    "Trial",
    "term_is_zero",
    "varies_within",
]
