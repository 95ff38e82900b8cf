"""Works something out from a specification's files when it is first asked for, and keeps it."""

from collections.abc import Callable, Iterator
from typing import Any

from django.core.cache import cache
from django.core.exceptions import ValidationError

from portal.sandbox.plain import Plain
from portal.sandbox.turns import turn
from registry.specifications import comparing, depicting, publishing
from registry.specifications.models import Specification
from registry.specifications.reading import Files
from registry.specifications.uploads import sandboxed

RETRY_SECONDS = 300


def derived(
    specification: Specification,
    key: str,
    doing: str,
    job: Callable[..., Iterator[Any]],
    *arguments: Any,
) -> Any:
    """Raises `ValidationError` if the job does not end within the sandbox's limits."""
    if kept := specification.derivations.filter(key=key).first():
        return kept.content
    failure_key = f"derivation:{specification.id}:{key}"
    with turn():
        if failure := cache.get(failure_key):
            raise ValidationError(failure)
        try:
            content = sandboxed(doing, job, specification.contents(), *arguments)
        except ValidationError as error:
            cache.set(failure_key, error.messages, RETRY_SECONDS)
            raise
    specification.derivations.get_or_create(key=key, defaults={"content": content})
    return content


def depiction_of(specification: Specification, number: int) -> Plain:
    """The diagram and the table of the protocol with this number."""
    key, doing = _depiction_key(number), "Drawing this protocol"
    return dict(derived(specification, key, doing, depicting.depict, number))


def kept_depiction(specification: Specification, number: int) -> Plain | None:
    """For a caller that must not wait for a sandbox."""
    kept = specification.derivations.filter(key=_depiction_key(number)).first()
    return kept.content if kept else None


def export_of(specification: Specification, part: str, number: int, form: str) -> str:
    key = f"{part}/{number}/{form}"
    return str(derived(specification, key, "This export", depicting.export, part, number, form))


def changes_between(old: Specification, new: Specification) -> list[Plain]:
    key, doing = f"changes/{old.id.hex}", "Comparing these versions"
    return list(derived(new, key, doing, comparing.compare, old.contents()))


def published_files(specification: Specification) -> Files:
    """Without the `inputs` of `audition.yaml`, and without files that merely came along."""
    texts = derived(specification, "redactions", "Packing these files", publishing.redactions)
    withheld = {*specification.summary["unused"], *(name for name in texts if not texts[name])}
    files = dict(specification.contents()) | {name: text.encode() for name, text in texts.items()}
    return [each for each in files.items() if each[0] not in withheld]


def _depiction_key(number: int) -> str:
    return f"protocols/{number}"
