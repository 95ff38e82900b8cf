import re

from django.utils import timezone
from rest_framework.test import APIClient

from frontend.api.urls import router
from portal.accounts import organisations
from portal.accounts.models import ApiToken, Role
from tests.actors.members import an_operator, api_of, colleague

INVITATIONS, SERVICES, TOKENS = (
    f"/api/v1/{each}/" for each in ("invitations", "services", "tokens")
)


def test_a_token_made_on_the_page_is_shown_once_and_works_until_it_expires(owner, client):
    client.force_login(owner)
    page = client.post("/accounts/tokens/", {"name": "CI", "days": 1})
    secret = re.search(r"aud_[\w-]+", page.text)[0]
    assert secret not in client.get("/accounts/tokens/").text + str(ApiToken.objects.values())
    api = APIClient(HTTP_AUTHORIZATION=f"Bearer {secret}")
    assert api.get(TOKENS).json()["results"][0]["scopes"] == ["read"]
    ApiToken.objects.update(expires_at=timezone.now())
    assert api.get(TOKENS).status_code == 401


def test_a_token_changes_only_what_its_scopes_name(owner):
    assert "scope 'organisation'" in api_of(owner, ["services"]).post(INVITATIONS).json()["detail"]
    api = api_of(owner, ["organisation"])
    assert (api.post(INVITATIONS).status_code, api.post(SERVICES).status_code) == (201, 403)


def test_every_route_that_changes_something_names_its_scope():
    unnamed = {
        view.cls.__name__
        for view in (each.callback for each in router.urls)
        if getattr(view, "actions", {}).keys() - {"get", "head"}
        and view.cls.authentication_classes
        and not view.initkwargs.get("scope", getattr(view.cls, "scope", None))
    }
    assert not unnamed


def test_a_token_follows_its_members_role(owner):
    member = colleague(owner)
    api = api_of(member)
    assert api.post(SERVICES).status_code == 400
    organisations.change_role(owner, member.membership, Role.VIEWER)
    assert "You are a viewer" in api.post(SERVICES).json()["detail"]


def test_a_token_cannot_make_a_stronger_one(owner):
    api = api_of(owner, ["organisation"])
    assert api.post(TOKENS, {"name": "More", "scopes": ["services"]}).status_code == 400
    assert api.post(TOKENS, {"name": "Longer", "scopes": ["read"], "days": 366}).status_code == 201
    assert len({each.expires_at for each in owner.tokens}) == 1


def test_an_operators_token_is_one_only_with_that_scope(db):
    operator = an_operator()
    answers = [
        api_of(operator, [each]).get("/api/v1/operator/mail/") for each in ("read", "operator")
    ]
    assert [each.status_code for each in answers] == [404, 200]
