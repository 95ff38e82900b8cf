"""Runs what compose.yaml says as plain processes, each with a folder and a port of its own."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from graphlib import TopologicalSorter
from pathlib import Path

import yaml

from tests.docs.pages import CHECKOUT, example
from tests.drills.roles import Role
from tests.support.portals import AUDITION
from tests.support.processes import free_port, is_listening, running, wait_until
from tests.support.programs import POSTGRES_FOLDERS, find

DOCKERFILE = (CHECKOUT / "Dockerfile").read_text()
PATH = os.pathsep.join(map(str, [AUDITION.parent, *os.get_exec_path(), *POSTGRES_FOLDERS]))


def checked_out(folder):
    for name in ("compose.yaml", "Dockerfile", ".env.example"):
        shutil.copy(CHECKOUT / name, folder)
    return folder


def compose_config(folder):
    command = [find("Docker Compose", "docker-compose"), "config"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def services_in(folder, **changes):
    """As Compose itself reads them, once the operator has followed the guide."""
    subprocess.run(["sh", "-ec", example("secrets.sh")], cwd=checked_out(folder), check=True)
    with (folder / ".env").open("a") as settings:
        settings.writelines(f"{name}={value}\n" for name, value in changes.items())
    read = compose_config(folder)
    assert (read.returncode, read.stderr) == (0, "")
    return yaml.safe_load(read.stdout)["services"]


class Container(Role):
    """Has only the variables of its image and its service. Addresses are moved to loopback."""

    def __init__(self, folder, service, port, hosts):
        variables = json.dumps(service["environment"])
        for name, own_port in hosts.items():
            variables = re.sub(rf"@{name}:\d+", f"@127.0.0.1:{own_port}", variables)
        image = dict(re.findall(r"^ENV (\w+)=(.*)", DOCKERFILE, re.M)) if "build" in service else {}
        here = {"PATH": PATH, "AUDITION_LISTEN": f"127.0.0.1:{port}"}
        environment = image | json.loads(variables) | here
        super().__init__(folder, service["command"], environment, stdout=subprocess.DEVNULL)
        self.port, self.url = port, f"http://127.0.0.1:{port}"
        self.check = service["healthcheck"].get("test", [])[1:]

    def run(self, *command):
        return subprocess.run(command, env=self.environment, capture_output=True, text=True)

    def is_ready(self):
        time.sleep(0.5)
        return self.run(*self.check).returncode == 0


def _as_postgres(container, stack):
    """What the image does before its command."""
    find("PostgreSQL", "initdb", also_in=POSTGRES_FOLDERS)
    home, given = Path(stack.enter_context(tempfile.TemporaryDirectory())), container.environment
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    if user:
        shutil.chown(home, user)
    (home / "password").write_text(given["POSTGRES_PASSWORD"])
    given |= {"PGDATA": str(home / "data"), "PGPORT": str(container.port)}
    container.options |= {"user": user, "cwd": home}
    container.command = [*container.command, "-h", "127.0.0.1", "-k", "", "-F"]
    options = {"env": given, "check": True, "text": True, **container.options}
    access = ["-U", given["POSTGRES_USER"], "--pwfile=password", "-A", "scram-sha-256"]
    subprocess.run(["initdb", *access, "-E", "UTF8", "--no-locale", "-N"], **options)
    creation = f"CREATE DATABASE {given['POSTGRES_DB']}"
    subprocess.run(["postgres", "--single", "-F", "postgres"], input=creation, **options)


def _as_redis(container, stack):
    find("Redis", "redis-server")
    container.command = [*container.command, "--bind", "127.0.0.1", "--port", str(container.port)]
    container.check[1:1] = ["-p", str(container.port)]


@contextmanager
def up(folder, services, **scale):
    """Gives each service's containers, started in the order of `depends_on`."""
    hosts = {"postgres": free_port(), "redis": free_port()}
    images = {"postgres": _as_postgres, "redis": _as_redis}
    order = TopologicalSorter({name: e.get("depends_on", {}) for name, e in services.items()})
    order.prepare()
    containers = {name: [] for name in services}
    with ExitStack() as stack:
        while names := order.get_ready():
            for name in names:
                replicas = scale.get(name) or services[name].get("deploy", {}).get("replicas", 1)
                for number in range(replicas):
                    port = hosts.get(name) or free_port()
                    each = Container(folder / f"{name}-{number}", services[name], port, hosts)
                    if name in images:
                        images[name](each, stack)
                    stack.callback(each.close)
                    containers[name].append(each.start())
            for each in (each for name in names for each in containers[name]):
                if each.check:
                    each.wait_until_ready()
                else:
                    assert each.process.wait(180) == 0, each.log.read_text()
            order.done(*names)
        yield containers


@contextmanager
def tls_proxy(folder, port, servers):
    """nginx as the guide sets it up, taking the web servers in turn. Gives its certificate."""
    subject = ["-subj", "/CN=drill", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", "key.pem", "-out", "certificate.pem"]
    making = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, *files]
    subprocess.run(making, cwd=folder, check=True, capture_output=True)
    site = example("audition.conf").replace("/etc/audition", str(folder))
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace(
        "server 127.0.0.1:8000;", "".join(f"server 127.0.0.1:{each.port};" for each in servers)
    )
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    alone = "daemon off; master_process off; pid nginx.pid; events {}"
    (folder / "nginx.conf").write_text(f"{alone} http {{ access_log off; {scratch} {site} }}")
    nginx = find("nginx", "nginx", also_in=["/usr/sbin"])
    with running([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]):
        wait_until(lambda: is_listening(port), what="nginx")
        yield folder / "certificate.pem"
