"""Rewrites a process so that chosen invokes and receives give fixed values, and need no partner."""

import re
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field

from lxml import etree

from certification.engine.bindings.soap.markup import quoted
from certification.engine.bindings.soap.requests import DECLARATION
from certification.engine.processes.cases.judging import played
from certification.engine.processes.cases.model import Case
from certification.engine.processes.harness import declared_fault
from certification.engine.processes.messages import flaw_in, overlaid, to_xml, usual
from certification.engine.processes.partners import Partners
from certification.engine.processes.running.evaluating import manifestation
from certification.engine.processes.running.trees import Message, text_of
from registry.descriptions.files.xml import Element, local, namespace_of, qualified, tag_of
from registry.descriptions.formats.bpel.data import CorrelationSet, Form, Variable
from registry.descriptions.formats.bpel.model import (
    Activity,
    Invoke,
    Port,
    Process,
    Receive,
    Reply,
    receiving,
)
from registry.descriptions.formats.xsd.model import unused
from registry.descriptions.problems import SpecificationError, did_you_mean
from registry.descriptions.values.shapes import Fields

STANDARD_ATTRIBUTES = ("name", "suppressJoinFailure", "joinCondition")
STANDARD_ELEMENTS = ("documentation", "targets", "sources", "target", "source")
MARK = "\ue000"
XMLNS_MARK = "audition.isolation.xmlns."
FAULT_VARIABLE = "isolatedFault"


@dataclass(frozen=True)
class StandIn:
    """`values` are laid over the usual message, unless they are `whole`."""

    values: Fields = field(default_factory=dict)
    fault: str = ""
    is_whole: bool = False


def stand_ins_of(case: Case, process: Process) -> dict[str, StandIn]:
    """For each invoke, the first answer that a case gives it."""
    given = played(case, Partners(process)).answers
    return {key: StandIn(e.values, e.fault, bool(e.values)) for key, e in given.items()}


def isolate(process: Process, stand_ins: Mapping[str, StandIn]) -> str:
    """The process as BPEL of its own version, which imports the same files."""
    known = [key for key, each in process.activities.items() if isinstance(each, Invoke | Receive)]
    for key in stand_ins:
        if key not in known:
            hint = did_you_mean(key, known)
            raise SpecificationError.at(None, f"There is no invoke or receive '{key}'.{hint}")
    rewriter = _Rewriter(process)
    for key, stand_in in stand_ins.items():
        rewriter.replace(process.activities[key], stand_in)
    return rewriter.finish()


