"""A wrapper as an endpoint, or as a generated client."""
