"""A production portal as plain processes, each of which can be killed and started again."""

import signal
import subprocess
from contextlib import ExitStack, contextmanager

from portal.telemetry import pulse
from tests.support.portals import ALLOW_LOOPBACK, AUDITION, Portal
from tests.support.processes import running, wait_until


class Role:
    """One process with a data folder and a log of its own. `options` are `Popen`'s."""

    def __init__(self, folder, command, environment, **options):
        folder.mkdir(exist_ok=True)
        self.folder, self.data, self.log = folder, folder / "data", folder / "portal.log"
        self.command, self.options = command, options
        self.environment = environment | {"AUDITION_DATA": str(self.data)}
        self.process, self._stack = None, ExitStack()

    def start(self, **options):
        """Does not wait, so that several can start together."""
        pulse.clear(self.data)
        with self.log.open("a") as log:
            given = {"env": self.environment, "cwd": self.folder, "stdout": log, "stderr": log}
            started = running(self.command, **given | self.options | options)
            self.process = self._stack.enter_context(started)
        return self

    def wait_until_ready(self):
        wait_until(lambda: self.process.poll() is not None or self.is_ready(), 180, self.command)
        assert self.process.poll() is None, self.log.read_text()
        return self

    def is_ready(self):
        return not pulse.complaint(self.data)

    def stop(self, by=signal.SIGTERM):
        """Gives the exit status."""
        self.process.send_signal(by)
        return self.process.wait(60)

    def kill(self):
        self.stop(signal.SIGKILL)

    def close(self):
        self._stack.close()


class Web(Role):
    """`portal` is for talking to it. It keeps its port from one start to the next."""

    def __init__(self, portal):
        super().__init__(portal.folder, portal.command, portal.environment)
        self.portal, self.url = portal, portal.url

    def is_ready(self):
        return self.portal.is_ready()


class Production:
    """Makes roles that share a database, a Redis and `variables`, and nothing else."""

    def __init__(self, folder, stack, variables):
        self.folder, self._stack, self.roles = folder, stack, []
        self.portal = Portal(self._new_folder("web"), **variables)
        self.variables = {"AUDITION_URL": self.portal.url} | variables
        self.environment = self.portal.environment = self.portal.environment | self.variables
        self.web = self._add(Web(self.portal))

    def another_web(self):
        return self._add(Web(Portal(self._new_folder("web"), **self.variables)))

    def role(self, name):
        """A new "worker" or "beat", not yet started."""
        return self._add(Role(self._new_folder(name), [AUDITION, name], self.environment))

    def migrate(self):
        command = [AUDITION, "migrate", "--data", self.web.data]
        subprocess.run(command, env=self.environment, check=True)

    def start(self, *roles):
        for each in [each.start() for each in roles]:
            each.wait_until_ready()

    def logs(self):
        return "".join(each.log.read_text() for each in self.roles if each.log.exists())

    def _new_folder(self, name):
        return self.folder / f"{name}-{len(self.roles)}"

    def _add(self, role):
        self.roles.append(role)
        self._stack.callback(role.close)
        return role


@contextmanager
def production(folder, postgres_url, redis_url, **variables):
    """Migrated, with nothing started. Whatever is started later is stopped at the end."""
    shared = {"DATABASE_URL": postgres_url, "REDIS_URL": redis_url}
    shared["AUDITION_ALLOW_NETWORK"] = ALLOW_LOOPBACK[1]
    with ExitStack() as stack:
        made = Production(folder, stack, shared | variables)
        made.migrate()
        yield made
