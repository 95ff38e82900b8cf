import json
from decimal import Decimal

import pytest

from registry.descriptions.files.documents import read_documents
from registry.descriptions.problems import SpecificationError

UNUSUAL = {"k" * 2_000: "😀 \u2028 \x85 \x7f", "<<": {"a": '"\\'}, "list": [1, True, None, "no"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("escaped", [True, False])
def test_json_is_read_as_a_json_parser_reads_it(encoding, escaped):
    text = json.dumps(UNUSUAL, indent="\t", ensure_ascii=escaped).replace("\n", "\r\n")
    assert read_documents("a.json", text.encode(encoding)) == [UNUSUAL]


def test_json_keeps_its_lines_and_exact_numbers():
    [document] = read_documents("a.json", b'{\n"a"\n: 0.1,\n"b": [\n1e2]}')
    assert document == {"a": Decimal("0.1"), "b": [100]}
    assert (document.lines, document["b"].lines) == ({"a": 2, "b": 4}, [5])


def test_yaml_in_braces_is_still_yaml():
    assert read_documents("a.yaml", b"{a: [b, 1],}") == [{"a": ["b", 1]}]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", b'{\n"a": 1\n"b": 2}', "a.json:3: this is not valid JSON: expecting ','"),
        ("a.json", b"[" * 100_000, "a.json:1: this is nested more than 200 deep."),
        ("a.yaml", b"a: 1\nb: \x01", "a.yaml:2: this is not valid YAML: control characters"),
    ],
    ids=["comma", "depth", "control"],
)
def test_a_broken_file_is_refused_with_its_line(name, content, message):
    with pytest.raises(SpecificationError) as refusal:
        read_documents(name, content)
    assert str(refusal.value).startswith(message)


@pytest.mark.parametrize(
    ("name", "text", "hint"),
    [
        ("a.yaml", "```yaml\na: 1\n```", "Remove the Markdown fence (```) around it."),
        ("a.yaml", "a:\n\tb: 1", "Indent with spaces, not tabs."),
        ("a.yaml", "a:\xa01\nb: 2", "Replace the no-break space with a plain one."),
        ("a.json", '// mine\n{\n"a": 1}', "Remove the comment."),
    ],
)
def test_a_slip_that_is_hard_to_see_is_named(name, text, hint):
    with pytest.raises(SpecificationError) as refusal:
        read_documents(name, text.encode())
    assert str(refusal.value).endswith(hint)
