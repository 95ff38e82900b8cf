"""Reads the state machines of a UML 1 or UML 2 model."""

from dataclasses import replace
from itertools import chain
from pathlib import PurePosixPath

from registry.descriptions.files.documents import plain_value
from registry.descriptions.files.xml import Element
from registry.descriptions.formats.drawings.chart import Arrow, Chart, Kind, Label, Region, Vertex
from registry.descriptions.formats.drawings.labels import folded, read_label, read_notes
from registry.descriptions.formats.drawings.xmi_elements import Model, definitions, name_of, type_of
from registry.descriptions.formats.drawings.xmi_rules import loose_rules
from registry.descriptions.problems import Place, Problem

# Eclipse leaves out a type that the property implies, as an interface's `protocol` does.
PROTOCOLS = ("ProtocolStateMachine", "protocol")
MACHINES = ("StateMachine", *PROTOCOLS)
CLASSIFIERS = ("Interface", "Class", "Component")
TRANSITIONS = ("Transition", "ProtocolTransition")
UNNAMED = "unnamed event"
UNNAMED_ACTIVITY = "unnamed activity"
SUBSTATES = ("subvertex", "substate")
PSEUDOSTATES: dict[str, Kind] = {
    "": "initial",
    "initial": "initial",
    "final": "final",
    "choice": "choice",
    "branch": "choice",
    "fork": "fork",
    "join": "join",
    "shallowhistory": "history",
    "deephistory": "deep history",
}


def read_xmi(file: str, root: Element) -> list[Chart]:
    model = Model(root)
    machines = [each for each in (root, *definitions(root)) if _is_machine(each)]
    rules = loose_rules(model) if machines else {}
    charts = [_Reader(file, model, each, rules).read() for each in machines]
    for chart, machine in zip(charts, machines, strict=True):
        chart.incidental = len(machines) > 1 and type_of(machine) not in PROTOCOLS
    return charts


def _is_machine(element: Element) -> bool:
    if type_of(element) == "ActivityModel":  # where Enterprise Architect's XMI 1.1 keeps states
        return any(type_of(each) == "SimpleState" for each in definitions(element))
    return type_of(element) in MACHINES and (type_of(element) != "protocol" or len(element) > 0)


