"""The report of a run: its coverage, doubts, notes and verdict."""
