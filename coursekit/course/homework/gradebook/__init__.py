"""The term's record of submissions, marks and adjustments, and the grades that follow from it."""
