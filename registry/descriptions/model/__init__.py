"""What every format becomes: interface, protocols, suites and requirements."""
