"""Writes protocols and suites in each notation."""
