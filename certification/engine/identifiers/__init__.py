"""Passes ids between calls where no protocol does."""
