"""Each kind of secret goes to services that echo it, and must then be found nowhere."""

import json
import re
import sqlite3
import zlib
from contextlib import closing, suppress
from io import BytesIO
from time import sleep
from zipfile import ZipFile

import pytest
import requests
from websockets.sync.client import connect

from portal.demo.examples.catalogue import EXAMPLES
from portal.demo.seeding import files_of
from tests.drills import echoes
from tests.drills.echoes import MARKS, Echo, canary, token
from tests.support.portals import ALLOW_LOOPBACK, Portal
from tests.support.processes import wait_until
from tests.support.servers import serve

FOLLOWED = re.compile(
    r'href="(/(?:runs|certificates|contracts|checks|alerts|recordings|suites|services)/[^"#?]*)"'
)
LISTED = ("services", "runs", "certificates", "contracts", "checks", "alerts", "deliveries")


class Party:
    """Keeps in `seen` whatever the portal tells it."""

    def __init__(self, portal, name, seen):
        self.portal, self.session, self.seen = portal, portal.sign_up(name), seen

    def ask(self, method, path, **more):
        response = self.session.request(method, f"{self.portal.url}/api/v1/{path}", **more)
        assert response.ok, response.text
        self.seen.append((path, response.content))
        return response.json() if "json" in response.headers.get("Content-Type", "") else None

    def post(self, path, **given):
        return self.ask("POST", path, json=given)

    def submit(self, endpoint, credentials, files=echoes.FILES):
        given = {"endpoint": endpoint, "credentials": json.dumps(credentials)}
        if files is echoes.FILES:
            given |= {"params": json.dumps({"word": canary("parameter")}), "public_files": True}
        return self.ask("POST", "services/", data=given, files=files)["id"]

    def follow(self, service):
        """Over its socket. Gives the verdict."""
        run = self.ask("GET", f"services/{service}/runs/")["results"][0]["id"]
        cookie = "; ".join(f"{name}={value}" for name, value in self.session.cookies.items())
        address = f"{self.portal.url.replace('http', 'ws')}/ws/runs/{run}/"
        options = {"origin": self.portal.url, "additional_headers": {"Cookie": cookie}}
        with connect(address, max_size=None, proxy=None, **options) as socket:
            frames = [("socket", each.encode()) for each in socket]
        assert frames
        self.seen += frames
        return self.until(f"runs/{run}/", lambda told: told["verdict"])["verdict"]

    def until(self, path, is_done):
        wait_until(lambda: sleep(0.5) or is_done(self.ask("GET", path)), 180, path)
        return self.ask("GET", path)

    def read_everything(self):
        for resource in LISTED:
            for row in self.ask("GET", f"{resource}/")["results"]:
                self.ask("GET", f"{resource}/{row['id']}/")
        waiting, read = {"/", "/services/", "/contracts/", "/alerts/"}, set()
        while waiting:
            read.add(path := waiting.pop())
            page = self.session.get(self.portal.url + path)
            self.seen.append((path, page.content))
            waiting |= set(FOLLOWED.findall(page.text)) - read
        self.post(f"organisations/{self.ask('GET', 'organisations/')['results'][0]['id']}/export/")


def auditions(provider, url, echo):
    """Gives the service that passed."""
    oauth = {"token_url": f"{url}/token", "client_id": "a", "client_secret": canary("client")}
    keyed = {"bearer": token("bearer"), "api_key": echoes.API_KEYS}
    good = provider.submit(f"{url}/good", keyed | {"client_certificate": echoes.IDENTITY})
    assert provider.follow(good) == "passed"
    assert provider.follow(provider.submit(f"{url}/broken", keyed)) == "failed"
    assert provider.follow(provider.submit(f"{url}/broken/b", {"oauth2": oauth})) == "failed"
    wsdl = [("files", each) for each in files_of(EXAMPLES["locator"])]
    assert provider.follow(provider.submit(f"{url}/broken/c", echoes.WS_SECURITY, wsdl)) == "failed"

    caller = provider.submit(f"{url}/caller", keyed)
    provider.follow(caller)
    echo.proxy = provider.post(f"services/{caller}/dependencies/", dependency=good)["proxy"]
    provider.post(f"services/{caller}/runs/")
    assert provider.follow(caller) == "failed"
    return good


