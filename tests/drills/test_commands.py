"""Runs the examples of every `--help` in order, and completes commands in real shells."""

import os
import pty
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from select import select

import pytest
import requests

from portal.cli.catalogue import GROUPS
from portal.cli.usage import parser_for
from portal.demo.examples.soap import SPECIFICATIONS
from portal.telemetry import pulse
from tests.docs.commands import below
from tests.drills.test_manual import portal, services  # noqa: F401
from tests.support.portals import AUDITION, SECRET_KEY, Portal, inherited
from tests.support.processes import free_port, running, wait_until
from tests.support.programs import find

pytestmark = pytest.mark.timeout(600)

SERVICE = re.compile(r"\b(library|postage|calculator|lodging)\b")
SHELLS = {
    "bash": (["--norc"], "source _audition"),
    "zsh": (["-f"], "fpath=($PWD $fpath); autoload -U compinit; compinit -u"),
    "fish": (["--no-config"], "source _audition"),
}


class Reader:
    """Types examples into a shell, in a copy of the example specifications."""

    def __init__(self, folder, services):  # noqa: F811
        self.folder, self.log = shutil.copytree(SPECIFICATIONS, folder / "work"), folder / "log"
        self.host = services["ENDPOINT"].removesuffix("library")
        self.environment = inherited() | {"HOME": str(folder), "WSDL_URL": services["WSDL_URL"]}
        self.environment["PATH"] = f"{AUDITION.parent}:{os.environ['PATH']}"

    def follow(self, command):
        for purpose, line in command.examples.items():
            if "until Ctrl+C" in purpose:
                self._serve(line)
            else:
                status = int(line.partition("# exits")[2] or 0)
                with self._started(line) as process:
                    assert process.wait() == status, f"{line}\n{self.log.read_text()}"

    def _serve(self, line):
        pulse.clear(data := self.folder / "audition-data")

        def is_ready():
            return "http://" in self.log.read_text() or not pulse.complaint(data)

        with self._started("exec " + line.replace("8080", str(free_port()))) as process:
            wait_until(lambda: process.poll() is not None or is_ready(), 120)
            assert process.poll() is None, f"{line}\n{self.log.read_text()}"
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0, line

    @contextmanager
    def _started(self, line):
        service = SERVICE.search(line.replace("calculator-required", ""))
        endpoint = {"ENDPOINT": self.host + service[1]} if service else {}
        options = {"cwd": self.folder, "env": self.environment | endpoint}
        command = ["bash", "-o", "pipefail", "-c", line]
        with self.log.open("w") as log, running(command, stdout=log, stderr=log, **options) as it:
            yield it


@pytest.fixture
def reader(tmp_path, services):  # noqa: F811
    return Reader(tmp_path, services)


def commands_of(package):
    top = parser_for()
    [names] = [each.commands for each in GROUPS if each.package == package]
    return {
        each.prog.removeprefix("audition "): each for n in names for each in below(top.commands[n])
    }


SPECIAL = ("portal.cli.client", "portal.cli.operating")


@pytest.mark.parametrize("package", [e.package for e in GROUPS if e.package not in SPECIAL])
def test_the_examples_that_need_no_portal_work(reader, package):
    for command in commands_of(package).values():
        reader.follow(command)


def test_the_first_examples_are_those_of_run():
    top = parser_for(["run"])
    assert set(top.examples.values()) - {*top.commands["run"].examples.values()} == {
        "audition run --help"
    }


def test_the_examples_that_call_a_portal_work(reader, portal):  # noqa: F811
    reader.environment |= portal
    address = portal["CERTIFICATE_URL"].replace("/certificates/", "/api/v1/certificates/")
    keys = f"{portal['AUDITION_PORTAL']}/.well-known/jwks.json"
    (reader.folder / "certificate.jws").write_text(requests.get(address, timeout=30).json()["jws"])
    (reader.folder / "jwks.json").write_text(requests.get(keys, timeout=30).text)
    for command in commands_of("portal.cli.client").values():
        reader.follow(command)


def test_the_operators_examples_work(reader, postgres_url, redis_url):
    commands = commands_of("portal.cli.operating")
    in_production = [commands.pop(name) for name in ("migrate", "worker", "beat")]
    reader.follow(in_production[0])
    own = Portal(reader.folder)
    own.data = reader.folder / "audition-data"
    with own.started():
        own.make_operator(session := own.sign_up("operator"))
        page = own.post_form(session, "/accounts/tokens/", name="Keys", days=1, scopes="operator")
        token = re.search(r"aud_[\w-]+", page.text)[0]
        reader.environment.update(AUDITION_PORTAL=own.url, AUDITION_TOKEN=token)
        wait_until(lambda: not pulse.complaint(own.data))
        reader.follow(commands.pop("health"))
        reader.follow(commands.pop("rotate-key"))
    for command in commands.values():
        reader.follow(command)
    reader.environment.update(
        DATABASE_URL=postgres_url,
        REDIS_URL=redis_url,
        AUDITION_SECRET_KEY=SECRET_KEY,
        AUDITION_URL="http://127.0.0.1:8000",
    )
    for command in in_production:
        reader.follow(command)


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_choices_and_files(shell, tmp_path):
    options, setup = SHELLS[shell]
    subprocess.run([AUDITION, "completion", shell, "--out", tmp_path / "_audition"], check=True)
    (tmp_path / "loan.bpel").touch()
    (tmp_path / "audition").write_text('#!/bin/sh\necho "$@" > typed.txt\n')
    (tmp_path / "audition").chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "HOME": tmp_path, "TERM": "dumb"}
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    command = ["setsid", "--ctty", "--wait", find(shell, shell), *options, "-i"]
    typed = tmp_path / "typed.txt"

    def has_run():
        while select([ours], [], [], 0)[0]:
            os.read(ours, 4096)
        return typed.exists() and typed.read_text()

    with running(command, cwd=tmp_path, env=environment, **streams):
        os.write(ours, f"{setup}\naudition proc\ttes\tlo\t --cov\tbr\t\nexit\n".encode())
        assert wait_until(has_run) == "process test loan.bpel --cover branches\n"
    os.close(ours)
    os.close(theirs)
