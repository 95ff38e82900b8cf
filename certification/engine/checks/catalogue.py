"""The checks that every answer must pass, in the order in which they are made."""

from certification.engine.checks import graceful, practice, schema
from certification.engine.judging.charge import Charge

CHECKS = [
    graceful.CHECK,
    practice.CHECK,
    schema.CHECK,
]


def holds_in_any_state(check: str) -> bool:
    """Whether neither a delay of ours nor a dependency's answer can excuse its failure."""
    return check in ("dependency", "hang", "drop") or _is_listed(check)


def is_mere_advice(charge: Charge) -> bool:
    """Whether the case that met it may pass all the same."""
    return charge.level == "should" and _is_listed(charge.check)


def _is_listed(check: str) -> bool:
    return any(each.name == check for each in CHECKS)