def recordings(subscriber, service, supplies):
    explored = subscriber.post(f"facets/{service}/record/", **supplies)
    assert subscriber.until(f"recordings/{explored['id']}/", lambda told: told["suite"])
    opened = subscriber.post(f"facets/{service}/listen/")
    headers = {"Authorization": f"Bearer {token('recorded')}", "X-Api-Key": token("recorded-key")}
    assert requests.get(f"{opened['address']}/echo?word=a", headers=headers, timeout=60).ok
    subscriber.post(f"recordings/{opened['id']}/finish/")
    assert subscriber.until(f"recordings/{opened['id']}/", lambda told: told["suite"])


def contract(subscriber, service, supplies, url, echo):
    """Its service breaks, and so does its webhook."""
    hook = subscriber.post(
        "destinations/", channel="webhook", address=f"{url}/hooks/{token('hook')}"
    )
    subscriber.seen.pop()  # the one place that shows the signing key
    wait_until(lambda: echo.hooks, 60, "the code")
    code = json.loads(echo.hooks[0])["data"]["code"]
    subscriber.post(f"destinations/{hook['id']}/confirm/", code=code)
    terms = {"suites": ["specification"], "interval": 10, **supplies}
    drafted = subscriber.post("contracts/", service=service, **terms)
    echo.is_broken = True
    subscriber.post(f"contracts/{drafted['id']}/propose/")
    subscriber.until("deliveries/", lambda told: any(each["failure"] for each in told["results"]))
    return hook["key"].removeprefix("whsec_").encode()


def stored(data):
    """Each file as it lies on the disk, and each value of the database."""
    yield from ((each.name, each.read_bytes()) for each in data.rglob("*") if each.is_file())
    with closing(sqlite3.connect(data / "audition.sqlite3")) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        for (table,) in tables:
            for value in (
                each for row in database.execute(f"SELECT * FROM {table}") for each in row
            ):
                yield table, value if isinstance(value, bytes) else str(value).encode()


def unpacked(content):
    if content.startswith(b"PK\3\4"):
        with ZipFile(BytesIO(content)) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    with suppress(zlib.error):
        return zlib.decompress(content)
    return content


@pytest.mark.timeout(600)
def test_no_secret_is_in_the_database_a_log_a_socket_a_report_or_a_bundle(tmp_path):
    portal, echo, seen = Portal(tmp_path, *ALLOW_LOOPBACK, AUDITION_LOG_LEVEL="info"), Echo(), []
    portal.environment["AUDITION_INCOMING_LIMITS"] = "off"
    supplies = {
        "credentials": {"bearer": token("theirs")},
        "params": {"word": canary("their-word")},
    }
    with serve(echo) as url, portal.started():
        provider, subscriber = (Party(portal, name, seen) for name in ("provider", "subscriber"))
        service = auditions(provider, url, echo)
        offer = {"policy": "open", "shortest_interval": 10}
        provider.ask("PATCH", f"monitoring/{service}/offer/", json=offer)
        recordings(subscriber, service, supplies)
        signing_key = contract(subscriber, service, supplies, url, echo)
        for party in (provider, subscriber):
            party.read_everything()
    seen += [*stored(portal.data), ("log", portal.log.read_bytes())]
    seen += (("webhook", each) for each in echo.hooks)

    sent = set(re.findall(r"canary-canary-([\w-]+)", " ".join(echo.calls)))
    assert sent == {
        *("bearer", "header", "query", "cookie", "parameter", "client", "issued", "wsse", "basic"),
        *("dependency", "session", "theirs", "their-word", "recorded", "recorded-key", "hook"),
    }
    assert any("/evidence" in place for place, _ in seen)
    leaks = {
        place: text[max(text.index(mark) - 200, 0) :][:300]
        for place, text in ((place, unpacked(content)) for place, content in seen)
        for mark in (*MARKS, signing_key)
        if mark in text and (mark, place) != (signing_key, "/alerts/addresses/")  # for its owner
    }
    assert not leaks, "\n".join(f"{place}: {text}" for place, text in leaks.items())
