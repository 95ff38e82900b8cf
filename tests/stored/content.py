"""What must be true of a stored portal, however it came to be in this database."""

import json
from hashlib import sha256

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.utils import decrypt
from django.apps import apps
from django.db import DatabaseError, connection, transaction
from django.test import Client

from certification.alerts.models import Destination
from certification.certificates import signing, verifying
from certification.certificates.models import Certificate
from certification.contracts.models import Contract
from certification.facets import passages
from certification.facets.models import Recording
from certification.runs.models import Run
from certification.runs.waiting import checkpoint_of
from portal.accounts import audit
from portal.accounts.models import AuditEntry, User
from portal.accounts.sealing import unseal
from portal.custody.tables import columns_of, lines_of, tables_of
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_specification
from registry.services.models import Service
from registry.specifications.models import Specification
from tests.registry.uddi.clients import Uddi, name
from tests.stored import facts

SEALED = "gAAAAA"  # how every Fernet token begins


def check():
    certificates_verify()
    secrets_open()
    files_read()
    pages_show_it()
    log_is_append_only()


def browser(who=None):
    client = Client()
    if who:
        client.force_login(User.objects.get(email=f"{who}@example.org"))
    return client


def certificates_verify():
    visitor, readers = browser(), [browser(who) for who in ("acme", "lab")]
    keys = visitor.get("/.well-known/jwks.json").json()["keys"]
    certificates = Certificate.objects.order_by("issued_at")[:2]
    assert [each.claims["service"] for each in certificates] == ["Locator", "Parcel rates"]
    assert len({each.key_id for each in certificates}) == 2
    for each in certificates:
        claims = verifying.verified_claims(each.jws, keys)
        assert claims == each.claims
        asked = (reader.get(f"/api/v1/certificates/{each.id}/evidence/") for reader in readers)
        verifying.check_evidence(claims, next(e for e in asked if e.status_code == 200).getvalue())
        assert visitor.get(f"/api/v1/certificates/{each.id}/").json()["jws"] == each.jws
    fresh = signing.sign({"evidence_sha256": ""}, signing.signing_key())
    assert verifying.verified_claims(fresh, keys)


def secrets_open():
    locator = Service.objects.get(name="Locator")
    assert (locator.credentials, locator.params) == (facts.CREDENTIALS, facts.PARAMS)
    assert locator.endpoint.endswith(f"?code={facts.SECRET}")
    assert "79.20.1.1" in locator.inputs["locate"]
    supplies = Contract.objects.get(name="Checkout").supplies
    assert supplies == {"credentials": facts.CREDENTIALS, "params": facts.PARAMS}
    assert Destination.objects.get().secrets["address"].endswith(facts.SECRET)
    assert facts.SECRET in repr(passages.of(Recording.objects.get()))
    assert checkpoint_of(Run.objects.get(checkpoint__isnull=False))
    assert decrypt(Authenticator.objects.get(type="totp").data["secret"]) == facts.SECOND_FACTOR
    assert User.objects.get(email="acme@example.org").check_password(facts.PASSWORD)
    # Whatever its column is called, and also inside JSON.
    texts = (line for model in tables_of(apps).values() for line in lines_of(model))
    found = [word.rstrip("\\") for e in texts for word in e.split('"') if word.startswith(SEALED)]
    assert len(list(map(unseal, found))) > 20


def files_read():
    for each in Specification.objects.all():
        bundle = Bundle(each.contents())
        assert bundle.digest == each.digest
        assert list(read_specification(bundle).interface.operations) == [
            operation["name"] for operation in each.operations()
        ]


def pages_show_it():
    for who, model, wanted, shown in (
        ("acme", "services.Service", {"name": "Locator"}, "Locator"),
        ("acme", "runs.Run", {"service__name": "Faulty rates", "purpose": "audition"}, "quote"),
        (None, "certificates.Certificate", {"service__name": "Parcel rates"}, "lab.example"),
        (None, "standards.Version", {"number": "1.0"}, "Postage rates"),
        ("lab", "reviews.Review", {"stage": "approved"}, "€, not zł."),
        ("shop", "contracts.Contract", {}, "Checkout"),
        ("shop", "alerts.Alert", {}, "The locator did not answer."),
        ("shop", "processes.Case", {}, "Typed by Ada."),
        ("shop", "selections.Candidate", {"search__application": None}, "passed"),
    ):
        row = apps.get_model(model).objects.filter(**wanted).earliest("created_at")
        assert shown in browser(who).get(row.get_absolute_url()).text, model
    for who, resource in (("acme", "runs"), ("shop", "contracts"), ("shop", "processes")):
        assert browser(who).get(f"/api/v1/{resource}/").json()["results"], resource
    assert Uddi().names("service", name("Locator")) == ["Locator"]


def log_is_append_only():
    last, operator = AuditEntry.objects.first(), User.objects.get(is_operator=True)
    with transaction.atomic():
        audit.record(operator, "test", operator, "A new entry follows the old ones.")
        assert AuditEntry.objects.first().id > last.id
        transaction.set_rollback(True)
    for change in (lambda rows: rows.update(text=""), lambda rows: rows.delete()):
        with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
            change(AuditEntry.objects.filter(id=last.id))


def fingerprint():
    """Of each table, in a form that is the same for both databases and under any secret key."""
    prints = {}
    for table, model in tables_of(apps).items():
        rows = model._base_manager.values_list(*(e.attname for e in columns_of(model).values()))
        lines = sorted(json.dumps(_opened(each), default=_plain, sort_keys=True) for each in rows)
        prints[table] = len(lines), sha256("".join(lines).encode()).hexdigest()
    connection.close()
    return prints


def _opened(value):
    if isinstance(value, dict):
        return {key: _opened(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return list(map(_opened, value))
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return unseal(value) if isinstance(value, str) and value.startswith(SEALED) else value


def _plain(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)
