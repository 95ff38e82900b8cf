from uuid import uuid4

import pytest
from django.apps import apps

from certification.certificates.signing import signing_key
from portal.accounts import mail, sealing
from portal.accounts.models import AuditEntry, Mail
from portal.custody import resealing
from registry.services.proxies import address_of, proxy_key, read_address
from registry.uddi.models import Entry
from tests.actors.providers import owner, submitted  # noqa: F401

pytestmark = pytest.mark.django_db


@pytest.fixture
def new_key(settings):
    """Three letters and a signing key were sealed under the old one."""
    for text in "abc":
        mail.send("ada@example.org", text, text)
    signing_key()
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "new", [settings.SECRET_KEY]


def letters():
    return sorted(each.text for each in Mail.objects.all())


def test_after_a_rotation_the_old_key_can_go(new_key, settings, monkeypatch):
    monkeypatch.setattr(resealing, "BATCH", 2)
    assert resealing.rotate(apps).resealed == 4
    settings.SECRET_KEY_FALLBACKS = []

    assert (letters(), bool(signing_key())) == (["a", "b", "c"], True)
    assert resealing.rotate(apps).resealed == 0
    assert AuditEntry.objects.get().action == "secret.rotated"


def test_a_value_that_is_changed_meanwhile_is_not_overwritten(new_key, monkeypatch):
    def beaten_to_it(sealed):
        if sealing.unseal(sealed) == "b":
            Mail.objects.filter(subject="b").update(sealed_text=sealing.seal("newer"))
        return sealing.resealed(sealed)

    monkeypatch.setattr(resealing, "resealed", beaten_to_it)
    resealing.rotate(apps)
    assert letters() == ["a", "c", "newer"]


def test_a_wrong_old_key_is_refused_and_a_spoilt_value_is_named(new_key, settings):
    old, settings.SECRET_KEY_FALLBACKS = settings.SECRET_KEY_FALLBACKS, ["mistyped"]
    with pytest.raises(sealing.WrongKey):
        resealing.rotate(apps)

    settings.SECRET_KEY_FALLBACKS = old
    Mail.objects.filter(subject="a").update(sealed_text="spoilt")
    assert resealing.rotate(apps).unreadable == {"accounts_mail.sealed_text": 1}


def rotate_and_drop_the_old_key(settings):
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "new", [settings.SECRET_KEY]
    assert not resealing.rotate(apps).unreadable
    settings.SECRET_KEY_FALLBACKS = []


def test_a_proxys_address_outlasts_the_secret_key(settings):
    proxy_key.cache_clear()
    ids = uuid4(), uuid4()
    path = address_of(*ids).removeprefix(settings.PORTAL_URL)
    rotate_and_drop_the_old_key(settings)
    proxy_key.cache_clear()  # as in a new process
    assert read_address(path) == (*ids, "")


def test_an_endpoints_query_outlasts_the_secret_key(settings, owner, examples):  # noqa: F811
    endpoint = f"{examples.endpoint('postage')}?key=né?&b"
    service = submitted(owner, endpoint)
    rotate_and_drop_the_old_key(settings)
    assert service.runs.get(endpoint=endpoint).endpoint == endpoint
    assert Entry.objects.get(service=service).element().findtext("{*}accessPoint") == endpoint
