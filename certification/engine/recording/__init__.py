"""Makes a suite from what a service answers today."""
