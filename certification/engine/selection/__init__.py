"""Whether a service can stand in for a required interface, and through which wrapper."""
