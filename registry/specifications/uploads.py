"""From uploaded files to a stored specification, and back."""

import io
import zipfile
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from portal.accounts.models import Organisation, User
from portal.network.policy import AddressPolicy
from portal.sandbox.jobs import Aborted, stream
from portal.sandbox.turns import turn
from registry.descriptions.files.bundle import LONGEST_NAME, MAX_BYTES
from registry.descriptions.files.fetching import MAX_SECONDS as FETCH_SECONDS
from registry.specifications.models import KeptFile, Specification, SpecificationFile
from registry.specifications.reading import Files, Reading, Refusal, Upload, read

READ_SECONDS = 30
MOST_PROBLEMS = 50
KEPT_BATCHES = 5

Result = TypeVar("Result")


class Refused(ValidationError):
    """Holds what was gathered, so that the user can add to it instead of starting over."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.problems[:MOST_PROBLEMS])
        self.files, self.missing = refusal.files, refusal.missing


def contents_of(uploads: Sequence["UploadedFile[Any]"], paths: Sequence[str] = ()) -> Files:
    """Django drops the folders from a file's name, so they come apart from it, as `paths`."""
    if sum(upload.size or 0 for upload in uploads) > MAX_BYTES:
        raise ValidationError(f"A specification may hold at most {MAX_BYTES >> 20} MB.")
    if not paths:
        return [(upload.name or "", upload.read()) for upload in uploads]
    if not len(paths) == len(set(paths)) == len(uploads):
        raise ValidationError("Give each file a path of its own, in the order of the files.")
    if max(map(len, paths)) > LONGEST_NAME:
        raise ValidationError(f"A file's path may have at most {LONGEST_NAME:,} characters.")
    # As a zip, so that both lose their top folder and their litter by one rule.
    files = [(path, upload.read()) for path, upload in zip(paths, uploads, strict=True)]
    return [("folder", zipped(files, zipfile.ZIP_STORED))]


def sandboxed(
    doing: str,
    job: Callable[..., Iterator[Result | Refusal]],
    *arguments: Any,
    seconds: float = READ_SECONDS,
) -> Result:
    """A job's one result. Raises `ValidationError` if it refuses its input, or is cut off."""
    try:
        with turn():
            [result] = (e for e in stream(job, *arguments, seconds=seconds) if e is not None)
    except Aborted as error:
        raise ValidationError(f"{doing} {error}. The command line has no such limits.") from error
    if isinstance(result, Refusal):
        raise Refused(result)
    return result


def read_upload(upload: Upload, policy: AddressPolicy) -> Reading:
    """Raises `ValidationError` with the file, line and cause of each problem."""
    seconds = READ_SECONDS + (FETCH_SECONDS if upload.url else 0)
    return sandboxed("Reading these files", read, upload, policy, seconds=seconds)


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


def zipped(files: Files, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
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
