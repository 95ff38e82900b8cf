"""Testing facets: the suites and service levels that are published with a service."""
