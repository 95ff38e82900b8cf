"""Recognises a stack trace, which no graceful answer holds."""

import re

# Each asks for a frame, not a mere exception name, which a tidy fault may well carry.
FRAMES = re.compile(
    r"Traceback \(most recent call last\)"  # Python
    r"|\bat [\w$./<>]{3,200}\([\w$]+\.(?:java|kt|scala|groovy):\d+\)"  # JVM
    r"|\bat [\w.`<>\[\]]{3,200}\([^()\n]{0,300}\) in \S[^\n]{0,300}:line \d+"  # .NET
    r"|(?:\s+at \w+(?:\.[\w`<>\[\]]+){2,12}\([^()\n]{0,300}\)){2}"  # .NET without symbols
    r"|\bat [^\n]{0,200}\.[cm]?[jt]s:\d+:\d+"  # Node.js
    r"|#\d+ \S{1,300}\.php\(\d+\): "  # PHP
    r"|\.rb:\d+:in [`']"  # Ruby
    r"|goroutine \d+ \[running\]"  # Go
)
SEARCHED_CHARACTERS = 65_536


def holds_stack_trace(text: str) -> bool:
    return FRAMES.search(text, 0, SEARCHED_CHARACTERS) is not None
