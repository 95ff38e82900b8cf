"""The deployment that compose.yaml and the operator's guide describe, without an engine."""

import json
import re
import signal
import socket
import ssl
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psycopg
import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

from tests.actors.providers import files
from tests.docs.pages import CHECKOUT, example
from tests.drills.composing import (
    DOCKERFILE,
    checked_out,
    compose_config,
    services_in,
    tls_proxy,
    up,
)
from tests.support.portals import ALLOW_LOOPBACK, AUDITION, Portal, inherited
from tests.support.processes import free_port, is_listening, wait_until
from tests.support.servers import hanging

SECRETS = ("AUDITION_SECRET_KEY", "AUDITION_METRICS_TOKEN", "POSTGRES_PASSWORD", "REDIS_PASSWORD")


class BehindProxy(Portal):
    def __init__(self, folder, url, containers):
        super().__init__(folder)
        self.url, self.containers, self.web = url, containers, containers["web"]
        self.roles = [each for name in ("web", "worker", "beat") for each in containers[name]]
        self.environment = self.web[0].environment

    def post_form(self, session, path, **fields):
        session.headers["Origin"] = self.url
        return super().post_form(session, path, **fields)

    def submit(self, session, endpoint):
        upload, fields = [("files", e) for e in files()], {"endpoint": endpoint, "side_effects": 1}
        session.post(f"{self.url}/api/v1/services/", fields, files=upload).raise_for_status()
        return self.results("runs/", session)[0]["id"]

    def total(self, web, name, **labels):
        script = example("metrics.sh").replace("http://127.0.0.1:8000", web.url)
        families = text_string_to_metric_families(web.run("sh", "-ec", script).stdout)
        samples = [each for family in families for each in family.samples if each.name == name]
        return sum(each.value for each in samples if labels.items() <= each.labels.items())

    def row(self, sql):
        with psycopg.connect(self.environment["DATABASE_URL"]) as database:
            return database.execute(sql).fetchone()


@contextmanager
def deployed(folder, monkeypatch):
    url = f"https://127.0.0.1:{(port := free_port())}"
    here = {"AUDITION_PROXIES": "127.0.0.1", "AUDITION_ALLOW_NETWORK": ALLOW_LOOPBACK[1]}
    services = services_in(folder, AUDITION_URL=url, **here)
    with up(folder, services, web=2) as started, tls_proxy(folder, port, started["web"]) as trusted:
        for name in ("REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"):
            monkeypatch.setenv(name, str(trusted))
        yield BehindProxy(folder, url, started)


def test_the_dockerfile_passes_its_linter_and_runs_as_no_root():
    subprocess.run([AUDITION.with_name("hadolint"), CHECKOUT / "Dockerfile"], check=True)
    assert int(re.findall(r"^USER (.*)", DOCKERFILE, re.M)[-1]) > 0


def test_the_image_has_each_system_library_that_a_wheel_needs():
    files = list(Path(sysconfig.get_path("platlib")).rglob("*.so*"))
    told = subprocess.run(["readelf", "--dynamic", *files], capture_output=True, text=True).stdout
    needed = set(re.findall(r"NEEDED.*\[(.+)\]", told)) - {each.name for each in files}
    owners = subprocess.check_output(["dpkg", "--search", *(f"*/{e}" for e in needed)], text=True)
    packages = {line.partition(":")[0].removesuffix("t64") for line in owners.splitlines()}
    in_every_debian = {"libc6", "libgcc-s1", "libstdc++6", "zlib1g"}
    assert packages - in_every_debian - set(DOCKERFILE.split()) == set()


def test_compose_refuses_the_example_until_it_has_passwords(tmp_path):
    (checked_out(tmp_path) / ".env.example").rename(tmp_path / ".env")
    refusal = compose_config(tmp_path)
    assert refusal.returncode != 0
    assert "openssl rand -hex 32" in refusal.stderr


def test_the_example_settings_pass_djangos_checks_for_deployment(tmp_path):
    variables = services_in(tmp_path)["web"]["environment"]
    command = [sys.executable, CHECKOUT / "manage.py", "check", "--deploy", "--fail-level=WARNING"]
    told = subprocess.check_output(command, env=inherited() | variables, cwd=tmp_path, text=True)
    assert told == "System check identified no issues (0 silenced).\n"


@pytest.mark.timeout(400)
def test_the_composed_portal_serves_from_processes_that_share_no_folder(
    tmp_path, monkeypatch, examples
):
    with deployed(tmp_path, monkeypatch) as portal:
        session = portal.sign_up("ada")
        run = certify(portal, session, examples)
        share_nothing_but_the_database(portal, session)
        count_the_same_on_each_web_server(portal)
        link = watch_as_the_operator(portal, session)
        stop_the_workers_gracefully(portal, session)
        tell_liveness_from_readiness(portal)
        stop_the_web_servers_gracefully(portal)
    token = session.headers["Authorization"].split()[1]
    log_runs_and_no_secrets(portal, run, [link, token, *session.cookies.values()])


