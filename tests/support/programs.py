"""Fixtures that start a private PostgreSQL, Redis or Chromium, or skip for want of it."""

import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.processes import free_port, is_listening, running, wait_until

# Debian keeps the server's programs off the PATH.
POSTGRES_FOLDERS = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
CHROMIUM_ON_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"


def find(title, *names, also_in=()):
    path = os.pathsep.join([*os.get_exec_path(), *map(str, also_in)])
    for name in names:
        if program := shutil.which(name, path=path):
            return Path(program)
    return pytest.skip(f"{title} is not installed")


class Postgres:
    """Keeps its port and its data from one start to the next."""

    def __init__(self, folder):
        self._programs = find("PostgreSQL", "initdb", also_in=POSTGRES_FOLDERS).resolve().parent
        self.user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        self.folder, self.port = Path(folder), free_port()
        self.url = f"postgres://audition@127.0.0.1:{self.port}"

    def __enter__(self):
        if not (self.folder / "PG_VERSION").exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            if self.user:
                shutil.chown(self.folder, self.user)
            self._run("initdb", "-D.", "-Uaudition", "-Atrust", "-EUTF8", "--no-locale", "-N")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop("fast")

    def start(self):
        settings = f"-h 127.0.0.1 -p {self.port} -k '' -F"
        self._run("pg_ctl", "start", "-D", self.folder, "-l", "server.log", "-o", settings)

    def stop(self, mode):
        """After `immediate`, the next start recovers as from a crash."""
        self._run("pg_ctl", "stop", "-D", self.folder, "-m", mode, check=False)

    def execute(self, sql):
        self._run("psql", "-X", "-c", sql, f"{self.url}/postgres")

    def _run(self, program, *arguments, check=True):
        command = [self._programs / program, *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=check)


@contextmanager
def private_postgres(folder=None):
    """Gives a function that runs one SQL statement, and the server's URL. A `folder` is kept."""
    with (
        tempfile.TemporaryDirectory(prefix="audition-postgres-") as scratch,
        Postgres(Path(folder or scratch).resolve()) as server,
    ):
        yield server.execute, server.url


@pytest.fixture(scope="session")
def postgres_server():
    with private_postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database."""
    execute, url = postgres_server
    name = f"audition_{uuid.uuid4().hex}"
    execute(f"CREATE DATABASE {name}")
    yield f"{url}/{name}"
    execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def private_redis(folder, port=None):
    program, port = find("Redis", "redis-server"), port or free_port()
    command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with running(command, cwd=folder, stdout=subprocess.DEVNULL):
        wait_until(lambda: is_listening(port), what="Redis to listen")
        yield f"redis://127.0.0.1:{port}/0"


@pytest.fixture
def redis_url(tmp_path):
    """An empty server."""
    with private_redis(tmp_path) as url:
        yield url


@pytest.fixture(scope="module")
def chromium():
    """A Playwright `Browser`. It lasts one module, since its event loop occupies the thread."""
    program = find("Chromium", "chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Django would take Playwright's loop for an async view, and refuse the test its database.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        browser = playwright.chromium.launch(executable_path=program, args=[CHROMIUM_ON_LOOPBACK])
        yield browser
        browser.close()
