"""One workflow for every test and interval, in the vocabulary of R's infer (chapter 9).

specify, hypothesize, generate, calculate: each verb has a file, and returns a new step. The steps
only translate: the nulls, schemes and tests are those that the functions in `methods/` use.

>>> import coursekit as ck
>>> promotions = ck.datasets.load("promotions")
>>> null = (
...     ck.specify(promotions, "decision ~ gender", success="promoted")
...     .hypothesize(null="independence")
...     .generate(reps=15_000, type="permute", rng=1)
...     .calculate(stat="diff in props", order=("male", "female"))
... )
>>> 0.02 < null.get_p_value(direction="greater") < 0.03
True
"""

from coursekit.pipeline.rep_sample_n import rep_sample_n
from coursekit.pipeline.specify import specify

__all__ = ["rep_sample_n", "specify"]
