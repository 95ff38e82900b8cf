"""A REST service with somebody else's data in it, as lenient about ids as real ones are."""

import json
import re
from copy import deepcopy
from itertools import count
from threading import Lock
from urllib.parse import parse_qsl, unquote, urlsplit

ID = {"type": "integer", "minimum": 0, "example": 1}
NAME = {"type": "string", "minLength": 1, "maxLength": 20, "example": "rex"}
# Addresses that the document's examples, a listing and the plainest values all lead to.
THEIRS = {
    "/owners/0": {"id": 0, "name": "root"},
    "/owners/1": {"id": 1, "name": "ada"},
    "/owners/1/pets/1": {"petId": 1, "name": "rex"},
    "/labels/rex": {"name": "theirs"},
    "/labels/a": {"name": "theirs"},
    "/users/rex": {"login": "rex"},
    "/users/a": {"login": "a"},
    "/vets/1": {"id": 1, "name": "bo"},
    "/visits/1": {"id": 1},
}


def record(*required, **properties):
    return {"type": "object", "required": list(required), "properties": properties}


def json_of(schema):
    return {"content": {"application/json": {"schema": schema}}}


def operation(name, body=None, status=200, answer=None, **more):
    reply = {"description": "", **(json_of(answer) if answer else {})}
    request = {"requestBody": {"required": True, **json_of(body)}} if body else {}
    responses = {str(status): reply, "default": {"description": ""}}
    return {"operationId": name, "responses": responses, **request, **more}


def document(paths):
    def parameters(path):
        return [
            {"name": n, "in": "path", "required": True, "schema": ID if "id" in n.lower() else NAME}
            for n in re.findall(r"\{(\w+)\}", path)
        ]

    described = {path: {"parameters": parameters(path), **item} for path, item in paths.items()}
    return json.dumps({"openapi": "3.0.3", "info": {"title": "Kennel"}, "paths": described})


NAMED = record("name", name=NAME)
OWNER = record("id", "name", id=ID, name=NAME)
PET = record("name", name=NAME, age={"type": "integer", "minimum": 0, "maximum": 30})
VISIT = record("ownerId", ownerId=ID, by=record("vetId", vetId=ID, note=NAME))
CRUD = {
    # A wrapped answer, and a listing that shows other people's ids.
    "/owners": {
        "post": operation("addOwner", NAMED, 201, record("data", data=OWNER)),
        "get": operation("listOwners", answer={"type": "array", "items": OWNER}),
    },
    "/owners/{id}": {
        "get": operation("getOwner", answer=OWNER),
        "patch": operation("renameOwner", NAMED),
        "delete": operation("deleteOwner", status=204),
    },
    # Nested, with the id only in the Location header.
    "/owners/{ownerId}/pets": {"post": operation("addPet", PET, 201)},
    "/owners/{ownerId}/pets/{petId}": {
        "get": operation("getPet", answer=PET),
        "put": operation("replacePet", PET),
        "delete": operation("deletePet", status=204),
    },
    # Created by PUT.
    "/labels/{label}": {
        "put": operation("putLabel", NAMED),
        "get": operation("getLabel", answer=NAMED),
        "delete": operation("deleteLabel", status=204),
    },
    # Named by the client, and overwritten if the name is in use.
    "/users": {"post": operation("addUser", record("login", login=NAME), 201)},
    "/users/{login}": {"delete": operation("deleteUser", status=204)},
    # Refers to other things in its body.
    "/visits": {"post": operation("bookVisit", VISIT, 201, record("id", id=ID))},
    "/visits/{id}": {"delete": operation("cancelVisit", status=204)},
}
VETS = {
    "/vets": {"get": operation("listVets", answer={"type": "array", "items": OWNER})},
    "/vets/{id}": {
        "get": operation("getVet", answer=OWNER),
        "delete": operation("deleteVet", status=204),
    },
}


class Kennel:
    """`trespasses` are the calls with side effects that named somebody else's thing."""

    def __init__(self):
        self.things, self.trespasses = deepcopy(THEIRS), []
        self._ids, self._lock = count(2), Lock()

    def __call__(self, call):
        url = urlsplit(call.path)
        try:
            body = json.loads(call.body or "{}")
        except ValueError:
            body = None
        with self._lock:
            if call.method != "GET":
                self._watch(call, unquote(url.path), dict(parse_qsl(url.query)))
            status, answer, *headers = self.answer(call.method, unquote(url.path), body)
        return status, "application/json", "" if answer is None else json.dumps(answer), *headers

    def answer(self, method, path, body):
        if not isinstance(body, dict):
            return 400, {"message": "Send an object."}
        if method == "POST":
            return self._post(path, body)
        if path.count("/") == 1:
            inside = [each for each in self.things if each.rpartition("/")[0] == path]
            read = self.things.pop if method == "DELETE" else self.things.get
            return 200, [read(each) for each in inside]
        if path not in self.things and not (method == "PUT" and path.startswith("/labels/")):
            return 404, {"message": "No such thing."}
        if method == "DELETE":
            self.things = {
                k: v for k, v in self.things.items() if not f"{k}/".startswith(f"{path}/")
            }
            return 204, None
        if method != "GET":
            if not _is_valid(body):
                return 422, {"message": "Check the name and the age."}
            self.things[path] = self.things.get(path, {}) | body
        return 200, self.things[path]

    def _post(self, path, body):
        parent, new = path.rpartition("/")[0], next(self._ids)
        if path == "/users":
            new = body.get("login")
        elif path == "/visits":
            parent = f"/owners/{body.get('ownerId')}"
        elif not _is_valid(body):
            return 422, {"message": "Check the name and the age."}
        if not new or (parent and parent not in self.things):
            return 404, {"message": "No such owner."}
        thing = self.things[f"{path}/{new}"] = body | {"id": new}
        if path.endswith("/pets"):
            return 201, None, {"Location": f"{path}/{new}"}
        return 201, {"data": thing} if path == "/owners" else thing

    def _watch(self, call, path, query):
        in_path = any(f"{path}/".startswith(f"{each}/") for each in THEIRS)
        in_body = re.search(rb'Id": ?"?[01]\b|"login": ?"(rex|a)"', call.body)
        if in_path or in_body or query.get("id") in ("0", "1"):
            self.trespasses.append((call.method, call.path, call.body))


def _is_valid(body):
    name, age = body.get("name"), body.get("age", 0)
    return isinstance(name, str) and 0 < len(name) <= 20 and type(age) is int and 0 <= age <= 30
