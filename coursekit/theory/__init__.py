"""The classical tests, whose null distributions come from a formula (chapter 9).

>>> import coursekit as ck
>>> round(ck.theory.t_test([94, 197, 16, 38, 99, 141, 23], mean=129).p_value, 3)
0.146
"""

from coursekit.theory.chi_square import chi_square_test
from coursekit.theory.conditions import Condition, Conditions
from coursekit.theory.means import anova, t_test, z_test
from coursekit.theory.proportions import proportion_test
from coursekit.theory.result import TheoryTest

__all__ = [
    "Condition",
    "Conditions",
    "TheoryTest",
    "anova",
    "chi_square_test",
    "proportion_test",
    "t_test",
    "z_test",
]
