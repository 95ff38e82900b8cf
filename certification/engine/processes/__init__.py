"""Runs, analyses and tests BPEL processes."""
