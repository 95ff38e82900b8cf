"""The features of a portal. A page that starts work shares the rule that the API calls."""

import re
import sys
from contextlib import contextmanager
from functools import cached_property
from itertools import count
from time import perf_counter, sleep

from benchmarks.calls.measuring import cpu_of
from benchmarks.features.commands import MOCK, MOCK_CALLS, call
from tests.support.portals import ALLOW_LOOPBACK, Portal

PROXY_CALLS = 100
LONGEST_PAUSE = 1  # between two questions, which cost the portal time too


@contextmanager
def opened(meter, folder):
    """Gives the portal, its process, and the sessions of a standards body and a provider."""
    portal = Portal(folder, *ALLOW_LOOPBACK, AUDITION_INCOMING_LIMITS="off")
    line = f"migrate --data {portal.data}"
    meter.command("Start-up: a new portal's database", line, env=portal.environment)
    started = perf_counter()
    with portal.started() as process:
        meter.note("Start-up: the portal", "Command", cpu_of(process.pid), started)
        yield portal, process, _body(portal), portal.sign_up("Acme")


def _body(portal):
    """It is the operator too, and grants itself the capacity."""
    portal.make_operator(session := portal.sign_up("Guild"))
    fields = {"name": "All", "days": 1, "scopes": ["operator", "standards"]}
    token = re.search(r"aud_[\w-]+", portal.post_form(session, "/accounts/tokens/", **fields).text)
    session.headers["Authorization"] = f"Bearer {token[0]}"
    [own] = portal.results("operator/organisations/", session)
    address = f"{portal.url}/api/v1/operator/organisations/{own['id']}"
    session.put(f"{address}/domain/", {"domain": "guild.example"}).raise_for_status()
    session.post(f"{address}/grant/", {"capacity": "body"}).raise_for_status()
    return session


class Tour:
    """One subject's way through the portal. What a later stop needs is made on first use."""

    def __init__(self, meter, subject, folder, endpoint, opening):
        self._meter, self._subject, self._folder, self._endpoint = meter, subject, folder, endpoint
        self._portal, self._process, self._body, self._provider = opening

    def stops(self):
        return {
            "Reading SOAP, audition, drawing a protocol": self._specification,
            "Mock": self._mock,
            "Strength": self._strength,
            "Recording": self._recording,
            "Matching": self._matching,
            "Process": self._processes,
            "Publishing, certificate, PDF, evidence": self._certificate,
        }

    @cached_property
    def _service(self):
        fields = {"endpoint": self._endpoint, "side_effects": True, "name": self._folder.name}
        with self._timed("Submission, read and auditioned"):
            made = self._ask("POST", "services/", data=fields, files=self._files("specification"))
            [run] = self._ask("GET", f"services/{made['id']}/runs/")["results"]
            self._finished(f"runs/{run['id']}/")
        self._page("A run", f"/runs/{run['id']}/")
        self._page("A run's coverage", f"/runs/{run['id']}/coverage/")
        return f"services/{made['id']}"

    def _specification(self):
        pages = f"/{self._service}/specification/"
        self._page("A specification", pages)
        self._page("An operation, with samples", f"{pages}operations/1/")
        with self._timed("An operation, with samples"):
            self._ask("GET", f"{self._service}/operations/2/")
        self._page("Drawing a protocol", f"{pages}protocols/1/")

    def _mock(self):
        address = self._ask("GET", f"{self._service}/mock/")["address"]
        with self._timed(MOCK):
            call(self._subject, self._folder, address, MOCK_CALLS)

    def _strength(self):
        """On the usual subject alone, since the portal takes no smaller sample of mutants."""
        path = f"{self._service}/strength/"
        if self._folder.name == "small":
            with self._timed("Strength, all mutants"):
                self._ask("POST", path)
                self._finished(path)

    def _recording(self):
        facet = self._service.replace("services", "facets")
        with self._timed("Recording"):
            recording = self._ask("POST", f"{facet}/record/")
            self._finished(f"runs/{recording['run']}/")
        recording = self._ask("POST", f"{facet}/listen/")
        with self._timed(f"Recording proxy, {PROXY_CALLS} calls"):
            call(self._subject, self._folder, recording["address"], PROXY_CALLS)
        self._ask("POST", f"recordings/{recording['id']}/discard/")

    def _matching(self):
        self._ask("GET", f"{self._service}/")  # so that there is a listed service to match
        files = self._files("required/specification")
        with self._timed("Matching"):
            search = self._ask("POST", "searches/", data={"test": False}, files=files)
        self._page("Matching", f"/searches/{search['id']}/")

    def _processes(self):
        with self._timed("Process: upload, with all paths"):
            fields = {"name": self._folder.name}
            made = self._ask("POST", "processes/", data=fields, files=self._files("process"))
            version = f"process-versions/{made['latest']}"
            self._finished(f"{version}/paths/")
        with self._timed("Process: cases for all branches"):
            for action, fields in (("generate", {"aim": "branches"}), ("run", {})):
                job = self._ask("POST", f"{version}/{action}/", json=fields)
                self._finished(f"process-jobs/{job['id']}/")
        self._page("Process: drawing", f"/processes/versions/{made['latest']}/")
        self._page("Process: paths", f"/processes/versions/{made['latest']}/paths/")

    def _certificate(self):
        name = f"Climb-{self._folder.name}"
        self._ask("POST", "standards/", self._body, json={"name": name, "needs_review": False})
        line = f"publish specification --standard {name} --version 1"
        self._command("Publishing", line, self._body)
        line = f"submit --service {name} --standard {name} --endpoint {self._endpoint}"
        self._command("Audition for a certificate", f"{line} --allow-side-effects --certify")
        certificate = self._ask("GET", "certificates/")["results"][0]  # the newest
        path = f"certificates/{certificate['id']}/"
        self._page("A certificate", f"/{path}")
        self._page("A certificate's PDF", f"/{path}certificate.pdf")
        with self._timed("Evidence bundle"):
            bundle = self._send("GET", f"/api/v1/{path}evidence/").content
        (self._folder / "evidence").write_bytes(bundle)
        self._command("Verifying evidence", f"verify {self._portal.url}/{path} --evidence evidence")

    def _timed(self, feature):
        return self._meter.timed(feature, "API", self._process)

    def _page(self, feature, path):
        with self._meter.timed(feature, "Page", self._process):
            self._send("GET", path)

    def _command(self, feature, line, session=None):
        token = (session or self._provider).headers["Authorization"].removeprefix("Bearer ")
        variables = {"AUDITION_PORTAL": self._portal.url, "AUDITION_TOKEN": token}
        options = {"cwd": self._folder, "env": self._portal.environment | variables}
        self._meter.command(feature, line, server=self._process, **options)

    def _files(self, name):
        return [
            ("files", (each.name, each.read_bytes())) for each in (self._folder / name).iterdir()
        ]

    def _send(self, method, path, session=None, **options):
        answer = (session or self._provider).request(method, self._portal.url + path, **options)
        if not answer.ok:
            sys.exit(f"{method} {path} got {answer.status_code}: {answer.text[:500]}")
        return answer

    def _ask(self, method, path, session=None, **options):
        return self._send(method, f"/api/v1/{path}", session, **options).json()

    def _finished(self, path):
        for asked in count(1):
            sleep(min(0.05 * asked, LONGEST_PAUSE))
            if (work := self._ask("GET", path))["state"] not in ("queued", "running"):
                break
        if work.get("failure") or work.get("verdict") not in (None, "", "passed"):
            sys.exit(f"{path} did not pass: {work}")
