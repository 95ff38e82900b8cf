"""What the home page says to each role."""
