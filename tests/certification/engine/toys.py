"""Small SOAP services for testing the engine, each declared in a few lines."""

from collections import defaultdict
from contextlib import contextmanager
from decimal import Decimal
from itertools import count
from threading import Lock
from xml.sax.saxutils import escape

from lxml import etree

from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_specification
from tests.support.auditions import report_of
from tests.support.servers import serve

SOAP = "http://schemas.xmlsoap.org/soap/envelope/"
TYPES = {
    "text": ("xs:string", '<xs:minLength value="1"/><xs:maxLength value="20"/>', str),
    "small": ("xs:int", '<xs:minInclusive value="1"/><xs:maxInclusive value="9"/>', int),
    "int": ("xs:int", "", int),
    "money": ("xs:decimal", '<xs:minInclusive value="0"/><xs:fractionDigits value="2"/>', Decimal),
    "real": ("xs:double", '<xs:minInclusive value="1"/><xs:maxInclusive value="1000"/>', float),
    "ratio": ("xs:double", "", float),
}


class Refuse(Exception):
    """A SOAP fault; its argument, if any, is the declared fault."""


class Raw(Exception):
    """Answers with these arguments as they are: status, content type and body."""


def require(condition, fault=None):
    if not condition:
        raise Refuse(*filter(None, [fault]))


class Toy:
    """`OPERATIONS` maps a method's name to "request fields -> answer fields".

    A field reads `name:type`, with `?` for optional or `*` for repeated. The method gets a
    conversation's memory and the request's fields.
    """

    OPERATIONS = {}
    FAULTS = ()
    FILES = {}

    def __init__(self):
        self.memories = defaultdict(lambda: defaultdict(int))
        self.tokens = count(1000)
        self.log = []
        self.turn = Lock()
        self.schema = etree.XMLSchema(etree.fromstring(self.xsd()))
        self.headers = {}

    def memory(self, call, fields):
        return self.memories[fields.pop("token", None)]

    def opened(self, **values):
        token = f"t{next(self.tokens)}"
        self.memories[token].update(values)
        return {"token": token}

    def handle(self, call):
        with self.turn:
            self.headers = {}
            try:
                name, fields = self.read(call.body)
                self.log.append((name, dict(fields)))
                answer = getattr(self, name)(self.memory(call, fields), **fields) or {}
            except Refuse as refusal:
                return 500, "text/xml", fault(*refusal.args), self.headers
            except Raw as raw:
                return raw.args
            body = "".join(f"<t:{k}>{escape(str(v))}</t:{k}>" for k, v in answer.items())
            body = envelope(f"<t:{name}Response>{body}</t:{name}Response>")
            return 200, "text/xml; charset=utf-8", body, self.headers

    def on_invalid(self):
        raise Refuse

    def read(self, body):
        request = etree.fromstring(body).find(f"{{{SOAP}}}Body/*")
        if request is None or not self.schema.validate(request):
            self.on_invalid()
        name, fields = etree.QName(request).localname, {}
        for field, kind, mark in self.fields(name, 0):
            values = [TYPES[kind][2](each.text) for each in request.findall(f"{{*}}{field}")]
            fields[field] = values if mark == "*" else next(iter(values), None)
        return name, fields

    def fields(self, name, side):
        for word in self.OPERATIONS[name].split("->")[side].split():
            field, kind = word.rstrip("?*").split(":")
            yield field, kind, word[-1] if word[-1] in "?*" else ""

    def xsd(self):
        occurs = {"": "", "?": 'minOccurs="0"', "*": 'maxOccurs="4"'}
        parts = [f'<xs:element name="{each}" type="xs:string"/>' for each in self.FAULTS]
        for kind, (base, facets, _) in TYPES.items():
            restriction = f'<xs:restriction base="{base}">{facets}</xs:restriction>'
            parts.append(f'<xs:simpleType name="{kind}">{restriction}</xs:simpleType>')
        for name in self.OPERATIONS:
            for side, suffix in enumerate(("", "Response")):
                children = "".join(
                    f'<xs:element name="{field}" type="t:{kind}" {occurs[mark]}/>'
                    for field, kind, mark in self.fields(name, side)
                )
                content = f"<xs:complexType><xs:sequence>{children}</xs:sequence></xs:complexType>"
                parts.append(f'<xs:element name="{name}{suffix}">{content}</xs:element>')
        return (
            '<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:t="urn:toy" '
            f'targetNamespace="urn:toy" elementFormDefault="qualified">{"".join(parts)}</xs:schema>'
        )

    def wsdl(self):
        elements = [*self.FAULTS, *(n + s for n in self.OPERATIONS for s in ("", "Response"))]
        messages = "".join(
            f'<message name="{each}"><part name="body" element="t:{each}"/></message>'
            for each in elements
        )
        faults = "".join(f'<fault name="{each}" message="t:{each}"/>' for each in self.FAULTS)
        abstract = "".join(
            f'<operation name="{n}"><input message="t:{n}"/><output message="t:{n}Response"/>'
            f"{faults}</operation>"
            for n in self.OPERATIONS
        )
        literal = '<soap:body use="literal"/>'
        bound = "".join(
            f'<operation name="{n}"><input>{literal}</input><output>{literal}</output></operation>'
            for n in self.OPERATIONS
        )
        return f"""<definitions name="Toy" targetNamespace="urn:toy" xmlns:t="urn:toy"
            xmlns="http://schemas.xmlsoap.org/wsdl/"
            xmlns:soap="http://schemas.xmlsoap.org/wsdl/soap/">
          <types>{self.xsd()}</types>{messages}<portType name="Toy">{abstract}</portType>
          <binding name="Toy" type="t:Toy">
            <soap:binding style="document" transport="http://schemas.xmlsoap.org/soap/http"/>{bound}
          </binding></definitions>"""

    def files(self):
        return {"toy.wsdl": self.wsdl(), **self.FILES}

    def specification(self, files=None):
        files = files or self.files()
        return read_specification(Bundle((name, text.encode()) for name, text in files.items()))

    @contextmanager
    def served(self):
        with serve(self.handle) as url:
            yield url

    def audition(self, files=None, **options):
        with self.served() as url:
            return report_of(files or self.files(), url, **{"max_calls": 500} | options)


