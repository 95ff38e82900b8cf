"""How the operations and messages of two interfaces differ."""

from collections.abc import Iterator

from registry.descriptions.changes.model import Change, Party, paired
from registry.descriptions.changes.shapes import Difference, differences
from registry.descriptions.formats.openapi.messages import Reply
from registry.descriptions.formats.openapi.operation import RestOperation
from registry.descriptions.formats.openapi.parameters import schema_of
from registry.descriptions.formats.wsdl.model import WsdlOperation
from registry.descriptions.model.interface import Interface, Operation
from registry.descriptions.values.shapes import Anything, Field, Shape, record_of


def interface_changes(old: Interface, new: Interface) -> Iterator[Change]:
    for name, before, after in paired(old.operations, new.operations):
        if not after:
            yield Change("operations", name, "is gone", "clients")
        elif not before:
            yield Change("operations", name, "is new")
        elif before.defect or after.defect:
            text = "cannot be compared, since it cannot be called in one version"
            yield Change("operations", name, text, "" if before.defect else "clients")
        else:
            yield from _operation(before, after)
            yield from _message(name, "request", before.request, after.request)
            yield from _message(name, "answer", before.response, after.response)
            for role, was, now in paired(_asides(before), _asides(after)):
                if was and now:
                    yield from _message(name, role, was, now)


def _operation(old: Operation, new: Operation) -> Iterator[Change]:
    for fact, before, after in paired(_wire(old), _wire(new)):
        if before != after:
            text = f"its {fact} was {before or 'not set'}, is {after or 'not set'}"
            yield Change("operations", new.name, text, "clients")
    if old.safe != new.safe:
        text = "is now free of side effects" if new.safe else "may now have side effects"
        yield Change("operations", new.name, text, "services" if new.safe else "clients")
    for fault in (each for each in old.faults if each not in new.faults):
        yield Change("operations", new.name, f"no longer declares the fault {fault}", "services")
    for fault in (each for each in new.faults if each not in old.faults):
        yield Change("operations", new.name, f"also declares the fault {fault}")
    for binding in sorted(_soap_versions(old) - _soap_versions(new)):
        yield Change("operations", new.name, f"is no longer offered in SOAP {binding}", "clients")


def _wire(operation: Operation) -> dict[str, str]:
    """What addresses a call, and marks its answer."""
    if isinstance(operation, RestOperation):
        statuses = ", ".join(sorted(status for status in operation.replies if status[0] == "2"))
        return {"route": f"{operation.method} {operation.path}", "status of success": statuses}
    assert isinstance(operation, WsdlOperation)
    first = operation.signatures[0]
    facts = {"SOAP action": first.soap_action}
    for role, message in (("request", first.input), ("answer", first.output)):
        if message:
            elements = " ".join(part.element for part in message.parts)
            facts[f"{role}'s element"] = message.wrapper or elements
    return facts


def _asides(operation: Operation) -> dict[str, Shape]:
    """What a service writes besides its result: faults, and the headers of REST answers."""
    if isinstance(operation, WsdlOperation):
        details = operation.signatures[0].details
        return {f"fault {name}": shape for name, shape in details.items()}
    assert isinstance(operation, RestOperation)
    found: dict[str, Shape] = {}
    for status, reply in operation.replies.items():
        found[f"headers of {status.lower()}"] = record_of(*_headers(operation, reply))
        if reply not in operation.successes:
            body = operation.result_of(reply) if reply.content else Anything()
            found[f"fault {status.lower()}"] = body
    return found


def _headers(operation: RestOperation, reply: Reply) -> Iterator[Field]:
    for name, node in reply.headers.items():
        shape = operation.api.shape_of(schema_of(node))
        yield Field(name=name.lower(), shape=shape, required=node.flag("required"))


def _soap_versions(operation: Operation) -> set[str]:
    bindings = operation.bindings if isinstance(operation, WsdlOperation) else []
    return {each.version for each in bindings}


def _message(name: str, role: str, old: Shape | None, new: Shape | None) -> Iterator[Change]:
    for each in differences(old or record_of(), new or record_of()):
        subject = f"{name} {role}{': ' if each.path else ''}{each.path}"
        yield Change("messages", subject, each.text, _broken_by(each, role))


def _broken_by(difference: Difference, role: str) -> Party:
    """Clients write requests and read answers. Services write answers."""
    if difference.drops or (difference.narrows if role == "request" else difference.widens):
        return "clients"
    return "services" if difference.narrows else ""
