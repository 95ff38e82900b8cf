"""Stands in for the dependencies of a service, and judges its calls to them."""
