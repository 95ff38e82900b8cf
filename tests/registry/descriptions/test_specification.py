import subprocess
import sys

import pytest

from registry.descriptions.files.bundle import Bundle
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import read_specification
from tests.registry.descriptions.samples import (
    ACCESS,
    FOLDER,
    INTERFACE,
    alone,
    beside_interface,
    native,
    refusal,
    warnings,
)

OPENAPI = """
openapi: 3.0.3
info:
  title: Pets
  version: '1'
  description: |
    ```mermaid
    stateDiagram
    [*] --> a
    ```
paths: {/pets: {get: {responses: {'200': {description: All}}}}}
"""


def test_files_are_recognised_by_their_content():
    files = {"one.txt": INTERFACE["files.wsdl"], "files.xsd": INTERFACE["files.xsd"]}
    parts = alone(files | {f"{number}.dat": text for number, text in enumerate(ACCESS.values())})
    assert (len(parts.interface.operations), len(parts.protocols)) == (4, 4)


def test_a_diagram_in_a_description_leaves_its_document_an_interface():
    parts = alone({"api.yaml": OPENAPI})
    assert (parts.interface.kind, parts.protocols) == ("openapi", [])


def test_other_files_are_passed_over_with_a_warning():
    found = warnings({"README.md": "# Files\n\n: [", "pom.xml": "<project/>", "LICENSE": "a: b: c"})
    assert [each.partition(":")[0] for each in found] == ["LICENSE", "README.md", "pom.xml"]


@pytest.mark.parametrize("name", ["p.yaml", "suite.json", "p.puml", "p.xmi", "b.wsdl"])
@pytest.mark.parametrize("text", ["", " \r\n", "\ufeff"])
def test_an_empty_file_is_refused_lest_a_run_pass_without_what_it_held(name, text):
    expected = f"{name}: this file is empty. Save or export it again, or leave it out."
    assert refusal({name: text}) == expected


def test_an_empty_file_of_no_known_kind_gets_a_warning_and_one_that_is_commented_out_none():
    found = warnings({"protocol.txt": "", "later.yaml": "# protocol: Later\n"})
    assert [each.partition(":")[0] for each in found] == ["protocol.txt"]


def test_the_problems_of_all_files_are_reported_together():
    lines = refusal({"a.yaml": "protocol: [", "b.xmi": "<XMI", "c.yaml": "suite: S"}).splitlines()
    assert [each.partition(":")[0] for each in lines] == ["a.yaml", "b.xmi", "c.yaml"]


def test_a_second_interface_is_refused():
    assert "a specification has one interface" in refusal({"api.yaml": OPENAPI})


def test_a_protocol_alone_cannot_be_run():
    with pytest.raises(SpecificationError, match="There is no interface"):
        read_specification(Bundle([("p.uml", ACCESS["access.uml"].encode())]))


def test_one_file_may_hold_several_documents():
    text = native("{from: a, call: close}")["p.yaml"]
    assert len(beside_interface({"all.yaml": f"{text}\n---\n{text}"}).protocols) == 2


def test_reading_a_specification_loads_neither_the_solver_nor_unused_readers():
    program = (
        "import sys, pathlib\n"
        "from registry.descriptions import specification\n"
        "from registry.descriptions.files import bundle\n"
        "specification.read_specification(bundle.Bundle.from_paths([pathlib.Path(sys.argv[1])]))\n"
        "readers = [m for m in sys.modules if '.drawings.' in m and not m.endswith('.format')]\n"
        "print(readers + ['z3'] * ('z3' in sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, FOLDER], text=True) == "[]\n"
