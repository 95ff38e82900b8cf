"""What an owner, an outsider and a visitor get at each address that names a service or a run."""

import io
import zipfile

import jwt
import pytest

from certification.mocks.measuring import request_measurement
from portal.network.policy import LOOPBACK
from registry.descriptions.bundle import Bundle
from registry.descriptions.specification import read_specification
from registry.specifications.reading import Upload
from registry.specifications.uploads import read_upload
from tests.ledger import ledger
from tests.providers import auditioned, files, reading, submitted
from tests.support.servers import serve

DRAWING = ("zones.puml", b"@startuml\n[*] --> ready\nready --> ready : zones\n@enduml\n")
PUBLIC_ONCE_LISTED = [
    "/services/{service}/",
    "/services/{service}/specification.zip",
    "/services/{service}/specification/",
    "/services/{service}/specification/warnings/",
    "/services/{service}/specification/operations/1/",
    "/services/{service}/specification/protocols/",
    "/services/{service}/specification/protocols/1/",
    "/services/{service}/specification/protocols/1.xmi",
    "/services/{service}/specification/suites/",
    "/services/{service}/specification/suites/1.yaml",
    "/api/v1/services/{service}/protocols/",
    "/api/v1/services/{service}/protocols/1/",
    "/api/v1/services/{service}/protocols/1/as/puml/",
    "/api/v1/services/{service}/suites/",
    "/api/v1/services/{service}/suites/1/as/yaml/",
    "/api/v1/services/{service}/",
    "/api/v1/services/{service}/operations/",
    "/api/v1/services/{service}/operations/1/",
    "/api/v1/services/{service}/warnings/",
    "/api/v1/services/{service}/files/",
]
PRIVATE = [
    "/services/{service}/specification/mock/",
    "/services/{service}/specification/strength/",
    "/runs/{run}/findings/1.suite",
    "/runs/{run}/findings/1.curl",
    "/api/v1/services/{service}/mock/",
    "/api/v1/services/{service}/strength/",
    "/services/{service}/specification/protocols/new/",
    "/services/{service}/specification/protocols/1/edit/",
    "/services/{service}/specification/protocols/1/labels/",
    "/api/v1/services/{service}/protocols/1/labels/",
    "/services/{service}/edit/",
    "/runs/{run}/values/",
    "/api/v1/services/{service}/inputs/",
    "/runs/{run}/",
    "/runs/{run}/coverage/",
    "/api/v1/services/{service}/proof/",
    "/api/v1/services/{service}/runs/",
    "/api/v1/runs/{run}/",
    "/api/v1/runs/{run}/findings/",
    "/api/v1/runs/{run}/coverage/",
]
ACTIONS = [
    ("post", "/services/{service}/specification/mock/"),
    ("post", "/services/{service}/specification/strength/"),
    ("post", "/runs/{run}/findings/1/replay/"),
    ("post", "/api/v1/services/{service}/mock/"),
    ("post", "/api/v1/services/{service}/strength/"),
    ("post", "/api/v1/runs/{run}/findings/1/replays/"),
    ("post", "/services/{service}/specification/protocols/new/"),
    ("post", "/services/{service}/specification/protocols/new/preview/"),
    ("post", "/services/{service}/specification/protocols/1/edit/"),
    ("post", "/services/{service}/specification/protocols/1/preview/"),
    ("post", "/services/{service}/specification/protocols/1/labels/"),
    ("post", "/api/v1/services/{service}/protocols/"),
    ("put", "/api/v1/services/{service}/protocols/1/"),
    ("patch", "/api/v1/services/{service}/protocols/1/labels/"),
    ("post", "/runs/{run}/values/"),
    ("post", "/services/{service}/forget/"),
    ("post", "/api/v1/services/{service}/inputs/"),
    ("post", "/services/{service}/edit/"),
    ("post", "/services/{service}/prove/"),
    ("post", "/services/{service}/run/"),
    ("patch", "/api/v1/services/{service}/"),
    ("post", "/api/v1/services/{service}/proof/"),
    ("post", "/api/v1/services/{service}/runs/"),
]
LISTS = ["/", "/directory/", "/services/", "/api/v1/services/?mine=true", "/api/v1/runs/"]


