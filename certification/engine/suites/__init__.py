"""Plays written cases."""