class _Reader:
    def __init__(
        self, file: str, model: Model, machine: Element, rules: dict[Element | None, list[str]]
    ) -> None:
        self.file, self.model, self.machine, self.rules = file, model, machine, rules
        name = model.value(machine, "name") or PurePosixPath(file).stem
        self.chart = Chart(name, self._place(machine))
        self.vertices: dict[Element | None, Vertex] = {}

    def read(self) -> Chart:
        model, chart = self.model, self.chart
        top = model.one(self.machine, "top")
        self._fill(chart.root, self.machine if top is None else top)
        for element in definitions(self.machine, without=MACHINES):
            is_untyped = not model.is_old and type_of(element) == "transition"
            if type_of(element) in TRANSITIONS or is_untyped:
                chart.arrows.append(self._arrow(element))
                chart.check_size(len(chart.arrows) + len(self.vertices))
        if model.has(self.machine, "extendedStateMachine", "redefinedBehavior"):
            message = "this state machine extends another. Draw what it inherits inside it."
            chart.doubts.append(Problem(chart.place, message))
        chart.root.invariants += self.rules.get(self.machine, [])
        for comment in model.all(self.machine, "ownedComment"):
            chart.notes = chart.notes or read_notes(self._place(comment), model.text(comment))
        self._read_attributes()
        return chart

    def _place(self, element: Element) -> Place:
        return Place(self.file, element.sourceline)

    def _fill(self, owner: Vertex, element: Element) -> None:
        model = self.model
        holders = model.all(element, "region")
        if model.has(element, *SUBSTATES):
            is_split = model.value(element, "isConcurrent") == "true"
            inner = model.all(element, *SUBSTATES)
            is_split = is_split and all(model.has(each, *SUBSTATES) for each in inner)
            holders = inner if is_split else [element]
        for holder in holders:
            if members := model.all(holder, *SUBSTATES):
                region = owner.new_region()
                if holder is not element:
                    self.vertices.setdefault(holder, owner)  # in UML 1 an arrow may end at a region
                    owner.invariants += self.rules.get(holder, [])
                for member in members:
                    self._add(member, region)
        for point in model.all(element, "connectionPoint", "connection"):
            self._add(point, owner.regions[0] if owner.regions else owner.region, "junction")

    def _add(self, element: Element, region: Region | None, kind: Kind | None = None) -> None:
        if element in self.vertices or region is None:
            return
        model = self.model
        vertex = Vertex(
            model.value(element, "name"), kind or self._kind(element), self._place(element)
        )
        vertex.move_to(region)
        self.vertices[element] = vertex
        self.chart.check_size(len(self.vertices))
        vertex.on_entry = self._actions(element, "entry", "doActivity")
        vertex.on_exit = self._actions(element, "exit")
        vertex.invariants = list(self._conditions(element, "stateInvariant"))
        vertex.invariants += self.rules.get(element, [])
        if model.has(element, "submachine"):
            vertex.doubts.append("it stands for another state machine. Draw that one inside it.")
        if model.has(element, "deferrableTrigger", "deferrableEvent"):
            vertex.doubts.append("it defers events. Draw a transition for each instead.")
        if model.value(element, "kind") == "terminate":
            vertex.kind = "terminate"
        self._fill(vertex, element)

    def _kind(self, element: Element) -> Kind:
        match type_of(element).lower():
            case "finalstate":
                return "final"
            case "pseudostate":
                word = self.model.value(element, "kind").lower().removeprefix("pk_")
                return PSEUDOSTATES.get(word, "junction")
            case "synchstate" | "stubstate" | "connectionpointreference":
                return "junction"
        return "state"

    def _actions(self, element: Element, *names: str) -> list[str]:
        model = self.model
        actions = model.all(element, *names)
        steps = (step for each in actions for step in model.all(each, "action") or [each])
        texts = ((model.text(each) or model.value(each, "name"), each) for each in steps)
        return [text or (UNNAMED_ACTIVITY if model.has(e, "node") else "") for text, e in texts]

    def _conditions(self, element: Element, *names: str) -> tuple[str, ...]:
        """One that the file names but does not spell out must not vanish."""
        model = self.model
        rules = model.all(element, *names)
        texts = [model.text(each) or model.value(each, "name") or "?" for each in rules]
        lost = (element.get(name, "") for name in names if not model.all(element, name))
        return tuple(dict.fromkeys(filter(None, chain(texts, lost))))

    def _arrow(self, element: Element) -> Arrow:
        model = self.model
        source, target = (self.vertices.get(model.one(element, e)) for e in ("source", "target"))
        arrow = Arrow(self._place(element), source, target, rules=(*self.rules.get(element, ()),))
        holder = element.getparent()
        if holder is not None and name_of(holder).startswith("internalTransition"):
            arrow.source = arrow.target = self.vertices.get(holder.getparent())
            arrow.kind = "internal"
        elif (kind := model.value(element, "kind")) in ("internal", "local"):
            arrow.kind = "local" if kind == "local" or source is not target else "internal"
        named = read_label(model.value(element, "name"))
        labels = [self._with_name(each, named, element) for each in self._triggers(element)]
        if not (labels := [each for each in labels if each.event != UNNAMED or not named.event]):
            labels = [named]
            arrow.tentative = not (source and source.is_state and target and target.kind != "join")
        comments = (read_label(model.text(each)) for each in model.all(element, "ownedComment"))
        tags = next((each.tags for each in comments if each.tags), None)
        whole = (self._completed(replace(each, tags=tags or each.tags), element) for each in labels)
        arrow.labels = tuple({each.text: each for each in whole}.values())
        return arrow

    def _triggers(self, transition: Element) -> list[Label]:
        model = self.model
        labels = [self._trigger(each) for each in model.all(transition, "trigger")]
        labels = labels or [self._call(each) for each in model.all(transition, "referred")]
        is_lost = not labels and model.has(transition, "trigger", "referred")
        return [Label(UNNAMED, UNNAMED)] if is_lost else labels

    def _with_name(self, label: Label, named: Label, transition: Element) -> Label:
        """What is typed into the name, as in `read [n > 0]`, counts if it is said nowhere else."""
        if named.event and folded(named.event.partition("(")[0]) != folded(label.event):
            return label
        if not self.model.has(transition, "guard", "preCondition"):
            label = replace(label, guards=(*label.guards, *named.guards))
        if not self.model.has(transition, "effect", "postCondition"):
            posts = (*label.posts, *named.posts)
            label = replace(label, posts=posts, effect=label.effect or named.effect)
        return replace(label, tags=label.tags or named.tags)

    def _call(self, operation: Element) -> Label:
        guards, posts = (self._conditions(operation, f"{e}condition") for e in ("pre", "post"))
        return Label("", self.model.value(operation, "name") or "?", guards, posts)

    def _trigger(self, trigger: Element) -> Label:
        model = self.model
        event = model.one(trigger, "event")
        event = trigger if event is None else event
        operation = model.one(event, "operation")
        if operation is not None and operation.get("href") is None:
            return self._call(operation)
        if type_of(event) in ("TimeEvent", "ChangeEvent") and (text := model.text(event)):
            is_wait = model.is_old or model.value(event, "isRelative") == "true"
            word = "when" if type_of(event) == "ChangeEvent" else "after" if is_wait else "at"
            return Label("", text if text.startswith(word) else f"{word} {text}")
        names = [model.value(each, "name") for each in (model.one(event, "signal"), event, trigger)]
        telling = (name for name in names if not name.startswith((type_of(event), "Trigger")))
        return read_label(next(filter(None, chain(telling, names)), UNNAMED))

    def _completed(self, label: Label, element: Element) -> Label:
        guards = (*label.guards, *self._conditions(element, "guard", "preCondition"))
        posts = (*label.posts, *self._conditions(element, "postCondition"))
        effect = "\n".join(filter(None, [label.effect, *self._actions(element, "effect")]))
        text = " ".join([label.event, *(f"[{each}]" for each in guards)]).strip()
        return Label(text, label.event, guards, posts, effect, label.tags)

    def _read_attributes(self) -> None:
        model, chart = self.model, self.chart
        around = (each for each in self.machine.iterancestors() if type_of(each) in CLASSIFIERS)
        called = (
            operation.getparent()
            for each in definitions(self.machine)
            if name_of(each) == "trigger"
            and (operation := model.one(model.one(each, "event"), "operation")) is not None
        )
        owners = [self.machine, model.one(self.machine, "context"), next(around, None), *called]
        for owner in dict.fromkeys(each for each in owners if each is not None):
            for each in model.all(owner, "ownedAttribute", "feature"):
                name = model.value(each, "name")
                if name.isidentifier() and type_of(each) not in ("Operation", "Method", "Port"):
                    chart.attributes.append(name)
                    self._read_default(name, each)

    def _read_default(self, name: str, attribute: Element) -> None:
        model = self.model
        default = model.one(attribute, "defaultValue", "initialValue")
        literal = model.value(model.one(default, "instance"), "name")
        text = model.text(default) or model.value(attribute, "default")
        if literal or (default is not None and type_of(default) == "LiteralNull"):
            self.chart.variables[name] = literal or None
        elif default is not None and type_of(default) == "LiteralString":
            # Many tools write every default as a string.
            value = plain_value(text) if text else ""
            self.chart.variables[name] = value.strip("'\"") if isinstance(value, str) else value
        elif text:
            self.chart.defaults[name] = text
