"""Whatever a drawing says is either read or shown as a gap."""

import json

import pytest

from tests.registry.descriptions.formats.drawings.samples import GRAPHWALKER, TOOLS, uml_2
from tests.registry.descriptions.samples import alone, beside_interface, edges, plantuml

READ = '<trigger name="read"/>'
RULE = '<ownedRule xmi:id="g" {}><specification body="count > 3"/></ownedRule>'
OPERATION = '<ownedOperation xmi:id="op" name="read"/>'
MACHINE = '<packagedElement xmi:type="uml:StateMachine" xmi:id="sm" name="M">'
GUARDED = uml_2('name="read [count > 3]">')
ARCHITECT = TOOLS["argo-1.2.xmi"].replace("UML:StateMachine ", "UML:ActivityModel ")
ARCHITECT = ARCHITECT.replace("/UML:StateMachine>", "/UML:ActivityModel>")


def protocol_of(files):
    (protocol,) = beside_interface(files).protocols
    return protocol


def xmi(*arguments):
    return {"m.xmi": uml_2(*arguments)}


def graphwalker(**keys):
    edge = GRAPHWALKER["edges"][0] | {"name": "e_read"} | keys
    return {"g.json": json.dumps({"models": [GRAPHWALKER | {"edges": [edge]}]})}


def mermaid(*lines, before=""):
    return {"p.mmd": before + "\n".join(["stateDiagram-v2", "[*] --> a", *lines])}


@pytest.mark.parametrize(
    "files",
    [
        xmi('name="read [count > 3]">' + READ),
        xmi('name="[count > 3]">' + READ),
        xmi('name="read [many]"><guard specification="count > 3"/>' + READ),
        xmi('referred="op"><guard specification="count > 3"/>', OPERATION),
        xmi(
            "><guard><specification><language>English</language><language>OCL</language>"
            f"<body>many</body><body>count > 3</body></specification></guard>{READ}"
        ),
        xmi(">" + RULE.format("") + READ)
        | {"audition.yaml": "drawings: {M: {phrases: {count > 3: count > 3}}}"},
        {
            "m.xmi": GUARDED.replace(
                MACHINE, '<packagedElement xmi:type="uml:Interface"><protocol name="M">'
            ).replace("</region>", "</region></protocol>")
        },
        plantuml("[*] --> a", "a --> b : **read** [count > 3]"),
        mermaid('a --> b : "read" [count > 3]'),
        mermaid("a --> b : read [count > 3]", before="%% Why\n---\nconfig:\n  look: neo\n---\n"),
    ],
)
def test_each_way_of_saying_it_is_read(files):
    protocol = protocol_of(files)
    assert (edges(protocol), protocol.gaps) == (["a → b: read [input.count > 3]"], [])
    assert protocol.states == ("a", "b")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (xmi(">" + RULE.format("") + READ), "a guard or a postcondition"),
        (xmi(">" + READ, RULE.format('constrainedElement="t1"')), "a guard or a postcondition"),
        (xmi(">" + READ, RULE.format('constrainedElement="a"')), "an invariant is not checked"),
        (xmi(">" + READ, RULE.format('constrainedElement="sm"')), "an invariant is not checked"),
        (xmi('trigger="elsewhere">'), "'unnamed event' names no operation"),
        (xmi('><effect xmi:type="uml:Activity"><node/></effect>' + READ), "'unnamed activity'"),
        ({"m.xmi": GUARDED.replace('name="M"', 'extendedStateMachine="x"')}, "extends another"),
        (plantuml("!define GO(x) a --> x : read", "[*] --> a", "GO(b)"), "preprocessor"),
        (plantuml("[*] --> a", "$go(b)"), "preprocessor"),
        (plantuml("[*] --> a", "a --> b : read [count = 1 or 2]"), "2 is a value"),
        (plantuml("[*] --> Shut", "shut --> b : open"), "'Shut'. Did you mean 'shut'?"),
        (mermaid("state b { [*] --> c }"), "cannot read the line"),
        (graphwalker(guard=["count > 3"]), "is a value, not a condition"),
    ],
)
def test_what_cannot_be_used_is_a_gap_with_its_line(files, cause):
    (gap,) = protocol_of(files).gaps
    assert cause in gap.message
    assert gap.place.line


def test_an_effect_in_the_name_of_a_triggered_transition_counts():
    (transition,) = protocol_of(xmi('name="read / fault EndOfFile">' + READ)).transitions
    assert transition.fault == "EndOfFile"


def test_a_lone_graphwalker_action_counts():
    (transition,) = protocol_of(graphwalker(guard="", actions="n = 1;")).transitions
    assert str(transition.set["n"]) == "1"


def test_states_in_an_activity_model_are_a_machine_and_actions_are_not():
    assert edges(alone({"m.xmi": ARCHITECT}).protocols[0]) == ["a → b: open [input.n > 0]"]
    actions = {"m.xmi": ARCHITECT.replace("SimpleState", "ActionState")}
    assert not beside_interface(actions).protocols


def test_signs_from_mathematics_and_programs_are_read():
    label = "read [count ≥ 2 and count ≤ 9 and count % 2 ≠ 0]"
    (transition,) = protocol_of(plantuml("[*] --> a", f"a --> a : {label}")).transitions
    assert str(transition.pre).replace("input.", "") == (
        "count >= 2 and count <= 9 and count mod 2 <> 0"
    )


def test_a_typeset_minus_is_read_but_a_range_is_not_taken_for_one():
    def drawn(guard):
        return protocol_of(plantuml("[*] --> a", f"a --> a : read [{guard}]"))

    (transition,) = drawn("count \N{EN DASH} 1 > \N{MINUS SIGN}2").transitions
    assert str(transition.pre) == "input.count - 1 > -2"
    assert drawn("count = 1\N{EN DASH}10").gaps
