"""An organisation's data as one zip: its records as lines of JSON, and its files as they came."""

import json
import zlib
from base64 import b64encode
from pathlib import PurePosixPath
from typing import IO, Any
from urllib.parse import urlsplit
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet

from certification.certificates.models import Evidence
from certification.custody.holdings import HOLDINGS, Holding
from certification.engine.credentials.masking import Mask
from certification.processes.models import Partner
from portal.accounts import audit
from portal.accounts.models import Organisation, User
from portal.accounts.rights import require_admin
from portal.accounts.sealing import is_sealed
from registry.specifications.exposures import keys_in
from registry.specifications.models import File

NEVER_SHOWN = ("token", "lease")
ROWS_AT_ONCE, FILES_AT_ONCE = 100, 5


class Encoder(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        return b64encode(o).decode() if isinstance(o, bytes | memoryview) else super().default(o)


def export_organisation(admin: User, file: IO[bytes]) -> None:
    require_admin(admin)
    organisation = admin.organisation
    text = f"Exported the data of {organisation}."
    audit.record(admin, "organisation.exported", organisation, text, [organisation])
    mask = _queries(organisation)
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for holding in (each for each in HOLDINGS if each.name):
            rows = holding.shown_to(organisation.id)
            if holding.model is Evidence:
                _add_evidence(archive, rows)
            elif issubclass(holding.model, File):
                _add_files(archive, holding, rows)
            elif rows.exists():
                _add_records(archive, holding, rows, mask)


def columns_of(holding: Holding) -> list[str]:
    hidden = (*holding.hidden, *NEVER_SHOWN)
    names = (each.name for each in holding.model._meta.concrete_fields)
    return [*(each for each in names if not (each in hidden or is_sealed(each))), *holding.joined]


def _add_records(archive: ZipFile, holding: Holding, rows: QuerySet[Any], mask: Mask) -> None:
    with archive.open(f"records/{holding.name}.jsonl", "w", force_zip64=True) as member:
        for row in rows.values(*columns_of(holding)).iterator(ROWS_AT_ONCE):
            line = json.dumps(mask.report(row), cls=Encoder, ensure_ascii=False)
            member.write(f"{line}\n".encode(errors="backslashreplace"))


def _add_files(archive: ZipFile, holding: Holding, rows: QuerySet[Any]) -> None:
    """Under the id of the record that they belong to. No name climbs out of that folder."""
    record = str(holding.whose).partition("__")[0]
    for key, name, content in rows.values_list(record, "name", "content").iterator(FILES_AT_ONCE):
        parts = PurePosixPath(name.replace("\\", "/").lstrip("/")).parts
        path = "/".join("__" if each == ".." else each for each in parts)
        archive.writestr(f"files/{holding.name}/{key}/{path}", content)


def _add_evidence(archive: ZipFile, rows: QuerySet[Any]) -> None:
    """As `audition verify` takes them."""
    columns = rows.values_list("certificate", "certificate__jws", "compressed")
    for key, jws, compressed in columns.iterator(FILES_AT_ONCE):
        archive.writestr(f"certificates/{key}.jws", jws)
        archive.writestr(f"certificates/{key}.evidence.json", zlib.decompress(compressed))


def _queries(organisation: Organisation) -> Mask:
    """The query of an address may hold a key: the organisation's own, or a provider's."""
    addresses = {
        *organisation.services.values_list("endpoint", flat=True),
        *organisation.services.values_list("live_endpoint", flat=True),
        *organisation.runs.order_by().values_list("endpoint", flat=True).distinct(),
        *Partner.objects.filter(process__organisation=organisation).values_list(
            "address", flat=True
        ),
    }
    queries = [query for each in addresses if "=" in (query := urlsplit(each).query)]
    return Mask([*queries, *(key for each in addresses for _, key in keys_in(each))])
