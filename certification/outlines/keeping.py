"""Outlines an operation when it is first asked for."""

from certification.outlines.job import outline
from portal.sandbox.plain import Plain
from registry.specifications.derived import derived
from registry.specifications.models import Specification


def messages_of(specification: Specification, operation: Plain) -> list[Plain]:
    """Raises `ValidationError` if they cannot be read within the sandbox's limits."""
    if operation["defect"]:
        return []
    key, doing = f"operations/{operation['number']}", "Reading this operation"
    return list(derived(specification, key, doing, outline, operation["name"]))
