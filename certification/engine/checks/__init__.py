"""The checks that every answer must pass."""
