"""Specifications and processes of any size, and the mocks that stand in for their services."""

import json
from contextlib import contextmanager
from dataclasses import dataclass
from subprocess import DEVNULL

import yaml

from benchmarks.calls.measuring import AUDITION
from benchmarks.reading import FRAME as DEFINITIONS
from benchmarks.reading import PIECES
from tests.certification.engine.processes import making
from tests.support.processes import free_port, is_listening, running, wait_until

TYPES = (
    '<xs:complexType name="Item{n}"><xs:sequence><xs:element name="code"><xs:simpleType>'
    '<xs:restriction base="xs:string"><xs:pattern value="[A-Z]{{2}}[0-9]{{4}}"/></xs:restriction>'
    '</xs:simpleType></xs:element><xs:element name="day" type="xs:date" minOccurs="0"/>'
    '</xs:sequence></xs:complexType><xs:complexType name="Row{n}"><xs:sequence>'
    '<xs:element name="token" type="xs:string"/><xs:element name="amount" type="xs:int"/>'
    '<xs:element name="item" type="t:Item{n}" minOccurs="{items}" maxOccurs="unbounded"/>'
    '</xs:sequence></xs:complexType><xs:element name="in{n}" type="t:Row{n}"/>'
    '<xs:element name="out{n}" type="t:Row{n}"/>\n'
)


@dataclass(frozen=True)
class Subject:
    """An account that adds up the amounts that it is given. Its states form a binary tree."""

    operations: int = 6
    states: int = 4
    cases: int = 5
    items: int = 1  # in every request and answer
    decisions: int = 3  # of the process
    is_rest: bool = False
    is_faulty: bool = False  # the step to the last state adds one too many

    def write(self, folder):
        """The specification is in `specification`, and the process in `process`."""
        name, text = ("api.json", self._openapi()) if self.is_rest else ("api.wsdl", self._wsdl())
        files = {f"specification/{name}": text, **self._process()}
        if self.states:
            files["specification/climb.protocol.yaml"] = yaml.safe_dump(self._protocol())
        if self.cases:
            files["specification/sums.suite.yaml"] = yaml.safe_dump(self._suite())
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(content)
        return folder / "specification"

    def _wsdl(self):
        numbers = range(self.operations)
        parts = (
            "".join(piece.format(n=n, items=self.items) for n in numbers)
            for piece in (TYPES, *PIECES[1:])
        )
        return DEFINITIONS.format(*parts)

    def _openapi(self):
        paths, schemas = {}, {}
        for n in range(self.operations):
            code = {"type": "string", "pattern": "^[A-Z]{2}[0-9]{4}$"}
            item = _object({"code": code, "day": {"type": "string", "format": "date"}}, ["code"])
            fields = {
                "token": {"type": "string"},
                "amount": {"type": "integer", "format": "int32"},
                "item": {"type": "array", "minItems": self.items, "items": item},
            }
            schemas[f"Row{n}"] = _object(fields, list(fields))
            content = {"application/json": {"schema": {"$ref": f"#/components/schemas/Row{n}"}}}
            answers = {"200": {"description": "Done", "content": content}}
            post = {
                "operationId": f"call{n}",
                "requestBody": {"required": True, "content": content},
                "responses": answers | {"4XX": {"description": "Refused"}},
            }
            paths[f"/call{n}"] = {"post": post}
        head = {"openapi": "3.0.3", "info": {"title": "Climb", "version": "1"}}
        return json.dumps(head | {"paths": paths, "components": {"schemas": schemas}}, indent=1)

    def _protocol(self):
        opening = {"from": "none", "to": "s1", "call": "call0", "set": {"token": "result.token"}}
        steps = [
            {
                "from": f"s{(n + 1) // 2}",
                "to": f"s{n + 1}",
                "call": f"call{1 + (n - 1) % (self.operations - 1)}",
                "pre": f"input.amount > {n} and input.amount < 1000",
                "post": "result.amount = total + input.amount"
                + " + 1" * (self.is_faulty and n == self.states - 1),
                "set": {"total": "total + input.amount"},
            }
            for n in range(1, self.states)
        ]
        return {
            "protocol": "Climb",
            "initial": "none",
            "variables": {"token": None, "total": 0},
            "inputs": {"token": "=token"},
            "transitions": [opening, *steps],
        }

    def _suite(self):
        def steps(amount):
            inputs, sums = {"token": "=token", "amount": amount}, [f"result.amount = {amount}"]
            return [
                {"call": "call0", "set": {"token": "result.token"}},
                {"call": "call1", "inputs": inputs, "expect": sums},
            ]

        cases = [{"case": f"sum {n}", "steps": steps(2 + n % 990)} for n in range(self.cases)]
        return {"suite": "Sums", "cases": cases}

    def _process(self):
        body = making.GET
        for n in range(self.decisions):
            body += making.when(f"$in.o/n = {n}", making.put(f"$num.n + {n}", "$i"))
        return {
            "process/p.bpel": making.FRAME.replace("BODY", body + making.REPLY),
            "process/t.wsdl": making.WSDL.replace("MORE", ""),
        }


def _object(properties, required):
    return {"type": "object", "properties": properties, "required": required}


@contextmanager
def mocked(specification):
    """Gives the endpoint and the process."""
    port = free_port()
    with running([AUDITION, "mock", specification, "--port", str(port)], stdout=DEVNULL) as process:
        wait_until(lambda: is_listening(port), 120, "the mock")
        yield f"http://127.0.0.1:{port}", process
