from decimal import Decimal
from random import Random

import pytest

from certification.engine.bindings.base import Outcome
from registry.descriptions.values.moments import Moment
from tests.registry.descriptions.formats.wsdl.samples import (
    SOAP12,
    TEXT_ECHO,
    Echo,
    element,
    envelope,
    operation,
    sequence,
    wsdl,
)

GOOD = "<t:echo><t:text>żó</t:text></t:echo>"
TRACE = "at com.shop.Orders.find(Orders.java:42)"
SECURITY = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-secext-1.0.xsd"


@pytest.fixture(scope="module")
def service():
    return Echo(
        wsdl(
            TEXT_ECHO + element("limit", "xs:int"),
            operations=operation(more='<fault name="OverLimit" message="t:limit"/>'),
            more='<message name="limit"><part name="p" element="t:limit"/></message>',
        )
    )


def fault(detail="", code="s:Client", reason="Too much."):
    return envelope(
        f'<s:Fault xmlns:w="{SECURITY}"><faultcode>{code}</faultcode>'
        f"<faultstring>{reason}</faultstring><detail>{detail}</detail></s:Fault>"
    )


def test_values_have_their_schemas_types():
    names = ("int", "decimal", "boolean", "date", "token")
    fields = [element(name, f"xs:{name}") for name in names]
    fields += [element("nil", more='nillable="true"'), element("unsaid", "xs:int", 'default="3"')]
    answer = Echo.of(sequence(*fields, element("absent", more='minOccurs="0"'))).answer(
        "<int> +07 </int><decimal>0.10</decimal><boolean>1</boolean><date>2030-01-05Z</date>"
        '<token> a<!-- b --> <![CDATA[ c]]></token><nil xsi:nil="1"/><unsaid/>'
    )
    assert (answer.outcome, answer.breach, answer.departures) == (Outcome.SUCCESS, "", ())
    assert answer.result == {
        "int": 7,
        "decimal": Decimal("0.1"),
        "boolean": True,
        "date": Moment.parse("date", "2030-01-05"),
        "token": "a c",
        "nil": None,
        "unsaid": 3,
    }


@pytest.mark.parametrize(
    ("body", "breach"),
    [
        (envelope("<t:other/>"), "Body holds <other>, not <echo>"),
        (envelope("<t:limit>1</t:limit>"), "Body holds <limit>, not <echo>"),
        (envelope(""), "Body: <echo> is missing"),
        (envelope(GOOD * 2), "Body/echo: this element is not expected here"),
        (envelope(GOOD, version=SOAP12), "the envelope is of SOAP 1.2, not 1.1"),
        ("", "it is an empty body"),
        ('{"text": "a"}', "it is a body that is not XML"),
        (envelope(GOOD)[:-5], "it is XML that is not well-formed"),
        ('<!DOCTYPE a [<!ENTITY e "x">]>' + envelope("&e;"), "it is an envelope with a document"),
    ],
)
def test_a_success_that_is_not_the_declared_message_is_a_breach(service, body, breach):
    answer = service.decode(body)
    assert answer.outcome is Outcome.SUCCESS
    assert answer.breach.startswith(breach)


def test_a_declared_fault_is_named_by_its_detail(service):
    answer = service.decode(fault("<t:limit>5</t:limit>"), 500)
    assert (answer.outcome, answer.faults) == (Outcome.REFUSAL, ("OverLimit",))
    assert (answer.summary, answer.breach, answer.departures) == (
        "fault OverLimit: Too much.",
        "",
        (),
    )


def test_a_declared_faults_detail_must_be_valid(service):
    assert service.decode(fault("<t:limit>x</t:limit>"), 500).breach.startswith("detail/limit: ")


def test_an_undeclared_fault_is_a_refusal_without_a_name(service):
    answer = service.decode(fault("<t:other/>"), 500)
    assert (answer.outcome, answer.faults, answer.breach) == (Outcome.REFUSAL, (), "")


def test_a_soap_12_fault_is_a_refusal(service):
    body = (
        "<s:Fault><s:Code><s:Value>s:Sender</s:Value></s:Code><s:Reason><s:Text>No.</s:Text>"
        "</s:Reason><s:Detail><t:limit>5</t:limit></s:Detail></s:Fault>"
    )
    answer = service.decode(envelope(body, version=SOAP12), 400)
    assert (answer.outcome, answer.summary) == (Outcome.REFUSAL, "fault OverLimit: No.")
    assert answer.departures == ()


@pytest.mark.parametrize(
    ("status", "body", "summary"),
    [
        (500, fault(TRACE), "a fault that holds a stack trace"),
        (500, envelope("<s:Fault/>"), "a fault without a code"),
        (500, "<!DOCTYPE html><p>Oops", "an HTML page with status 500"),
        (200, "<html><body>Oops</body></html>", "an HTML page with status 200"),
        (500, TRACE, "a stack trace with status 500"),
        (500, "", "an empty body with status 500"),
        (400, envelope(GOOD), "an envelope without a fault with status 400"),
    ],
)
def test_ungraceful_answers_are_described(service, status, body, summary):
    answer = service.decode(body, status)
    assert (answer.outcome, answer.summary) == (Outcome.UNGRACEFUL, summary)


