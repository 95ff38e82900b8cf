"""Makes, stores and plays the cases of a process."""
