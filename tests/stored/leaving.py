"""Exports and deletes one organisation of a stored portal, and then undoes that."""

import json
from io import BytesIO
from zipfile import ZipFile

from django.apps import apps
from django.db import transaction

from certification.certificates.models import Certificate
from certification.contracts.models import Contract, Monitor
from certification.custody.holdings import GOES, HOLDINGS, STAYS
from certification.custody.tasks import tidy
from certification.reviews.models import Review
from certification.runs.models import OPEN, Run
from portal.accounts.models import Organisation
from portal.accounts.sealing import is_sealed
from tests.stored import content, facts

USERS = ("acme", "shop", "lab", "guild")
LISTS = ("/", "/directory/", "/services/", "/accounts/", "/organisation/", "/api/v1/services/")


def leave(name):
    """Gives the rows that are left, by table, and what others see."""
    organisation = Organisation.objects.get(name=name)
    admin = content.browser(name.lower())
    with transaction.atomic():
        _check_export(organisation, admin.post("/organisation/data/export/"))
        kept = _rows([organisation], STAYS)
        others = _rows(Organisation.objects.exclude(id=organisation.id), GOES, STAYS)
        assert admin.post("/organisation/data/", {"name": name}).status_code == 302
        tidy()
        assert kept <= _rows([organisation], STAYS)
        lost = others - _rows(Organisation.objects.exclude(id=organisation.id), GOES, STAYS)
        _check_no_secret_is_left(organisation)
        content.certificates_verify()
        _visit_everything([each for each in USERS if each != name.lower()])
        outcome = {
            "left": sorted({label for label, _ in _rows([organisation], GOES)}),
            "lost by others": sorted({label for label, _ in lost}),
            "certificates": sorted({each.status for each in Certificate.objects.all()}),
            "contracts": list(Contract.objects.values_list("stage", flat=True)),
            "schedules": Monitor.objects.exclude(due_at=None).count(),
            "reviews": sorted(Review.objects.values_list("stage", flat=True)),
            "open runs": Run.objects.filter(OPEN).count(),
        }
        transaction.set_rollback(True)
    return outcome


def _rows(organisations, *fates):
    return {
        (holding.label, str(key))
        for holding in HOLDINGS
        if holding.fate in fates
        for each in organisations
        for key in holding.owned_by(each.id).values_list("pk", flat=True)
    }


def _check_export(organisation, response):
    archive = ZipFile(BytesIO(response.getvalue()))
    files = {name: archive.read(name) for name in archive.namelist()}
    for secret in (facts.SECRET, content.SEALED, "pbkdf2", "audition-proof="):
        assert [name for name in files if secret.encode() in files[name]] == []
    records = [e for name in files if name.startswith("records/") for e in files[name].splitlines()]
    exported = {json.loads(each).get("id") for each in records}
    others = _rows(Organisation.objects.exclude(id=organisation.id), GOES)
    # A certifier's decisions are its own too.
    shared = ("reviews.Review", "reviews.Waiver", "reviews.Message") * organisation.is_certifier
    assert {label for label, key in others if key in exported} <= set(shared)
    assert str(organisation.id) in exported
    for each in Certificate.objects.filter(service__provider=organisation):
        assert files[f"certificates/{each.id}.jws"].decode() == each.jws


def _check_no_secret_is_left(organisation):
    for holding in HOLDINGS:
        for row in holding.owned_by(organisation.id).values():
            assert not any(row[column] for column in row if is_sealed(column)), holding.label
            is_own = holding.label != "accounts.AuditEntry"
            assert not (is_own and facts.SECRET in str(row)), holding.label


def _visit_everything(users):
    """The client raises whatever a page does."""
    models = [each for each in apps.get_models() if hasattr(each, "get_absolute_url")]
    paths = [row.get_absolute_url() for model in models for row in model.objects.all()]
    for client in (content.browser(), *map(content.browser, users)):
        for path in (*LISTS, *paths):
            assert client.get(path).status_code in (200, 302, 404), path