def envelope(body):
    start = f'<s:Envelope xmlns:s="{SOAP}" xmlns:t="urn:toy">'
    return f"{start}<s:Body>{body}</s:Body></s:Envelope>"


def fault(name=None, text="No."):
    detail = f"<detail><t:{name}>no</t:{name}></detail>" if name else ""
    code = "<faultcode>s:Client</faultcode>"
    return envelope(f"<s:Fault>{code}<faultstring>{text}</faultstring>{detail}</s:Fault>")


def calls_of(finding):
    return [step.call for step in finding.steps]


def status_of(report, kind, name):
    return next(each.status for each in report.coverage if (each.kind, each.name) == (kind, name))


class Tank(Toy):
    """A conversation per token, with guards, a declared fault and an observer."""

    OPERATIONS = {
        "open": "token:text? label:text -> token:text",
        "fill": "token:text litres:small -> level:int",
        "drain": "token:text litres:small* -> level:int",
        "gauge": "token:text -> level:int label:text",
        "seal": "token:text ->",
    }
    FAULTS = ("Overflow",)
    FILES = {
        "tank.yaml": """
protocol: Tank
initial: none
final: [sealed]
variables: {token: null, level: 0, label: null}
inputs: {token: =token}
transitions:
  - {from: none, to: ready, call: open, set: {token: result.token, label: input.label}}
  - from: ready
    call: fill
    pre: level + litres <= 30
    post: result.level = level + litres
    set: {level: level + litres}
    requirement: T-1
  - {from: ready, call: fill, pre: level + litres > 30, fault: Overflow, requirement: T-2}
  - from: ready
    call: drain
    pre: sum(litres) <= level
    post: result.level = level - sum(litres)
    set: {level: level - sum(litres)}
  - from: [ready, sealed]
    call: gauge
    post: result.level = level and result.label = label
  - {from: ready, to: sealed, call: seal, pre: level = 30, requirement: T-3}
"""
    }
    capacity = 30

    def open(self, tank, label):
        require(not tank["state"])
        return self.opened(state="ready", label=label)

    def fill(self, tank, litres):
        require(tank["state"] == "ready")
        require(tank["level"] + litres <= self.capacity, "Overflow")
        tank["level"] += litres
        return {"level": tank["level"]}

    def drain(self, tank, litres):
        require(tank["state"] == "ready" and sum(litres) <= tank["level"])
        tank["level"] -= sum(litres)
        return {"level": tank["level"]}

    def gauge(self, tank):
        require(tank["state"])
        return {"level": tank["level"], "label": tank["label"]}

    def seal(self, tank):
        require(tank["state"] == "ready" and tank["level"] == 30)
        tank["state"] = "sealed"
