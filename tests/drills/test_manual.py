"""Follows each page of the manual, in a copy of the example specifications.

A block with a title is saved as that file. Other `sh` and `python` blocks are run, and each line
of a `text` block must have been printed by then.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress

import pytest

from portal.demo.examples.host import ExampleHost
from portal.demo.examples.soap import SPECIFICATIONS
from portal.demo.examples.travel import ConfirmsFirst
from tests.docs.pages import PAGES, examples_in, name_of
from tests.support.portals import ALLOW_LOOPBACK, AUDITION, Portal
from tests.support.processes import free_port, is_listening, running, wait_until

SERVICES = {
    "ENDPOINT": "library",
    "FAULTY": "library-lends-when-suspended",
    "POSTAGE": "postage",
    "LOCATOR": "locator",
    "CALCULATOR": "calculator",
    "HOTEL": "hotel",
    "HASTY_TRAVEL": "travel-confirms-first",
}
EXPECTED_STATUS = re.compile(r"^(.*\S)\s+# exits (\d+)$", re.MULTILINE)
INTERPRETERS = {"sh": ["bash", "-euo", "pipefail"], "python": [sys.executable]}
RUN_BY_TEST_COMMANDS = "docs/reference/commands.md"

pytestmark = pytest.mark.timeout(400)


def is_runnable(example):
    return example.language in INTERPRETERS and not example.title


@pytest.fixture(scope="module")
def services():
    with ExampleHost() as host:
        host.deploy(SERVICES["HASTY_TRAVEL"], ConfirmsFirst(hotel="http://127.0.0.1:8470/hotel"))
        host.serve_file("postage.wsdl", (SPECIFICATIONS / "postage/postage.wsdl").read_text())
        addresses = {name: host.endpoint(slug) for name, slug in SERVICES.items()}
        port = free_port()
        with running([AUDITION, "mock", SPECIFICATIONS / "agency/weather", "--port", str(port)]):
            wait_until(lambda: is_listening(port))
            yield addresses | {
                "WEATHER": f"http://127.0.0.1:{port}",
                "WSDL_URL": addresses["POSTAGE"] + ".wsdl",
            }


@pytest.fixture(scope="module")
def portal(services, tmp_path_factory):
    """Has a listed service, and a user who is a provider, a standards body and the operator."""
    portal = Portal(tmp_path_factory.mktemp("portal"), *ALLOW_LOOPBACK)
    with portal.started():
        session = portal.sign_up("manual")
        portal.make_operator(session)
        token = session.headers.pop("Authorization").removeprefix("Bearer ")
        session.headers["X-CSRFToken"] = session.cookies["audition_csrf"]
        [own] = portal.results("organisations/", session)
        managed = f"{portal.url}/api/v1/operator/organisations/{own['id']}"
        session.put(f"{managed}/domain/", json={"domain": "example.org"}).raise_for_status()
        session.post(f"{managed}/grant/", json={"capacity": "body"}).raise_for_status()
        variables = {"AUDITION_PORTAL": portal.url, "AUDITION_TOKEN": token}
        submit = [AUDITION, "submit", SPECIFICATIONS / "postage", "--endpoint", services["POSTAGE"]]
        subprocess.run(submit, env=os.environ | variables, check=True)
        [certificate] = portal.results("certificates/")
        yield variables | {"CERTIFICATE_URL": f"{portal.url}/certificates/{certificate['id']}/"}


def end_group(leader):
    with suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGTERM)


@contextmanager
def reader_in(folder, environment):
    """Gives a function that runs an example, and returns all that has been printed so far."""
    port, log = free_port(), folder.with_name("printed.txt")

    def run(example):
        script = EXPECTED_STATUS.sub(r"status=0; \1 || status=$?; test $status = \2", example.text)
        command = [*INTERPRETERS[example.language], "-c", script.replace("8080", str(port))]
        options = {"cwd": folder, "env": environment, "stdout": output, "stderr": output}
        process = stack.enter_context(running(command, start_new_session=True, **options))
        stack.callback(end_group, process.pid)
        assert process.wait() == 0, f"{example.text}\n{log.read_text()}"
        if script.endswith("&\n"):
            wait_until(lambda: is_listening(port))
        return log.read_text()

    with log.open("a") as output, ExitStack() as stack:
        yield run


def is_to_follow(page):
    return any(map(is_runnable, examples_in(page))) and name_of(page) != RUN_BY_TEST_COMMANDS


@pytest.mark.parametrize("page", list(filter(is_to_follow, PAGES)), ids=name_of)
def test_a_page_works_as_written(page, services, tmp_path, request):
    folder = shutil.copytree(SPECIFICATIONS, tmp_path / "examples")
    environment = os.environ | services | {"XDG_CACHE_HOME": str(tmp_path)}
    environment["PATH"] = f"{AUDITION.parent}:{environment['PATH']}"
    del environment["DJANGO_SETTINGS_MODULE"]
    if re.search("AUDITION_PORTAL|CERTIFICATE_URL", page.read_text()):
        environment |= request.getfixturevalue("portal")
    printed = ""
    with reader_in(folder, environment) as run:
        for example in examples_in(page):
            if example.title:
                (folder / example.title).parent.mkdir(exist_ok=True)
                (folder / example.title).write_text(example.text)
            elif is_runnable(example):
                printed = run(example)
            elif example.language == "text":
                lines = map(str.strip, example.text.splitlines())
                assert [line for line in lines if line not in printed] == [], printed
