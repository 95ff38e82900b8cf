"""Charts, diagrams and a run's page, worked out for templates to draw."""
