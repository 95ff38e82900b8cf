import copy
from contextlib import suppress
from dataclasses import fields, is_dataclass
from random import Random

import pytest
from lxml import etree

from registry.descriptions.exports.native import suite_yaml
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.documents import read_documents
from registry.descriptions.formats.native.suites import read_suite
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import read_parts
from registry.descriptions.summary import summarise
from tests.registry.descriptions.formats.soapui import projects as p

SCHEMA = '<schema xmlns="http://www.w3.org/2001/XMLSchema"/>'
CALLER = p.project(
    p.case("helper", p.JOIN, id="7", disabled="true"),
    p.case("caller", p.step("calltestcase", "run", p.texts(targetTestCase="7"))),
)
NOTES = p.project(
    p.case(
        "notes",
        p.rest("add", "add", body='{"n": 1, "password": "hunter2!"}', headers={"X-Key": "${k}"}),
        p.transfer("add:Response", "$.id", "add:Request", "$.n"),
        p.rest("read", "read", p.assertion("JsonPath Count", path="a", content="2"), id="1"),
    ),
    interface=p.NOTES,
)


def cases(text):
    return [case for suite in p.read(text).suites for case in suite.cases]


def joining(name="Ada", *content):
    return p.soap("it", "join", {"name": name}, *content)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (p.step("groovy", "it", "<script>1</script>"), "its step 'it' is a script"),
        (p.texts(setupScript="1"), "it has a setup script"),
        (joining("${=1+1}"), "holds a script"),
        (joining("a", p.assertion("GroovyScriptAssertion", scriptText="1")), "script assertion"),
        (joining("a", p.assertion("WS-A Response Assertion")), "'WS-A Response Assertion'"),
        (joining("a", p.assertion("XQuery Match", path="<a/>", content="")), "needs XQuery"),
        (joining("a", p.xpath("doc('notes.xml')", "")), "cannot be read"),
        (joining("a", p.xpath("doc-available('notes.xml')", "")), "cannot be read"),
        (joining("a", p.xpath("count(1 to 99999999999)", "")), "cannot be read"),
        (joining("${#TestCase#a}") + p.properties(a="${#TestCase#a}"), "refers to itself"),
        (joining("${oops"), "no closing brace"),
        (p.goto("join", "//a = '${#TestCase#a}}'"), "stray brace"),
        (p.step("jdbc", "it"), "of the kind 'jdbc'"),
        (p.step("properties", "it", p.texts(source="a.txt")), "from a file"),
        (p.soap("it", "renew", {}), "'renew', which the interface does not have"),
        (p.goto("nowhere", "true()"), "'nowhere', which is no step"),
        (p.step("calltestcase", "it", p.texts(targetTestCase="7")), "runs this one"),
    ],
)
def test_a_case_that_cannot_be_run_says_why_and_makes_no_call(content, reason):
    (case,) = cases(p.project(p.case("case", p.JOIN, content, id="7")))
    assert reason in case.unrunnable
    assert case.steps == ()


def test_a_property_that_a_script_elsewhere_sets_is_not_taken_at_its_saved_value():
    script = p.step("groovy", "set", "<script>project.setPropertyValue('who', x)</script>")
    user = p.case("two", joining("${#Project#who}"))
    found = cases(p.project(p.case("one", script), user, p.properties(who="stale")))
    assert "'who', which a script sets" in found[1].unrunnable


def test_properties_that_double_each_other_are_refused():
    chain = {f"p{n}": f"${{#Project#p{n + 1}}}" * 4 + "x" * 9000 for n in range(18)}
    (case,) = cases(p.project(p.case("case", joining("${#Project#p0}")), p.properties(**chain)))
    assert "grow past" in case.unrunnable


def test_the_interface_is_the_one_that_most_steps_call():
    files = {"http://other.invalid/o.wsdl": p.WSDL.replace("LibrarySoap", "OtherSoap")}
    interfaces = p.wsdl_interface("Other", "OtherSoap", files) + p.wsdl_interface()
    elsewhere = p.case("other", p.soap("join", "join", {}, interface="Other"))
    text = p.project(elsewhere, p.case("ours", p.JOIN, joining()), interface=interfaces)
    assert list(p.read(text).interface_files) == ["http://saved.invalid/library?wsdl"]
    assert ["another service" in each.unrunnable for each in cases(text)] == [True, False]


