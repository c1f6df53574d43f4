"""The textbook: one file for each method, opening with its definition in a few lines of NumPy.

| To find | Open |
|---|---|
| The resampling loop | `bootstrap.py` |
| The shuffle | `permutation.py` |
| The p-value | `p_values.py` |
| The steps of every test | `testing.py` |
| Null worlds, and the statistics that tests use by default | `../schemes/nulls/` |
| An interval from a test | `inversion.py` |
| Which interval is the default | `intervals/default.py` |
| BCa, and the other intervals' formulas | `intervals/formulas.py` |

Sections and equations are those of Efron and Tibshirani, *An Introduction to the Bootstrap*.
"""
