"""Chooses a call's values, and the chain of calls that reaches a goal."""
