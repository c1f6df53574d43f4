"""The textbook: one file for each method, opening with its definition in a few lines of NumPy.

| To find | Open |
|---|---|
| The resampling loop | `bootstrap.py` |
| The shuffle | `permutation.py` |
| The p-value | `p_values.py` |
| BCa, and the other intervals' formulas | `intervals/formulas.py` |

Sections and equations are those of Efron and Tibshirani, *An Introduction to the Bootstrap*.
"""
