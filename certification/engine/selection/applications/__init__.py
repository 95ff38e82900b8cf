"""Whether a service suits one component of an application."""
