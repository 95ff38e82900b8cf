"""Real `audition serve` processes, and a program's way of talking to them."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import requests

from tests.support.processes import free_port, running, wait_until

AUDITION = Path(sys.executable).with_name("audition")
SECRET_KEY = "only for tests, and long enough for a portal in production"
ALLOW_LOOPBACK = ("--allow-network", "127.0.0.0/8")


def inherited():
    """This process's environment, without what would set a portal up."""
    foreign = ("AUDITION_", "DJANGO_", "DATABASE_URL", "REDIS_URL")
    return {k: v for k, v in os.environ.items() if not k.startswith(foreign)}


class Portal:
    """Keeps its port and data folder from one start to the next."""

    def __init__(self, folder, *options, **variables):
        self.folder, self.data, self.port = folder, folder / "data", free_port()
        self.url, self.log = f"http://127.0.0.1:{self.port}", folder / "portal.log"
        self.options = list(options)
        key = {"AUDITION_SECRET_KEY": SECRET_KEY} if "DATABASE_URL" in variables else {}
        self.environment = inherited() | key | variables

    @property
    def command(self):
        return [AUDITION, "serve", "--port", str(self.port), "--data", self.data, *self.options]

    @contextmanager
    def started(self):
        with self._running(self.command, self.environment) as process:
            wait_until(lambda: process.poll() is not None or self.is_ready(), 180, "the portal")
            assert process.poll() is None, self.log.read_text()
            yield process

    @contextmanager
    def worker_and_beat(self):
        shared = {
            "AUDITION_DATA": str(self.data),
            "AUDITION_URL": self.url,
            "AUDITION_ALLOW_NETWORK": ALLOW_LOOPBACK[1],
        }
        with ExitStack() as stack:
            for role in ("worker", "beat"):
                stack.enter_context(self._running([AUDITION, role], self.environment | shared))
            yield

    def results(self, path, session=requests):
        return session.get(f"{self.url}/api/v1/{path}", timeout=30).json()["results"]

    def post_form(self, session, path, **fields):
        page = session.get(self.url + path).text
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]
        return session.post(self.url + path, {"csrfmiddlewaretoken": token, **fields})

    def sign_up(self, name):
        """A session that has the user's cookies, and sends the user's API token."""
        session = requests.Session()
        account = {"email": f"{name}@example.org", "password1": "correct horse staple"}
        self.post_form(session, "/accounts/signup/", organisation=name, **account)
        scopes = ["services", "standards", "reviews", "organisation"]
        page = self.post_form(session, "/accounts/tokens/", name="Tests", days=1, scopes=scopes)
        token = re.search(r"aud_[\w-]+", page.text)[0]
        session.headers["Authorization"] = f"Bearer {token}"
        return session

    def make_operator(self, session):
        """A token made before this lacks the operator's scope."""
        told = self.log.read_text()
        if "DATABASE_URL" in self.environment:  # its log holds no link
            command = [AUDITION, "operator", "--data", self.data]
            told = subprocess.check_output(command, env=self.environment, text=True)
        self.post_form(session, re.findall(r"/accounts/invitations/\S+", told)[-1])

    @contextmanager
    def _running(self, command, environment):
        with (
            self.log.open("a") as log,
            running(command, env=environment, cwd=self.folder, stdout=log, stderr=log) as process,
        ):
            yield process

    def is_ready(self):
        try:
            return requests.get(f"{self.url}/healthz", timeout=60).status_code == 200
        except requests.ConnectionError:
            return False
