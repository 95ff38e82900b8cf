"""Reads activities. Those of BPEL4WS 1.1 become their like in WS-BPEL 2.0."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from registry.descriptions.files.xml import local, namespace_of, qualified, tag_of
from registry.descriptions.formats.bpel import declarations, model, vendors
from registry.descriptions.formats.bpel.catalogue import refuse
from registry.descriptions.formats.bpel.data import Copy, Form, Link, Location, Variable
from registry.descriptions.formats.bpel.declarations import (
    inbound,
    is_yes,
    listed,
    port_of,
    required,
)
from registry.descriptions.formats.bpel.model import Activity, Arm, Catch, Scope
from registry.descriptions.formats.bpel.names import Names
from registry.descriptions.formats.xsd.model import unused
from registry.descriptions.formats.xsd.nodes import XSD, Node

Common = dict[str, Any]
RENAMED = {"switch": "if", "terminate": "exit"}
COPY_ATTRIBUTES = {
    *("variable", "part", "property", "partnerLink", "endpointReference"),
    *("expression", "query", "expressionLanguage", "queryLanguage"),
}


def read_activity(node: Node, parent: Node, outer: Names) -> Activity:
    """In an extensionActivity, the vendor's element carries the name and the links."""
    kind = "extensionActivity" if vendors.is_foreign(node, parent) else node.kind
    own = vendors.unwrapped(node)
    names, common = _begin(kind, node, own, outer)
    activity = READERS[kind](node, names, common)
    activity.suppresses_join_failure = names.suppresses_join_failure
    for each in _links_of(own, parent, "source"):
        link = outer.find(Link, each, each.get("linkName"))
        activity.sources[link] = outer.held(each, "transitionCondition")
    targets = _links_of(own, parent, "target")
    activity.targets = [outer.find(Link, each, each.get("linkName")) for each in targets]
    for each in targets[:1]:
        holder = Node(next(each.element.iterancestors()), node.source)
        activity.join = outer.held(holder, "joinCondition")
    return activity


def read_root(node: Node, names: Names) -> Scope:
    return _scope(node, *_begin(node.kind, node, node, names))


def _links_of(own: Node, node: Node, kind: str) -> list[Node]:
    space = f"{{{namespace_of(tag_of(node.element))}}}"
    paths = (f"{space}{kind}", f"{space}{kind}s/{space}{kind}")
    return [Node(each, node.source) for path in paths for each in own.element.iterfind(path)]


def _begin(tag: str, node: Node, own: Node, outer: Names) -> tuple[Names, Common]:
    kind = RENAMED.get(tag, tag)
    key = _fresh(outer, own.name or f"{outer.owner}/{kind}".lstrip("/"))
    names = replace(
        outer.inner(),
        owner=key if own.name and kind != "process" else outer.owner,
        suppresses_join_failure=is_yes(own, "suppressJoinFailure", outer.suppresses_join_failure),
        exits_on_standard_fault=is_yes(own, "exitOnStandardFault", outer.exits_on_standard_fault),
    )
    common = {"id": key, "kind": kind, "name": own.name, "element": node.element}
    return names, common | {"place": node.place}


def _fresh(names: Names, wanted: str) -> str:
    key = unused(wanted, names.reading.ids)
    names.reading.ids.add(key)
    return key


def _members(node: Node, names: Names) -> list[Activity]:
    found = [read_activity(each, node, names) for each in vendors.steps_in(node, *READERS)]
    return found or refuse(node, f"<{node.kind}> holds no activity. Add one, such as <empty/>.")


def _body(node: Node, names: Names) -> Activity:
    first, *others = _members(node, names)
    if others:
        refuse(node, f"<{node.kind}> holds several activities. Put them in a <sequence>.")
    return first


def _arm(names: Names, common: Common, label: str, node: Node | None = None, **more: Any) -> Arm:
    key = _fresh(names, f"{common['id']}:{label}")
    return Arm(id=key, label=label, activity=node and _body(node, names), **more)


def _reply(node: Node, names: Names, common: Common) -> Activity:
    operation = declarations.operation_of(node, names, is_mine=True)[1]
    fault, form = node.reference("faultName"), operation.output
    if form is None:
        refuse(node, f"{operation.name} is one-way, so it takes no reply.")
    if fault:
        variable = names.variable(node, "variable")
        undeclared = fault, variable.form if variable else Form({}, fault)
        declared = (each for each in operation.faults.items() if local(each[0]) == local(fault))
        fault, form = next(declared, undeclared)
    return model.Reply(**common, port=port_of(node, names, form, "variable"), fault=fault)


