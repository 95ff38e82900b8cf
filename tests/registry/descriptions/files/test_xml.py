import pytest

from registry.descriptions.files.xml import parse
from registry.descriptions.problems import SpecificationError


def refusal(content):
    with pytest.raises(SpecificationError) as caught:
        parse("a.wsdl", content.encode())
    return str(caught.value)


def test_broken_xml_is_refused_with_file_line_and_cause():
    assert refusal("<a>\n<b>\n</a>").startswith(
        "a.wsdl:3: this is not well-formed XML: Opening and ending tag mismatch: b"
    )


def test_an_empty_file_is_refused():
    assert "not well-formed" in refusal("")


def test_an_entity_is_not_read_from_the_disk(tmp_path):
    (secret := tmp_path / "secret").write_text("hunter2")
    message = refusal(f'<!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]>\n<a>&e;</a>')
    assert message.startswith("a.wsdl:2: entities are never expanded")


@pytest.mark.parametrize("doctype", ['SYSTEM "{}"', '[<!ENTITY % p SYSTEM "{}"> %p;]'])
def test_a_dtd_is_not_loaded(tmp_path, doctype):
    (dtd := tmp_path / "a.dtd").write_text("this would be a syntax error")
    assert parse("a.xsd", f"<!DOCTYPE a {doctype.format(dtd.as_uri())}><a/>".encode()).tag == "a"


def test_entities_that_multiply_are_refused():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    assert "entities" in refusal(f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a b="&e9;"/>')


def test_deep_nesting_is_refused():
    assert "nested more than 256 deep" in refusal("<a>" * 300 + "</a>" * 300)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_encoding_and_line_ends_make_no_difference(encoding):
    assert parse("a.xsd", "<a>\r\nżółw</a>".encode(encoding)).text == "\nżółw"


def test_blanks_before_the_declaration_are_passed_over_and_lines_keep_their_numbers():
    root = parse("a.xml", b'\r\n \n<?xml version="1.0" encoding="latin1"?>\n<a>\xe9</a>')
    assert (root.text, root.sourceline) == ("\xe9", 4)