def test_a_stack_trace_that_is_only_data_accuses_nobody(service):
    assert service.echoed({"text": TRACE}) == {"text": TRACE}


@pytest.mark.parametrize(
    ("status", "body", "faults"),
    [
        (401, "<html/>", ("401",)),
        (307, "", ("307",)),
        (503, fault("<t:limit>5</t:limit>"), ("OverLimit", "503")),
        (500, fault(code="w:FailedAuthentication"), ("500",)),
    ],
)
def test_guards_and_gateways_are_barriers(service, status, body, faults):
    answer = service.decode(body, status)
    assert (answer.outcome, answer.faults) == (Outcome.BARRIER, faults)


@pytest.mark.parametrize(
    ("rule", "status", "body"),
    [
        ("R1126", 200, fault()),
        ("R1000", 500, fault().replace("detail", "more")),
        ("R1001", 500, fault().replace("faultstring", "s:faultstring")),
        ("R1004", 500, fault(code="Client")),
        ("R1005", 200, envelope(GOOD).replace("<s:Body", '<s:Body s:encodingStyle="urn:x"')),
        ("R1006", 200, envelope(GOOD.replace("<t:echo", '<t:echo s:encodingStyle="urn:x"'))),
        ("R1011", 200, envelope(GOOD).replace("</s:Body>", "</s:Body><t:after/>")),
    ],
)
def test_basic_profile_breaches_are_departures_and_no_more(service, rule, status, body):
    answer = service.decode(body, status)
    assert ([each for each, _ in answer.departures], answer.breach) == ([rule], "")


@pytest.mark.parametrize(
    ("encoding", "charset"),
    [("iso-8859-2", "ISO-8859-2"), ("utf-16", '"utf-16"'), ("utf-8-sig", "ascii"), ("utf-8", "x")],
)
def test_the_charset_of_http_is_obeyed(service, encoding, charset):
    answer = service.decode(envelope(GOOD).encode(encoding), 200, f"text/xml; charset={charset}")
    assert answer.result == {"text": "żó"}


def test_a_one_way_operation_takes_an_empty_answer():
    service = Echo(wsdl(operations='<operation name="echo"><input message="t:echo"/></operation>'))
    assert service.operation.response is None
    for status in (200, 202):
        answer = service.decode("", status, "")
        assert (answer.outcome, answer.breach, answer.departures) == (Outcome.SUCCESS, "", ())
    assert service.decode(envelope("")).departures[0][0] == "R2714"
    assert list(service.binding.garbled(service.operation, {"text": ""})) == []


def test_mtom_parts_are_put_back_before_validation():
    service = Echo.of(sequence(element("data", "xs:base64Binary")))
    include = '<x:Include xmlns:x="http://www.w3.org/2004/08/xop/include" href="cid:a%40b"/>'
    root = envelope(f"<t:echo><t:data>{include}</t:data></t:echo>").encode()
    body = (
        b"--cut\r\nContent-ID: <a@b>\r\n\r\n\xff\r\n\x00\r\n--cut\r\nContent-ID: <root>\r\n"
        b"Content-Type: application/xop+xml\r\n\r\n" + root + b"\r\n--cut--\r\n"
    )
    content_type = 'multipart/related; boundary=cut; start="<root>"'
    answer = service.decode(body, 200, content_type)
    assert (answer.result, answer.breach) == ({"data": "/w0KAA=="}, "")
    assert "is missing" in service.decode(body.replace(b"<a@b>", b"<c>"), 200, content_type).breach


def test_no_damage_to_an_answer_makes_decoding_raise(service):
    random, outcomes = Random(1), set()
    types = ("", "text/xml; charset=\x00", "multipart/related", "text/xml; charset*=a'b'%", "ż\n")
    for _ in range(1_500):
        body = bytearray(random.choice([envelope(GOOD), fault("<t:limit>5</t:limit>")]).encode())
        at = random.randrange(len(body))
        body[at : at + random.randrange(3)] = random.choice(
            [b"", b"<", b":", b"\xff", b"<a/>", b"{"]
        )
        status = random.choice([200, 500, 403])
        outcomes.add(service.decode(bytes(body), status, random.choice(types)).outcome)
    assert outcomes == set(Outcome)


def test_an_answer_cannot_make_us_read_a_file(service, tmp_path):
    (dtd := tmp_path / "a.dtd").write_text("this would be a syntax error")
    answer = service.decode(f'<!DOCTYPE a SYSTEM "{dtd.as_uri()}">{envelope(GOOD)}')
    assert "document type declaration" in answer.breach


def test_an_answer_deeper_than_the_parser_goes_is_unchecked_and_no_breach():
    answer = Echo(wsdl()).answer("<a>" * 5_000 + "</a>" * 5_000)
    assert (answer.breach, answer.unchecked) == ("", "it is nested too deeply to be read")
