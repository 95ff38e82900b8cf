"""Whether what was read makes sense as a whole."""
