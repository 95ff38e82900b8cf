"""Small OpenAPI documents, written in the tests that use them."""

import json
from random import Random

from certification.engine.bindings.rest.binding import RestBinding
from certification.engine.values.valid import draw
from portal.network.messages import Response
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.documents import read_documents
from registry.descriptions.formats.openapi.reader import read_openapi

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}


def read(text, **others):
    files = [("api.yaml", text.encode()), *((f"{n}.yaml", t.encode()) for n, t in others.items())]
    return read_openapi(Bundle(files), "api.yaml", read_documents(*files[0])[0])


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def thing(*required, **properties):
    return {"type": "object", "required": required, "properties": properties}


def content(schema, media_type="application/json", **more):
    return {"content": {media_type: {"schema": schema, **more}}}


def parameter(location, schema=TEXT, name="x", **more):
    return {"name": name, "in": location, "schema": schema, **more}


class Call:
    """A description of one operation, with its binding."""

    def __init__(self, path="/a", method="post", version="3.0.3", schemas=None, **operation):
        document = {
            "swagger" if version == "2.0" else "openapi": version,
            "paths": {path: {method: {"operationId": "call", **operation}}},
            "components": {"schemas": schemas or {}},
        }
        self.interface = read(json.dumps(document))
        self.operation = self.interface.operations["call"]
        self.binding = RestBinding(self.interface, "http://service.example/v1/")

    @classmethod
    def taking(cls, schema, media_type="application/json", **more):
        return cls(requestBody={"required": True, **content(schema, media_type)}, **more)

    @classmethod
    def giving(cls, schema, **more):
        return cls(responses={"200": content(schema)}, **more)

    def encode(self, **inputs):
        return self.binding.encode(self.operation, inputs)

    def breach(self, **inputs):
        return self.binding.breach(self.operation, inputs)

    def draws(self, count=60):
        random = Random(1)
        return [draw(self.operation.request, random) for _ in range(count)]

    def answer(self, body, status=200, content_type="application/json", head=""):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        head = f"HTTP/1.1 {status}\r\n{head}\r\n\r\n".encode()
        return self.binding.decode(self.operation, Response(status, body, content_type, head))
