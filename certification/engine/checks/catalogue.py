"""The checks that every answer must pass, in the order in which they are made."""

from certification.engine.checks import graceful, practice, schema

CHECKS = [
    graceful.CHECK,
    practice.CHECK,
    schema.CHECK,
]


def is_of_every_answer(check: str) -> bool:
    return any(each.name == check for each in CHECKS)


def holds_in_any_state(check: str) -> bool:
    """Whether neither a delay of ours nor a dependency's answer can excuse its failure."""
    return check in ("dependency", "hang", "drop") or is_of_every_answer(check)
