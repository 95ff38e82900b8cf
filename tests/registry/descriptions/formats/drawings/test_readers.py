import pytest

from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_parts
from registry.descriptions.summary import summarise
from tests.registry.descriptions.formats.drawings.samples import TOOLS, uml_2
from tests.registry.descriptions.samples import ACCESS, alone, beside_interface, edges, warnings

BLOCK = "```mermaid\nstateDiagram\n[*] --> a\na --> a : {}\n```\n"


@pytest.mark.parametrize("name", TOOLS)
def test_each_tool_gives_the_same_protocol(name):
    parts = alone({name: TOOLS[name]})
    (protocol,), (machine,) = parts.protocols, summarise(parts)["machines"]
    assert (protocol.initial, edges(protocol)) == ("a", ["a → b: open [input.n > 0]"])
    assert (machine["states"], machine["gaps"]) == (["a", "b"], [])


@pytest.mark.parametrize("name", ["access.puml", "access.mmd"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_drawing_saved_on_windows_under_any_name_reads_the_same(name, encoding):
    content = ACCESS[name].replace("\n", "\r\n").encode(encoding)
    (saved,) = read_parts(Bundle([("drawing.txt", content)])).protocols
    assert edges(saved) == edges(alone({name: ACCESS[name]}).protocols[0])


@pytest.mark.parametrize("guard", ['><guard xmi:id="g"/>', 'guard="lost-one">'])
def test_a_guard_without_a_text_is_not_taken_as_true(guard):
    files = {"m.xmi": uml_2(guard + '<trigger name="open"/>')}
    assert beside_interface(files).protocols[0].transitions[0].pre.is_unreadable


def test_a_trigger_without_a_name_still_needs_binding():
    (drawing,) = beside_interface({"m.xmi": uml_2('><trigger xmi:id="t"/>')}).drawings
    assert [each["label"] for each in drawing.unbound] == ["unnamed event"]


def test_a_machine_about_something_else_is_left_out_with_a_warning():
    other = '<packagedElement xmi:type="uml:StateMachine" xmi:id="o" name="Other"/>'
    files = {"m.xmi": uml_2('name="open">', other)}
    assert [each.name for each in beside_interface(files).protocols] == ["M"]
    assert "the drawing 'Other' is left out" in warnings(files)[0]


def test_a_diagram_in_a_readme_counts_only_when_the_manifest_names_it():
    readme = {"README.md": BLOCK.format("close")}
    assert not beside_interface(readme).protocols
    named = beside_interface(readme | {"audition.yaml": "drawings: {README.md: }"})
    assert edges(named.protocols[0]) == ["a → a: close"]


def test_a_diagram_in_another_page_counts_when_it_names_an_operation():
    page = "Text\n" + BLOCK.format("ponder") + BLOCK.format("close")
    (protocol,) = beside_interface({"life.md": page}).protocols
    assert str(protocol.transitions[0].place) == "life.md:10"


def test_a_sequence_diagram_is_no_protocol():
    files = {"talk.puml": "@startuml\nClient -> Server : open\n@enduml"}
    assert warnings(files)[0].startswith("talk.puml: this is no interface, protocol or suite")
