"""A run's work: what it knows, which tasks it has, and what it can afford."""
