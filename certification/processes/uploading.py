"""A new process, and its later versions."""

from django.core.exceptions import ValidationError
from django.db import transaction

from certification.processes import testing
from certification.processes.models import Process, ProcessFile, ProcessVersion
from certification.processes.repository import locked
from certification.processes.work.reading import read
from portal.accounts.models import User
from portal.live import announce
from registry.descriptions.wording import clipped
from registry.specifications.reading import Reading, Upload
from registry.specifications.uploads import sandboxed


def read_upload(upload: Upload, previous: ProcessVersion | None = None) -> Reading:
    """Raises `ValidationError` with the file, line and cause of each problem."""
    return sandboxed("Reading these files", read, upload, previous.contents() if previous else [])


@transaction.atomic
def create(user: User, reading: Reading, name: str = "", note: str = "") -> ProcessVersion:
    name = name or clipped(reading.summary["name"], 100) or "Process"
    process = Process.objects.create(organisation=user.organisation, name=name)
    return _store(process, user, reading, 1, note)


@transaction.atomic
def add_version(
    previous: ProcessVersion, user: User, reading: Reading, name: str = "", note: str = ""
) -> ProcessVersion:
    """`previous` is the version with which the reading was compared."""
    process = locked(previous.process)
    if process.latest != previous:
        raise ValidationError(f"{process.latest} came meanwhile. Submit again to follow it.")
    if reading.digest == previous.digest:
        raise ValidationError(f"These are the files of version {previous.number}, unchanged.")
    if name:
        rename(process, name)
    return _store(process, user, reading, previous.number + 1, note)


def rename(process: Process, name: str) -> None:
    process.name = name
    process.save(update_fields=["name"])
    announce(process.organisation_id)


@transaction.atomic
def delete(process: Process) -> None:
    """Its jobs go with it, which stops their workers."""
    locked(process).delete()
    announce(process.organisation_id)


def _store(process: Process, user: User, read: Reading, number: int, note: str) -> ProcessVersion:
    summary = dict(read.summary)
    apart = {key: summary.pop(key) for key in ("drawing", "changes")}
    version = process.versions.create(
        number=number, note=note, user=user, digest=read.digest, summary=summary, **apart
    )
    ProcessFile.objects.bulk_create(
        ProcessFile(version=version, name=name, content=content) for name, content in read.files
    )
    testing.analyse(version, user)
    return version
