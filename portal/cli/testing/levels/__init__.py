"""`audition levels`."""

COMMANDS = {
    "measure": "Time a suite's cases, and write objectives from that.",
    "check": "Run the suites once, and judge the objectives.",
    "convert": "Write an agreement as YAML or WSLA.",
}

EXAMPLES = {
    "See how to write objectives from today's speed": "audition levels measure --help",
}
