"""Grading: finding submissions, marking them, and reporting the marks."""