def test_a_cached_wsdl_finds_its_cached_imports():
    start, end = p.WSDL.index("<xs:schema"), p.WSDL.index("</types>")
    importer = (
        '<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">'
        f'<xs:import namespace="{p.NAMESPACE}" schemaLocation="types.xsd"/></xs:schema>'
    )
    files = {
        "file:\\C:\\work\\library.wsdl": p.WSDL[:start] + importer + p.WSDL[end:],
        "file:\\C:\\work\\types.xsd": p.WSDL[start:end],
    }
    interface = p.read(p.project(interface=p.wsdl_interface(files=files))).interface()
    assert list(interface.operations["borrow"].request.fields) == ["card", "books"]


@pytest.mark.parametrize("files", [{}, {"a.wsdl": "<broken"}, {"a.xsd": SCHEMA}])
def test_without_a_usable_cache_the_cases_are_listed_and_the_wsdl_is_asked_for(files):
    text = p.project(p.case("case", p.JOIN), interface=p.wsdl_interface(files=files))
    summary = summarise(read_parts(Bundle([("project.xml", text.encode())])))
    assert [each["name"] for each in summary["cases"]] == ["case"]
    assert any("Add the WSDL" in each for each in summary["warnings"])


def plain(value):
    """All that a suite says, less its places and its saved passwords."""
    if is_dataclass(value):
        names = (each.name for each in fields(value) if each.name not in ("place", "secrets"))
        return type(value), {name: plain(getattr(value, name)) for name in names}
    return list(map(plain, value)) if isinstance(value, tuple) else value


def read_back(suite):
    return read_suite("suite.yaml", read_documents("suite.yaml", suite_yaml(suite).encode())[0])


@pytest.mark.parametrize("text", [p.LENDING, CALLER, NOTES], ids=["soap", "nested", "rest"])
def test_a_project_reads_back_the_same_from_native_yaml_and_without_its_passwords(text):
    (suite,) = p.read(text).suites
    assert not any(each.unrunnable for each in suite.cases)
    assert plain(read_back(suite)) == plain(suite)
    assert "hunter2" not in suite_yaml(suite)


SCRAPS = [
    *("", " ", "${", "${}", "${#}", "${###}", "${a#b#c}", "${join#Response#//[}", "$${", "$", "$["),
    *("${#Project#reader}", "${#TestCase#${x}}", "#Project#", "join", "Request", "-1", "9" * 30),
    *("true", "request", "restrequest", "httprequest", "goto", "transfer", "calltestcase", "7"),
    *(
        "<",
        "{",
        "{id",
        "//*",
        "/",
        "@*",
        "1 div 0",
        "$..[?(@.a =~ /(/)]",
        "(" * 500,
        "\ue0000\ue001",
    ),
]


def mangled(text, random):
    root = etree.fromstring(text)
    elements = list(root.iter())[1:]
    for element in random.sample(elements, 3):
        move = random.randrange(5)
        if move == 0 and element.attrib:
            element.set(random.choice(element.keys()), random.choice(SCRAPS))
        elif move == 1:
            element.append(copy.deepcopy(random.choice(elements)))
        elif move == 2:
            element.getparent().remove(element)
        else:
            saved = element.text or ""
            cut = random.randrange(len(saved) + 1) if move == 3 else 0
            element.text = saved[:cut] + random.choice(SCRAPS) + (saved[cut:] if cut else "")
    return etree.tostring(root)


@pytest.mark.parametrize("text", [p.LENDING, CALLER, NOTES], ids=["soap", "nested", "rest"])
def test_a_mangled_project_is_read_or_refused_and_what_is_read_is_a_valid_native_suite(text):
    random, readable = Random(4), 0
    for _ in range(150):
        parts = None
        with suppress(SpecificationError):
            parts = read_parts(Bundle([("project.xml", mangled(text, random))]))
        for suite in parts.suites if parts else ():
            readable += 1
            assert plain(read_back(suite)) == plain(suite)
    assert readable > 100
