"""Files are not made public while they spell out a secret."""

import re

import pytest
from django.core.exceptions import ValidationError

from portal.demo.seeding import reading_of
from registry.standards.publishing import cautions
from tests.actors.providers import body, changed, drafted, files, submitted

SECRET = "canary-0123456789"
ENDPOINT = "http://127.0.0.1:1/postage"
INTERFACE = b"""{openapi: 3.0.3, info: {title: Door, version: '1'}, paths: {/open: {get: {
  operationId: open, responses: {'204': {description: Open}},
  parameters: [{name: password, in: query, schema: {type: string}},
               {name: word, in: query, schema: {type: string}}]}}}}"""
PROTOCOL = "protocol: Door\ninitial: shut\ntransitions:\n  - {from: shut, call: open, inputs: {%s}}"


def door(inputs):
    return reading_of(("door.yaml", INTERFACE), ("p.yaml", (PROTOCOL % inputs).encode()))


def postage_at(address):
    given = dict(files())
    wsdl = re.sub(rb'(address location=")[^"]*', rb"\1" + address.encode(), given["postage.wsdl"])
    return reading_of(*(given | {"postage.wsdl": wsdl}).items())


@pytest.mark.parametrize(
    ("reading", "given", "told"),
    [
        (postage_at, f"{ENDPOINT}?code={SECRET}", "holds 'code'"),
        (postage_at, f"http://ada:{SECRET}@127.0.0.1:1/", "holds a password"),
        (door, f"password: {SECRET}", "p.yaml:4: 'password' is spelt out"),
        (door, f"word: {SECRET}", "p.yaml holds one of this service's credentials"),
    ],
)
def test_files_with_a_secret_can_be_used_but_not_made_public(owner, reading, given, told):
    service = submitted(owner, ENDPOINT, reading(given), credentials={"bearer": SECRET})

    with pytest.raises(ValidationError, match="keep them private") as refusal:
        changed(service, public_files=True)

    assert told in refusal.value.messages[1]
    assert SECRET not in str(refusal.value)
    service.refresh_from_db()
    assert not service.public_files


def test_a_parameter_a_wrong_password_and_a_plain_query_are_no_secrets(owner):
    details = {"public_files": True, "credentials": {"bearer": SECRET}}
    assert submitted(owner, ENDPOINT, door("password: =params.x"), params={"x": SECRET}, **details)
    assert submitted(owner, ENDPOINT, door("password: wrong"), **details)
    address = f"{ENDPOINT}?service=PostageService"
    assert submitted(owner, address, postage_at(address), **details)


def test_a_body_is_cautioned_before_it_publishes_one(db):
    version = drafted(body(), door(f"password: {SECRET}"))
    assert any("'password' is spelt out" in each for each in cautions(version))
