"""A hotel and travel services on a real portal, submitted through its API."""

from time import sleep

import requests

from portal.demo.examples.catalogue import HOTEL
from tests.support.processes import wait_until


class Provider:
    def __init__(self, portal, name):
        self.portal, self.api = portal, f"{portal.url}/api/v1"
        self.session = requests.Session()
        self.session.headers["Authorization"] = portal.sign_up(name).headers["Authorization"]

    def call(self, method, path, **more):
        response = self.session.request(method, f"{self.api}/{path}", timeout=60, **more)
        assert response.ok, response.text
        return response.json()

    def submit(self, example, endpoint, **details):
        files = [
            ("files", (each.name, each.read_bytes())) for each in example.specification.iterdir()
        ]
        details |= {"endpoint": endpoint, "name": example.title, "side_effects": True}
        return self.call("POST", "services/", data=details, files=files)

    def list_hotel(self, examples):
        """With a test endpoint, and open to forwarded calls."""
        live = examples.endpoint("hotel")
        hotel = self.submit(HOTEL, examples.endpoint("hotel-test"), live_endpoint=live)
        assert self.outcome(hotel)["verdict"] == "passed"
        self.call("PUT", f"services/{hotel['id']}/forwarding/", json={"allowed": True})
        return hotel

    def latest_run(self, service):
        return self.call("GET", f"services/{service['id']}/runs/")["results"][0]

    def outcome(self, service):
        wait_until(lambda: sleep(0.5) or self.latest_run(service)["verdict"], 110, "the verdict")
        return self.latest_run(service)
