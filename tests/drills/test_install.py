"""Installed as a user would install it, away from the checkout, the demo works."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import requests
from lxml import html

from tests.docs.pages import example
from tests.support.processes import free_port, running, wait_until

CHECKOUT = Path(__file__).parents[2]
# What would lead the installed copy back to the checkout, or to another deployment.
LEAKS = ("PYTHONPATH", "DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL")

pytestmark = pytest.mark.timeout(600)


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def wheel(folder):
    uv("build", "--out-dir", folder, CHECKOUT)  # by way of the source distribution
    return next(folder.glob("*.whl"))


def git_url(_folder):
    return f"git+{CHECKOUT.as_uri()}"


def certificates(portal):
    try:
        answer = requests.get(f"{portal}/api/v1/certificates/", timeout=10)
    except (requests.ConnectionError, requests.Timeout):  # the port opens before it answers
        return []
    answer.raise_for_status()
    return answer.json()["results"]


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_demo_shows_a_certificate_within_thirty_seconds(source, tmp_path):
    venv, port = tmp_path / "venv", free_port()
    uv("venv", "--python", sys.executable, venv)
    uv("pip", "install", "-p", venv, "-c", CHECKOUT / "requirements.lock", source(tmp_path))
    command = [venv / "bin" / "audition", "serve", "--demo", "--port", str(port)]
    environment = {name: value for name, value in os.environ.items() if name not in LEAKS}
    portal, started = f"http://127.0.0.1:{port}", time.monotonic()

    with running([*command, "--data", tmp_path / "data"], cwd=tmp_path, env=environment):
        first, *_ = wait_until(lambda: certificates(portal), 30, "a first certificate")
        seconds = time.monotonic() - started
        print(f"The first certificate came after {seconds:.1f} s.")
        assert seconds < 30
        assert first["jws"].count(".") == 2

        # Templates and static files are data, which a package can lose without any import failing.
        page = html.fromstring(requests.get(portal, timeout=10).text, base_url=portal)
        page.make_links_absolute()
        assets = page.xpath("//link[@rel='stylesheet']/@href | //script/@src")
        assert {requests.get(asset, timeout=10).status_code for asset in assets} == {200}


def test_the_readmes_commands_start_the_demo_in_a_clean_clone_and_are_what_ci_runs(tmp_path):
    start, test = (line.partition("#")[0].strip() for line in example("start.sh").splitlines())
    clone, port = tmp_path / "clone", free_port()
    subprocess.run(["git", "clone", "--quiet", CHECKOUT, clone], check=True)
    environment = {name: value for name, value in os.environ.items() if name not in LEAKS}
    environment |= {"ARGS": f"--port {port}", "MAKEFLAGS": ""}

    with running(start.split(), cwd=clone, env=environment, start_new_session=True) as make:
        try:
            wait_until(lambda: make.poll() or certificates(f"http://127.0.0.1:{port}"), 500)
            assert make.poll() is None
        finally:
            os.killpg(make.pid, signal.SIGINT)
    assert test in (clone / ".ci/run").read_text().splitlines()
