import io
import re
import zipfile

import pytest

from certification.runs.conduct import conduct
from portal.cli.main import main
from registry.services.models import Service
from tests.actors.providers import files
from tests.frontend.browsing import chosen, errors, send, shown, words
from tests.samples.ledger import DOCUMENT, FILES, TYPES, ledger
from tests.support.servers import closed_port, serve

pytestmark = pytest.mark.usefixtures("signed_in", "short_auditions")


@pytest.fixture
def url():
    with serve(ledger) as url:
        yield url


def stored():
    return dict(Service.objects.get().specification.contents())


def postage(pattern, replacement):
    [(name, wsdl)] = (each for each in files() if each[0].endswith(".wsdl"))
    changed, count = re.subn(pattern, replacement, wsdl.decode(), count=1, flags=re.DOTALL)
    assert count
    return [(name, changed.encode())]


def test_a_folder_keeps_its_paths_and_loses_its_top_and_its_litter(client, url):
    paths = "api/openapi.yaml\r\napi/types/ledger.yaml\r\napi/.DS_Store"
    send(client, folder=chosen([*FILES, ("x", b"litter")]), paths=paths, endpoint=url)
    assert stored() == dict(FILES)


def test_a_live_document_is_fetched_once_and_its_zip_can_be_run(client, tmp_path, capsys):
    asked = []
    with serve(lambda call: asked.append(call.path) or ledger(call)) as url:
        refused = send(client, url=f"{url}/openapi.yaml", endpoint="nowhere")
        send(client, **shown(refused) | {"endpoint": url})
        assert asked == ["/openapi.yaml", "/types/ledger.yaml"]
        assert stored()[f"{url}/types/ledger.yaml"] == TYPES

        archive = client.get(f"{Service.objects.get().get_absolute_url()}specification.zip")
        (path := tmp_path / "ledger.zip").write_bytes(archive.getvalue())
        main(["run", str(path), "--endpoint", url])
    assert "/branches" in asked[2:]
    assert "/types/ledger.yaml" not in asked[2:]


def test_an_address_that_fails_is_explained_and_stays_in_the_form(client, url):
    with closed_port() as closed:
        refused = send(client, url=f"{closed}/?wsdl", endpoint=url)
    assert "cannot be fetched" in errors(refused)
    assert shown(refused)["url"] == f"{closed}/?wsdl"


def test_no_document_is_fetched_from_outside_the_address_policy(client, settings):
    settings.ALLOWED_NETWORKS, asked = (), []
    with serve(lambda call: asked.append(call) or ledger(call)) as url:
        refused = send(client, url=f"{url}/openapi.yaml", endpoint=url)
    assert "cannot be fetched" in errors(refused)
    assert not asked


def test_a_missing_import_is_named_and_supplied_on_its_own(client, url):
    asked = send(client, FILES[:1], endpoint=url)
    assert "An import is missing types/ledger.yaml" in words(asked)
    assert not Service.objects.exists()
    send(client, [("ledger.yaml", TYPES)], **shown(asked))
    assert stored() == {"openapi.yaml": DOCUMENT, "ledger.yaml": TYPES}


def test_a_missing_import_can_wait_until_after_the_submission(client, url):
    asked = send(client, FILES[:1], endpoint=url)
    run = client.get(send(client, **shown(asked), incomplete="on").url)
    assert re.search(r"warning about the specification openapi\.yaml:\d+ .*is missing", words(run))
    path = f"{Service.objects.get().get_absolute_url()}edit/"
    send(client, [("ledger.yaml", TYPES)], path, **shown(client.get(path)))
    assert Service.objects.get().specification.summary["warnings"] == []


def test_an_upload_with_no_usable_operation_is_refused_with_place_and_cause(client, url):
    refused = send(client, [("a.yaml", DOCUMENT.split(b"  /statement")[0])], endpoint=url)
    assert re.search(r"no operation here can be called.*a\.yaml:\d+: .*missing", errors(refused))
    send(client, [("ledger.yaml", TYPES)], **shown(refused))
    assert set(stored()) == {"a.yaml", "ledger.yaml"}


def test_a_zip_that_unpacks_past_the_limit_is_refused(client, url):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for number in range(2_001):
            archive.writestr(f"{number}.xsd", "")
    assert "at most 2,000 files" in errors(
        send(client, [("a.zip", buffer.getvalue())], endpoint=url)
    )


def test_the_provider_chooses_among_several_bindings(client, examples):
    def doubled(found):
        return found[0] + re.sub(r'name="\w+"', 'name="Second"', found[0], count=1)

    upload = postage(r"<(\w+:|)binding name=.*</\1binding>", doubled)
    asked = send(client, upload, endpoint=examples.endpoint("postage"), side_effects="on")
    assert "Choose its binding" in words(asked)
    assert "no such binding" in errors(send(client, **shown(asked) | {"binding": "Third"}))
    send(client, **shown(asked) | {"binding": "Second"})
    service = Service.objects.get()
    conduct(service.runs.get().id)
    run = service.runs.get()
    assert (run.binding, run.calls > 0) == ("Second", True), run.summary
    assert "Second" in words(client.get(run.get_absolute_url()))


def test_a_breach_of_the_basic_profile_is_shown_with_file_line_and_rule(client, examples):
    upload = postage(r'transport="[^"]+"', 'transport="http://schemas.xmlsoap.org/soap/http/"')
    run = client.get(send(client, upload, endpoint=examples.endpoint("postage")).url)
    page = client.get(f"{Service.objects.get().get_absolute_url()}specification/warnings/")
    for response in (run, page):
        assert re.search(r"\.wsdl:\d+ R2702", words(response))
