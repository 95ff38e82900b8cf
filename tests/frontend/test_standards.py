"""A body and a provider at their pages."""

import pytest

from certification.jobs.tasks import conduct_next
from certification.runs.conduct import conduct
from portal.network.policy import LOOPBACK
from registry.descriptions.files.bundle import Bundle
from registry.specifications.reading import Upload
from registry.specifications.uploads import read_upload
from registry.standards.models import Version
from tests.actors.providers import SUITE_WITH_PARAMETER, body, drafted, files, published, reading
from tests.frontend.browsing import errors, send, shown, words
from tests.samples.library import library

pytestmark = pytest.mark.usefixtures("short_auditions")


@pytest.fixture
def guild(owner, client):
    client.force_login(user := body())
    return user


def save(client, version, page, **fields):
    address = f"/versions/{version.id}/specification/{page}"
    answer = client.post(address, shown(client.get(address), "part") | fields)
    version.refresh_from_db()
    return answer


def test_a_body_publishes_and_a_provider_practises_a_profile(guild, owner, examples, client):
    draft = client.post("/standards/new/", {"name": "Lending", "cure_days": 7}).url
    refused = send(client, library().items(), draft, number="x" * 51)
    assert "at most 50" in errors(refused)
    page = client.post(draft, shown(refused, "draft") | {"number": ""}).url
    version = Version.objects.get(number="1.0")
    assert "No test checks LIB-12." in words(client.get(page))
    assert "Lending" not in words(client.get("/standards/"))
    client.post(f"{page}publish/", shown(client.get(f"{page}publish/"), "confirm"))

    client.force_login(owner)
    assert "Lending" in words(client.get("/standards/?q=guild"))
    archive = client.get(f"{page}specification.zip").getvalue()
    assert Bundle([("all.zip", archive)]).digest == version.specification.digest
    form = shown(client.get(f"{page}claim/?profile=Lending"))
    typed = {"endpoint": examples.endpoint("library-miscounts-fines"), "side_effects": "on"}
    client.post(f"{page}claim/", form | typed)
    conduct((run := version.runs.get()).id)
    run.refresh_from_db()
    assert (run.purpose, run.profile, run.verdict) == ("practice", "Lending", "passed")
    assert "This was practice" in words(client.get(run.get_absolute_url()))

    asked = client.post(f"/services/{run.service_id}/certify/")
    assert asked.url == version.runs.get(purpose="certification").get_absolute_url()


def test_a_claim_asks_for_the_parameters_at_once(guild, examples, client):
    version = published(guild, reading("postage", ("own.yaml", SUITE_WITH_PARAMETER)))
    claim = f"/versions/{version.id}/claim/"
    assert 'name="param-zone"' in client.get(claim).text
    assert "needs a value" in errors(client.post(claim, {"endpoint": examples.endpoint("postage")}))


def test_the_forms_write_requirements_and_profiles_into_the_manifest(guild, client):
    version = drafted(guild)
    save(client, version, "files/edit/?of=audition.yaml", text="# Ours\r\nname: Rates\r\n")
    save(client, version, "requirements/edit/?of=POST-1", text="Three zones: <all>\r\nof them")
    save(client, version, "requirements/edit/", id="007", level="should", text="no")
    save(client, version, "profiles/edit/", title="Core", requirements=["POST-1", "007"])
    save(client, version, "requirements/edit/?of=007", id="POST-9")
    specification = version.specification
    assert [
        (each["id"], each["level"], each["text"]) for each in specification.requirements()[:2]
    ] == [
        ("POST-1", "must", "Three zones: <all>\nof them"),
        ("POST-9", "should", "no"),
    ]
    assert specification.summary["profiles"][0]["requirements"] == ["POST-1", "POST-9"]
    assert dict(specification.contents())["audition.yaml"].startswith(b"# Ours\n")

    refused = save(client, version, "requirements/edit/", id="POST-1", text="Typed at length")
    assert "'POST-1' is listed twice" in words(refused)
    assert shown(refused, "part")["text"] == "Typed at length"
    save(client, version, "requirements/edit/?of=POST-9", remove="")
    assert version.specification.summary["profiles"][0]["requirements"] == ["POST-1"]
    assert version.specification.untested() == []


def test_a_file_is_written_refused_with_its_line_and_removed(guild, client):
    version, text = drafted(guild), SUITE_WITH_PARAMETER.decode()
    refused = save(
        client, version, "files/edit/", path="own.yaml", text=text.replace("quote", "quot")
    )
    assert "own.yaml:6" in words(refused)
    save(client, version, "files/edit/", path="own.yaml", text=text)
    assert version.specification.summary["params"] == {"zone": ""}
    save(client, version, "files/edit/?of=own.yaml", remove="")
    assert dict(version.specification.contents()) == dict(files())


def test_an_editor_left_open_cannot_change_what_was_published_meanwhile(guild, client):
    refused = save(client, published(guild), "requirements/edit/", id="A", text="Late")
    assert "never changes" in words(refused)


def test_the_next_draft_starts_from_a_version_and_is_compared_with_it(guild, client):
    old = published(guild)
    address = f"/standards/{old.standard_id}/"
    fields = shown(client.get(draft := f"{address}draft/?from={old.id}"), "draft")
    send(client, [("own.yaml", SUITE_WITH_PARAMETER)], draft, **fields | {"number": "2.0"})
    page = words(client.get(f"{address}compare/"))
    assert "From 1.0 to 2.0 2 changes, 2 breaking" in page
    assert "zone is new, and each provider must supply it" in page
    client.logout()
    assert "2.0" not in words(client.get(f"{address}compare/")) + words(client.get(address))


def test_a_trial_on_the_mock_shows_a_case_that_contradicts_the_protocol(guild, client):
    given = library()
    given["lending.suite.yaml"] = given["lending.suite.yaml"].replace(b"loans = 2", b"loans = 3")
    version = drafted(guild, read_upload(Upload(list(given.items())), LOOPBACK))
    trial = f"/versions/{version.id}/specification/mock/trial/"
    assert "Lending Queued" in words(client.post(trial, {"profile": "Lending"}, follow=True))
    conduct_next()
    page = words(client.post(trial, {"profile": "Lending"}, follow=True))
    assert "Lending Failed" in page
    assert "result.loans is 2, expected 3" in page

    api = f"/api/v1/versions/{version.id}/mock/trial/"
    assert client.get(api).json()["results"][0]["result"]["verdict"] == "failed"
    version.specification.trials.update(result={"verdict": "inconclusive"})
    assert client.post(api, {"profile": "Lending"}).json()["state"] == "queued"


def test_a_first_version_needs_no_number_but_a_later_one_does(guild, client):
    draft = client.post("/standards/new/", {"name": "Rates", "cure_days": 7}).url
    interface = [each for each in files() if each[0].endswith(".wsdl")]
    send(client, interface, draft)
    assert Version.objects.get().number == "1.0"
    assert "Give the version a number" in errors(send(client, interface, draft))


def test_a_body_is_warned_before_it_publishes_what_its_own_mock_does_not_pass(guild, client):
    version = drafted(guild)
    page, warning = f"{version.get_absolute_url()}publish/", "Its own mock did not pass its tests"
    assert warning not in words(client.get(page))
    version.specification.trials.create(
        organisation=guild.organisation, result={"verdict": "inconclusive"}
    )
    assert warning in words(client.get(page))
