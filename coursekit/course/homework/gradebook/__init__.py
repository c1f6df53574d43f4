"""The term's record of submissions, marks and adjustments, and the grades that follow from it."""

from pathlib import Path

TERM = Path("graded")  # The gradebook's usual folder.
