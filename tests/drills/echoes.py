"""Careless services that repeat every secret that they are sent, and the canaries sent to them."""

import json
import re
from base64 import b64decode, b64encode
from html import escape
from urllib.parse import quote, urlsplit

import requests

from tests.certification.engine.credentials.support import Holder

MARK = "canary"  # in every secret, and in nothing else
MARKS = [
    f"{MARK}-".encode(),
    *(b64encode(bytes(n) + f"{MARK}-{MARK}".encode())[4:-4] for n in range(3)),
]


def canary(name):
    """With signs that each format escapes in its own way."""
    return f"{MARK}-{MARK}-{name}+/=&<"


def token(name):
    return f"{MARK}-{MARK}-{name}"


HOLDER = Holder("audition")
LOCKED_KEY = HOLDER.locked_key(canary("passphrase").encode())
IDENTITY = {"certificate": HOLDER.certificate, "key": LOCKED_KEY}
IDENTITY |= {"passphrase": canary("passphrase")}
MARKS.append(LOCKED_KEY.splitlines()[2].encode())
API_KEYS = [
    {"name": "X-Key", "value": canary("header")},
    {"name": "key", "value": canary("query"), "in": "query"},
    {"name": "visitor", "value": token("cookie"), "in": "cookie"},
]
WS_SECURITY = {
    "username_token": {"username": "ada", "password": canary("wsse")},
    "signature": IDENTITY,
    "basic": {"username": "ada", "password": canary("basic")},
}

INTERFACE = b"""{openapi: 3.0.3, info: {title: Echo, version: '1'}, paths: {/echo: {get: {
  operationId: echo, parameters: [{name: word, in: query, schema: {type: string}}],
  responses: {'200': {description: Heard, content: {application/json: {schema:
    {type: object, required: [heard], properties: {heard: {type: string}}}}}}}}}}}"""
SUITE = """
suite: Echoes
cases:
  - case: the word comes back
    steps:
      - {call: echo, inputs: {word: =params.word}, expect: ["result.heard != ''"]}
"""
FILES = [("files", ("echo.yaml", INTERFACE)), ("files", ("echo.suite.yaml", SUITE))]


def heard(call):
    told = f"{call.path} {call.headers} {call.body.decode(errors='replace')}"
    basic = re.search(r"Basic (\S+)", told)
    return told + (b64decode(basic[1]).decode() if basic else "")


class Echo:
    """Also an OAuth issuer, a webhook, and a service that passes its secrets to a dependency."""

    def __init__(self):
        self.is_broken, self.proxy = False, ""
        self.calls, self.hooks = [], []

    def __call__(self, call):
        told, first = heard(call), urlsplit(call.path).path.split("/")[1]
        self.calls.append(told)
        if first == "token":
            issued = {"access_token": token("issued"), "token_type": "bearer", "expires_in": 600}
            return 200, "application/json", json.dumps(issued)
        if first == "hooks":
            self.hooks.append(call.body)
            return (500, "text/plain", told) if self.is_broken else (204, "", "")
        if first == "caller" and self.proxy and token("parameter") in call.path:
            secrets = {name: call.headers[name] for name in ("Authorization", "X-Key")}
            own = {"X-Api-Key": token("dependency"), "Cookie": f"session={token('session')}"}
            for path in ("/echo", "/nowhere"):
                requests.get(self.proxy + path, headers=secrets | own, timeout=30)
        spellings = f"{told} {quote(told)} {b64encode(told.encode()).decode()}"
        headers = {"X-Heard": quote(told)[:4000]}
        if self.is_broken or first == "broken":
            return 500, "text/html", f"<pre>Traceback: {escape(spellings)}</pre>", headers
        return 200, "application/json", json.dumps({"heard": spellings}), headers
