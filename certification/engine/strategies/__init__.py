"""The tasks of a run, one module for each kind of test."""
