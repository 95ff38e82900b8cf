from certification.runs.models import Run
from tests.actors.members import api_of
from tests.actors.providers import body, files
from tests.frontend.browsing import chosen

REQUIREMENT = {"id": "POST-1", "text": "Three zones are served."}


def caller(user):
    client = api_of(user)

    def call(method, path, form="json", **data):
        answer = getattr(client, method)(f"/api/v1/{path}", data, format=form)
        return answer.json() if answer.content else answer.status_code

    return call


def test_programs_publish_claim_apply_and_retire(owner, examples):
    guild, acme = caller(body()), caller(owner)
    standard = f"standards/{guild('post', 'standards/', name='Rates')['id']}/"
    assert "Name at least one" in guild("patch", standard, needs_review=True)["certifiers"][0]
    draft = guild("post", f"{standard}versions/", "multipart", files=chosen(files()))
    version = f"versions/{draft['id']}/"
    profiles = [{"name": "Zones", "requirements": ["POST-1"]}]
    guild("patch", f"{version}requirements/", requirements=[REQUIREMENT], profiles=profiles)
    claim = {"version": draft["id"], "profile": "Zones", "endpoint": examples.endpoint("postage")}
    assert "does not exist" in acme("post", "services/", **claim)["version"][0]

    assert guild("post", f"{version}publish/")["stage"] == "published"
    assert [each["profiles"] for each in acme("get", "versions/")["results"]] == [["Zones"]]
    created = acme("post", "services/", **claim, side_effects=True, certify=True)
    assert (created["version"]["body"]["name"], created["profile"]) == ("Guild", "Zones")
    service = f"services/{created['id']}/"
    run = Run.objects.get(purpose="certification", profile="Zones")
    assert acme("post", f"{service}certification/")["id"] == str(run.id)
    refused = acme("patch", service, "multipart", files=chosen(files()), add_files=True)
    assert "only the body can change" in str(refused)

    copy = guild("post", f"{standard}versions/", copy_of=draft["id"], number="2")
    changes = guild("get", f"versions/{copy['id']}/changes/", None, since=draft["id"])
    assert changes["results"] == []
    assert acme("delete", service) == 204
    assert acme("get", service)["status"] == "retired"
