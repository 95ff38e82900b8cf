"""Changes to a specification that are made in the portal. Each gives a reading of new files."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError

from portal.network.policy import AddressPolicy
from portal.sandbox.plain import Plain
from registry.specifications import drafting, labelling, manifests
from registry.specifications.derived import derived
from registry.specifications.models import Specification
from registry.specifications.reading import Reading, Upload
from registry.specifications.uploads import read_upload, sandboxed

LONGEST_TEXT = 400_000
CHANGED_MEANWHILE = (
    "The specification was changed meanwhile. Save again to apply your changes to the present one."
)


def source_of(specification: Specification, number: int) -> str:
    key, doing = f"protocols/{number}/source", "Reading this protocol"
    return str(derived(specification, key, doing, drafting.source, number))


def draft_of(specification: Specification, number: int, text: str) -> drafting.Draft:
    if len(text) > LONGEST_TEXT:
        raise ValidationError(
            f"The editor takes {LONGEST_TEXT:,} characters. Upload a longer file."
        )
    files = specification.contents()
    return sandboxed("Reading this protocol", drafting.draft, files, number, text)


def sheet_of(specification: Specification, number: int) -> Plain:
    key, doing = f"protocols/{number}/labels", "Reading this drawing"
    return dict(derived(specification, key, doing, labelling.sheet, number))


def bound(specification: Specification, number: int, changes: Plain) -> Reading:
    files = specification.contents()
    return sandboxed("Binding this drawing", labelling.bind, files, number, changes)


def restated(specification: Specification, changes: Plain) -> Reading:
    """With new values for these keys of `audition.yaml`."""
    files = specification.contents()
    return sandboxed("Reading these requirements", manifests.restate, files, changes)


def with_files(specification: Specification, changes: Mapping[str, str | None]) -> Reading:
    """Each named file takes its new text, or without one is removed."""
    files = [each for each in specification.contents() if each[0] not in changes]
    texts = {name: text for name, text in changes.items() if text is not None}
    written = [(name, text.replace("\r\n", "\n").encode()) for name, text in texts.items()]
    return read_upload(Upload(written, earlier=files), AddressPolicy(public=False))


def text_in(specification: Specification, name: str) -> str:
    file = specification.files.filter(name=name).first()
    try:
        text = bytes(file.content).decode("utf-8-sig") if file else ""
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text or len(text) > LONGEST_TEXT:
        raise ValidationError(
            f"The editor takes UTF-8 text of up to {LONGEST_TEXT:,} characters. "
            f"Change {name} elsewhere, and upload it."
        )
    return text
