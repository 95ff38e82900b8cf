import re

import pytest

from registry.services.models import Service
from tests.actors.providers import SUITE_WITH_PARAMETER, files, submitted
from tests.frontend.browsing import errors, send, shown

pytestmark = pytest.mark.usefixtures("signed_in")

BROKEN_PROTOCOL = b"protocol: P\ninitial: a\ntransitions:\n  - {from: a, call: qoute}\n"


def test_everything_typed_and_chosen_survives_a_wrong_endpoint(client, examples):
    typed = {"name": "Post <b>", "release": "7", "side_effects": "on"}
    refused = send(client, files(), endpoint="ftp://127.0.0.1/", **typed)
    assert "starts with http://" in errors(refused)
    refused = send(client, **shown(refused))
    assert typed.items() <= shown(refused).items()

    accepted = send(client, **shown(refused) | {"endpoint": examples.endpoint("postage")})
    service = Service.objects.get()
    assert accepted.url == service.runs.get().get_absolute_url()
    assert (service.name, service.side_effects) == ("Post <b>", True)
    assert "Post &lt;b&gt;" in client.get(accepted.url).text


def test_kept_files_are_their_senders_alone(client, outsider, examples):
    kept = shown(send(client, files()))["kept"]
    client.force_login(outsider)
    assert "Choose them again" in errors(send(client, kept=kept))


@pytest.mark.parametrize(
    ("upload", "message"),
    [
        ([("a.wsdl", b"<definitions>\n<types>\n</definitions>")], r"a\.wsdl:3: .*types"),
        (files("postage", ("p.yaml", BROKEN_PROTOCOL)), r"p\.yaml:4: .*Did you mean 'quote'"),
        ([("a.zip", b"PK\x03\x04 cut short")], r"a\.zip: this zip cannot be read"),
        ([("empty.wsdl", b"")], r"empty\.wsdl"),
        ([], "Choose the specification's files"),
    ],
)
def test_a_broken_specification_is_refused_with_place_and_cause(client, examples, upload, message):
    assert re.search(message, errors(send(client, upload, endpoint=examples.endpoint("postage"))))
    assert not Service.objects.exists()


def test_the_form_asks_for_parameters_and_never_shows_a_stored_one(client, examples):
    upload = files("postage", ("own.yaml", SUITE_WITH_PARAMETER))
    asked = send(client, upload, endpoint=examples.endpoint("postage"))
    assert "needs a value" in errors(asked)
    send(client, **shown(asked) | {"param-zone": "europe"})

    path = f"{Service.objects.get().get_absolute_url()}edit/"
    form = client.get(path)
    assert "europe" not in form.text
    send(client, path=path, **shown(form) | {"description": "New."})
    service = Service.objects.get()
    assert (service.params, service.description) == ({"zone": "europe"}, "New.")


def test_a_corrected_specification_is_used_by_the_next_run(client, owner, examples):
    service = submitted(owner, examples.endpoint("library"))
    path = f"{service.get_absolute_url()}edit/"
    send(client, files("library"), path, run="", **shown(client.get(path)))
    second, first = service.runs.order_by("-number")
    assert (first.specification.name, first.state) == ("Postage rates", "finished")
    assert (second.specification, second.state) == (Service.objects.get().specification, "queued")
    assert second.specification != first.specification
