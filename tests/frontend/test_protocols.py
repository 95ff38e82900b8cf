import json

import pytest
from lxml import html

from certification.runs.conduct import conduct
from portal.network.policy import LOOPBACK
from registry.services.listing import set_status
from registry.services.models import Service
from registry.specifications.reading import Upload
from registry.specifications.uploads import read_upload
from tests.actors.providers import changed, files, reading, submitted
from tests.frontend.browsing import send, shown, words
from tests.registry.descriptions.samples import ACCESS

pytestmark = pytest.mark.usefixtures("signed_in")

INTERFACE = [each for each in files("files") if each[0] in ("files.wsdl", "files.xsd")]
SKETCH = b"""@startuml Sketch
[*] --> closed
closed --> opened : open
opened --> closed : close it [all is well]
@enduml
"""
MANIFEST = b"# Ours.\nname: Sketched  # for now\n"
SCRIPTED = b"""<con:soapui-project name="P" xmlns:con="http://eviware.com/soapui/config">
<con:testSuite name="Scripted"><con:testCase name="computes">
<con:testStep type="groovy" name="think"><con:config><script>new File('x').delete()</script>
</con:config></con:testStep></con:testCase></con:testSuite></con:soapui-project>"""


@pytest.fixture
def service_with(owner, examples):
    def make(*more):
        found = read_upload(Upload([*INTERFACE, *more]), LOOPBACK)
        service = submitted(owner, examples.endpoint("files"), found)
        return service, f"{service.get_absolute_url()}specification/"

    return make


def stored(service):
    service.refresh_from_db()
    return dict(service.specification.contents())


@pytest.mark.parametrize("slug", ["files", "files-reads-when-closed"])
def test_a_wsdl_and_an_xmi_certify_only_the_service_that_guards_a_closed_file(
    client, examples, slug
):
    upload = [*INTERFACE, ("access.uml", ACCESS["access.uml"].encode())]
    address = send(client, upload, endpoint=examples.endpoint(slug), side_effects="on").url
    conduct(Service.objects.get().runs.get().id)
    service, page = Service.objects.get(), words(client.get(address))
    if slug == "files":
        claims = service.certificates.get().claims
        assert (service.status, claims["basis"]) == ("listed", "protocol")
        [transitions] = (e for e in claims["checked"]["coverage"] if e["kind"] == "transition")
        assert transitions["covered"] == transitions["total"] > 0
    else:
        assert (service.status, service.certificates.count()) == ("denied", 0)
        assert "read was accepted in state 'closed'" in page


def test_a_protocol_is_drawn_tabled_linted_and_downloaded_with_its_text_as_text(
    client, service_with
):
    text = ACCESS["access.protocol.yaml"] + "  - {from: closed, to: <script>, call: close}\n"
    service, path = service_with(("access.yaml", text.encode()))
    page = client.get(f"{path}protocols/")
    document = html.fromstring(page.text)
    states = [each.text.strip() for each in document.xpath("//g[@data-state]/text")]
    assert sorted(states) == ["<script>", "closed", "reading", "writing"]
    assert not document.xpath("//main//script")
    assert "closed openFILE-1 input.mode = 'read' reading" in words(page)
    assert "nothing leaves the state '<script>'" in words(page)
    for form, start in [("yaml", b"protocol: Access"), ("puml", b"@startuml"), ("xmi", b"<?xml")]:
        answer = client.get(f"{path}protocols/1.{form}")
        assert answer["Content-Disposition"].startswith('attachment; filename="access.')
        assert answer.getvalue().startswith(start)
    unknown = ["protocols/2/", "protocols/1.svg", "operations/1.yaml", "protocols/1/labels/"]
    assert {client.get(path + each).status_code for each in unknown} == {404}
    told = client.get(f"/api/v1/services/{service.id}/protocols/1/").json()
    assert (told["initial"], len(told["transitions"]), len(told["lint"])) == ("closed", 9, 1)


def test_a_suite_says_why_a_case_cannot_run_and_soapui_stays_private(
    client, outsider, service_with
):
    service, path = service_with(("project.xml", SCRIPTED))
    page = words(client.get(f"{path}suites/"))
    assert "computes Not runnable" in page
    assert "script" in page.partition("Not runnable")[2]
    assert client.get(f"{path}suites/1.yaml").getvalue().startswith(b"suite:")
    set_status(service, "listed")
    client.force_login(outsider)
    private = [f"{path}suites/1.yaml", f"/api/v1/services/{service.id}/suites/1/as/yaml/"]
    assert {client.get(each).status_code for each in private} == {404}


