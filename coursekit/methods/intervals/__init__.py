"""Confidence intervals (chapter 6). Read `formulas.py` first; `default.py` chooses among them."""