def certify(portal, session, examples):
    run = portal.submit(session, examples.endpoint("postage"))
    cookie = "; ".join(f"{name}={value}" for name, value in session.cookies.items())
    address = f"{portal.url.replace('https', 'wss')}/ws/runs/{run}/"
    options = {"additional_headers": {"Cookie": cookie}, "ssl": ssl.create_default_context()}
    with connect(address, origin=portal.url, **options) as channel:
        assert [json.loads(message) for message in channel][-1]["verdict"] == "passed"
    return run


def share_nothing_but_the_database(portal, session):
    [certificate] = portal.results("certificates/")
    address = f"{portal.url}/api/v1/certificates/{certificate['id']}/evidence/"
    one, other = (session.get(address) for _ in portal.web)
    assert (one.status_code, one.content) == (200, other.content)
    assert "includeSubDomains" in one.headers["Strict-Transport-Security"]
    plain = requests.get(f"{portal.web[0].url}/directory/", allow_redirects=False)
    assert plain.headers["Location"] == f"{portal.url}/directory/"
    for each in portal.roles:
        written = {path.name for path in each.folder.rglob("*") if path.is_file()}
        assert written == {"portal.log", "lock", "pulse"}


def count_the_same_on_each_web_server(portal):
    # Each process reports its counts every few seconds.
    first = partial(portal.total, portal.web[0])
    wait_until(lambda: first("audition_verdicts_total"))
    wait_until(lambda: first("audition_requests_total", route="account_signup") >= 2)
    for web in portal.web:
        assert portal.total(web, "audition_verdicts_total", verdict="passed") == 1
        assert portal.total(web, "audition_processes") == 5
        # The proxy gave the form to one server, and its answer to the other.
        assert portal.total(web, "audition_requests_total", route="account_signup") == 2
        assert '"account_signup"' in web.log.read_text()
    assert requests.get(f"{portal.url}/metrics").status_code == 401


def watch_as_the_operator(portal, session):
    link = portal.web[1].run("audition", "operator").stdout.split()[-1]
    portal.post_form(session, link.removeprefix(portal.url))
    by_cookie = {"Authorization": None}  # the token is older than the operator's rights
    work = session.get(f"{portal.url}/api/v1/operator/work/overview/", headers=by_cookie).json()
    assert work["troubles"] == []
    assert [e["role"] for e in work["processes"]] == ["beat", "web", "web", "worker", "worker"]
    return link.split("/")[-2]


def stop_the_workers_gracefully(portal, session):
    with hanging() as endpoint:
        run = portal.submit(session, endpoint)
        standing = f"SELECT state, interruptions FROM runs_run WHERE id = '{run}'"
        wait_until(lambda: portal.row(standing)[0] == "running", 60)
        stopped = [*portal.containers["worker"], *portal.containers["beat"]]
        for each in stopped:
            each.process.terminate()
        assert [each.process.wait(45) for each in stopped] == [0, 0, 0]
    assert portal.row(standing) == ("queued", 0)
    assert [each.is_ready() for each in stopped] == [False] * 3
    assert "No worker is running" in session.get(f"{portal.url}/operator/work/").text


def tell_liveness_from_readiness(portal):
    [postgres], web = portal.containers["postgres"], portal.web[0]
    postgres.stop(signal.SIGINT)
    answers = [requests.get(f"{web.url}/{probe}").status_code for probe in ("livez", "healthz")]
    assert answers == [200, 503]
    wait_until(lambda: not web.is_ready())
    assert web.run(*web.check).stdout == "It cannot write to the database.\n"
    assert web.run(*web.check, "--live").returncode == 0
    postgres.start().wait_until_ready()
    web.wait_until_ready()


def stop_the_web_servers_gracefully(portal):
    web, other = portal.web
    head = "POST /api/v1/services/ HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-Proto: https\r\n"
    with socket.create_connection(("127.0.0.1", web.port)) as slow:
        slow.sendall(f"{head}Content-Length: 2\r\nExpect: 100-continue\r\n\r\n".encode())
        assert slow.recv(100).startswith(b"HTTP/1.1 100")
        web.process.terminate()
        wait_until(lambda: not is_listening(web.port))
        slow.sendall(b"{}")
        assert slow.recv(100).startswith(b"HTTP/1.1 401")
    assert requests.get(f"{portal.url}/directory/").status_code == 200
    assert (web.process.wait(45), other.stop()) == (0, 0)
    assert portal.row("SELECT count(*) FROM supervision_presence") == (0,)


def log_runs_and_no_secrets(portal, run, secrets):
    text = "".join(each.log.read_text() for each in portal.roles)
    lines = [json.loads(line) for line in text.splitlines()]
    told = [(e["message"], e.get("verdict")) for e in lines if e.get("run_id") == run]
    assert {("The run is taken.", None), ("The run has finished.", "passed")} <= set(told)
    for secret in [*secrets, *(portal.environment[name] for name in SECRETS), "ada@example.org"]:
        assert secret not in text
