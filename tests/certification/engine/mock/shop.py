"""A small REST specification for the mock to stand in for."""

import json

from certification.engine.mock.stand_in import Mock
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_specification

API = """
openapi: 3.0.3
info: {title: Shop, version: '1'}
paths:
  /carts:
    post:
      operationId: open
      responses:
        201: {description: ok, content: {application/json: {schema: {$ref: '#/x/Cart'}}}}
  /carts/{id}/items:
    parameters: &id [{name: id, in: path, required: true, schema: {type: string}}]
    post:
      operationId: add
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [count]
              properties: {count: {type: integer, minimum: 1, maximum: 50}}
      responses: &answers
        200: {description: ok, content: {application/json: {schema: {$ref: '#/x/Cart'}}}}
        400: &no {description: no, content: {application/json: {schema: {$ref: '#/x/No'}}}}
        409: *no
        422: *no
  /carts/{id}/payment:
    parameters: *id
    post: {operationId: pay, responses: *answers}
  /carts/{id}/note:
    parameters: *id
    get: {operationId: note, responses: *answers}
x:
  Cart:
    type: object
    required: [id, items, points]
    properties:
      id: {type: string}
      items: {type: integer, minimum: 0, maximum: 20}
      points: {type: integer}
  No: {type: object, required: [message], properties: {message: {type: string}}}
""".replace("No:", "'No':").replace("description: no", "description: refused")

PROTOCOL = """\
protocol: Cart
initial: none
variables: {id: null, items: 0}
inputs: {id: =id}
transitions:
  - {from: none, to: open, call: open, post: result.items = 0, set: {id: result.id}}
  - from: open
    call: add
    pre: items + input.count <= 10
    post: result.items = items + input.count
    set: {items: result.items}
  - {from: open, call: add, pre: items + input.count > 10, fault: 422}
  - {from: open, to: paid, call: pay, pre: items > 0, post: result.items = items}
"""


def files_of(*documents, api=API):
    named = [(f"part{n}.yaml", each.encode()) for n, each in enumerate(documents)]
    return [("api.yaml", api.encode()), *named]


def specification_of(*documents, api=API):
    return read_specification(Bundle(files_of(*documents, api=api)))


class Shopper:
    def __init__(self, *documents, api=API, params=None):
        self.mock = Mock(specification_of(*documents, api=api), params or {})

    def call(self, method, target, body=None):
        content = b"" if body is None else json.dumps(body).encode()
        status, headers, answer = self.mock.respond(method, target, {}, content)
        is_json = dict(headers).get("Content-Type") == "application/json"
        return status, json.loads(answer) if is_json else answer.decode()

    def open(self):
        return self.call("POST", "/carts")[1]["id"]

    def add(self, cart, count):
        return self.call("POST", f"/carts/{cart}/items", {"count": count})

    def pay(self, cart):
        return self.call("POST", f"/carts/{cart}/payment")
