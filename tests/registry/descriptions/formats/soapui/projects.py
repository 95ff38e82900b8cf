"""Writes SoapUI projects in the form that SoapUI saves them."""

from xml.sax.saxutils import escape, quoteattr

from portal.demo.examples.catalogue import EXAMPLES
from registry.descriptions.files import xml
from registry.descriptions.formats.soapui.reader import read_project

WSDL = (EXAMPLES["library"].specification / "library.wsdl").read_text()
NAMESPACE = "urn:audition:examples:library"
DECLARE = f"declare namespace l='{NAMESPACE}';\n"
SOAP11 = "http://schemas.xmlsoap.org/soap/envelope/"
HEADERS = "com.eviware.soapui.impl.wsdl.WsdlRequest@request-headers"


def tag(kind, /, *content, **attributes):
    written = "".join(f" {name}={quoteattr(value)}" for name, value in attributes.items())
    return f"<con:{kind}{written}>{''.join(content)}</con:{kind}>"


def texts(**values):
    return "".join(tag(name, escape(value)) for name, value in values.items())


def properties(**values):
    return tag("properties", *(tag("property", texts(name=n, value=v)) for n, v in values.items()))


def wsdl_interface(name="Library", binding="LibrarySoap", files=None):
    files = {"http://saved.invalid/library?wsdl": WSDL} if files is None else files
    parts = (tag("part", texts(url=url, content=content)) for url, content in files.items())
    root = next(iter(files), "")
    cache = tag("definitionCache", *parts, type="TEXT", rootPart=root)
    binding = f"{{{NAMESPACE}}}{binding}"
    return tag("interface", cache, name=name, type="wsdl", bindingName=binding, definition=root)


def project(*content, interface=None):
    """Bare cases are put into one suite."""
    cases = [each for each in content if each.startswith("<con:testCase")]
    rest = (each for each in content if each not in cases)
    suite = tag("testSuite", *cases, name="Suite") if cases else ""
    interface = wsdl_interface() if interface is None else interface
    declared = {"xmlns:con": "http://eviware.com/soapui/config"}
    return tag("soapui-project", interface, suite, *rest, name="Project", **declared)


def case(name, *content, **attributes):
    return tag("testCase", *content, name=name, **attributes)


def step(kind, name, *config, **attributes):
    return tag("testStep", tag("config", *config), type=kind, name=name, **attributes)


def soap(name, operation, fields, *content, interface="Library", envelope=SOAP11, **attributes):
    inner = "".join(f"<l:{field}>{value}</l:{field}>" for field, value in fields.items())
    body = (
        f'<s:Envelope xmlns:s="{envelope}" xmlns:l="{NAMESPACE}">\\r\n'
        f"<s:Body><l:{operation}>{inner}</l:{operation}></s:Body></s:Envelope>"
    )
    request = tag("request", texts(endpoint="http://saved.invalid/", request=body), *content)
    config = texts(interface=interface, operation=operation)
    return step("request", name, config, request, **attributes)


def assertion(kind, name="", disabled="false", **settings):
    written = "".join(f"<{key}>{escape(value)}</{key}>" for key, value in settings.items())
    return tag("assertion", tag("configuration", written), type=kind, name=name, disabled=disabled)


def xpath(path, content, name="", **settings):
    return assertion("XPath Match", name, path=DECLARE + path, content=content, **settings)


def transfer(source, path, target, target_path="", **attributes):
    """Source and target read like `step:property`."""
    (source_step, source_type), (target_step, target_type) = source.split(":"), target.split(":")
    ends = texts(sourceType=source_type, sourceStep=source_step, sourcePath=path)
    ends += texts(targetType=target_type, targetStep=target_step, targetPath=target_path)
    return step("transfer", f"to {target}", tag("transfers", texts(name="it"), ends, **attributes))


def goto(target, expression):
    condition = texts(type="XPATH", expression=expression, targetStep=target)
    return step("goto", f"to {target}", tag("condition", condition))


def parameter(name, style):
    return tag("parameter", texts(name=name, style=style))


NOTES = tag(
    "interface",
    tag(
        "resource",
        tag("method", name="add", method="POST"),
        tag(
            "resource",
            tag("parameters", parameter("id", "TEMPLATE"), parameter("q", "QUERY")),
            tag("method", name="read", method="GET"),
            path="{id}",
        ),
        path="/notes",
    ),
    name="Notes",
    type="rest",
    basePath="/api",
)


def rest(name, method, *content, body="", headers=None, endpoint="http://saved.invalid", **values):
    def entries(pairs):
        return "".join(
            f"<entry key={quoteattr(k)} value={quoteattr(v)}/>" for k, v in pairs.items()
        )

    fragment = escape(f"<xml-fragment>{entries(headers or {})}</xml-fragment>")
    request = tag(
        "restRequest",
        tag("settings", tag("setting", fragment, id=HEADERS)),
        texts(endpoint=endpoint, request=body),
        tag("parameters", entries(values)),
        *content,
        mediaType="application/json",
    )
    path = "/api/notes" if method == "add" else "/api/notes/{id}"
    config = tag("config", request, service="Notes", resourcePath=path, methodName=method)
    return tag("testStep", config, type="restrequest", name=name)


def read(text):
    return read_project("project.xml", xml.parse("project.xml", text.encode()))


NO_FAULT = assertion("SOAP Fault Assertion", "Not SOAP Fault")
FAULT = assertion("Not SOAP Fault Assertion", "SOAP Fault")
CARD = "${join#Response#//*:card}"
JOIN = soap("join", "join", {"name": "Ada"}, NO_FAULT)

LENDING = project(
    case(
        "a fine is charged",
        step("properties", "Data", properties(days="5")),
        soap("join", "join", {"name": "${#Project#reader}"}, NO_FAULT, assertion("SOAP Response")),
        transfer("join:Response", DECLARE + "//l:card", "#TestCase#:card"),
        soap("borrow", "borrow", {"card": "${#TestCase#card}", "books": "1"}, NO_FAULT),
        step("delay", "pause", "<delay>5</delay>"),
        transfer("#TestCase#:card", "", "return:Request", DECLARE + "//l:card"),
        soap(
            "return",
            "giveBack",
            {"card": "?", "daysLate": "${days}"},
            assertion("Schema Compliance"),
            assertion("Valid HTTP Status Codes", codes="200, 202"),
            assertion("Invalid HTTP Status Codes", codes="500"),
            assertion("Simple Contains", token="SUSPENDED", ignoreCase="true"),
            assertion("Simple NotContains", token="(?s).*Fault.*", useRegEx="true"),
            assertion("Response SLA Assertion", SLA="9000"),
            xpath("//l:standing", "sus*", allowWildcards="true"),
            xpath("//l:owed/text()", "1.25", "the fine"),
            xpath("//l:loans", "7", disabled="true"),
        ),
    ),
    case(
        "the limit holds",
        JOIN,
        soap("borrow", "borrow", {"card": CARD, "books": "1"}, NO_FAULT),
        goto("borrow", DECLARE + "//l:loans < 5"),
        soap("one more", "borrow", {"card": CARD, "books": "1"}, FAULT),
        soap("unchecked", "borrow", {"card": CARD, "books": "3"}),
    ),
    properties(reader="Ada & <Co"),
)
