"""From uploaded files to a stored specification, and back."""

import io
import zipfile
from collections.abc import Iterable
from typing import Any
from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from portal.accounts.models import Organisation, User
from portal.sandbox.jobs import Aborted, stream
from registry.descriptions.bundle import MAX_BYTES
from registry.specifications.models import KeptFile, Specification, SpecificationFile
from registry.specifications.reading import Files, Reading, read

READ_SECONDS = 30
MOST_PROBLEMS = 50
KEPT_BATCHES = 5


def contents_of(uploads: Iterable["UploadedFile[Any]"]) -> Files:
    return [(upload.name or "", upload.read()) for upload in uploads]


def read_upload(files: Files) -> Reading:
    """Raises `ValidationError` with the file, line and cause of each problem."""
    try:
        [result] = filter(None, stream(read, files, seconds=READ_SECONDS))
    except Aborted as error:
        raise ValidationError(
            f"Reading these files {error}. `audition inspect` reads them with no limits."
        ) from error
    if isinstance(result, Reading):
        return result
    raise ValidationError(result[:MOST_PROBLEMS])


@transaction.atomic
def store(owner: Organisation, reading: Reading) -> Specification:
    facts = {key: reading.summary[key] for key in ("name", "version", "kind")}
    specification, created = Specification.objects.get_or_create(
        owner=owner, digest=reading.digest, defaults={**facts, "summary": reading.summary}
    )
    if created:
        SpecificationFile.objects.bulk_create(
            SpecificationFile(specification=specification, name=name, content=content)
            for name, content in reading.files
        )
    return specification


def zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return buffer.getvalue()


@transaction.atomic
def keep(user: User, files: Files) -> UUID | None:
    """Holds the files for the user's next try, unless they are too large ever to be accepted."""
    if sum(len(content) for _, content in files) > MAX_BYTES:
        return None
    batch = uuid4()
    KeptFile.objects.bulk_create(
        KeptFile(user=user, batch=batch, name=name, content=content) for name, content in files
    )
    newest_first = dict.fromkeys(user.kept_files.order_by("-id").values_list("batch", flat=True))
    user.kept_files.filter(batch__in=list(newest_first)[KEPT_BATCHES:]).delete()
    return batch


def kept(user: User, batch: UUID) -> Files:
    return [file.pair() for file in user.kept_files.filter(batch=batch).order_by("id")]
