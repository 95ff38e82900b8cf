"""Reads what activities are made of: declarations, copies, messages and timers."""

from dataclasses import replace

from registry.descriptions.formats.bpel.catalogue import refuse
from registry.descriptions.formats.bpel.data import (
    Copy,
    CorrelationSet,
    Declaration,
    Endpoint,
    Exchange,
    Expression,
    Form,
    Literal,
    Location,
    PartnerLink,
    PortOperation,
    Variable,
)
from registry.descriptions.formats.bpel.model import Correlation, Port, Timer
from registry.descriptions.formats.bpel.names import Names, own_text
from registry.descriptions.formats.bpel.xpath import Syntax
from registry.descriptions.formats.xsd.nodes import Node
from registry.descriptions.problems import did_you_mean

DIRECTIONS = {"out": "request", "in": "response", "out-in": "request-response"}


def is_yes(node: Node, attribute: str, otherwise: bool = False) -> bool:
    return node.get(attribute) == "yes" if node.get(attribute) else otherwise


def listed(node: Node, kind: str) -> list[Node]:
    """The children of a kind, inside their plural or, as BPEL4WS 1.1 has links, without it."""
    return [each for held in (node, *node.children(f"{kind}s")) for each in held.children(kind)]


def required(node: Node, names: Names, name: str) -> Expression:
    return names.held(node, name) or refuse(node, f"<{node.kind}> needs a <{name}>.")


def declare_all(node: Node, names: Names) -> tuple[list[Declaration], list[Copy]]:
    """What a scope declares, and the copies that give its variables their first values."""
    catalogue, initial = names.reading.catalogue, []
    found: list[Declaration] = []
    for each in listed(node, "partnerLink"):
        roles = catalogue.role(each, "myRole"), catalogue.role(each, "partnerRole")
        link = PartnerLink(each.name, *roles, is_yes(each, "initializePartnerRole", True))
        names.reading.links.append(link)
        found.append(names.declare(link))
    found += [names.declare(Exchange(each.name)) for each in listed(node, "messageExchange")]
    for each in listed(node, "correlationSet"):
        properties = [names.property(each, text) for text in each.get("properties").split()]
        found.append(names.declare(CorrelationSet(each.name, properties)))
    for each in listed(node, "variable"):
        source = _source(given, names) if (given := each.child("from")) else None
        found.append(names.declare(Variable(each.name, form_of(each, names, each.name))))
        initial += [Copy(source, names.location(each, each.name))] if source else []
    return found, initial


def form_of(node: Node, names: Names, name: str, prefix: str = "") -> Form:
    message, element = (
        ("faultMessageType", "faultElement") if prefix else ("messageType", "element")
    )
    catalogue = names.reading.catalogue
    if node.get(message):
        return catalogue.message(node, message)
    if not (node.get(element) or node.get("type")):
        refuse(node, f"'{name}' needs a type. Give it a {message} or another.")
    key = ("element", node.reference(element)) if node.get(element) else None
    if defect := catalogue.types.references.defect(node, key or ("type", node.reference("type"))):
        names.reading.warnings.append(defect)
    try:
        node.element.makeelement(name)
    except ValueError:
        refuse(node, f"'{name}' is no XML name. Rename the variable.")
    return Form({"": catalogue.kind(name, node.reference(element), node.reference("type"))})


def copy_of(node: Node, names: Names) -> Copy:
    source, target = node.child("from"), node.child("to")
    if source is None or target is None:
        refuse(node, "a <copy> needs a <from> and a <to>.")
    options = is_yes(node, "keepSrcElementName"), is_yes(node, "ignoreMissingFromData")
    return Copy(_source(source, names), _target(target, names), *options)


def _source(node: Node, names: Names) -> Location | Expression | Literal | Endpoint:
    if node.get("partnerLink"):
        link = names.find(PartnerLink, node, node.get("partnerLink"))
        return Endpoint(link, node.get("endpointReference") == "myRole")
    if node.get("variable"):
        return _location(node, names)
    if holder := node.child("literal") or (names.reading.is_old and not node.get("expression")):
        element = holder.element if isinstance(holder, Node) else node.element
        return Literal(element[0] if len(element) else element.text or "")
    found = names.expression(node, node.get("expression") or own_text(node))
    # Copied as it stands, a long number loses no digits on its way through XPath.
    return found.tree.value if found.tree.op == "reference" else found


