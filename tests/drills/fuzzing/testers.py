"""Three ways to call every operation. Each gives its complaints, as texts."""

import json
import os
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import requests

from certification.engine.credentials.model import Credentials
from portal.network.policy import AddressPolicy, origin_of
from tests.support.auditions import musts, report_of

HERE = Path(__file__).parent
SCHEMATHESIS = Path(sys.prefix, "compare/bin/schemathesis")
JSON = "application/json"
CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance"
)
# What PostgreSQL, or arithmetic on the value, may refuse after validation has let it through.
EXTREMES = {
    "string": ["a\0b", "\ud800", "".join(map(chr, range(0x4E00, 0x5E00)))],
    "integer": [2**63, -(2**63) - 1],
    "number": ["nan", 1e308],
    "date": ["0001-01-01", "9999-12-31"],
    "date-time": ["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59Z"],
    "array": [["a" * 70_000], ["a\0b"]],
    "object": [{"a\0b": "a"}, {"\ud800": "a"}, {"a" * 70_000: "a"}],
}


def _document(portal, operations):
    paths = {}
    for each in operations:
        paths.setdefault(each.path, {})[each.method.lower()] = each.described
    return json.dumps(portal.schema | {"paths": paths})


def schemathesis(portal, operations, effort):
    folder = portal.data
    (folder / "api.json").write_text(_document(portal, operations))
    known = {each.name: {"token": each.token, **each.values} for each in operations}
    (folder / "operations.json").write_text(json.dumps(known))
    command = [SCHEMATHESIS, "--config-file", HERE / "schemathesis.toml", "run", "api.json"]
    command += ["--url", portal.url, "--checks", CHECKS, "--phases", "fuzzing", "--mode", "all"]
    command += ["--max-examples", str(4 * effort), "--seed", str(effort), "--max-redirects", "0"]
    environment = os.environ | {"SCHEMATHESIS_HOOKS": str(HERE / "hooks.py")}
    ended = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    return [ended.stdout + ended.stderr] if ended.returncode else []


def audition(portal, operations, effort):
    """Once for each organisation, since a run has one token."""
    own = AddressPolicy(public=False, sockets=(origin_of(portal.url)[1:],))
    for token, group in groupby(sorted(operations, key=lambda e: e.token), lambda e: e.token):
        part = list(group)
        # Being named here also allows the operations that change what the run did not make.
        inputs = {each.described["operationId"]: _inputs(each) for each in part}
        files = {
            "api.json": _document(portal, part),
            "audition.yaml": json.dumps({"inputs": inputs}),
        }
        options = {"credentials": Credentials(bearer=token), "max_calls": 4 * effort * len(part)}
        report = report_of(files, portal.url, policy=own, seed=effort, timeout=60, **options)
        yield from (each.message for each in musts(report))


def _inputs(operation):
    """A manifest can name no key of a map."""
    values = {name: value for place in operation.values.values() for name, value in place.items()}
    return {name: value for name, value in values.items() if not isinstance(value, dict)}


def extremes(portal, operations, _effort):
    """A working call, and then the same with one extreme value at a time."""
    with requests.Session() as session:
        session.trust_env = False
        for each in operations:
            for changed, values in _variants(portal, each):
                if call(session, portal.url, each, values).status_code >= 500:
                    yield f"{each.name} fails with {changed}"


def _variants(portal, operation):
    yield "working values", (values := operation.values)
    query = {each["name"]: each["schema"] for each in operation.parameters("query")}
    for place, fields in (("query", query), ("body", operation.body.get("properties", {}))):
        for name, schema in fields.items():
            if name == "page" or schema.get("format") == "uuid":
                continue
            kind = portal.resolved(schema).get("type", "object")
            for value in EXTREMES.get(schema.get("format"), EXTREMES.get(kind, ())):
                if value == "\ud800" and (place, operation.media_type) != ("body", JSON):
                    continue  # only JSON can spell it
                yield f"{name}={value!a:.40}", values | {place: values[place] | {name: value}}


def call(session, url, operation, values):
    body = {"json": values["body"]} if operation.media_type else {}
    if operation.media_type == "multipart/form-data":
        body = {"files": list(_parts(values["body"]))}
    return session.request(
        operation.method,
        url + operation.path.format_map(values["path"]),
        params=values["query"],
        headers={"Authorization": f"Bearer {operation.token}"},
        allow_redirects=False,
        timeout=60,
        **body,
    )


def _parts(fields):
    for name, value in fields.items():
        for each in value if isinstance(value, list) else [value]:
            text = each if isinstance(each, str) else json.dumps(each)
            yield name, (name if name in ("file", "files", "examples") else None, text)
