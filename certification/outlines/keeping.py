"""Outlines an operation when it is first asked for, and keeps the result."""

from threading import BoundedSemaphore

from django.core.cache import cache
from django.core.exceptions import ValidationError

from certification.outlines.job import outline
from portal.sandbox.plain import Plain
from registry.specifications.models import Specification
from registry.specifications.uploads import sandboxed

RETRY_SECONDS = 300

# Any visitor may ask, so visitors must not be able to fill the machine with sandboxes.
_turns = BoundedSemaphore(2)


def messages_of(specification: Specification, operation: Plain) -> list[Plain]:
    """Raises `ValidationError` if they cannot be read within the sandbox's limits."""
    if operation["defect"]:
        return []
    number = operation["number"]
    if kept := specification.outlines.filter(number=number).first():
        return list(kept.messages)
    key = f"outline:{specification.id}:{number}"
    with _turns:
        if failure := cache.get(key):
            raise ValidationError(failure)
        try:
            files = specification.contents()
            messages = sandboxed("Reading this operation", outline, files, operation["name"])
        except ValidationError as error:
            cache.set(key, error.messages, RETRY_SECONDS)
            raise
    specification.outlines.get_or_create(number=number, defaults={"messages": messages})
    return messages
