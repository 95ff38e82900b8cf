"""Small pieces of the sentences that users read."""

from collections.abc import Iterable


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def series(words: Iterable[str], joint: str = "and", most: int = 8) -> str:
    """Reads like "a, b and c", or "a, b and 5 more"."""
    listed = list(words)
    if len(listed) > most:
        listed = [*listed[: most - 1], f"{len(listed) - most + 1:,} more"]
    return f" {joint} ".join(filter(None, (", ".join(listed[:-1]), *listed[-1:])))


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def printable(text: str) -> str:
    """Others' text must not steer a terminal or break an XML file."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
