"""Short work for which a page waits: on cases, and on what stands in for an activity."""

from dataclasses import replace

from certification.engine.processes.cases.files import misfits, read_cases, write_cases
from certification.engine.processes.cases.judging import played
from certification.engine.processes.isolation import StandIn, isolate, stand_ins_of
from certification.engine.processes.messages import plain, usual
from certification.engine.processes.partners import Partners
from certification.processes.work.reading import process_in
from certification.processes.work.telling import case_in, row_of
from portal.sandbox.plain import Plain
from registry.descriptions.exports.documents import dump
from registry.descriptions.files.documents import read_documents
from registry.descriptions.files.xml import local
from registry.descriptions.formats.bpel.model import Invoke, Receive
from registry.descriptions.formats.native.entries import Entry
from registry.descriptions.problems import Place
from registry.descriptions.values.shapes import Fields
from registry.specifications.reading import Files


def written(files: Files, text: str) -> tuple[Plain, list[str]]:
    """The row keeps the text as it was typed, with its comments. The rest are warnings."""
    case = case_in(text)
    return row_of(case) | {"text": text}, list(map(str, misfits(case, process_in(files))))


def imported(name: str, content: bytes) -> list[Plain]:
    return [row_of(each) for each in read_cases(name, content)]


def exported(name: str, cases: list[tuple[str, list[dict[str, str]]]]) -> str:
    return write_cases(name, [replace(case_in(text), history=history) for text, history in cases])


def accepted(files: Files, text: str) -> Plain:
    case = case_in(text)
    return row_of(replace(case, expected=played(case, Partners(process_in(files))).behaviour))


def values_in(text: str) -> Fields:
    if (document := next(iter(read_documents("values", text.encode())), None)) is None:
        return {}
    entry = Entry(document, Place("values", 1), "the message")
    return {str(key): plain(each) for key, each in entry.values.items()}


def offered(files: Files, key: str) -> Plain:
    """Generated values for the message that an activity takes, and the faults that may come."""
    activity = process_in(files).activities[key]
    port = activity.port if isinstance(activity, Receive) else None
    faults: list[str] = []
    if isinstance(activity, Invoke):
        port, faults = activity.response, list(map(local, activity.request.operation.faults))
    return {"values": dump(usual(port.form)) if port else "", "faults": faults}


def isolated(files: Files, given: dict[str, tuple[str, str]]) -> str:
    """`given` has the values and the fault for each activity."""
    stand_ins = {key: StandIn(values_in(values), fault) for key, (values, fault) in given.items()}
    return isolate(process_in(files), stand_ins)


def isolated_as_in(files: Files, text: str) -> str:
    process = process_in(files)
    return isolate(process, stand_ins_of(case_in(text), process))
