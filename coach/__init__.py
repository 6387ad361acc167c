"""The coach explains, and never decides: `test_lab.py` gives the same verdicts without it."""
