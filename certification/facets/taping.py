"""Records a suite, and judges the calls that come to a proxy. Runs in the sandbox."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import parse_qs

from certification.engine.bindings.choice import serving_of
from certification.engine.bindings.serving import Heard, Incoming
from certification.engine.bindings.soap.serving import ACTION, SoapResponder
from certification.engine.events import Progressed
from certification.engine.options import Options
from certification.engine.recording.exploring import record
from certification.engine.recording.session import Recorded
from certification.engine.recording.traffic import Passage, record_traffic
from certification.facets.reading import fields_of_text
from certification.runs import working_values
from certification.runs.job import Message, Supplies, Told, told
from portal.sandbox.plain import Plain, storable
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_specification
from registry.descriptions.wording import count
from registry.specifications.reading import Files

DOCUMENT = re.compile(r"/?\?(single)?(wsdl|xsd)(=[\w./-]*)?", re.IGNORECASE)
OVERRIDES = {"x-http-method-override", "x-http-method", "x-method-override", "_method"}
UNSAFE = "and the provider has not declared this endpoint safe for that."
WORKING_VALUES = "It may hold your working values. Read it before you share it."


def run_recording(
    files: Files, options: Options, supplies: Supplies, name: str, passages: list[Passage] | None
) -> Iterator[Message]:
    """Without `passages` it explores. The report has the fields of the `suite`, if one was made."""
    made: Plain = {}

    def work(options: Options) -> Iterator[Told]:
        specification = read_specification(Bundle(files))
        if passages is None:
            working_values.merge(specification, options, supplies.inputs)
            events = record(specification, options, name)
        else:
            events = record_traffic(specification, options, passages, name)
        for event in events:
            if isinstance(event, Progressed):
                yield event
                continue
            if event.text:
                made["suite"] = _fields(event, len(specification.interface.operations))
            notes = [WORKING_VALUES] if supplies.inputs and passages is None else []
            yield "report", _report(event) | {"notes": [*event.notes, *notes]}

    # The engine has kept secrets out of the text, whose syntax a mask would spoil.
    for kind, content in told(work, options, supplies):
        yield kind, (content | storable(made) if kind == "report" else content)


def _fields(recorded: Recorded, operations: int) -> Plain:
    reach = f"{len(recorded.operations)} of {count(operations, 'operation')}"
    return fields_of_text(recorded.text) | {"coverage": reach}


def _report(recorded: Recorded) -> Plain:
    summary = f"Recorded {count(recorded.cases, 'case')} with {count(recorded.steps, 'call')}."
    if not recorded.text:
        summary = "No answer could be pinned, so there is no suite."
    verdict = "passed" if recorded.text else "inconclusive"
    return {"verdict": verdict, "summary": summary, "calls": recorded.calls}


def judge_of(files: Files) -> Callable[[Incoming, bool], tuple[str, str]]:
    """The judge gives a call's operation if it has one, and why it may not pass if it may not."""
    interface = read_specification(Bundle(files)).interface
    is_soap, serving = interface.kind == "wsdl", serving_of(interface)

    def judge(call: Incoming, side_effects: bool) -> tuple[str, str]:
        if is_soap and call.method == "GET" and DOCUMENT.fullmatch(call.target):
            return "", ""
        if is_soap and call.target.partition("?")[0] != "/":
            return "", "A SOAP call goes to the proxy's address itself, with no path after it."
        if not isinstance(heard := serving.read(call), Heard):
            return "", "This call is for no operation of the service's interface."
        return heard.responder.operation.name, "" if side_effects else _harm(heard, call)

    return judge


def _harm(heard: Heard, call: Incoming) -> str:
    name = heard.responder.operation.name
    if not heard.responder.operation.safe:
        return f"{name} may have side effects, {UNSAFE}"
    if heard.breach:
        return f"This call of {name} breaks the schema, {UNSAFE}"
    if _is_disguised(heard, call):
        return f"This call of {name} also names another action or method, {UNSAFE}"
    return ""


def _is_disguised(heard: Heard, call: Incoming) -> bool:
    """A service may choose the operation by something other than what it was known by here."""
    if not isinstance(heard.responder, SoapResponder):
        return not OVERRIDES.isdisjoint({*call.headers, *parse_qs(call.target.partition("?")[2])})
    actions = ACTION.findall(call.headers.get("content-type", ""))
    named = {each.strip('"') for each in (*actions, call.headers.get("soapaction", ""))}
    return not named <= {"", heard.responder.signature.soap_action}
