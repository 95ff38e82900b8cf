"""No call draws a server error from the API on PostgreSQL, or an answer against its description.

`FUZZ_EFFORT=10` tries ten times as many values, with other seeds.
"""

import os

import pytest
import requests

from portal.demo.examples.host import ExampleHost
from tests.drills.fuzzing import testers
from tests.drills.fuzzing.portal import fuzzed
from tests.support.servers import serve

EFFORT = int(os.environ.get("FUZZ_EFFORT", "1"))
TURNED_AWAY = {401, 403, 404, 429}

pytestmark = pytest.mark.timeout(600 * EFFORT)


@pytest.fixture(scope="module")
def portal(tmp_path_factory, postgres_server):
    execute, url = postgres_server
    execute("CREATE DATABASE fuzzed")
    data = tmp_path_factory.mktemp("fuzzed")
    with ExampleHost() as host, fuzzed(data, f"{url}/fuzzed", host.port) as started:
        yield started


@pytest.mark.parametrize("tester", [testers.extremes, testers.schemathesis, testers.audition])
def test_a_tester_reaches_every_operation_and_finds_no_fault(portal, tester, capsys):
    with portal.answers() as answers:
        complaints = list(tester(portal, portal.operations, EFFORT))
    names = [each.name for each in portal.operations]
    missed = [name for name in names if not answers[name] - TURNED_AWAY]
    served = [name for name in names if min(answers[name], default=400) < 300]
    with capsys.disabled():
        print(
            f"\n{tester.__name__}: {len(names) - len(missed)} of {len(names)} operations gave "
            f"other than 401, 403, 404 and 429; {len(served)} gave a success."
        )
    assert not complaints, "\n".join(complaints)
    assert [name for name, statuses in answers.items() if max(statuses, default=0) >= 500] == []
    assert not missed, f"Give these working values in fuzzing/rows.py: {missed}"


@pytest.mark.parametrize("host", ["127.0.0.1", "generated.example"])
def test_the_fuzzed_portal_calls_no_other_port_whatever_the_name(portal, host):
    [submitting] = (each for each in portal.operations if each.name == "POST /api/v1/services/")
    calls = []
    with serve(calls.append) as bystander:
        body = {"endpoint": submitting.values["body"]["endpoint"]}
        body["url"] = bystander.replace("127.0.0.1", host)
        answer = testers.call(requests, portal.url, submitting, submitting.values | {"body": body})
    assert "the address 127.0.0.1 is not admitted" in answer.json()["url"][0]
    assert calls == []
