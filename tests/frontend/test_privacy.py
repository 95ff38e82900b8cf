"""What others learn of a service, on the pages that admit them."""

import io
import zipfile

import jwt

from portal.network.policy import LOOPBACK
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_specification
from registry.specifications.reading import Upload
from registry.specifications.uploads import read_upload
from tests.actors.providers import auditioned, changed, files, submitted
from tests.samples.ledger import ledger
from tests.support.dumps import tables_with
from tests.support.servers import serve

SHOWN_WITH_ITS_FILES = [
    "/services/{service}/",
    "/services/{service}/specification.zip",
    "/services/{service}/specification/",
    "/services/{service}/specification/warnings/",
    "/services/{service}/specification/operations/1/",
    "/services/{service}/specification/suites/1.yaml",
    "/api/v1/services/{service}/",
    "/api/v1/services/{service}/warnings/",
    "/api/v1/services/{service}/files/",
]
LISTS = ["/", "/directory/", "/services/", "/api/v1/services/?mine=true", "/api/v1/runs/"]


def test_a_listed_service_names_no_operation_unless_its_files_are_public(owner, examples, client):
    service = submitted(owner, examples.endpoint("postage"))
    run = auditioned(service)
    page = client.get(service.get_absolute_url()).text
    assert "Self-supplied" in page
    assert "arrival" not in page
    assert str(run.id) not in page
    assert client.get("/api/v1/services/?q=arrival").json()["count"] == 0

    assert changed(service, public_files=True).status == "listed"
    assert "arrival" in client.get(service.get_absolute_url()).text
    assert client.get("/api/v1/services/?q=arrival").json()["count"] == 1


def test_no_secret_of_a_listed_service_reaches_others(owner, outsider, examples, client):
    manifest = b"name: Rates\ninputs: # zone-canary\n  quote: {zone: domestic}\n"
    given = dict(files()) | {"audition.yaml": manifest, "file-canary.yaml": b"bearer: hush"}
    specification = read_upload(Upload(list(given.items())), LOOPBACK)
    endpoint = examples.endpoint("postage")
    service = submitted(owner, f"{endpoint}?code=query-canary", specification, public_files=True)
    certificate = auditioned(service).certificate
    paths = [each.format(service=service.id) for each in SHOWN_WITH_ITS_FILES]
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


def test_a_key_in_an_endpoints_query_is_in_no_table(owner, examples):
    endpoint = examples.endpoint("postage-overcharges")
    keyed = f"{endpoint}?key=query-canary"
    run = auditioned(submitted(owner, keyed, live_endpoint=f"{endpoint}/live?key=live-canary"))
    assert (run.verdict, run.endpoint) == ("failed", keyed)
    assert "?key=•••" in run.findings.first().curl
    assert {"runs_run", "services_service", "uddi_entry"} <= set(tables_with(endpoint))
    assert tables_with("-canary") == []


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
