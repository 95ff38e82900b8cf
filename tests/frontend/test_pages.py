import pytest
from django.core.management import call_command
from django.test import Client

from frontend.templatetags.filters import pretty
from portal.accounts.models import User


def test_signing_up_founds_an_organisation_and_sends_no_mail(db, client, mailoutbox):
    fields = {"organisation": "Acme", "email": "a@example.org", "password1": "correct horse staple"}
    assert "Start as a provider" in client.post("/accounts/signup/", fields, follow=True).text
    assert User.objects.get().organisation.name == "Acme"
    assert "already registered" in Client().post("/accounts/signup/", fields).text
    assert not mailoutbox


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/directory/", 200, "No service is listed yet"),
        ("/directory/?q=<b>&page=x", 200, "matches “&lt;b&gt;”"),
        ("/accounts/password/", 200, "Change your password"),
        ("/accounts/nowhere/", 404, "There is nothing here"),
        ("/demo/library.zip", 404, "There is nothing here"),
    ],
)
def test_empty_and_error_states_are_in_the_layout(owner, client, path, status, words):
    owner.set_password("anything")
    owner.save()
    client.force_login(owner)
    response = client.get(path)
    assert (response.status_code, words in response.text) == (status, True)
    assert "audition.css" in response.text
    assert "default-src 'self'" in response["Content-Security-Policy"]


def test_a_form_without_its_token_is_explained(db):
    response = Client(enforce_csrf_checks=True).post("/accounts/login/")
    assert (response.status_code, "That form has expired" in response.text) == (403, True)


def test_a_crash_shows_our_own_page(db, monkeypatch):
    monkeypatch.setattr("registry.services.listing.listed", None)
    response = Client(raise_request_exception=False).get("/")
    assert (response.status_code, "wrong on our side" in response.text) == (500, True)


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("<a><b> x </b><c/><d></d></a>", "<a>\n  <b> x </b>\n  <c/>\n  <d></d>\n</a>"),
        ("<a><b>cut", "<a>\n  <b>\n    cut"),
        ('{"a":[1]}', '{\n  "a": [\n    1\n  ]\n}'),
        ('{"price":1.10}', '{"price":1.10}'),
        ("plain", "plain"),
    ],
)
def test_a_body_is_indented_but_never_altered(body, shown):
    assert pretty(body) == shown
