"""A provider's program: it submits over the API, and follows the run on the page's socket."""

import json
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

from websockets.sync.client import connect

ORDERS = Path(__file__).parents[1] / "orders"
ANSWER = (ORDERS.parent / "answer.xml").read_text()


@dataclass(frozen=True)
class Followed:
    """Seconds since the request that started the run."""

    first_event: float  # that shows it under way
    verdict: float


def orders(steps):
    """The files of the order service, with a test that makes its one call so many times."""
    files = {each.name: each.read_text() for each in ORDERS.iterdir()}
    head, mark, step = files["lookup.suite.yaml"].partition("    steps:\n")
    return files | {"lookup.suite.yaml": head + mark + step * steps}


class Provider:
    def __init__(self, portal, name):
        self._portal, self._session = portal, portal.sign_up(name)

    def submit(self, endpoint, files):
        """Its first run starts at once."""
        began, upload = perf_counter(), [("files", each) for each in files.items()]
        self._service = self._post("services/", data={"endpoint": endpoint}, files=upload)["id"]
        [run] = self._portal.results(f"services/{self._service}/runs/", self._session)
        return self._follow(run["id"], began)

    def run_again(self):
        began = perf_counter()
        return self._follow(self._post(f"services/{self._service}/runs/")["id"], began)

    def _post(self, path, **content):
        answer = self._session.post(f"{self._portal.url}/api/v1/{path}", **content)
        if not answer.ok:
            raise SystemExit(f"The portal refused {path}: {answer.text}")
        return answer.json()

    def _follow(self, run_id, began):
        address = f"ws://127.0.0.1:{self._portal.port}/ws/runs/{run_id}/"
        cookie = {"Cookie": f"audition_session={self._session.cookies['audition_session']}"}
        with connect(address, origin=self._portal.url, additional_headers=cookie) as socket:
            told = [(json.loads(each), perf_counter() - began) for each in socket]
        if told[-1][0]["verdict"] != "passed":
            raise SystemExit(f"A run did not pass: {told[-1][0]['parts']}")
        return Followed(next(at for each, at in told if each["state"] != "queued"), told[-1][1])
