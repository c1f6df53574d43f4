"""Simulation studies: try a method on many samples from a population whose truth is known."""

from coursekit.studies.coverage import CoverageStudy, coverage_study
from coursekit.studies.power import PowerStudy, power_study
from coursekit.studies.sampling import SamplingDistribution, sampling_distribution

__all__ = [
    "CoverageStudy",
    "PowerStudy",
    "SamplingDistribution",
    "coverage_study",
    "power_study",
    "sampling_distribution",
]
