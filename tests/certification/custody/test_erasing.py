"""The drills export and delete each organisation of a full portal."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest

from certification.custody import erasing
from certification.custody.tasks import tidy
from portal.accounts.models import Organisation
from registry.services.models import Service
from tests.actors.contractors import proposed
from tests.actors.members import api_of, colleague
from tests.actors.providers import SECRET
from tests.certification.facets.using import browser

PAGE = "/organisation/data/"


def test_an_admin_exports_records_and_files_without_secrets(locator, owner, shop):
    proposed(locator, shop, name="Checkout", credentials={"bearer": SECRET})

    def exported(response):
        archive = ZipFile(BytesIO(response.getvalue()))
        return {name: archive.read(name) for name in archive.namelist()}

    own = exported(browser(shop).post(f"{PAGE}export/"))
    assert json.loads(own["records/contracts.jsonl"])["name"] == "Checkout"
    assert json.loads(own["records/members.jsonl"])["user__email"] == shop.email
    assert not [name for name in own if "services" in name or "gAAAAA" in own[name].decode()]
    other = exported(api_of(owner).post(f"/api/v1/organisations/{owner.organisation.id}/export/"))
    for name, content in locator.specification.contents():
        assert other[f"files/specifications/{locator.specification_id}/{name}"] == content


@pytest.mark.parametrize("action", ["export", "deletion"])
def test_a_member_and_a_token_that_only_reads_are_refused(owner, action):
    member, address = colleague(owner), f"/api/v1/organisations/{owner.organisation.id}/{action}/"
    page = PAGE + "export/" * (action == "export")

    assert api_of(member).post(address, {"name": "Acme"}).status_code == 403
    assert api_of(owner, ["read"]).post(address, {"name": "Acme"}).status_code == 403
    assert browser(member).post(page, {"name": "Acme"}).status_code == 403


def test_deletion_takes_the_name_and_leaves_each_member_an_account(locator, owner):
    member, acme = colleague(owner), owner.organisation

    assert "Type the name as it is" in browser(owner).post(PAGE, {"name": "Rival"}).text
    assert Service.objects.exists()
    assert "Acme was deleted." in browser(owner).post(PAGE, {"name": "Acme"}, follow=True).text

    assert not Service.objects.exists()
    assert not acme.specifications.exists()
    assert acme not in (owner.organisation, member.organisation)


def test_a_deletion_that_was_cut_short_is_finished_by_the_sweep(locator, owner, monkeypatch):
    address = f"/api/v1/organisations/{owner.organisation.id}/deletion/"
    with monkeypatch.context() as patch:
        patch.setattr(erasing, "purge", lambda _: None)
        assert api_of(owner).post(address, {"name": "Acme"}).status_code == 204
    assert Service.objects.get().status == "retired"

    tidy()

    assert not Service.objects.exists()
    assert Organisation.objects.get(name="Acme").deleted_at
