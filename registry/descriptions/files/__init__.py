"""A user's files: gathering and fetching them, and parsing YAML, JSON and XML."""
