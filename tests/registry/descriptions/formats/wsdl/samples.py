"""Small WSDLs made to order, and a way to talk to them without a server."""

from lxml import etree

from certification.engine.bindings.soap.binding import SoapBinding
from portal.network.messages import Response
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.formats.wsdl.reader import read_wsdl

SOAP11 = "http://schemas.xmlsoap.org/soap/envelope/"
SOAP12 = "http://www.w3.org/2003/05/soap-envelope"
NAMESPACES = (
    'xmlns:t="urn:t" xmlns:xs="http://www.w3.org/2001/XMLSchema" '
    'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" '
    'xmlns:enc="http://schemas.xmlsoap.org/soap/encoding/"'
)
LITERAL = '<soap:body use="literal"/>'
ELEMENT_PART = '<part name="body" element="t:echo"/>'


def element(name, type_name="xs:string", more=""):
    return f'<xs:element name="{name}" type="{type_name}" {more}/>'


def sequence(*particles, more=""):
    return f"<xs:sequence {more}>{''.join(particles)}</xs:sequence>"


def restriction(name, base, **facets):
    inside = "".join(f'<xs:{facet} value="{value}"/>' for facet, value in facets.items())
    return (
        f'<xs:simpleType name="{name}">'
        f'<xs:restriction base="{base}">{inside}</xs:restriction></xs:simpleType>'
    )


def echo(content, after=""):
    return f'<xs:element name="echo"><xs:complexType>{content}</xs:complexType>{after}</xs:element>'


def schema(content, namespace="urn:t"):
    target = f'targetNamespace="{namespace}"' if namespace else ""
    return f'<xs:schema {NAMESPACES} {target} elementFormDefault="qualified">{content}</xs:schema>'


def definitions(content, namespace="urn:t", soap="soap"):
    return (
        f'<definitions name="Echo" targetNamespace="{namespace}" {NAMESPACES} '
        'xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:wsdl="http://schemas.xmlsoap.org/wsdl/" '
        'xmlns:mime="http://schemas.xmlsoap.org/wsdl/mime/" '
        f'xmlns:soap="http://schemas.xmlsoap.org/wsdl/{soap}/">\n{content}\n</definitions>'
    )


def operation(name="echo", message="t:echo", more=""):
    return (
        f'<operation name="{name}"><input message="{message}"/><output message="{message}"/>'
        f"{more}</operation>"
    )


def bound(name="echo", body=LITERAL):
    return (
        f'<operation name="{name}"><soap:operation soapAction="urn:{name}"/>'
        f"<input>{body}</input><output>{body}</output></operation>"
    )


def binding(operations, style="document", name="EchoBinding", port_type="t:Echo"):
    return (
        f'<binding name="{name}" type="{port_type}"><soap:binding style="{style}" '
        f'transport="http://schemas.xmlsoap.org/soap/http"/>{operations}</binding>'
    )


TEXT_ECHO = echo(sequence(element("text")))


def wsdl(
    types=TEXT_ECHO,
    parts=ELEMENT_PART,
    operations=None,
    bindings=None,
    more="",
    style="document",
    body=LITERAL,
    soap="soap",
):
    """The types are on line 2, the message on 3, the port type on 4 and the binding on 5."""
    lines = (
        f"<types>{schema(types)}</types>",
        f'<message name="echo">{parts}</message>',
        f'<portType name="Echo">{operations or operation()}</portType>',
        binding(bindings or bound(body=body), style),
        more,
    )
    return definitions("\n".join(lines), soap=soap)


def read(text, others=()):
    files = {"echo.wsdl": text, **dict(others)}
    bundle = Bundle((n, c.encode() if isinstance(c, str) else c) for n, c in files.items())
    return read_wsdl(bundle, [name for name in bundle.given if name.endswith(".wsdl")])


def envelope(body, header="", version=SOAP11):
    header = header and f"<s:Header>{header}</s:Header>"
    return (
        f'<s:Envelope xmlns:s="{version}" {NAMESPACES}>{header}<s:Body>{body}</s:Body></s:Envelope>'
    )


class Echo:
    """The operation `echo`, whose answer has the form of its request."""

    def __init__(self, text, others=()):
        self.interface = read(text, others)
        self.binding = SoapBinding(self.interface, "http://127.0.0.1/echo")
        self.operation = self.interface.operations["echo"]

    @classmethod
    def of(cls, content, types=""):
        return cls(wsdl(echo(content) + types))

    def shape(self, field):
        return self.operation.request.fields[field].shape

    def encode(self, inputs):
        return self.binding.encode(self.operation, inputs)

    def written(self, inputs):
        """The first element in the request's body."""
        return etree.fromstring(self.encode(inputs).body)[-1][0]

    def breach(self, inputs):
        return self.binding.breach(self.operation, inputs)

    def decode(self, body, status=200, content_type="text/xml; charset=utf-8"):
        content = body.encode() if isinstance(body, str) else body
        return self.binding.decode(self.operation, Response(status, content, content_type))

    def answer(self, children):
        return self.decode(envelope(f'<echo xmlns="urn:t">{children}</echo>'))

    def echoed(self, inputs):
        answer = self.decode(self.encode(inputs).body)
        assert answer.breach == ""
        return answer.result
