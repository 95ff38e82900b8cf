"""Changes to a service's protocols that are made in the portal, without an upload."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db import transaction

from portal.sandbox.plain import Plain
from registry.services.listing import locked
from registry.services.models import Service
from registry.services.submission import DETAILS, Details, amend
from registry.specifications import drafting, labelling
from registry.specifications.derived import derived, turns
from registry.specifications.reading import Reading, Refusal
from registry.specifications.uploads import Refused, sandboxed

LONGEST_TEXT = 400_000
CHANGED_MEANWHILE = (
    "The specification was changed meanwhile. Save again to apply your changes to the present one."
)


def source_of(service: Service, number: int) -> str:
    key, doing = f"protocols/{number}/source", "Reading this protocol"
    return str(derived(service.specification, key, doing, drafting.source, number))


def draft_of(service: Service, number: int, text: str) -> drafting.Draft:
    if len(text) > LONGEST_TEXT:
        raise ValidationError(
            f"The editor takes {LONGEST_TEXT:,} characters. Upload a longer file."
        )
    with turns:
        files = service.specification.contents()
        return sandboxed("Reading this protocol", drafting.draft, files, number, text)


def sheet_of(service: Service, number: int) -> Plain:
    key, doing = f"protocols/{number}/labels", "Reading this drawing"
    return dict(derived(service.specification, key, doing, labelling.sheet, number))


def bound(service: Service, number: int, changes: Plain) -> Reading:
    files = service.specification.contents()
    result = sandboxed("Binding this drawing", labelling.bind, files, number, changes)
    if isinstance(result, Refusal):
        raise Refused(result)
    return result


@transaction.atomic
def revise(service: Service, reading: Reading, params: Mapping[str, str]) -> Service:
    """`reading` was made from the specification that `service` had when it was loaded."""
    present = locked(service)
    if present.specification_id != service.specification_id:
        raise ValidationError(CHANGED_MEANWHILE)
    details = {name: getattr(present, name) for name in DETAILS}
    return amend(present, Details(**details, params=params), reading)
