"""A correct service made from a specification, and mutants of it that measure strength."""
