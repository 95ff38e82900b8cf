import json
import re

import pytest

from certification.engine.credentials.model import Credentials
from tests.actors.providers import files
from tests.support.auditions import musts, report_of
from tests.support.portals import ALLOW_LOOPBACK, Portal
from tests.support.processes import wait_until

DRAWING = ("zones.puml", b"@startuml\n[*] --> ready\nready --> ready : zones\n@enduml\n")
PROTOCOL = "{protocol: P, initial: a, transitions: [{from: a, call: zones}]}"
# What one provider does with its own specification. The rest needs other parties to act first.
PROVIDERS_OWN = re.compile(
    r"/api/v1/(services|runs|certificates)/({id}/((evidence|coverage|findings|files|inputs|"
    r"operations|proof|protocols|runs|strength|suites|warnings)/.*|mock/)?)?"
)


def providers_part(schema):
    paths = {path: item for path, item in schema["paths"].items() if PROVIDERS_OWN.fullmatch(path)}
    del paths["/api/v1/services/{id}/"]["delete"]  # a retired service refuses all else
    return json.dumps(schema | {"paths": paths})


@pytest.mark.timeout(300)
def test_a_providers_part_of_the_portals_own_api_passes_its_audition(tmp_path, examples):
    portal = Portal(tmp_path, *ALLOW_LOOPBACK)
    with portal.started():
        session, api = portal.sign_up("ada"), f"{portal.url}/api/v1"

        def submitted(slug):
            fields = {"endpoint": examples.endpoint(slug), "side_effects": True}
            upload = [("files", each) for each in files("postage", DRAWING)]
            return session.post(f"{api}/services/", fields, files=upload).json()["id"]

        steady, faulty, edited = map(submitted, ("postage", "postage-overcharges", "postage"))
        wait_until(lambda: all(e["verdict"] for e in portal.results("runs/", session)), 90, "runs")
        session.post(f"{api}/services/{steady}/strength/").raise_for_status()
        [failed] = portal.results(f"services/{faulty}/runs/", session)
        [finding, *_] = portal.results(f"runs/{failed['id']}/findings/", session)
        # The portal calls the endpoints that it is given, so none may be generated.
        place = {"endpoint": examples.endpoint("postage"), "url": None, "credentials": None}
        place |= dict.fromkeys(("live_endpoint", "version", "profile"))
        unasked = {"certify": None, "certifier": None}
        wsdl = dict(files())["postage.wsdl"].decode()
        first = {"id": steady, "number": 1}
        inputs = {
            "services_create": place | {"files": [wsdl], "paths": None, "params": None} | unasked,
            "services_partial_update": place | {"id": edited},
            "services_inputs_create": {"id": edited, "operation": "zones", "values": "{}"},
            "services_protocols_create": {"id": edited, "text": PROTOCOL},
            "services_protocols_update": {"id": edited, "number": 1, "text": PROTOCOL},
            "services_protocols_retrieve": first,
            "services_protocols_as_retrieve": first,
            "services_protocols_labels_retrieve": first,
            "services_suites_as_yaml_retrieve": first,
            "services_strength_create": {"id": steady},
            "services_protocols_labels_partial_update": {"id": faulty, "number": 1},
            "services_strength_retrieve": {"id": steady},
            "runs_findings_replays_create": {"id": failed["id"], "number": finding["number"]},
        }
        schema = providers_part(session.get(f"{api}/schema/?format=json", timeout=60).json())
        specification = {"api.yaml": schema, "audition.yaml": json.dumps({"inputs": inputs})}
        token = Credentials(bearer=session.headers["Authorization"].removeprefix("Bearer "))
        report = report_of(specification, portal.url, credentials=token, max_calls=400)
    told = [each.message for each in (*musts(report), *report.doubts)]
    assert report.verdict == "passed", "\n".join(told)
