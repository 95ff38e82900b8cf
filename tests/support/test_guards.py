"""The guards around the tests can themselves fail a test."""

import os
import subprocess
import sys

import pytest

from tests.support import loopback
from tests.support.servers import closed_port

SKIPPING = """
import pytest
def test_queue():
    pytest.skip("Redis is not installed")
"""

# The guard is told that nothing is local, so that it can be tried without leaving loopback.
STRAYING = """
import socket
from portal.network.client import Request, fetch
from portal.network.policy import LOOPBACK
from tests.support import loopback
loopback.is_local = lambda address: False
def test_socket():
    socket.socket().connect(("127.0.0.1", {port}))
def test_libcurl():
    fetch(Request("GET", "http://127.0.0.1:{port}"), LOOPBACK)
"""


@pytest.fixture
def run(tmp_path, pytestconfig):
    def run(source, plugin, **environment):
        (tmp_path / "test_it.py").write_text(source)
        environment |= {
            "PYTHONPATH": str(pytestconfig.rootpath),
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        }
        command = [sys.executable, "-m", "pytest", "-p", f"tests.support.{plugin}"]
        return subprocess.run(
            command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True
        )

    return run


def test_a_run_ends_by_naming_the_tests_that_it_left_out(run):
    result = run(SKIPPING, "left_out", CI="")
    assert result.returncode == 0
    assert "test_it.py::test_queue" in result.stdout.partition("Left out: Redis is not")[2]


def test_in_ci_a_test_that_is_left_out_fails(run):
    result = run(SKIPPING, "left_out", CI="true")
    assert result.returncode == 1
    assert "No test may be left out in CI: Redis is not installed" in result.stdout


def test_a_test_that_strays_fails_whichever_client_it_uses(run):
    with closed_port() as url:
        result = run(STRAYING.format(port=url.rpartition(":")[2]), "loopback")
    assert "ERROR test_it.py::test_socket" in result.stdout
    assert "ERROR test_it.py::test_libcurl" in result.stdout


def test_only_loopback_counts_as_local():
    assert all(loopback.is_local((host, 80)) for host in ("127.0.0.2", "::1", "localhost"))
    assert not any(loopback.is_local((host, 80)) for host in ("192.0.2.1", "a.example"))
