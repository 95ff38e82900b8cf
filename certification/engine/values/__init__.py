"""Makes valid and invalid values of a shape."""
