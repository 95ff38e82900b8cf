import re

import pytest
from django.test import Client
from django.utils import timezone

from portal.accounts import audit, invitations, organisations
from portal.accounts.models import Invitation, Mail, Role, User
from tests.actors.members import api_of, colleague
from tests.actors.providers import submitted
from tests.frontend.browsing import words

PASSWORD = "correct horse staple"
LINK = r"/accounts/invitations/[\w-]+/"


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def invited(admin, role="member", email=""):
    page = browser_of(admin).post("/organisation/members/", {"role": role, "email": email})
    return re.search(LINK, page.text)[0]


def test_a_newcomer_joins_by_the_mailed_link_which_then_ends(owner, client):
    link = invited(owner, "viewer", "Ada@Example.org")
    assert link in Mail.objects.get(to="ada@example.org").text
    joined = client.post(link, {"email": "eve@example.org", "password1": PASSWORD}, follow=True)
    assert "You are a viewer here" in words(joined)
    assert list(User.objects.get(email="ada@example.org").organisations.all()) == [
        owner.organisation
    ]
    assert Client().get(link).status_code == 404


def test_an_invitation_for_one_address_admits_no_other(owner, outsider):
    link = invited(owner, email="ada@example.org")
    assert "is for ada@example.org" in words(browser_of(outsider).post(link, follow=True))
    assert outsider.organisations.count() == 1


def test_an_invitation_ends_with_time_and_with_its_senders_role(owner, client):
    admin = colleague(owner, Role.ADMIN)
    kept_back, old = invited(admin, "admin"), invited(owner)
    organisations.change_role(owner, admin.membership, Role.MEMBER)
    assert [client.get(each).status_code for each in (kept_back, old)] == [404, 200]
    Invitation.objects.update(expires_at=timezone.now())
    assert client.get(old).status_code == 404


def test_only_so_many_invitations_may_be_open(owner, monkeypatch):
    monkeypatch.setattr(invitations, "MOST_OPEN", 1)
    invited(owner)
    assert "Cancel one first" in api_of(owner).post("/api/v1/invitations/").text


def test_a_user_sees_one_organisation_at_a_time_and_a_token_keeps_to_its_own(
    owner, outsider, examples
):
    path = submitted(owner, examples.endpoint("postage")).get_absolute_url()
    client, rival, api = browser_of(outsider), outsider.organisation, api_of(outsider)
    client.post(invited(owner))
    assert (client.get(path).status_code, api.get(f"/api/v1{path}").status_code) == (200, 404)
    assert [each["name"] for each in api.get("/api/v1/organisations/").json()["results"]] == [
        "Rival"
    ]
    client.post(f"/accounts/switch/{rival.id}/")
    assert client.get(path).status_code == 404


def test_a_form_opened_before_a_switch_changes_nothing(owner):
    client = browser_of(owner)
    organisations.found_organisation(owner, "Second")
    refused = client.post("/organisation/members/", {"role": "admin"})
    assert "that form was for another organisation" in words(refused)
    assert not Invitation.objects.exists()


def test_the_last_admin_can_neither_leave_nor_step_down(owner):
    api, member = api_of(owner), colleague(owner)
    own = f"/api/v1/members/{owner.membership.id}/"
    for refused in (api.delete(own), api.patch(own, {"role": "viewer"})):
        assert "last admin" in refused.json()["non_field_errors"][0]
    api.patch(f"/api/v1/members/{member.membership.id}/", {"role": "admin"})
    assert api.delete(own).status_code == 204
    assert [each.action for each in audit.log_of(member.organisation)][:2] == [
        *("member.left", "member.role_changed")
    ]


def test_a_removed_member_loses_access_and_keeps_an_account(owner):
    member = colleague(owner)
    api, client = api_of(member), browser_of(member)
    browser_of(owner).post(f"/organisation/members/{member.membership.id}/remove/")
    assert api.get("/api/v1/members/").status_code == 401
    assert owner.email not in words(client.get("/organisation/members/")).replace(member.email, "")


@pytest.mark.parametrize("role", [Role.MEMBER, Role.VIEWER])
def test_only_an_admin_manages_the_organisation(owner, role):
    user = colleague(owner, role)
    client, own = browser_of(user), f"/organisation/members/{user.membership.id}/"
    for path in (
        *(f"/organisation/{each}/" for each in ("name", "domain", "domain/verify", "capacity")),
        *("/organisation/members/", f"{own}role/"),
        f"/organisation/members/{owner.membership.id}/remove/",
    ):
        assert client.post(path, {"role": "admin"}).status_code == 403, path
    assert client.post(f"{own}remove/").url == "/accounts/"


def test_the_api_invites_and_accepts(owner, outsider):
    link = api_of(owner).post("/api/v1/invitations/", {"role": "viewer"}).json()["link"]
    api = api_of(outsider)
    statuses = [api.post("/api/v1/invitations/accept/", {"link": link}).status_code for _ in "ab"]
    assert (statuses, outsider.membership.role) == ([204, 400], "viewer")


def test_one_link_makes_the_operator_and_ends_the_others(db, client, settings):
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    first, second = (re.search(LINK, invitations.invite_operator())[0] for _ in range(2))
    fields = {"organisation": "Portal", "email": "op@example.org", "password1": PASSWORD}
    assert "concerns the whole portal" in words(client.post(second, fields, follow=True))
    assert Client().get(first).status_code == 404
