"""One small machine, `a` to `b` on `open` where `n > 0`, as each tool would write it."""

import json


def uml_2(transition, more="", namespace="http://schema.omg.org/spec/UML/2.1"):
    return f"""<xmi:XMI xmlns:xmi="http://schema.omg.org/spec/XMI/2.1" xmlns:uml="{namespace}">
    <uml:Model xmi:id="m"><packagedElement xmi:type="uml:StateMachine" xmi:id="sm" name="M">
    <region xmi:id="r"><subvertex xmi:type="uml:Pseudostate" xmi:id="i"/>
    <subvertex xmi:type="uml:State" xmi:id="a" name="a"/>
    <subvertex xmi:type="uml:FinalState" xmi:id="b" name="b"/>
    <transition xmi:id="t0" name="Transition0" source="i" target="a"/>
    <transition xmi:id="t1" source="a" target="b" {transition}</transition>
    </region></packagedElement>{more}</uml:Model></xmi:XMI>"""


def uml_1(version, wrap, kind, name, reference):
    def element(type_name, key, label="", inner=""):
        return kind(type_name, f'xmi.id="{key}"', name(label) + inner)

    def transition(key, source, target, inner=""):
        ends = wrap("Transition.source", reference(source))
        ends += wrap("Transition.target", reference(target))
        return element("Transition", key, "", ends + inner)

    states = element("Pseudostate", "i") + element("SimpleState", "a", "a")
    states += element("FinalState", "b", "b")
    top = element("CompositeState", "top", "top", wrap("CompositeState.subvertex", states))
    expression = kind("BooleanExpression", "", wrap("Expression.body", "n &gt; 0"))
    guard = element("Guard", "g", "", wrap("Guard.expression", expression))
    label = wrap("Transition.guard", guard) + wrap("Transition.trigger", reference("e"))
    arrows = transition("t0", "i", "a") + transition("t1", "a", "b", label)
    inner = wrap("StateMachine.top", top) + wrap("StateMachine.transitions", arrows)
    content = element("StateMachine", "sm", "M", inner) + element("CallEvent", "e", "open")
    return (
        f'<XMI xmi.version="{version}" xmlns:UML="org.omg.xmi.namespace.UML">'
        f"<XMI.content>{content}</XMI.content></XMI>"
    )


def spelt(prefix):
    def kind(tag, attributes, inner):
        return f"<{prefix}{tag} {attributes}>{inner}</{prefix}{tag}>"

    return (
        lambda tag, inner: kind(tag, "", inner),
        kind,
        lambda text: kind("ModelElement.name", "", text),
        lambda key: kind("ModelElement", f'xmi.idref="{key}"', ""),
    )


GRAPHWALKER = {
    "startElementId": "n0",
    "vertices": [{"id": "n0", "name": "v_a"}, {"id": "n1", "name": "v_b"}],
    "edges": [{"name": "e_open", "guard": "n > 0", "sourceVertexId": "n0", "targetVertexId": "n1"}],
}
TOOLS = {
    "papyrus.uml": uml_2(
        'guard="g"><ownedRule xmi:id="g"><specification><body>n > 0</body></specification>'
        '</ownedRule><trigger event="e"/>',
        '<packagedElement xmi:type="uml:SignalEvent" xmi:id="e" name="SignalEvent1" signal="s"/>'
        '<packagedElement xmi:type="uml:Signal" xmi:id="s" name="open"/>',
    ),
    "architect.xml": uml_2(
        '><trigger xmi:idref="e"/><guard><specification body="n > 0"/></guard>',
        '<packagedElement xmi:type="uml:Trigger" xmi:id="e" name="open"/><xmi:Extension>'
        '<element xmi:type="uml:StateMachine" xmi:id="again"/></xmi:Extension>',
    ),
    "staruml.xmi": uml_2(
        '><trigger name="open" event="e"/><trigger xmi:id="e" name="open"/>'
        '<guard specification="n > 0"/>'
    ),
    "named.xmi": uml_2('name="open [n > 0]">'),
    "argo-1.0.xmi": uml_1("1.0", *spelt("Behavioral_Elements.State_Machines.")),
    "argo-1.2.xmi": uml_1("1.2", *spelt("UML:")),
    "model.json": json.dumps({"models": [GRAPHWALKER]}),
    "styled.puml": """@startuml
        skinparam state {
          BackgroundColor red
        }
        ' a --> c : commented out
        /' a --> d
        '/
        state "a" as first <<odd>> #pink;line:red : waits, it's said
        [*] -down-> first
        b <-[#red,dashed]- first : <b>open</b>\\n[n > 0]
        note right of b
          b --> e : in a note
        end note
        @enduml""",
    "styled.mmd": """%%{init: {"theme": "dark"}}%%
        stateDiagram-v2
        direction LR
        classDef hot fill:red
        state "a" as first
        [*]-->first:::hot
        first --> b: open<br/>[n #gt; 0] %% b --> c
        note left of b
          b --> e
        end note""",
    "page.md": "# Life\n\n```mermaid\nstateDiagram\n[*] --> a\na --> b : open [n > 0]\n```\n",
}
