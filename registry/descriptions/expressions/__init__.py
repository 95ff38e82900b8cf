"""The language of guards, expectations and assignments."""
