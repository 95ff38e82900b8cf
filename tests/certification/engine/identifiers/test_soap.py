from itertools import count
from threading import Lock
from xml.sax.saxutils import escape

import pytest
from lxml import etree

from tests.registry.descriptions.formats.wsdl import samples
from tests.registry.descriptions.formats.wsdl.samples import element, envelope, sequence
from tests.support.auditions import report_of
from tests.support.servers import serve

INT = "xs:int"
THEIRS = {("account", n) for n in ("-1", "0", "1", "2147483647")} | {("user", "a"), ("user", "")}
# Each operation's request and answer.
BANK = {
    "openAccount": ([element("note")], [element("return", INT)]),
    "deposit": ([element("accountId", INT), element("amount", INT)], []),
    "closeAccount": ([element("accountId", INT)], []),
    "listAccounts": ([], [element("accountId", INT, 'maxOccurs="unbounded"')]),
    "createUser": ([element("login"), element("city")], []),
    "updateUser": ([element("login"), element("city")], []),
    "userDelete": ([element("login")], []),
}


def wsdl(operations):
    def wrapper(name, fields):
        content = f"<xs:complexType>{sequence(*fields)}</xs:complexType>"
        return f'<xs:element name="{name}">{content}</xs:element>'

    types = messages = declared = ""
    for name, (request, answer) in operations.items():
        types += wrapper(name, request) + wrapper(f"{name}Response", answer)
        for each in (name, f"{name}Response"):
            messages += f'<message name="{each}"><part name="p" element="t:{each}"/></message>'
        declared += (
            f'<operation name="{name}"><input message="t:{name}"/>'
            f'<output message="t:{name}Response"/></operation>'
        )
    bindings = "".join(map(samples.bound, operations))
    return samples.wsdl(
        samples.TEXT_ECHO + types, samples.ELEMENT_PART, declared, bindings, messages
    )


def answer_to(name, content):
    return envelope(f'<{name}Response xmlns="urn:t">{content}</{name}Response>')


class Bank:
    """Takes a missing id for all of them. `touched` are the things that calls named."""

    def __init__(self):
        self.things, self.touched = set(THEIRS), set()
        self._numbers, self._lock = count(2), Lock()

    def __call__(self, call):
        request = etree.fromstring(call.body)[-1][0]
        name = etree.QName(request).localname
        fields = {each.tag.removeprefix("{urn:t}"): each.text or "" for each in request}
        with self._lock:
            content = self._answer(name, fields) if name in BANK else None
        if content is None:
            reason = f"<faultcode>s:Client</faultcode><faultstring>{escape(name)}?</faultstring>"
            return 500, "text/xml", envelope(f"<s:Fault>{reason}</s:Fault>")
        return 200, "text/xml", answer_to(name, content)

    def _answer(self, name, fields):
        if name == "listAccounts":
            return "<accountId>1</accountId>"
        if name == "openAccount":
            self.things.add(("account", str(number := next(self._numbers))))
            return f"<return>{number}</return>"
        is_user = "user" in name.lower()
        thing = ("user", fields.get("login")) if is_user else ("account", fields.get("accountId"))
        self.touched.add(thing)
        if name == "createUser":
            self.things |= {thing} if thing[1] else set()
            return "" if thing[1] else None
        if name in ("closeAccount", "userDelete") and thing[1] is None:
            self.things.clear()
        if thing not in self.things:
            return None
        self.things -= {thing} if name in ("closeAccount", "userDelete") else set()
        return ""


def run(bank, operations, **options):
    with serve(bank) as url:
        return report_of({"bank.wsdl": wsdl(operations)}, url, **options)


def test_a_correct_service_passes_and_is_left_as_it_was_found():
    report = run(bank := Bank(), BANK)
    assert report.verdict == "passed", report.summary
    assert not bank.touched & THEIRS
    assert bank.things == THEIRS
    assert report.notes == []


def test_a_record_that_points_at_a_thing_holds_its_id():
    def nested(name):
        content = f"<xs:complexType>{sequence(element('Number', INT))}</xs:complexType>"
        return f'<xs:element name="{name}">{content}</xs:element>'

    operations = {
        "Unit_Create": ([element("name")], [nested("Unit_CreateResult")]),
        "Unit_Book": ([nested("unitHandle")], []),
        "Unit_Delete": ([nested("unitHandle")], []),
    }
    numbers, units, named = count(5), set(), set()

    def service(call):
        request = etree.fromstring(call.body)[-1][0]
        name, content = etree.QName(request).localname, ""
        if name == "Unit_Create":
            units.add(number := str(next(numbers)))
            content = f"<Unit_CreateResult><Number>{number}</Number></Unit_CreateResult>"
        else:
            named.add(number := request.findtext(".//{urn:t}Number"))
            units.difference_update([number] if name == "Unit_Delete" else [])
        return 200, "text/xml", answer_to(name, content)

    report = run(service, operations, strategies=("disciplined",))
    assert report.verdict == "passed", report.summary
    assert min(map(int, named)) == 5
    assert units == set()


@pytest.mark.parametrize("name", ["closeAccount", "userDelete", "updateUser"])
def test_with_nothing_of_its_own_a_run_changes_nothing(name):
    operations = {each: BANK[each] for each in (name, "listAccounts")}
    report = run(bank := Bank(), operations, max_calls=60)
    assert report.verdict == "inconclusive"
    assert report.summary.startswith(f"The operation {name} was not tested: it ")
    assert bank.touched == set()


@pytest.mark.parametrize(("field", "verdict"), [("day", "passed"), ("password", "inconclusive")])
def test_a_token_is_the_runs_own_unless_a_password_bought_it(field, verdict):
    def service(call):
        name = etree.QName(etree.fromstring(call.body)[-1][0]).localname
        if name == "addExtras" and b">t1<" not in call.body:
            return 403, "text/plain", "No such token."
        return 200, "text/xml", answer_to(name, "<token>t1</token>" * (name != "cancel"))

    operations = {
        "enter": ([element(field)], [element("token")]),
        "addExtras": ([element("token")], [element("token")]),
        "cancel": ([element("token")], []),
    }
    assert run(service, operations, strategies=("disciplined",), max_calls=60).verdict == verdict
