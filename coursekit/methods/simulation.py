"""Simulation tests: could this model have produced the data? (chapter 2)."""

from typing import Any

import numpy as np

from coursekit.engine.aliases import Seed
from coursekit.engine.batches import as_seed, stream
from coursekit.engine.checks import check_reps
from coursekit.engine.intake import as_sample
from coursekit.methods.testing import HypothesisTest, Simulation, run_test
from coursekit.reports.text import describe_sample
from coursekit.schemes.given_models import scheme_of_model
from coursekit.schemes.nulls import FromModel
from coursekit.statistics import prepare

TRIAL_SAMPLES = 5


def simulation_test(
    data: Any,
    *,
    model: Any,
    statistic: Any = "mean",
    alternative: str | None = None,
    reps: int = 10_000,
    rng: Seed = None,
    vectorized: bool = False,
) -> HypothesisTest:
    """Test a fully specified model, by comparing the data with samples simulated from it.

    The null distribution is `[statistic(model(n, rng)) for _ in range(reps)]`. `model` is a frozen
    SciPy distribution, or a function `model(n, rng)` that returns one sample of n values.

    >>> import coursekit as ck
    >>> from scipy import stats
    >>> counts = [0, 0, 9, 1, 0, 8, 0, 7, 0, 5]
    >>> test = ck.simulation_test(counts, model=stats.poisson(3), statistic="var", rng=1)
    >>> test.p_value < 0.01
    True
    """
    given = as_sample([data], least=1)
    if not given[0].is_numeric:
        raise TypeError(
            "A model simulates numbers, but the data hold text or categories. Compare with the "
            "one that counts as a success, as in values == 'heads'; or, for several categories, "
            "use ck.specify(...).hypothesize('point', p={...})."
        )
    sample, theta = prepare(given, statistic, vectorized)
    if sample is not given:  # the data became differences or codes, which the model does not draw
        raise ValueError(
            f"A simulation test cannot take the {theta.label} of a table. "
            "Write the statistic as a function of the table."
        )
    scheme, name = scheme_of_model(model, sample[0])
    if theta.is_binary:
        (batch,) = scheme.sampler(sample).draw(TRIAL_SAMPLES, stream(0, 0))
        if not np.isin(batch.columns, (0, 1)).all():
            raise ValueError(
                f"The data are 0s and 1s, but {name} gives other values. "
                "The model describes one observation, as scipy.stats.bernoulli(0.5) does."
            )
    null = FromModel(sample, f"the data come from {name}", scheme)
    how = Simulation(theta, check_reps(reps), as_seed(rng))
    return run_test(null, how, alternative, f"Simulation test, from {describe_sample(sample)}")
