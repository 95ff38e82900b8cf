"""A finding as a suite and as a shell script."""
