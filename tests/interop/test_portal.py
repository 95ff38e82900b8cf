import json

from certification.engine.credentials.model import Credentials
from tests.portals import ALLOW_LOOPBACK, Portal
from tests.registry.descriptions.wsdl.samples import envelope, wsdl
from tests.support.auditions import musts, report_of
from tests.support.processes import wait_until
from tests.support.servers import serve


def test_the_portals_own_api_is_accused_only_of_what_its_exchanges_show(tmp_path):
    portal = Portal(tmp_path, *ALLOW_LOOPBACK)
    echo = envelope('<echo xmlns="urn:t"><text/></echo>')
    with serve(lambda _call: (200, "text/xml", echo)) as service, portal.started():
        session = portal.sign_up("ada")
        schema = session.get(f"{portal.url}/api/v1/schema/", timeout=30).content
        first = {"endpoint": service, "side_effects": True}
        files = {"files": ("echo.wsdl", wsdl())}
        session.post(f"{portal.url}/api/v1/services/", first, files=files).raise_for_status()
        wait_until(lambda: portal.results("certificates/"), 60, "a certificate to read")
        # The portal calls the endpoints that it is given, so none may be generated.
        submission = {"files": [wsdl()], "endpoint": service, "side_effects": True, "params": None}
        inputs = {"services_create": submission, "services_partial_update": {"endpoint": service}}
        assert all(name.encode() in schema for name in inputs)
        files = {"api.yaml": schema, "audition.yaml": json.dumps({"inputs": inputs})}
        token = Credentials(bearer=session.headers["Authorization"].removeprefix("Bearer "))
        report = report_of(files, portal.url, credentials=token, max_calls=400)
    for finding in musts(report):
        exchange = finding.steps[-1].exchange
        is_page = exchange.response_body.lstrip().lower().startswith("<!doctype html")
        assert (exchange.status, is_page) == (404, True), finding.message
    missed = [e for e in report.coverage if e.kind == "operation" and e.status != "covered"]
    assert [(each.name, each.reason) for each in missed] == []