@pytest.mark.parametrize("listed", [False, True])
def test_only_the_owner_reaches_what_is_private(owner, outsider, examples, client, listed):
    service = submitted(owner, examples.endpoint("postage"), reading("postage", DRAWING))
    run = auditioned(service) if listed else service.runs.get()
    run.findings.create(number=1, steps=[], suite="suite: One", curl="curl")
    request_measurement(service.specification)
    private, public = (
        (PRIVATE, PUBLIC_ONCE_LISTED) if listed else (PRIVATE + PUBLIC_ONCE_LISTED, [])
    )
    if listed:
        private = [*private, f"/api/v1/certificates/{run.certificate.id}/evidence/"]

    def statuses(paths, method="get"):
        send = getattr(client, method)
        return {send(path.format(service=service.id, run=run.id)).status_code for path in paths}

    assert statuses(private) <= {302, 401, 404}
    assert statuses(public) <= {200}
    client.force_login(outsider)
    assert statuses(private) == {404}
    assert all(statuses([path], method) == {404} for method, path in ACTIONS)
    assert str(run.id) not in client.get(service.get_absolute_url()).text
    client.force_login(owner)
    assert statuses(private + public) == {200}


def test_no_secret_of_a_listed_service_reaches_others(owner, outsider, examples, client):
    manifest = b"name: Rates\ninputs: # zone-canary\n  quote: {zone: domestic}\n"
    given = dict(files()) | {"audition.yaml": manifest, "file-canary.yaml": b"bearer: hush"}
    specification = read_upload(Upload(list(given.items())), LOOPBACK)
    endpoint = examples.endpoint("postage")
    service = submitted(owner, f"{endpoint}?code=query-canary", specification)
    certificate = auditioned(service).certificate
    paths = [each.format(service=service.id) for each in PUBLIC_ONCE_LISTED]
    paths += ["/", "/directory/", "/api/v1/services/", f"/api/v1/certificates/{certificate.id}/"]
    paths += [f"/certificates/{certificate.id}/"]

    def content(path):
        body = client.get(path).getvalue()
        if not body.startswith(b"PK"):
            return body
        archive = zipfile.ZipFile(io.BytesIO(body))
        return b"".join(name.encode() + archive.read(name) for name in archive.namelist())

    claims = jwt.decode(certificate.jws, options={"verify_signature": False})
    assert (claims["endpoint"], claims["query_withheld"]) == (endpoint, True)
    assert "<strong>Rates</strong>." in client.get(paths[-1]).text
    assert [path for path in paths if b"canary" in content(path)] == []
    client.force_login(outsider)
    assert [path for path in paths if b"canary" in content(path)] == []
    public = read_specification(Bundle([("all.zip", client.get(paths[1]).getvalue())]))
    assert (public.name, public.inputs) == ("Rates", {})

    client.force_login(owner)
    assert b"query-canary" in content(paths[0])
    assert b"query-canary" in content("/api/v1/services/")
    assert b"zone-canary" in content(paths[1])
    assert b"file-canary" in content(paths[3])


def test_a_key_in_the_address_of_a_fetched_specification_is_not_kept():
    with serve(ledger) as url:
        fetched = read_upload(Upload(url=f"{url}/openapi.yaml?code=query-canary"), LOOPBACK)
    assert "canary" not in repr(fetched)
    assert fetched.summary["missing"] == []
    assert len(read_specification(Bundle(fetched.files)).interface.operations) == 2


def test_a_pending_service_is_in_no_list_of_an_outsider(owner, outsider, examples, client):
    service = submitted(owner, examples.endpoint("postage"))

    def showing(user):
        client.force_login(user)
        paths = [*LISTS, "/api/v1/services/"]
        return [path for path in paths if str(service.id) in client.get(path).text]

    assert showing(outsider) == []
    assert showing(owner) == LISTS[2:]
