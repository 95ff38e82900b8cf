"""Shapes, and the values that fit them."""
