"""Audition's own YAML: protocols, suites and `audition.yaml`."""
