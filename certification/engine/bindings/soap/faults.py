"""Understands a SOAP fault of either version."""

from certification.engine.bindings.base import BARRIER_STATUSES, Answer, Outcome
from certification.engine.bindings.soap.envelopes import Envelope
from certification.engine.bindings.soap.reader import XSI_TYPE
from certification.engine.bindings.soap.versions import SOAP11
from certification.engine.bindings.traces import holds_stack_trace
from registry.descriptions.files.xml import Element, local, namespace_of, resolve, tag_of
from registry.descriptions.formats.wsdl.messages import Part
from registry.descriptions.formats.wsdl.model import Signature
from registry.descriptions.formats.xsd.validator import Validator
from registry.descriptions.wording import clipped

CHILDREN = {"faultcode", "faultstring", "faultactor", "detail"}
SECURITY_NAMESPACES = ("http://docs.oasis-open.org/wss/", "http://docs.oasis-open.org/ws-sx/")
SECURITY_ENDINGS = ("/secext", "/trust", "/sc")
LONGEST_REASON = 200


def read_fault(
    fault: Element, envelope: Envelope, status: int, signature: Signature, validator: Validator
) -> Answer:
    children = {local(tag_of(child)): child for child in fault}
    codes = list(children["Code"].iter("{*}Value")) if "Code" in children else []
    codes += [children["faultcode"]] if "faultcode" in children else []
    reason = children.get("faultstring", children.get("Reason"))
    detail = children.get("detail", children.get("Detail"))
    declared = [] if detail is None else _declared(detail, signature)
    names = tuple(dict.fromkeys(name for name, _, _ in declared))
    code = (codes[-1].text or "").strip().rpartition(":")[2] if codes else ""
    summary = f"fault {names[0] if names else code}: {_brief(reason)}".rstrip(": ")
    if status in BARRIER_STATUSES or any(map(_is_about_security, codes)):
        return Answer(Outcome.BARRIER, status, faults=(*names, str(status)), summary=summary)
    if holds_stack_trace("\n".join(fault.itertext())):
        return Answer(Outcome.UNGRACEFUL, status, summary="a fault that holds a stack trace")
    if not code or reason is None:
        lacking = "reason" if code else "code"
        return Answer(Outcome.UNGRACEFUL, status, summary=f"a fault without a {lacking}")
    if envelope.version is SOAP11:
        _note_departures(fault, codes[-1], status, envelope)
    breaches = [
        validator.breach(element, part.type_name)
        for _, part, element in declared
        if part.element and not (signature.input.encoded or part.defect(signature.input.types))
    ]
    breach = next((f"detail/{each}" for each in breaches if each), "")
    return Answer(Outcome.REFUSAL, status, None, names, summary, breach, tuple(envelope.departures))


def _declared(detail: Element, signature: Signature) -> list[tuple[str, Part, Element]]:
    """The WSDL's faults that the detail holds."""
    return [
        (name, part, element)
        for element in detail
        for name, parts in signature.faults.items()
        for part in parts
        if element.tag == part.element or (part.type_name and _stands_for(element, name, part))
    ]


def _stands_for(element: Element, fault: str, part: Part) -> bool:
    """A part with only a type has no fixed name, and toolkits give it any of these."""
    if reference := element.get("href", "").removeprefix("#"):
        values = (each for each in element.getroottree().iter() if each.get("id") == reference)
        typed = next(values, element)
    else:
        typed = element
    if resolve(typed, typed.get(XSI_TYPE, "")) == part.type_name:
        return True
    return local(tag_of(element)) in (part.name, fault, local(part.type_name))


def _is_about_security(code: Element) -> bool:
    namespace = namespace_of(resolve(code, code.text or ""))
    if namespace.startswith("http://schemas.xmlsoap.org/ws/"):
        return namespace.endswith(SECURITY_ENDINGS)
    return namespace.startswith(SECURITY_NAMESPACES) or (code.text or "").startswith("wsse:")


def _brief(reason: Element | None) -> str:
    if reason is None:
        return ""
    text = " ".join(((reason[0] if len(reason) else reason).text or "").split())
    return clipped(text, LONGEST_REASON)


def _note_departures(fault: Element, code: Element, status: int, envelope: Envelope) -> None:
    note = envelope.departures.append
    if status != 500:
        note(("R1126", f"a fault came with status {status}, not 500"))
    tags = [tag_of(child) for child in fault]
    if other := next((tag for tag in tags if local(tag) not in CHILDREN), None):
        note(("R1000", f"the fault has a child <{local(other)}>"))
    elif not CHILDREN.issuperset(tags):
        note(("R1001", "the children of the fault have a namespace"))
    if not namespace_of(resolve(code, code.text or "")):
        note(("R1004", "the fault code has no namespace"))
