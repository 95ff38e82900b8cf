"""Sequences of calls, and how the protocols follow them."""
