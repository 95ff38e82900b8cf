"""`audition application`."""

COMMANDS = {
    "paths": "List the paths of each component and of the graph.",
    "draw": "Write the graph as SVG.",
    "try": "Take one candidate for a component through the four steps.",
}

EXAMPLES = {
    "List an application's paths": "audition application paths agency",
}
