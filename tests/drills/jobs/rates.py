"""A standard of two operations, so that a run takes few calls, and services that claim it."""

import json
import time

INTERFACE = b"""\
openapi: 3.1.0
info: {title: Exchange rates, version: "1.0"}
paths:
  /currencies:
    get:
      operationId: currencies
      responses:
        "200":
          description: Those that have a rate.
          content: {application/json: {schema: {type: array, items: {type: string}}}}
  /lev:
    get:
      operationId: lev
      responses:
        "200":
          description: What a euro buys.
          content:
            application/json:
              schema: {type: object, required: [rate], properties: {rate: {type: number}}}
"""
SUITE = b"""\
suite: Fixed rates
cases:
  - {case: the lev is pegged, requirement: FX-1, steps: [{call: lev, expect: [result.rate = 1.96]}]}
  - case: the lev is offered
    requirement: FX-2
    steps: [{call: currencies, expect: ["'BGN' in result"]}]
"""
MANIFEST = b"""\
name: Exchange rates
version: "1.0"
safe: [currencies, lev]
requirements:
  - {id: FX-1, text: A euro buys 1.96 leva.}
  - {id: FX-2, text: The lev is among the currencies.}
"""
FILES = [("rates.yaml", INTERFACE), ("rates.suite.yaml", SUITE), ("audition.yaml", MANIFEST)]
FEW_CALLS = {"AUDITION_RUN_CALLS": "40"}
UPLOAD = [("files", each) for each in FILES]


class Banks:
    """Answers as one service under each `/NAME/`. Those in its sets misbehave."""

    def __init__(self, wrong=(), locked=()):
        self.wrong, self.locked, self.slow = set(wrong), set(locked), set()

    def __call__(self, call):
        name, _, operation = call.path.strip("/").partition("/")
        answers = {"currencies": ["BGN"], "lev": {"rate": 19.6 if name in self.wrong else 1.96}}
        if name in self.slow:
            time.sleep(1.2)
        if call.method != "GET" or operation not in answers:
            return 405 if operation in answers else 404, "application/json", "{}"
        if name in self.locked and operation == "currencies":
            return 401, "application/json", "{}"
        return 200, "application/json", json.dumps(answers[operation])


def publish(portal, body):
    """For review by the portal's one certifier. Gives the version's id."""
    api = f"{portal.url}/api/v1"
    certifiers = [each["id"] for each in portal.results("standards/certifiers/", body)]
    terms = {"name": "Exchange rates", "needs_review": True, "certifiers": certifiers}
    standard = body.post(f"{api}/standards/", json=terms).json()
    version = body.post(f"{api}/standards/{standard['id']}/versions/", files=UPLOAD).json()
    body.post(f"{api}/versions/{version['id']}/publish/").raise_for_status()
    return version["id"]


def apply(portal, provider, version, url, number):
    fields = {"version": version, "name": f"Bank {number}", "endpoint": f"{url}/{number}"}
    parts = {name: (None, value) for name, value in (fields | {"certify": "true"}).items()}
    provider.post(f"{portal.url}/api/v1/services/", files=parts).raise_for_status()