class _Rewriter:
    def __init__(self, process: Process) -> None:
        self._process, original = process, process.root.element
        self._root = deepcopy(original)
        self._twins = dict(zip(original.iter(), self._root.iter(), strict=True))
        self._space, self._is_old = namespace_of(tag_of(original)), process.version == "1.1"
        self._orphans: set[CorrelationSet] = set()
        self._replaced: set[Activity] = set()
        self._prefixes: dict[str, str] = {}
        self._literals: list[tuple[Element, Element]] = []

    def replace(self, activity: Activity, stand_in: StandIn) -> None:
        old = self._twins[activity.element]
        if isinstance(activity, Invoke):
            self._drop(activity, activity.request, activity.response)
            new = _indented(self._answering(activity, stand_in), old)
            self._swap(old, self._with_handlers(old, new))
            return
        assert isinstance(activity, Receive)
        new = _indented(self._assigning(activity, activity.port, stand_in), old)
        if activity.port.starts:  # a process must begin with a message, whose values then give way
            self._swap(old, both := self._element("sequence"))
            both.extend([old, new])
            old.tail = None
        else:
            self._drop(activity, activity.port)
            self._swap(old, new)

    def finish(self) -> str:
        self._drop_replies()
        self._adopt_orphans()
        self._mark_lost_prefixes()
        # Done on the text, since lxml merges prefixes for one namespace, and would let an
        # unqualified name fall into BPEL's default namespace.
        for number, (holder, _) in enumerate(self._literals):
            holder.text = f"{MARK}{number}{MARK}"
        declarations = "".join(f" xmlns:{p}={quoted(space)}" for space, p in self._prefixes.items())
        text = _markup(self._root, declarations).replace(XMLNS_MARK, "xmlns:")
        for number, (_, value) in enumerate(self._literals):
            text = text.replace(f"{MARK}{number}{MARK}", _markup(value, ' xmlns=""'))
        return f"{DECLARATION}{text}\n"

    def _element(self, kind: str, parent: Element | None = None, **attributes: str) -> Element:
        tag = qualified(self._space, kind)
        return (
            etree.Element(tag, attributes)
            if parent is None
            else etree.SubElement(parent, tag, attributes)
        )

    def _name(self, name: str) -> str:
        """With a prefix that `finish` declares."""
        if not (space := namespace_of(name)):
            return name
        fresh = unused("isolated", {*filter(None, self._root.nsmap), *self._prefixes.values()})
        return f"{self._prefixes.setdefault(space, fresh)}:{local(name)}"

    def _swap(self, old: Element, new: Element) -> None:
        """The new one takes over the name and the links."""
        for key in (each for each in STANDARD_ATTRIBUTES if each in old.attrib):
            new.set(key, old.attrib.pop(key))
        new[:0] = [each for each in old if local(tag_of(each)) in STANDARD_ELEMENTS]
        new.tail = old.tail
        next(old.iterancestors()).replace(old, new)

    def _answering(self, invoke: Invoke, stand_in: StandIn) -> Element:
        if not stand_in.fault:
            return self._assigning(invoke, invoke.response, stand_in)
        name, form = declared_fault(invoke.request.operation, stand_in.fault)
        throw = self._element("throw", faultName=self._name(name))
        if form is None or not form.parts:
            return throw
        scope = self._element("scope")
        variables = self._element("variables", scope)
        self._element(
            "variable", variables, name=FAULT_VARIABLE, messageType=self._name(form.message)
        )
        throw.set("faultVariable", FAULT_VARIABLE)
        targets = dict.fromkeys(form.parts, Variable(FAULT_VARIABLE, form))
        assign = self._copies(targets, _message(invoke, form, stand_in))
        self._element("sequence", scope).extend([assign, throw])
        return scope

    def _assigning(self, activity: Activity, port: Port | None, stand_in: StandIn) -> Element:
        if port is None:
            return self._element("empty")
        targets = dict.fromkeys(port.form.parts, port.variable) if port.variable else port.parts
        return self._copies(targets, _message(activity, port.form, stand_in))

    def _copies(self, targets: Mapping[str, Variable], message: Message) -> Element:
        assign = self._element("assign" if targets else "empty")
        for part, variable in targets.items():
            copy, value = self._element("copy", assign), message[part].element
            holder = self._element("from", copy)
            holder = holder if self._is_old else self._element("literal", holder)
            target = self._element("to", copy, variable=variable.name)
            target.attrib.update({"part": part} if variable.form.message else {})
            if manifestation(variable.form.parts[target.get("part", "")]) == "nodes":
                self._literals.append((holder, value))
            else:
                holder.text = text_of(value)
        return assign

    def _with_handlers(self, old: Element, new: Element) -> Element:
        """An invoke's own handlers stay, on the scope that the standard says they stand for."""
        catches = [each for each in old if local(tag_of(each)) in ("catch", "catchAll")]
        undoing = [each for each in old if local(tag_of(each)) == "compensationHandler"]
        if not (catches or undoing):
            return new
        scope = self._element("scope")
        if catches:
            self._element("faultHandlers", scope).extend(catches)
        scope.extend([*undoing, new])
        return scope

    def _mark_lost_prefixes(self) -> None:
        """What is moved loses the prefixes that only its values and expressions use."""
        originals = {twin: each for each, twin in self._twins.items()}
        pending: list[tuple[Element, dict[str | None, str]]] = [(self._root, {})]
        for element, restored in pending:  # which grows meanwhile
            known = element.nsmap | restored
            wanted = originals[element].nsmap if element in originals else {}
            lost = {key: space for key, space in wanted.items() if key and known.get(key) != space}
            inherited = next(element.iterancestors(), element).nsmap
            own = {key for key, space in element.nsmap.items() if inherited.get(key) != space}
            element.attrib.update({XMLNS_MARK + key: lost[key] for key in lost if key not in own})
            pending += [(child, restored | lost) for child in element]

    def _drop(self, activity: Activity, *ports: Port | None) -> None:
        self._replaced.add(activity)
        correlations = (each for port in ports if port for each in port.correlations)
        self._orphans.update(each.set for each in correlations if each.initiate != "no")

    def _drop_replies(self) -> None:
        """A reply goes with the receive that comes last before it, if that one was replaced."""
        askers: dict[tuple[str, str], Activity] = {}
        for each in self._process.activities.values():
            askers |= {(port.name, port.exchange.name): each for port in receiving(each)}
            if (
                isinstance(each, Reply)
                and askers.get((each.port.name, each.port.exchange.name)) in self._replaced
            ):
                self._swap(self._twins[each.element], self._element("empty"))

    def _adopt_orphans(self) -> None:
        """A set that a replaced activity initiated is now initiated by its next user."""
        names = {each.name for each in self._orphans}
        for each in self._root.iter(qualified(self._space, "correlation")):
            if each.get("set") in names and each.get("initiate", "no") == "no":
                each.set("initiate", "yes" if self._is_old else "join")
                names -= {each.get("set", "")} if self._is_old else set()


def _indented(new: Element, old: Element) -> Element:
    etree.indent(new, level=len(list(old.iterancestors())))
    return new


def _markup(element: Element, attributes: str) -> str:
    text = etree.tostring(element, encoding=str)
    return re.sub(r"^<[^\s/>]+", lambda start: start[0] + attributes, text)


def _message(activity: Activity, form: Form, stand_in: StandIn) -> Message:
    values = stand_in.values if stand_in.is_whole else overlaid(usual(form), stand_in.values)
    if flaw := flaw_in(form, values):
        raise SpecificationError.at(None, f"The values for {activity.id} break the schema: {flaw}.")
    return to_xml(form, values)
