"""One folder for each format. `catalogue` lists those of a specification."""
