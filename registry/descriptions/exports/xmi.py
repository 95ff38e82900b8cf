"""Writes a protocol as a UML protocol state machine, in the XMI of Eclipse UML2 and Papyrus."""

from itertools import count

from lxml import etree

from registry.descriptions.exports.documents import dump
from registry.descriptions.exports.labels import lettering
from registry.descriptions.exports.native import protocol_extras
from registry.descriptions.expressions.operators import show
from registry.descriptions.files.xml import Element
from registry.descriptions.model.protocol import Edge, Protocol
from registry.descriptions.problems import SpecificationError
from registry.descriptions.values.shapes import Value

XMI = "http://www.omg.org/spec/XMI/20131001"
UML = "http://www.eclipse.org/uml2/5.0.0/UML"


def xmi(protocol: Protocol) -> str:
    try:
        model = _Writer(protocol).write()
    except ValueError as error:
        message = "a name holds a control character, which XML cannot. Export it as YAML."
        raise SpecificationError.at(protocol.place, message) from error
    return etree.tostring(model, encoding="UTF-8", xml_declaration=True, pretty_print=True).decode()


class _Writer:
    def __init__(self, protocol: Protocol) -> None:
        self.protocol, self._numbers = protocol, count(1)
        own = {f"{{{XMI}}}version": "20131001", f"{{{XMI}}}id": "_0", "name": protocol.name}
        self.model = etree.Element(f"{{{UML}}}Model", own, nsmap={"xmi": XMI, "uml": UML})
        self.interface = self._add(self.model, "packagedElement", "Interface", name=protocol.name)
        self._events: dict[str, str] = {}

    def write(self) -> Element:
        protocol, extras = self.protocol, protocol_extras(self.protocol)
        if all(n.isidentifier() and _is_literal(v) for n, v in protocol.variables.items()):
            for name, value in extras.pop("variables", {}).items():
                attribute = self._add(self.interface, "ownedAttribute", "Property", name=name)
                self._text(attribute, "defaultValue", "OpaqueExpression", show(value))
        machine = self._add(self.interface, "protocol", "ProtocolStateMachine", name=protocol.name)
        if extras:
            self._text(machine, "ownedComment", "Comment", dump({"audition": extras}))
        region = self._add(machine, "region", "Region")
        start = _id(self._add(region, "subvertex", "Pseudostate"))
        states = {s: _id(self._add(region, "subvertex", "State", name=s)) for s in protocol.states}
        self._arrow(region, start, states[protocol.initial])
        for edge in protocol.edges:
            self._fill(self._arrow(region, states[edge.source], states[edge.target]), edge)
        if protocol.final:
            end = _id(self._add(region, "subvertex", "FinalState"))
            for state in protocol.final:
                self._arrow(region, states[state], end)
        return self.model

    def _arrow(self, region: Element, source: str, target: str) -> Element:
        return self._add(region, "transition", "ProtocolTransition", source=source, target=target)

    def _fill(self, arrow: Element, edge: Edge) -> None:
        label = lettering(edge.transition, with_self=True)
        if not edge.transition.to:
            arrow.set("kind", "internal")
        if label.tags:
            self._text(arrow, "ownedComment", "Comment", label.tags)
        # UML gives a protocol transition no effect, so each new value is a postcondition.
        posts = [f"({label.post})"] if label.post else []
        posts += [f"self.{name} = ({value})" for name, value in label.changes.items()]
        for role, text in (("preCondition", label.guard), ("postCondition", " and ".join(posts))):
            if text:
                rule = self._add(arrow, "ownedRule", "Constraint")
                self._text(rule, "specification", "OpaqueExpression", text)
                arrow.set(role, _id(rule))
        if guard := arrow.get("preCondition"):
            arrow.set("guard", guard)
        self._add(arrow, "trigger", "Trigger", event=self._event(edge.transition.call, label.event))

    def _event(self, call: str | None, wait: str) -> str:
        if (key := call or wait) not in self._events:
            if call:
                operation = _id(self._add(self.interface, "ownedOperation", "Operation", name=call))
                event = self._add(self.model, "packagedElement", "CallEvent", operation=operation)
            else:
                event = self._add(self.model, "packagedElement", "TimeEvent", isRelative="true")
                when = self._add(event, "when", "TimeExpression")
                self._add(when, "expr", "LiteralString", value=wait.removeprefix("after(")[:-1])
            self._events[key] = _id(event)
        return self._events[key]

    def _text(self, parent: Element, role: str, kind: str, text: str) -> None:
        element = self._add(parent, role, kind)
        if kind == "OpaqueExpression":
            etree.SubElement(element, "language").text = "OCL"
        etree.SubElement(element, "body").text = text

    def _add(self, parent: Element, role: str, kind: str, **values: str) -> Element:
        own = {f"{{{XMI}}}type": f"uml:{kind}", f"{{{XMI}}}id": f"_{next(self._numbers)}"}
        return etree.SubElement(parent, role, own | values)


def _id(element: Element) -> str:
    return element.get(f"{{{XMI}}}id", "")


def _is_literal(value: Value) -> bool:
    return all(map(_is_literal, value)) if isinstance(value, list) else not isinstance(value, dict)
