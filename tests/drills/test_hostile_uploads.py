"""Each place that takes a file, given each kind of hostile one, and a user who sends many."""

import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Event

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from portal.sandbox import turns
from registry.specifications.uploads import zipped
from registry.standards.publishing import Terms, found_standard
from tests.actors.certifiers import certifier
from tests.actors.composers import uploaded
from tests.actors.contractors import drafted, locator, shop  # noqa: F401
from tests.actors.integrators import WSDL
from tests.actors.members import api_of
from tests.actors.providers import body, files, owner  # noqa: F401
from tests.support.hostile import ENTITIES
from tests.support.portals import ALLOW_LOOPBACK, Portal
from tests.support.processes import wait_until
from tests.support.servers import serve

PRIVATE = "only on the server's disk"
ROOTS = {
    "a.wsdl": '<definitions xmlns="http://schemas.xmlsoap.org/wsdl/">{}</definitions>',
    "a.bpel": '<process xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable">{}</process>',
    "a.wsla": '<SLA xmlns="http://www.ibm.com/wsla">{}</SLA>',
}
# Some places refuse a kind of file without reading it.
NOT_TAKEN = {
    **dict.fromkeys(("examples", "levels", "cases"), ("not UTF-8", "must be a mapping")),
    "application": ("key 'application'",),
    "process": ("no BPEL process",),
}
ALIASES = "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]\n" for n in range(12))


@cache
def bomb():
    return zipped([("a.wsdl", bytes(70 << 20))])


def hostile_files(xml_name, key, private_file):
    """By kind: a name, the content, and words that its refusal must have."""
    root = ROOTS[xml_name]
    external = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{private_file.as_uri()}">]>' + root.format("&e;")
    return {
        "entities": (xml_name, ENTITIES + root.format("&e9;"), "entities"),
        "an external entity": (xml_name, external, "entities"),
        "deep XML": (xml_name, root.format("<a>" * 100_000 + "</a>" * 100_000), "nest"),
        "aliases": ("a.yaml", f"{key}: 3.0.0\nk0: &k0 [a]\n{ALIASES}", "alias"),
        "a circle of aliases": ("a.yaml", f"{key}: 3.0.0\nk: &k [*k]\n", "alias"),
        "deep YAML": ("a.yaml", f"{key}: 3.0.0\nk: " + "[" * 100_000, "nest"),
        "deep JSON": ("a.json", f'{{"{key}": "3.0.0", "k": ' + "[" * 100_000, "nest"),
        "a zip bomb": ("a.zip", bomb(), "MB"),
        "a bomb within a zip": ("a.zip", zipped([("b.zip", bomb())], zipfile.ZIP_STORED), "MB"),
        "a path that climbs out": ("a.zip", zipped([("../../a.wsdl", WSDL)]), "outside"),
    }


@pytest.fixture
def doors(owner, locator, shop):  # noqa: F811
    """By name: who sends, where, in which field, the XML and YAML that it takes, and the rest."""
    guild, calculator = body(), SimpleUploadedFile("calculator.wsdl", WSDL)
    standard, process = found_standard(guild, Terms(name="Rates")), uploaded(owner).process_id
    draft = drafted(locator, shop).id
    interface = "files", "a.wsdl", "openapi"
    return {
        "service": (owner, "services/", *interface, {"endpoint": locator.endpoint}),
        "version": (guild, f"standards/{standard.id}/versions/", *interface, {"number": "1"}),
        "search": (shop, "searches/", *interface, {}),
        "examples": (shop, "searches/", "examples", "a.wsdl", "suite", {"files": calculator}),
        "application": (shop, "applications/", "files", "a.wsdl", "application", {}),
        "process": (owner, "processes/", "files", "a.bpel", "protocol", {}),
        "cases": (owner, f"processes/{process}/cases/file/", "file", "a.bpel", "cases", {}),
        "facet": (shop, f"facets/{locator.id}/add/", "files", "a.wsla", "suite", {}),
        "levels": (shop, f"contracts/{draft}/levels/", "file", "a.wsla", "levels", {}),
        "material": (certifier(), "materials/", "files", "a.wsdl", "suite", {}),
    }


def test_each_is_refused_with_its_cause_wherever_it_is_sent(doors, tmp_path):
    (private_file := tmp_path / "private").write_text(PRIVATE)
    surprises = []
    for door, (user, path, field, xml_name, key, rest) in doors.items():
        api = api_of(user)
        for kind, (name, content, cause) in hostile_files(xml_name, key, private_file).items():
            for each in rest.values():
                getattr(each, "seek", id)(0)
            file = SimpleUploadedFile(
                name, content.encode() if isinstance(content, str) else content
            )
            answer = api.post(f"/api/v1/{path}", {field: file, **rest})
            is_clear = any(each in answer.text for each in (cause, *NOT_TAKEN.get(door, ())))
            if answer.status_code != 400 or not is_clear or PRIVATE in answer.text:
                surprises.append(f"{door}, {kind}: {answer.status_code} {answer.text[:150]}")
    assert not surprises, "\n".join(surprises)


def test_one_users_slow_uploads_hold_up_nobody_else(tmp_path):
    fetches, let_go = [], Event()

    def withhold(call):
        fetches.append(call)
        let_go.wait()
        return 200, "application/json", json.dumps({})

    portal = Portal(tmp_path, *ALLOW_LOOPBACK)
    with portal.started(), serve(withhold) as url, ThreadPoolExecutor(12) as crowd:
        hog, other = portal.sign_up("hog"), portal.sign_up("other")
        address, slow = f"{portal.url}/api/v1/searches/", {"url": (None, url)}
        try:
            waiting = [crowd.submit(hog.post, address, files=slow) for _ in range(12)]
            wait_until(lambda: len(fetches) >= turns.OF_A_CLIENT, 60, "the first fetches")
            assert other.post(address, files={"files": ("a.wsdl", WSDL)}).status_code == 201
            assert other.get(f"{portal.url}/searches/").status_code == 200
            assert len(fetches) == turns.OF_A_CLIENT
        finally:
            let_go.set()
        assert {each.result().status_code for each in waiting} <= {400, 429}
