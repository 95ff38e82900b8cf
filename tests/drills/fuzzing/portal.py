"""Starts the portal that is fuzzed, and tells what its operations answered."""

import json
import re
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import requests

from tests.stored.facts import KEY
from tests.support.portals import inherited
from tests.support.processes import free_port, is_listening, running, wait_until

ROOT = Path(__file__).parents[3]
BASE = "/api/v1/"


@dataclass
class Operation:
    method: str
    path: str
    described: dict
    token: str
    values: dict  # working ones, by name, under `path`, `query` and `body`
    media_type: str
    body: dict  # its schema

    @property
    def name(self):
        return f"{self.method} {self.path}"

    @cached_property
    def pattern(self):
        return re.compile(re.sub(r"{\w+}", "[^/]+", self.name))

    def parameters(self, place):
        return [each for each in self.described.get("parameters", ()) if each["in"] == place]


class Fuzzed:
    def __init__(self, data, port):
        self.data, self.url = data, f"http://127.0.0.1:{port}"
        self.schema = requests.get(f"{self.url}{BASE}schema/?format=json", timeout=120).json()
        self._values = json.loads((data / "values.json").read_text())
        self.operations = [
            self._operation(method.upper(), path, described)
            for path, item in self.schema["paths"].items()
            for method, described in item.items()
        ]

    def resolved(self, schema):
        name = schema.get("$ref", "").rpartition("/")[2]
        return self.schema["components"]["schemas"].get(name, schema)

    def _operation(self, method, path, described):
        values = {}
        for pattern, more in self._values:
            if re.search(pattern, f"{method} {path.removeprefix(BASE)}"):
                values |= more
        content = described.get("requestBody", {}).get("content", {"": {"schema": {}}})
        body = self.resolved(next(iter(content.values()))["schema"])
        fields = body.get("properties", {})
        has_files = {"files", "file"} & set(fields) & set(values)
        media_type = "multipart/form-data" if has_files else next(iter(content))
        asked = [each for each in described.get("parameters", ()) if each.get("required")]
        names = {at: [e["name"] for e in asked if e["in"] == at] for at in ("path", "query")}
        names["body"] = fields
        texts = (e for e in body.get("required", ()) if e in ("name", "reason", "notice", "text"))
        values = dict.fromkeys(texts, "Some words") | values
        working = {at: {e: values[e] for e in names[at] if e in values} for at in names}
        return Operation(method, path, described, values["token"], working, media_type, body)

    @contextmanager
    def answers(self):
        """Gives a dict that is then filled with the statuses of each operation."""
        log, found = self.data / "answers.jsonl", {each.name: set() for each in self.operations}
        log.write_text("")
        yield found
        fixed_first = sorted(self.operations, key=lambda each: each.path.count("{"))
        for method, path, status in map(json.loads, set(log.read_text().splitlines())):
            called = (e.name for e in fixed_first if e.pattern.fullmatch(f"{method} {path}"))
            found.setdefault(next(called, f"{method} {path}"), set()).add(status)


@contextmanager
def fuzzed(data, database_url, examples_port):
    """As a demo's, its address policy admits the examples' socket and no other."""
    port = free_port()
    environment = inherited() | {
        "DJANGO_SETTINGS_MODULE": "portal.settings",
        "DATABASE_URL": database_url,
        "AUDITION_SECRET_KEY": KEY,
        "AUDITION_DATA": str(data),
        "AUDITION_URL": f"http://127.0.0.1:{port}",
        "AUDITION_DEMO_PORT": str(examples_port),
        "AUDITION_INCOMING_LIMITS": "off",
        "AUDITION_LOG_LEVEL": "error",
    }
    command = [sys.executable, "-m", "tests.drills.fuzzing.serving", str(port)]
    with running(command, env=environment, cwd=ROOT) as process:
        wait_until(lambda: process.poll() is not None or is_listening(port), 240, "the portal")
        assert process.poll() is None
        yield Fuzzed(data, port)
