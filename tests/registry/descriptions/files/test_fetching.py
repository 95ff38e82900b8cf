import json
from contextlib import contextmanager

import pytest

from portal.cli.sources import bundle_of
from portal.network.policy import LOOPBACK, AddressPolicy
from registry.descriptions.files import fetching
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.fetching import bundle_from_url
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import read_specification
from tests.support.servers import closed_port, endless, hanging, serve

XSD = "http://www.w3.org/2001/XMLSchema"
DEFINITIONS = (
    '<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" targetNamespace="urn:t" xmlns:t="urn:t"'
    ' xmlns:s="http://schemas.xmlsoap.org/wsdl/soap/">{}</definitions>'
)
BINDING = """<import namespace="urn:t" location="?wsdl=1"/>
<binding name="B" type="t:P"><s:binding transport="http://schemas.xmlsoap.org/soap/http"/>
<operation name="say"><input><s:body use="literal"/></input></operation></binding>"""
PORT_TYPE = f"""<types><schema xmlns="{XSD}"><import namespace="urn:t" schemaLocation="{{}}"/>
<import namespace="http://www.w3.org/XML/1998/namespace" schemaLocation="/xml.xsd"/>
</schema></types><message name="m"><part name="p" element="t:say"/></message>
<portType name="P"><operation name="say"><input message="t:m"/></operation></portType>"""
SAY = '<element name="say" type="string"/>'


def schema(content):
    return f'<schema xmlns="{XSD}" targetNamespace="urn:t">{content}</schema>'


def include(location):
    return f'<include schemaLocation="{location}"/>'


def wsdls(schema_location):
    parts = {"/s?wsdl": BINDING, "/s?wsdl=1": PORT_TYPE.format(schema_location)}
    return {path: DEFINITIONS.format(part) for path, part in parts.items()}


@contextmanager
def site(pages):
    """A page that starts with `->` redirects. Gives the URL and the paths that were asked for."""
    asked = []

    def handler(call):
        asked.append(call.path)
        page = pages.get(call.path, "")
        if page.startswith("->"):
            return 302, "", "", {"Location": page[2:]}
        return 200 if page else 404, "text/plain", page

    with serve(handler) as url:
        yield url, asked


def operation_in(bundle):
    specification = read_specification(bundle)
    assert specification.warnings == []
    [operation] = specification.interface.operations.values()
    return operation


def test_each_import_is_fetched_once_and_the_stored_files_read_the_same():
    pages = wsdls("s?xsd=1") | {
        "/s?xsd=1": "->/v2/main.xsd",
        "/v2/main.xsd": schema(include("more types.xsd")),
        "/v2/more%20types.xsd": schema(include("main.xsd") + SAY),
    }
    with site(pages) as (url, asked):
        fetched = bundle_from_url(f"{url}/s?wsdl", LOOPBACK)
    assert sorted(asked) == sorted(pages)
    stored = Bundle(sorted(fetched.files.items(), reverse=True))
    assert (stored.digest, stored.given) == (fetched.digest, (f"{url}/s?wsdl",))
    assert not operation_in(stored).defect


def test_references_are_followed_even_into_another_whole_document():
    def document(name, schema, **more):
        parameter = {"name": "q", "in": "query", "required": True, "schema": schema}
        get = {"operationId": name, "parameters": [parameter], "responses": {"204": {}}}
        return json.dumps({"openapi": "3.0.3", "paths": {f"/{name}": {"get": get}}, **more})

    pages = {
        "/api/docs": document("own", {"$ref": "../shared/other.json#/x-q"}),
        "/shared/other.json": document("other", {}, **{"x-q": {"$ref": "q.yaml"}}),
        "/shared/q.yaml": "type: integer\nmaximum: 7",
    }
    with site(pages) as (url, _):
        files = bundle_from_url(f"{url}/api/docs", LOOPBACK).files
    operation = operation_in(Bundle(files.items()))
    assert (operation.name, operation.request.fields["q"].shape.maximum) == ("own", 7)


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("", "status 404"),
        ("\ufeff\n<!DOCTYPE HTML><p>Welcome", "a web page, not the document"),
        ("->/s", "redirects more than 5 times"),
        ("->ftp://127.0.0.1/s", "no plain http"),
    ],
)
def test_an_address_without_a_document_is_refused_with_the_cause(page, message):
    with site({"/s": page}) as (url, _), pytest.raises(SpecificationError) as raised:
        bundle_from_url(f"{url}/s", LOOPBACK)
    assert str(raised.value).startswith(f"{url}/s: ")
    assert message in str(raised.value)


def test_a_server_that_is_down_is_named():
    with closed_port() as url, pytest.raises(SpecificationError, match="cannot be fetched"):
        bundle_from_url(url, LOOPBACK)


def test_the_policy_holds_for_the_address_its_redirects_and_its_imports():
    with (
        site({}) as (other, asked),
        site(wsdls(f"{other}/t.xsd") | {"/go": f"->{other}"}) as (url, _),
    ):
        policy = AddressPolicy(public=False, sockets=(("127.0.0.1", int(url.split(":")[2])),))
        for refused in (other, f"{url}/go"):
            with pytest.raises(SpecificationError, match="not admitted"):
                bundle_from_url(refused, policy)
        [gap] = bundle_from_url(f"{url}/s?wsdl", policy).gaps
    assert "not admitted" in gap.message
    assert asked == []


def test_the_command_line_names_an_import_from_elsewhere_and_takes_it_as_a_file(tmp_path, capsys):
    (path := tmp_path / "t.xsd").write_text(schema(SAY))
    with site({}) as (other, asked), site(wsdls(f"{other}/t.xsd")) as (url, _):
        bundle_of([f"{url}/s?wsdl"])
        assert f"{other}/t.xsd: this import is missing" in capsys.readouterr().err
        assert not operation_in(bundle_of([f"{url}/s?wsdl", str(path)])).defect
    assert (asked, capsys.readouterr().err) == ([], "")


def test_a_file_given_by_its_path_causes_no_traffic(tmp_path):
    with site({"/t.xsd": schema(SAY)}) as (url, asked):
        (path := tmp_path / "a.wsdl").write_text(wsdls(f"{url}/t.xsd")["/s?wsdl=1"])
        warnings = read_specification(bundle_of([str(path)])).interface.warnings
    assert any("t.xsd' is missing" in str(each) for each in warnings)
    assert asked == []


def test_a_fetched_document_reaches_no_file(tmp_path):
    (path := tmp_path / "t.xsd").write_text(schema(SAY))
    with site(wsdls(path.as_uri())) as (url, _):
        bundle = bundle_of([f"{url}/s?wsdl"])
    assert bundle.follow(f"{url}/s?wsdl=1", path.as_uri()) is None


def chain_of_imports():
    return serve(lambda call: (200, "text/xml", schema(include(f"{call.path}x"))))


@pytest.mark.parametrize(
    ("server", "limit", "value", "message"),
    [
        (chain_of_imports, "MAX_FETCHES", 5, "5 requests"),
        (endless, "MAX_BYTES", 1 << 20, "1 MB"),
        (hanging, "MAX_SECONDS", 0.2, "0.2 s"),
    ],
)
def test_a_fetch_ends_at_its_limits(monkeypatch, server, limit, value, message):
    monkeypatch.setattr(fetching, limit, value)
    with server() as url, pytest.raises(SpecificationError, match=f"limit of {message}"):
        bundle_from_url(url, LOOPBACK)
