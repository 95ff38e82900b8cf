"""What both services share: routing and validation from the OpenAPI document, and a call count."""

import json
import re
from functools import cache
from http import HTTPStatus
from pathlib import Path
from threading import Lock
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

import jsonschema_rs
import yaml

CALL_NUMBER = "x-call-number"
JSON = "application/json"

CRASH = "Crash or broken schema"
GUARD = "Guard or calculation"
STATE = "Hidden state"
DAMAGE = "Damage by a refused call"
TIMING = "Timing"
KINDS = (CRASH, GUARD, STATE, DAMAGE, TIMING)


class Refusal(Exception):
    def __init__(self, reason, status=HTTPStatus.CONFLICT, headers=()):
        super().__init__(reason)
        self.status, self.headers = status, dict(headers)


class Route(NamedTuple):
    operation: str
    status: int
    body: object  # a validator, or None
    query: dict  # a validator for each parameter


def require(condition, reason):
    if not condition:
        raise Refusal(reason)


@cache
def routes(folder):
    """For each path's pattern, the route of each method."""
    paths = yaml.safe_load((folder / "openapi.yaml").read_text())["paths"]
    return {
        re.compile(path.replace("{id}", "(?P<id>[^/]+)")): {
            method.upper(): _route(each) for method, each in item.items() if method != "parameters"
        }
        for path, item in paths.items()
    }


def _route(operation):
    body = operation.get("requestBody")
    return Route(
        operation["operationId"],
        int(min(operation["responses"])),
        body and jsonschema_rs.validator_for(body["content"][JSON]["schema"]),
        {
            each["name"]: jsonschema_rs.validator_for(each["schema"])
            for each in operation.get("parameters", ())
        },
    )


class Service:
    """A subclass has a method for each operation. An instance has at most one of its `faults`."""

    name: str
    faults: dict[str, str]  # the kind of each

    def __init__(self, fault=None):
        self.fault, self.calls, self.records = fault, 0, {}
        self._lock = Lock()

    @classmethod
    def folder(cls):
        return Path(__file__).with_name(cls.name)

    def has(self, fault):
        assert fault in self.faults, fault
        return fault == self.fault

    def __call__(self, call):
        with self._lock:
            self.calls += 1
            headers = {CALL_NUMBER: self.calls}
            try:
                status, answer = self._answer(call)
            except Refusal as refusal:
                status, answer = refusal.status, {"error": str(refusal)}
                headers |= refusal.headers
            except Exception:
                status, answer = HTTPStatus.INTERNAL_SERVER_ERROR, {"error": "Internal error"}
            return status, answer and JSON, json.dumps(answer) if answer else "", headers

    def add(self, kind, **fields):
        key = f"{self.name}-{7919 * (len(self.records) + 101):x}"
        self.records[key] = kind(key, **fields)
        return self.records[key]

    def find(self, key):
        if key not in self.records:
            raise Refusal("No such id", HTTPStatus.NOT_FOUND)
        return self.records[key]

    def read_body(self, route, content):
        try:
            body = json.loads(content, parse_float=_whole_if_possible)
            route.body.validate(body)
        except ValueError:
            raise Refusal("Invalid body", HTTPStatus.BAD_REQUEST) from None
        return body

    def read_parameter(self, validator, text):
        if not (re.fullmatch("[0-9]{1,9}", text) and validator.is_valid(int(text))):
            raise Refusal("Invalid parameter", HTTPStatus.BAD_REQUEST)
        return int(text)

    def _answer(self, call):
        address = urlsplit(call.path)
        route, key = self._match(call.method, address.path)
        fields = self.read_body(route, call.body) if route.body else {}
        for name, text in parse_qsl(address.query, keep_blank_values=True):
            if name not in route.query or name in fields:
                raise Refusal("Unknown or repeated parameter", HTTPStatus.BAD_REQUEST)
            fields[name] = self.read_parameter(route.query[name], text)
        records = [self.find(key)] if key else []
        return route.status, getattr(self, route.operation)(*records, **fields)

    def _match(self, method, path):
        for pattern, methods in routes(self.folder()).items():
            if match := pattern.fullmatch(path):
                if method not in methods:
                    allow = {"Allow": ", ".join(methods)}
                    raise Refusal("Wrong method", HTTPStatus.METHOD_NOT_ALLOWED, allow)
                return methods[method], match.groupdict().get("id")
        raise Refusal("No such path", HTTPStatus.NOT_FOUND)


def _whole_if_possible(text):
    number = float(text)
    return int(number) if number.is_integer() else number