def _target(node: Node, names: Names) -> Location | Endpoint:
    if node.get("partnerLink"):
        return Endpoint(names.find(PartnerLink, node, node.get("partnerLink")))
    if node.get("variable"):
        return _location(node, names)
    found = names.expression(node, own_text(node))
    head, *steps = found.tree.args if found.tree.op == "path" else [found.tree]
    if not isinstance(place := head.value, Location) or (steps and place.query):
        refuse(node, found.error or f"'{found.text}' must start with a variable, to be copied to.")
    query = replace(found, tree=Syntax("path", (Syntax("context"), *steps)))
    return replace(place, query=query) if steps else place


def _location(node: Node, names: Names) -> Location:
    if node.get("property"):
        return names.property_of(node, node.get("variable"), node.get("property"))
    place = names.location(node, node.get("variable"), node.get("part"))
    if place.part is not None:
        place.query = names.query(node, place.part, place.kind.tag)
    elif node.child("query") or node.get("query"):
        refuse(node, f"{place} is a message, so a query needs a part. Name one.")
    return place


def operation_of(node: Node, names: Names, is_mine: bool) -> tuple[PartnerLink, PortOperation]:
    link, name = names.find(PartnerLink, node, node.get("partnerLink")), node.get("operation")
    if (port_type := link.mine if is_mine else link.partner) is None:
        refuse(node, f"'{link.name}' needs a {'myRole' if is_mine else 'partnerRole'} for this.")
    if name not in port_type.operations:
        hint = did_you_mean(name, port_type.operations)
        refuse(node, f"'{link.name}' has no operation '{name}'.{hint}")
    return link, port_type.operations[name]


def port_of(node: Node, names: Names, form: Form, attribute: str, direction: str = "") -> Port:
    """`direction` is that of an invoke's message: its request or its response."""
    link, operation = operation_of(node, names, is_mine=not direction)
    is_sent = node.kind == "reply" or direction == "request"
    parts = {}
    for each in listed(node, "toPart" if is_sent else "fromPart"):
        if each.get("part") not in form.parts:
            refuse(each, f"the message has no part '{each.get('part')}'.")
        name = each.get("fromVariable" if is_sent else "toVariable")
        parts[each.get("part")] = names.find(Variable, each, name)
    variable = names.variable(node, attribute)
    if variable and not _fits(variable.form, form):
        refuse(
            node, f"'{variable.name}' does not have the type of this message of {operation.name}."
        )
    port = Port(link, operation, form, variable, parts, _correlations(node, names, form, direction))
    if name := node.get("messageExchange"):
        port.exchange = names.find(Exchange, node, name)
    return port


def inbound(node: Node, names: Names, starts: bool) -> Port:
    form = operation_of(node, names, is_mine=True)[1].input
    return replace(port_of(node, names, form, "variable"), starts=starts)


def _fits(held: Form, message: Form) -> bool:
    """Engines take a message of another name, if it is clear which part is which."""
    return held.parts.keys() == message.parts.keys() or len(held.parts) == len(message.parts) == 1


def _correlations(node: Node, names: Names, form: Form, direction: str) -> list[Correlation]:
    found = []
    for each in listed(node, "correlation"):
        pattern = DIRECTIONS.get(each.get("pattern"), each.get("pattern")) or "request"
        if direction not in pattern:
            continue
        correlated = names.find(CorrelationSet, each, each.get("set"))
        aliases = [(p.name, p.aliases.get(form.key)) for p in correlated.properties]
        if lacking := [name for name, alias in aliases if not (alias and alias.part in form.parts)]:
            message = f"no propertyAlias says where this message holds '{lacking[0]}'. Add one."
            if node.kind != "reply" or each.get("initiate") not in ("", "no"):
                refuse(each, message)
            names.reading.warnings.append(each.problem(message))  # only a check is lost
            continue
        initiate = {"rendezvous": "join", "": "no"}.get(each.get("initiate"), each.get("initiate"))
        is_second = direction == "response" and pattern != direction
        found.append(Correlation(correlated, "no" if is_second else initiate))
    return found


def timer_of(node: Node, names: Names) -> Timer:
    timer = Timer(*(names.held(node, name) for name in ("for", "until", "repeatEvery")))
    if not (timer.duration or timer.deadline or timer.interval):
        refuse(node, f"<{node.kind}> needs a <for> or an <until>.")
    return timer
