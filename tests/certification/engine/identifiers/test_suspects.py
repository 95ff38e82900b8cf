import json
from itertools import count

import pytest

from tests.certification.engine.identifiers.kennel import document, operation, record
from tests.support.auditions import report_of
from tests.support.servers import serve

WHOLE = {"type": "integer", "example": 2}
PROJECTS = {"/projects": {"post": operation("make", status=201, answer=record("id", id=WHOLE))}}


def run(paths, inputs="{}"):
    """The report, and the path and body of each call."""
    calls, ids = [], count(500)

    def service(call):
        try:
            calls.append((call.path, json.loads(call.body or "{}")))
        except ValueError:
            return 400, "", ""
        if call.path == "/projects":
            return 201, "application/json", json.dumps({"id": next(ids)})
        return 200, "", ""

    files = {"api.json": document(paths), "audition.yaml": f"inputs: {inputs}"}
    with serve(service) as url:
        return report_of(files, url, max_calls=150), calls


def sent(calls, name):
    values = (body.get(name) for _, body in calls if isinstance(body, dict))
    return [v for each in values for v in (each if isinstance(each, list) else [each])]


def numbers(calls, name):
    texts = (str(each) for each in sent(calls, name))
    return {float(each) for each in texts if each.lstrip("-").replace(".", "").isdigit()}


def test_a_number_that_may_be_an_id_is_never_small_in_any_language():
    body = record(
        "kunde",
        "posten",
        kunde=WHOLE | {"format": "int32"},
        posten={"type": "array", "items": WHOLE},
        beleg={"type": "string", "example": "K-1001"},
        amount=WHOLE,
        guests=WHOLE,
        stufe=WHOLE | {"maximum": 5},
    )
    report, calls = run({"/buchen": {"post": operation("buchen", body)}})
    assert report.verdict == "passed", report.summary
    assert min(map(abs, numbers(calls, "kunde") | numbers(calls, "posten"))) > 10**6
    assert "K-1001" not in sent(calls, "beleg")
    assert all(2 in numbers(calls, name) for name in ("amount", "guests", "stufe"))


def test_a_creator_keeps_its_small_numbers_unless_they_point():
    body = record("from", "floor", floor=WHOLE, **{"from": WHOLE})
    _, calls = run({"/transfers": {"post": operation("transfer", body, 201)}})
    assert min(numbers(calls, "from")) > 10**6
    assert 2 in numbers(calls, "floor")


def test_a_calculation_keeps_its_small_numbers():
    _, calls = run({"/multiply": {"post": operation("product", record("left", left=WHOLE))}})
    assert 2 in numbers(calls, "left")


@pytest.mark.parametrize(
    ("path", "name", "body", "status"),
    [
        ("/admin/shutdown", "bye", None, 200),
        ("/admin/restart", "again", None, 201),
        ("/admin/now", "forceReboot", None, 200),
        ("/projects/merge", "join", record("source", source=WHOLE, target=WHOLE), 200),
        ("/archive", "shelve", {"type": "array", "items": WHOLE}, 200),
    ],
)
def test_a_drastic_call_without_an_id_of_the_runs_own_waits_for_the_providers_word(
    path, name, body, status
):
    paths = PROJECTS | {path: {"post": operation(name, body, status)}}
    report, calls = run(paths)
    assert report.verdict == "inconclusive"
    assert report.summary.startswith(f"The operation {name} was not tested: it changes")
    assert path not in dict(calls)
    assert path in dict(run(paths, f"{{{name}: {{}}}}")[1])


def test_a_drastic_call_is_made_on_what_the_run_created():
    body = record("projectId", projectId=WHOLE, reason={"type": "string"})
    report, calls = run(PROJECTS | {"/archive": {"post": operation("archive", body)}})
    assert report.verdict == "passed", report.summary
    assert min(numbers(calls, "projectId")) >= 500