def _invoke(node: Node, names: Names, common: Common) -> Activity:
    operation = declarations.operation_of(node, names, is_mine=False)[1]
    request = port_of(node, names, operation.input, "inputVariable", "request")
    output = operation.output
    response = port_of(node, names, output, "outputVariable", "response") if output else None
    invoke = model.Invoke(**common, request=request, response=response)
    if not node.children("catch", "catchAll", "compensationHandler"):
        return invoke
    around: Common = common | {"id": _fresh(names, f"{invoke.id}/scope"), "kind": "scope"}
    return _with_handlers(Scope(**around, body=invoke), node, names, common)


def _assign(node: Node, names: Names, common: Common) -> Activity:
    copies: list[Copy] = []
    extensions = []
    for each in vendors.steps_in(node, "copy", "extensionAssignOperation"):
        keys = (str(key) for end in each.children("from", "to") for key in end.element.attrib)
        strange = next((key for key in keys if key not in COPY_ATTRIBUTES and "{" not in key), "")
        if each.kind == "copy" and not (strange or vendors.is_foreign(each, node)):
            copies.append(declarations.copy_of(each, names))
        else:
            extensions.append(f"a copy with '{strange}'" if strange else vendors.name_of(each))
            names.reading.note_extension(each, extensions[-1], "It is passed over.")
    targets = [each.target.variable for each in copies if isinstance(each.target, Location)]
    validated = targets if is_yes(node, "validate") else []
    return model.Assign(**common, copies=copies, validated=validated, extensions=extensions)


def _validate(node: Node, names: Names, common: Common) -> Activity:
    variables = [names.find(Variable, node, each) for each in node.get("variables").split()]
    return model.Assign(**common, copies=[], validated=variables)


def _extension(node: Node, names: Names, common: Common) -> Activity:
    names.reading.note_extension(node, vendors.name_of(node), "It is run as an <empty>.")
    return model.Extension(**common, what=vendors.name_of(node))


def _throw(node: Node, names: Names, common: Common) -> Activity:
    fault = _fault_name(node) or refuse(node, "<throw> needs a faultName.")
    return model.Throw(**common, fault=fault, variable=names.variable(node, "faultVariable"))


def _fault_name(node: Node) -> str:
    return node.reference("faultName").replace(model.BPEL_11, model.BPEL)


def _flow(node: Node, names: Names, common: Common) -> Activity:
    links = [names.declare(Link(each.name)) for each in listed(node, "link")]
    return model.Flow(**common, links=links, members=_members(node, names))


def _if(node: Node, names: Names, common: Common) -> Activity:
    tested = [node] * (node.kind == "if") + node.children("elseif", "case")
    arms = []
    for n, each in enumerate(tested):
        label = f"case {n + 1}" if each.kind == "case" else f"elseif {n}" if n else "then"
        arms.append(_arm(names, common, label, each, condition=required(each, names, "condition")))
    arms.append(_arm(names, common, "else", node.child("else", "otherwise")))
    return model.Choice(**common, options=arms)


def _pick(node: Node, names: Names, common: Common) -> Activity:
    arms = []
    for each in node.children("onMessage"):
        port = inbound(each, names, is_yes(node, "createInstance"))
        arms.append(_arm(names, common, port.operation.name, each, port=port))
    if not arms:
        refuse(node, "<pick> needs an <onMessage>.")
    return model.Choice(**common, options=arms + _alarms(node, names, common))


def _alarms(node: Node, names: Names, common: Common) -> list[Arm]:
    timers = ((each, declarations.timer_of(each, names)) for each in node.children("onAlarm"))
    return [_arm(names, common, "alarm", each, timer=timer) for each, timer in timers]


def _rounds(node: Node, names: Names, common: Common) -> Common:
    arms = {label: _arm(names, common, label) for label in ("again", "leave")}
    return common | arms | {"body": _body(node, names)}


def _while(node: Node, names: Names, common: Common) -> Activity:
    return model.While(**_rounds(node, names, common), condition=required(node, names, "condition"))


