import json

import pytest
from django.core import serializers

from certification.runs.conduct import conduct
from certification.runs.models import CoverageItem, Run
from registry.services.models import Service
from tests.actors.providers import auditioned, changed, files
from tests.frontend.browsing import chosen, errors, send, shown
from tests.samples.ledger import FILES, KEY, ledger
from tests.support.servers import serve

pytestmark = pytest.mark.usefixtures("signed_in")

API_KEY = {"use-api_key": "on", "api_key-name": "X-Key", "api_key-value": KEY}
STORED = {"api_key": {"in": "", "name": "X-Key", "value": KEY}}


@pytest.fixture
def url():
    with serve(ledger) as url:
        yield url


def edit(client, **changes):
    path = f"{Service.objects.get().get_absolute_url()}edit/"
    return send(client, path=path, **shown(client.get(path)) | changes)


def test_a_secret_is_used_but_never_echoed_shown_or_stored_in_the_clear(client, url):
    refused = send(client, FILES, endpoint="nowhere", **API_KEY)
    accepted = send(client, **shown(refused) | {"endpoint": url})
    service = Service.objects.get()
    run = auditioned(service)
    assert run.coverage.get(name="listBranches").status == "covered"
    paths = [accepted.url, f"{accepted.url}coverage/", f"/api/v1/services/{service.id}/"]
    paths += [service.get_absolute_url() + end for end in ("", "edit/")]
    rows = serializers.serialize("json", [service, run, *CoverageItem.objects.all()])
    assert "•••" in client.get(accepted.url).text
    assert all(
        KEY not in text for text in (refused.text, rows, *(client.get(p).text for p in paths))
    )


def test_held_secrets_are_their_typists_alone(client, outsider, url):
    refused = send(client, FILES, endpoint="nowhere", **API_KEY)
    client.force_login(outsider)
    again = send(client, FILES, **shown(refused) | {"endpoint": url, "kept": ""})
    assert "needs 'value'" in errors(again)


def test_stored_credentials_stay_until_unticked(client, url):
    send(client, FILES, endpoint=url, **API_KEY)
    edit(client, description="New.", endpoint=f"{url}/v2")
    assert Service.objects.get().credentials == STORED
    edit(client, **{"use-api_key": ""})
    assert Service.objects.get().credentials == {}


def test_credentials_do_not_follow_the_endpoint_to_another_origin(client, url, examples):
    send(client, FILES, endpoint=url, **API_KEY)
    assert "do not follow" in errors(edit(client, endpoint=examples.endpoint("postage")))
    assert changed(Service.objects.get(), endpoint=examples.endpoint("postage")).credentials == {}


def oauth(url):
    typed = {"token_url": f"{url}/token", "client_id": "me", "client_secret": "hush-hush"}
    return {"use-oauth2": "on"} | {f"oauth2-{key}": value for key, value in typed.items()}


def test_an_oauth_token_is_fetched_and_a_stored_secret_goes_to_no_new_token_url(client):
    def handler(call):
        if call.path == "/token":
            return 200, "application/json", '{"access_token": "t0ken-1", "token_type": "Bearer"}'
        seen.add(call.headers["Authorization"])
        return ledger(call)

    seen = set()
    with serve(handler) as url:
        send(client, FILES, endpoint=url, **oauth(url))
        conduct(Run.objects.get().id)
        assert seen == {"Bearer t0ken-1"}
        assert "needs 'client_id'" in errors(edit(client, **{"oauth2-token_url": f"{url}/other"}))


def test_the_token_url_is_under_the_address_policy(client, url, settings):
    send(client, FILES, endpoint=url)
    settings.ALLOWED_NETWORKS = ()
    assert "token URL is at a private address" in errors(edit(client, **oauth(url)))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"use-bearer": "on"}, "Fill in the fields for Bearer token"),
        ({"use-ca": "on", "ca": "ca.pem"}, "must be PEM text"),
        ({"use-basic": "on", "basic-username": "a", "use-bearer": "on", "bearer": "b"}, "Keep one"),
        ({"use-signature": "on", "signature-key": "k"}, "needs 'certificate'"),
    ],
)
def test_wrong_credentials_are_refused_with_the_cause(client, url, typed, message):
    assert message in errors(send(client, FILES, endpoint=url, **typed))


def test_a_username_token_goes_to_a_soap_service_and_is_refused_for_rest(client):
    typed = {"use-username_token": "on", "username_token-username": "ada"}
    typed["username_token-password"] = "hush-hush"
    bodies = []
    with serve(lambda call: bodies.append(call.body) or (401, "text/plain", "No.")) as url:
        assert "WS-Security is for SOAP" in send(client, FILES, endpoint=url, **typed).text
        send(client, files(), endpoint=url, side_effects="on", **typed)
        conduct(Run.objects.get().id)
    assert b">hush-hush<" in bodies[0]


def test_a_program_gives_credentials_and_a_url_and_takes_the_credentials_away(client, url):
    def submit(credentials, **source):
        given = {"endpoint": url, "credentials": json.dumps(credentials), **source}
        return client.post("/api/v1/services/", given)

    assert "Did you mean 'bearer'" in submit({"barer": KEY}, files=chosen(FILES)).text
    created = submit(STORED, url=f"{url}/openapi.yaml")
    assert (created.status_code, KEY in created.text) == (201, False)
    path = f"/api/v1/services/{created.json()['id']}/"
    client.patch(path, {"release": "3"}, "application/json")
    assert Service.objects.get().credentials == STORED
    client.patch(path, {"credentials": {}}, "application/json")
    assert Service.objects.get().credentials == {}
