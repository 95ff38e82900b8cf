from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import requests
import zeep

from certification.engine.bindings.serving import Reply
from certification.engine.mock.host import Host
from certification.engine.processes.cases.generating import Generator
from certification.engine.processes.cases.judging import report_of
from certification.engine.processes.partners import Partner, Partners, sender
from certification.engine.processes.serving import Service
from portal.network.policy import LOOPBACK
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.formats.bpel.reader import read_process
from tests.certification.engine.processes.making import (
    GET,
    REPLY,
    TIED,
    files_of,
    loan,
    process_of,
    say,
)

SOAP = '<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>{}</s:Body></s:Envelope>'
FIVE = '<t:getResponse xmlns:t="urn:t"><n>5</n></t:getResponse>'


@contextmanager
def serving(process, allowed=(), **addresses):
    given = {link: Partner(address) for link, address in addresses.items()}
    service = Service(Partners(process, given, sender(LOOPBACK)), allowed)
    with service, Host(service.respond) as host:
        service.deployment.address = host.address
        yield host.address


@contextmanager
def depot(body, status=200):
    paths = []

    def respond(_method, target, _headers, _body):
        paths.append(target)
        return Reply(status, [("Content-Type", "text/xml")], SOAP.format(body).encode())

    with Host(respond) as host:
        yield host.address, paths


def post(address, operation, content):
    body = SOAP.format(f'<t:{operation} xmlns:t="urn:t">{content}</t:{operation}>')
    return requests.post(address, body, headers={"Content-Type": "text/xml"}, timeout=10)


def start(address, n=1):
    return post(address, "start", f"<o><n>{n}</n></o>")


def test_another_toolkit_can_call_it_from_its_wsdl():
    with serving(loan()) as address:
        assert zeep.Client(f"{address}/?wsdl").service.apply(name="Ada", amount=5) is True


def test_each_message_finds_its_own_instance_while_requests_stay_open():
    tell = f'<receive partnerLink="client" operation="tell" variable="num">{TIED}</receive>'
    ask = f'<receive partnerLink="client" operation="ask" variable="num">{TIED}</receive>'
    answer = '<reply partnerLink="client" operation="ask" variable="out"/>'
    process = process_of(REPLY + ask + tell + say("$in.o/n") + answer, reply="")
    with serving(process) as address, ThreadPoolExecutor() as pool:
        assert [start(address, n).status_code for n in (1, 2)] == [200, 200]
        asked = [pool.submit(post, address, "ask", f"<n>{n}</n>") for n in (1, 2)]
        assert [post(address, "tell", f"<n>{n}</n>").status_code for n in (2, 1)] == [202, 202]
        assert ["<s>1</s>" in asked[0].result().text, "<s>2</s>" in asked[1].result().text] == [
            True
        ] * 2


@pytest.mark.parametrize(
    ("detail", "name"),
    [('<t:word xmlns:t="urn:t">no</t:word>', "Gone"), ('<t:Odd xmlns:t="urn:t"/>', "Odd")],
)
def test_a_partners_uncaught_fault_reaches_the_caller_by_name(detail, name):
    fault = (
        f"<s:Fault><faultcode>s:Server</faultcode><faultstring/><detail>{detail}</detail></s:Fault>"
    )
    with depot(fault, 500) as (partner, _), serving(process_of(GET), depot=partner) as address:
        answer = start(address)
    assert (answer.status_code, f"<faultcode>f:{name}<" in answer.text) == (500, True)


def calling(address):
    reference = f"<x:EndpointReference><x:Address>{address}</x:Address></x:EndpointReference>"
    copy = f'<copy><from><literal>{reference}</literal></from><to partnerLink="depot"/></copy>'
    return process_of(f"<assign>{copy}</assign>{GET}{say('$num.n')}")


def test_an_assigned_address_on_the_partners_own_server_is_called():
    with depot(FIVE) as (partner, paths), serving(calling(f"{partner}/b"), depot=partner) as at:
        assert ("<s>5</s>" in start(at).text, paths) == (True, ["/b"])


def test_an_assigned_address_on_another_server_is_called_only_if_the_user_allowed_it():
    with depot(FIVE) as (partner, own), depot(FIVE) as (other, paths):
        disguised = f"{partner}@{other.removeprefix('http://')}/b"
        for assigned in (f"{other}/b", disguised):
            with serving(calling(assigned), depot=partner) as address:
                assert "is not on the partner's server" in start(address).text
        with serving(calling(f"{other}/b")) as address:
            assert "<s>1</s>" in start(address).text
        assert paths == []
        with serving(calling(f"{other}/b"), [f"{other}/b"], depot=partner) as address:
            assert "<s>5</s>" in start(address).text
        assert (own, paths) == ([], ["/b"])


def test_operations_of_one_name_in_two_port_types_are_told_apart_by_their_parts():
    files = files_of(
        REPLY + '<receive partnerLink="depot" operation="start" variable="num"/>'
        '<reply partnerLink="depot" operation="start" variable="num"/>',
        reply="",
    )
    files["t.wsdl"] = files["t.wsdl"].replace(b'name="get"', b'name="start"')
    files["p.bpel"] = files["p.bpel"].replace(b"partnerRole=", b"myRole=")
    with serving(read_process(Bundle(files.items()))) as address:
        assert start(address).status_code == 200
        assert "<n>7</n>" in post(address, "start", "<n>7</n>").text


def test_bad_requests_are_refused_and_the_service_lives_on():
    with serving(process_of("")) as address:
        assert "not XML" in requests.post(address, "hello", timeout=10).text
        assert "no operation takes &lt;stop&gt;" in post(address, "stop", "").text
        assert "it lacks &lt;o&gt;" in post(address, "start", "").text
        assert start(address).status_code == 200


@pytest.mark.parametrize(
    ("answer", "statuses"), [(1, ["passed"] * 2), ("x", ["inconclusive", "failed"])]
)
def test_cases_call_a_live_partner_and_blame_the_right_side(answer, statuses):
    generator = Generator(process := process_of(GET + say("$num.n")))
    cases = generator.for_paths()[:1] + generator.for_partners()
    with depot(f'<t:getResponse xmlns:t="urn:t"><n>{answer}</n></t:getResponse>') as (
        partner,
        paths,
    ):
        report = report_of(Partners(process, {"depot": Partner(partner)}, sender(LOOPBACK)), cases)
    assert ([each["status"] for each in report["cases"]], len(paths)) == (statuses, 2)
