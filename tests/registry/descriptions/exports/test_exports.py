import pytest
from lxml import etree

from portal.demo.examples.catalogue import EXAMPLES
from registry.descriptions.exports.dot import diagram
from registry.descriptions.exports.native import protocol_yaml, suite_yaml
from registry.descriptions.exports.plantuml import plantuml
from registry.descriptions.exports.xmi import xmi
from registry.descriptions.expressions.nodes import Node, all_of
from registry.descriptions.problems import SpecificationError
from tests.registry.descriptions.samples import ACCESS, alone, beside_interface, native

LIBRARY = EXAMPLES["library"].specification
ODD = r"""
protocol: 'An "odd": one'
initial: 'no'
final: ['007', '<b>x</b> & \N']
variables: {a: 0.10, b: '5', c: [1, x], d: null, e: "it's/'/"}
clocks: [idle]
inputs: {header.X-Key: =d}
setup: [{call: reset, inputs: {all: true}}]
transitions:
  - from: ['no', '007']
    to: '<b>x</b> & \N'
    call: GET /pets/{id}
    inputs: {q: "='=1'", rows: [{k: =a + 1}], text: "two\nlines"}
    pre: ["input['X-Y'] <> ']; /'", 'matches(b, "\d+")', idle<a]
    post: result.n = a or a = 1
    set: {a: b, b: a, c: 'c + [input.id]'}
    fault: 404
    within: 0.25
    reset: idle
    requirement: 'R: 1'
    level: should
  - {from: 'no', call: look}
  - {from: 'no', to: 'no', call: touch, set: {d: null}}
  - {from: 'no', to: '007', after: 1.5, pre: a > 0}
  - {from: lost, after: 60, set: {a: a - -1}}
"""
SCRIPTED = """
suite: S
cases:
  - case: 'on'
    level: should
    variables: {n: '007'}
    steps:
      - label: top
      - call: open
        name: first
        send: {body: "<a>\\n ${n}\\n</a>", headers: {X: '1'}}
        checks: [{contains: 'yes', not: true}]
      - wait: 0.5
      - let: {m: '${n}'}
      - {goto: top, when: 'false'}
"""
SOURCES = ACCESS | {"odd.yaml": ODD, "m.yaml": (LIBRARY / "membership.protocol.yaml").read_text()}
WRITERS = {"p.yaml": protocol_yaml, "p.puml": plantuml, "p.uml": xmi}


def essence(protocol):
    """Everything but places, without the help of any export."""
    gaps = [str(each) for each in protocol.gaps]
    return placeless(protocol) | {"final": set(protocol.final), "gaps": gaps}


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("name", WRITERS)
def test_exporting_then_importing_changes_nothing(source, name):
    read = beside_interface if source in ACCESS else alone
    (before,) = read({source: SOURCES[source]}).protocols
    (after,) = read({name: WRITERS[name](before)}).protocols
    assert essence(after) == essence(before)


@pytest.mark.parametrize("name", WRITERS)
def test_an_export_keeps_the_gaps(name):
    text = ACCESS["access.puml"].replace("@enduml", "writing --> closed : power fails\n@enduml")
    (before,) = beside_interface({"half.puml": text}).protocols
    (after,) = beside_interface({name: WRITERS[name](before)}).protocols
    assert before.gaps
    assert essence(after) == essence(before)


@pytest.mark.parametrize("text", [SCRIPTED, (LIBRARY / "lending.suite.yaml").read_text()])
def test_a_suite_comes_back_as_it_was(text):
    (before,) = alone({"s.yaml": text}).suites
    (first,) = alone({"s.yaml": suite_yaml(before)}).suites
    assert placeless(first) == placeless(before)


def placeless(value):
    if isinstance(value, Node):
        return str(all_of(value))
    if isinstance(value, list | tuple):
        return [placeless(each) for each in value]
    if hasattr(value, "__dataclass_fields__"):
        value = {key: getattr(value, key) for key in value.__dataclass_fields__ if key != "place"}
    return {k: placeless(v) for k, v in value.items()} if isinstance(value, dict) else value


def test_the_diagram_marks_each_state_and_edge_and_keeps_text_as_text():
    (protocol,) = alone({"odd.yaml": ODD}).protocols
    svg = etree.fromstring(diagram(protocol))
    shown = {
        int(each.get("data-state")): each.findtext("{*}text").strip()
        for each in svg.iterfind(".//*[@data-state]")
    }
    assert shown == dict(enumerate(protocol.states))
    assert sorted(map(int, svg.xpath("//@data-edge"))) == list(range(len(protocol.edges)))
    assert set(svg.xpath("//@fill | //@stroke")) == {"none", "currentColor"}
    assert not svg.xpath("//@id | //@style")


def test_a_protocol_too_large_to_draw_is_refused():
    (protocol,) = alone(native(*(f"{{from: a, call: c{n}}}" for n in range(301)))).protocols
    with pytest.raises(SpecificationError, match="at most 300 transitions"):
        diagram(protocol)


@pytest.mark.parametrize("export", [protocol_yaml, plantuml, xmi])
def test_a_drawing_without_calls_reads_back_the_same(export):
    (drawn,) = alone({"p.mmd": "stateDiagram\n[*] --> a\na --> [*]"}).protocols
    (again,) = alone({"exported": export(drawn)}).protocols
    assert protocol_yaml(again) == protocol_yaml(drawn)
