"""A REST service behind a key, whose statements need an account that only its provider knows."""

import json
from urllib.parse import parse_qs, urlsplit

KEY = "k3y-canary-7731"
ACCOUNT = "GB-4471-0093"

DOCUMENT = b"""
openapi: 3.0.3
info: {title: Ledger, version: "2"}
paths:
  /branches:
    get:
      operationId: listBranches
      summary: The tree of branches.
      responses:
        "200":
          description: The head office.
          content: {application/json: {schema: {$ref: "types/ledger.yaml#/Branch"}}}
  /statement:
    get:
      operationId: getStatement
      summary: The balance of one account.
      parameters:
        - {name: account, in: query, required: true, schema: {type: string, maxLength: 12}}
      responses:
        "200":
          description: The statement.
          content: {application/json: {schema: {type: object}}}
        4XX:
          description: Refused.
          content: {application/json: {schema: {type: object, properties: {error: {type: string}}}}}
"""
TYPES = b"""
Branch:
  type: object
  required: [name]
  properties:
    name: {type: string, minLength: 2, maxLength: 40}
    staff: {type: integer, minimum: 1, maximum: 500}
    branches: {type: array, items: {$ref: "#/Branch"}}
"""
FILES = [("openapi.yaml", DOCUMENT), ("types/ledger.yaml", TYPES)]


def ledger(call):
    """It echoes the key, as careless services do."""
    url = urlsplit(call.path)
    if content := dict(FILES).get(url.path[1:]):
        return 200, "application/yaml", content
    key = call.headers.get("X-Key")
    if key != KEY:
        status, body = 401, {"error": "Who are you?"}
    elif url.path == "/branches":
        status, body = 200, {"name": "Head office", "key": key}
    elif parse_qs(url.query).get("account") == [ACCOUNT]:
        status, body = 200, {"balance": 12}
    else:
        status, body = 404, {"error": f"No such account for {key}."}
    return status, "application/json", json.dumps(body)
