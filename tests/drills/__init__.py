"""Answers to the blank-page drills, and a debrief as release 1.0.0 stored it."""
