import pytest
from django.apps import apps

from certification.certificates.signing import signing_key
from portal.accounts import mail, sealing
from portal.accounts.models import AuditEntry, Mail
from portal.custody import resealing
from registry.services.proxies import address_of, read_address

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


def test_a_proxys_address_works_until_its_key_is_dropped(settings):
    ids = [mail.send("ada@example.org", "", "").id] * 2
    path = address_of(*ids).removeprefix(settings.PORTAL_URL)
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "new", [settings.SECRET_KEY]
    assert read_address(path) == (*ids, "")
    settings.SECRET_KEY_FALLBACKS = []
    assert read_address(path) is None
