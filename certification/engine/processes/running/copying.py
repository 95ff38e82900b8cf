"""`assign` and `validate`."""

from copy import deepcopy
from typing import Any

from lxml import etree

from certification.engine.bindings.soap.reader import is_nil
from certification.engine.processes.running.evaluating import evaluate, manifestation, select
from certification.engine.processes.running.faults import Fault, Halt, standard
from certification.engine.processes.running.instance import Frame
from certification.engine.processes.running.trees import (
    DEEPEST,
    Datum,
    grow,
    is_too_deep,
    rebuilt,
    set_text,
    step_of,
    text_of,
)
from registry.descriptions.files.xml import Element, local, qualified, tag_of
from registry.descriptions.formats.bpel.data import (
    Copy,
    Endpoint,
    Expression,
    Literal,
    Location,
    Variable,
)
from registry.descriptions.formats.bpel.model import Activity, Assign
from registry.descriptions.formats.xsd.standard import ADDRESSING

SERVICE_REF = "{http://docs.oasis-open.org/wsbpel/2.0/serviceref}service-ref"
MOST_BYTES = 4 << 20


async def assign(activity: Assign, frame: Frame) -> None:
    """All of its copies take effect, or none."""
    for what in activity.extensions:
        frame.instance.note("extension", activity, what)
    ends = (each.target for each in activity.copies)
    cells = [each.link if isinstance(each, Endpoint) else each.variable for each in ends]
    before = {cell: frame[cell] for cell in cells}
    try:
        for each in activity.copies:
            copy(frame, each, activity)
        for variable in activity.validated:
            _validate(frame, variable)
    except Fault:
        for cell, value in before.items():
            frame[cell] = value
        raise


def copy(frame: Frame, what: Copy, owner: Activity) -> None:
    source, target = what.source, what.target
    if any(isinstance(each, Location) and each.part is None for each in (source, target)):
        _copy_message(frame, what)
    elif (value := _value(frame, what)) is None:
        return
    elif isinstance(target, Endpoint):
        frame[target.link] = _address_in(value) or _instead_of_an_address(frame, what, target)
    else:
        _put(frame, what, target, value, owner)


def _copy_message(frame: Frame, what: Copy) -> None:
    source, target = what.source, what.target
    if not (
        isinstance(source, Location)
        and isinstance(target, Location)
        and source.part == target.part
        and source.variable.form is target.variable.form
    ):
        reason = "a whole message can be copied only from and to variables of the same type"
        raise standard("mismatchedAssignmentFailure", reason)
    frame[target.variable] = frame[source.variable] or frame.message(source.variable)


def _value(frame: Frame, what: Copy) -> Element | str | None:
    """None if the source is missing, and may be."""
    source = what.source
    if isinstance(source, Literal):
        return source.value
    if isinstance(source, Endpoint):
        return _reference_to(frame, source)
    found = evaluate(frame, source) if isinstance(source, Expression) else select(frame, source)
    if not isinstance(found, list):
        return text_of(found)
    frame.instance.around.watcher.selected(frame, what, len(found))
    if not found and what.ignores_missing:
        return None
    node = _only(found, source)
    is_simple = isinstance(source, Location) and manifestation(source.kind) != "nodes"
    return node if isinstance(node, Element) and not is_simple else text_of(node)


def _only(found: Any, where: Location | Expression) -> Any:
    if isinstance(found, list) and len(found) == 1:
        return found[0]
    query = where.query if isinstance(where, Location) else where
    text = query.text if query else ""
    within = "" if text.startswith("$") or where is query else f" in {where}"
    number = len(found) if isinstance(found, list) else 0
    raise standard("selectionFailure", f"'{text}'{within} selects {number} nodes, not one")