def test_labels_are_bound_in_audition_yaml_whose_comments_survive(client, service_with):
    service, path = service_with(("sketch.puml", SKETCH), ("audition.yaml", MANIFEST))
    page = client.get(path := f"{path}protocols/1/labels/")
    assert "close it line 4 Likely:close" in words(page)
    typed = shown(page, "binding") | {
        "call close it": "clsoe",
        "phrase all is well": "length >= 0",
        "set open": "length: result.length",
        "inputs open": "mode: read",
        "requirement open": "FILE-9",
        "variables": "length: 0",
    }
    refused = client.post(path, typed)
    assert "The label 'close it': no operation 'clsoe'" in words(refused)
    assert "Did you mean 'close'?" in words(refused)
    mistyped = client.post(
        path, typed | {"call close it": "close", "phrase all is well": "length <"}
    )
    assert "'all is well' cannot mean 'length <': " in words(mistyped)
    assert typed.items() - shown(refused, "binding").items() <= {
        ("csrfmiddlewaretoken", typed["csrfmiddlewaretoken"])
    }
    assert client.post(path, typed | {"call close it": "close"}).status_code == 302
    assert stored(service)["audition.yaml"].startswith(MANIFEST)
    assert service.specification.summary["protocols"][0]["gaps"] == []
    [requirement] = service.specification.summary["requirements"]
    assert (requirement["id"], len(requirement["transitions"])) == ("FILE-9", 1)

    api = f"/api/v1/services/{service.id}/protocols/1/"
    change = {"labels": {"open": {"inputs": "mode: append"}}}
    assert client.patch(f"{api}labels/", change, "application/json").status_code == 200
    exported = client.get(f"{api}as/yaml/").getvalue().decode()
    assert all(
        each in exported for each in ("mode: append", "length: result.length", "call: close")
    )
    assert stored(service)["audition.yaml"].startswith(MANIFEST)


def test_a_drawing_is_edited_as_yaml_which_then_takes_its_place(client, service_with):
    service, path = service_with(("access.puml", ACCESS["access.puml"].encode()))
    typed = shown(client.get(path := f"{path}protocols/1/edit/"), "editor")
    text = typed["text"].replace("call: close", "call: clsoe", 1)
    refused = client.post(path, typed | {"text": text})
    assert shown(refused, "editor")["text"] == text
    assert "Error: no operation 'clsoe'" in words(refused)
    assert html.fromstring(refused.text).xpath("//@data-line")

    first = service.specification
    assert client.post(path, typed | {"text": "# Mine.\r\n" + typed["text"]}).status_code == 302
    assert stored(service)["access.protocol.yaml"].startswith(b"# Mine.\nprotocol: Access")
    assert [each["drawn"] for each in service.specification.summary["protocols"]] == [False]
    assert "access.protocol.yaml" not in dict(first.contents())


def test_a_new_protocol_outlives_a_change_meanwhile_and_asks_for_its_parameter(
    client, service_with
):
    service, path = service_with()
    typed = shown(client.get(path := f"{path}protocols/new/"), "editor")
    typed["text"] = typed["text"].replace("call: open", "call: open\n    pre: params.key = 'k'")
    changed(service, reading("files"))
    overtaken = client.post(path, typed)
    assert "changed meanwhile" in words(overtaken)
    asking = client.post(path, shown(overtaken, "editor"))
    assert "needs a value for 'key'" in words(asking)
    assert client.post(path, shown(asking, "editor") | {"param-key": "k"}).status_code == 302
    assert stored(service)["written.protocol.yaml"].decode() == typed["text"]
    assert (service.params, len(service.specification.summary["protocols"])) == ({"key": "k"}, 2)


def test_the_api_writes_a_protocol_or_says_on_which_line_it_is_wrong(client, service_with):
    service, _ = service_with()
    api, text = f"/api/v1/services/{service.id}/protocols/", ACCESS["access.protocol.yaml"]
    assert client.post(api, {"text": text}, "application/json").status_code == 201
    for wrong, told in [("a: [", "not valid YAML"), ("a: b", "text:1: this is no protocol")]:
        assert told in client.put(f"{api}1/", {"text": wrong}, "application/json").json()["text"][0]
    client.put(f"{api}1/", {"text": text.replace("Access", "Renamed")}, "application/json")
    assert [each["name"] for each in client.get(api).json()["results"]] == ["Renamed"]


def test_the_native_formats_have_public_schemas(client):
    client.logout()
    for name in ("protocol", "suite", "audition"):
        assert "properties" in json.loads(client.get(f"/schemas/{name}.schema.json").content)
    assert client.get("/schemas/other.schema.json").status_code == 404


def test_an_unknown_api_path_is_a_404_in_json_and_a_forgotten_slash_is_added(client):
    for answer in (client.get("/api/v1/runs/7/"), client.post("/api/v1/nothing")):
        assert (answer.status_code, answer.json()) == (404, {"detail": "Not found."})
    assert client.get("/api/v1/services?q=a").url == "/api/v1/services/?q=a"