def _for_each(node: Node, names: Names, common: Common) -> Activity:
    first, last = (required(node, names, f"{end}CounterValue") for end in ("start", "final"))
    completion = node.child("completionCondition")
    branches = completion and completion.child("branches")
    enough = completion and names.held(completion, "branches")
    if not node.child("scope"):
        refuse(node, "<forEach> needs a <scope>.")
    kind = names.reading.catalogue.kind("counter", "", qualified(XSD, "unsignedInt"))
    counter = names.declare(Variable(node.get("counterName"), Form({"": kind})))
    return model.ForEach(
        **_rounds(node, names, common),
        counter=counter,
        first=first,
        last=last,
        is_parallel=is_yes(node, "parallel"),
        enough=enough,
        counts_only_successes=bool(branches and is_yes(branches, "successfulBranchesOnly")),
    )


def _scope(node: Node, names: Names, common: Common) -> Scope:
    declared, initial = declarations.declare_all(node, names)
    scope = Scope(**common, body=_body(node, names), declared=declared, initial=initial)
    scope.is_isolated = is_yes(node, "isolated") or is_yes(node, "variableAccessSerializable")
    for handlers in node.children("eventHandlers"):
        scope.events += [
            _event(e, names, common) for e in handlers.children("onEvent", "onMessage")
        ]
        scope.events += _alarms(handlers, names, common)
    return _with_handlers(scope, node, names, common)


def _with_handlers(scope: Scope, node: Node, names: Names, common: Common) -> Scope:
    catches = (node.child("faultHandlers") or node).children("catch", "catchAll")
    scope.catches = [_catch(each, names.inner(), common) for each in catches]
    if handler := node.child("compensationHandler"):
        scope.compensation = _arm(names, common, "compensation", handler)
    if handler := node.child("terminationHandler"):
        scope.termination = _arm(names, common, "termination", handler)
    scope.exits_on_standard_fault = names.exits_on_standard_fault
    return scope


def _catch(node: Node, names: Names, common: Common) -> Catch:
    fault, name = _fault_name(node), node.get("faultVariable")
    if declares := bool(name and (node.get("faultMessageType") or node.get("faultElement"))):
        names.declare(Variable(name, declarations.form_of(node, names, name, "fault")))
    arm = _arm(names, common, f"catch {local(fault) or name or 'all'}", node)
    variable = names.variable(node, "faultVariable")
    return Catch(**vars(arm), fault=fault, variable=variable, declares=declares)


def _event(node: Node, outer: Names, common: Common) -> Arm:
    """An onEvent's variables are its scope's, and that scope's names hold for the onEvent too."""
    label, names = f"on {node.get('operation')}", outer.inner()
    if node.kind == "onMessage":
        return _arm(names, common, label, node, port=inbound(node, names, False))
    form = declarations.operation_of(node, names, is_mine=True)[1].input
    own = [Variable(name, declarations.form_of(node, names, name)) for name in _received(node)]
    parts = (each for each in listed(node, "fromPart") if each.get("part") in form.parts)
    own += [Variable(e.get("toVariable"), Form({"": form.parts[e.get("part")]})) for e in parts]
    arm = _arm(_knowing(names, own), common, label, node)
    if not isinstance(arm.activity, Scope):
        refuse(node, "<onEvent> needs a <scope>.")
    arm.port = inbound(node, _knowing(names, arm.activity.declared), False)
    arm.activity.declared += [*own, model.DEFAULT_EXCHANGE]
    return arm


def _received(event: Node) -> list[str]:
    return [event.get("variable")] if event.get("variable") else []


def _knowing(names: Names, declared: list[Any]) -> Names:
    for each in declared:
        names.declare(each)
    return names


def _plain(_node: Node, _names: Names, common: Common) -> Activity:
    return Activity(**common)


def _compensate(node: Node, _names: Names, common: Common) -> Activity:
    return model.Compensate(**common, target=node.get("target") or node.get("scope"))


READERS: dict[str, Callable[[Node, Names, Common], Activity]] = {
    "receive": lambda node, names, common: model.Receive(
        **common, port=inbound(node, names, is_yes(node, "createInstance"))
    ),
    "wait": lambda node, names, common: model.Wait(
        **common, timer=declarations.timer_of(node, names)
    ),
    "sequence": lambda node, names, common: model.Sequence(**common, members=_members(node, names)),
    "reply": _reply,
    "invoke": _invoke,
    "assign": _assign,
    "validate": _validate,
    "throw": _throw,
    "flow": _flow,
    "pick": _pick,
    "forEach": _for_each,
    "scope": _scope,
    "extensionActivity": _extension,
    **dict.fromkeys(("if", "switch"), _if),
    **dict.fromkeys(("while", "repeatUntil"), _while),
    **dict.fromkeys(("compensate", "compensateScope"), _compensate),
    **dict.fromkeys(("empty", "exit", "terminate", "rethrow"), _plain),
}