def _put(frame: Frame, what: Copy, target: Location, value: Element | str, owner: Activity) -> None:
    old = frame.peek(target)
    root = deepcopy(old.element) if old else etree.Element(target.kind.tag)
    is_grown = bool(target.query) and (old is None or old.is_grown)
    node: Any = root
    if query := target.query:
        if is_grown and evaluate(frame, query, root) == []:
            _grow(root, target, query)
            frame.instance.note("tolerated", owner, f"makes nodes that {target} lacks")
        if (found := evaluate(frame, query, root)) == [] and what.ignores_missing:  # as ODE has it
            frame.instance.note(
                "tolerated", owner, f"passes over a copy to '{query.text}', which is not there"
            )
            return
        node = _only(found, target)
    shadow = frame.instance.around.watcher.shadow(frame, what, node)
    holds_text = not isinstance(node, Element) or manifestation(target.kind) != "nodes"
    if what.keeps_name:
        _check_name(target, value, holds_text, node is root)
    if isinstance(value, Element) and not holds_text:
        root = _replace(root, node, rebuilt(value, tag_of(value if what.keeps_name else node)))
    else:
        _put_text(node, value)
    size = len(etree.tostring(root))
    if size > MOST_BYTES or is_too_deep(root):
        raise Halt("overran", f"{target} grew past {MOST_BYTES >> 20} MB, or {DEEPEST} levels")
    frame.instance.spend(size)
    parts = frame[target.variable] or {}
    frame[target.variable] = parts | {target.part: Datum(root, shadow, is_grown)}


def _grow(root: Element, target: Location, query: Expression) -> None:
    """The standard has no such thing, but processes written for jBPM and Oracle rely on it."""
    rest = query.tree.args[1:] if query.tree.op == "path" else ()
    named = [each for each in rest if each.value[1] != "."]
    steps = [step for each in named if (step := step_of(each, query.namespaces))]
    if len(steps) == len(named):
        grow(root, target.kind.shape, steps)


def _check_name(target: Location, value: Element | str, holds_text: bool, is_root: bool) -> None:
    if holds_text or not isinstance(value, Element):
        reason = "keepSrcElementName needs an element on both sides"
    elif is_root and value.tag not in target.kind.substitutes:
        reason = f"{target} cannot hold an element named <{local(tag_of(value))}>"
    else:
        return
    raise standard("mismatchedAssignmentFailure", reason)


def _replace(root: Element, node: Element, new: Element) -> Element:
    if (parent := node.getparent()) is None:
        return new
    new.tail = node.tail
    parent.replace(node, new)
    return root


def _put_text(node: Any, value: Element | str) -> None:
    if isinstance(value, Element) and is_nil(value):
        raise standard("selectionFailure", f"<{local(tag_of(value))}> is nil, so it has no text")
    if isinstance(node, tuple):
        raise standard("selectionFailure", "a namespace cannot be copied to")
    set_text(node, text_of(value))


def _reference_to(frame: Frame, end: Endpoint) -> Element:
    assigned = None if end.is_mine else frame[end.link]
    if not (end.is_mine or assigned or end.link.is_initialised):
        raise standard("uninitializedPartnerRole", f"'{end.link.name}' has no address yet")
    wrapper = etree.Element(SERVICE_REF)
    reference = etree.SubElement(wrapper, qualified(ADDRESSING, "EndpointReference"))
    address = etree.SubElement(reference, qualified(ADDRESSING, "Address"))
    address.text = assigned or frame.instance.around.address_of(end.link.name, end.is_mine)
    return wrapper


def _address_in(value: Element | str) -> str:
    for each in value.iter("{*}Address", "{*}address") if isinstance(value, Element) else ():
        if address := (each.get("location") or each.text or "").strip():
            return address
    text = text_of(value).strip()
    return text if text.startswith(("http://", "https://")) else ""


def _instead_of_an_address(frame: Frame, what: Copy, target: Endpoint) -> str:
    """A test makes up its messages, so the process is not to blame if they hold no address."""
    around = frame.instance.around
    if around.is_test and not isinstance(what.source, Literal):
        return around.address_of(target.link.name, is_mine=False)
    raise standard(
        "unsupportedReference", "a partner link takes a WS-Addressing endpoint reference"
    )


def _validate(frame: Frame, variable: Variable) -> None:
    validator = frame.instance.around.process.catalogue.validator
    for part, datum in frame.message(variable).items():
        type_name = variable.form.parts[part].type_name
        if breach := validator.breach(deepcopy(datum.element), type_name):
            raise standard("invalidVariables", f"{Location(variable, part)}: {breach}")
