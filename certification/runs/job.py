"""One audition, told as plain, masked data. Runs in the sandbox, without Django."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from certification.engine.credentials.masking import SHORT, Mask
from certification.engine.credentials.reading import InvalidCredentials, read_credentials
from certification.engine.credentials.sections import Keys
from certification.engine.events import Event, Finished, Found, Paused, Progressed
from certification.engine.options import OptionError, Options
from certification.engine.results import Finding, Report
from certification.engine.run import audition, sitting
from certification.runs import working_values
from certification.runs.additions import with_additions
from portal.network.pacing.pacer import Pacer, govern_process
from portal.network.pacing.terms import Ask
from portal.network.policy import AddressPolicy
from portal.sandbox.parent import ask_aside
from portal.sandbox.plain import Plain, storable
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.formats.openapi.json_text import parsed
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import Specification, read_specification
from registry.specifications.exposures import keys_in
from registry.specifications.reading import Files

Message = tuple[str, Any]  # "progress", "finding", "report", "paused", or a purpose's own
Told = Event | Paused | Message

CASE_FILE = "replayed-finding.suite.yaml"
MOCK_HEADER = "Audition-Mock"  # on every answer of a hosted mock
MOCKED = "The answers came from a hosted mock, which cannot be certified."


@dataclass(frozen=True, repr=False)
class Supplies:
    """As the provider gave them. `token_policy` is for an OAuth token URL."""

    inputs: dict[str, str]
    credentials: Plain
    token_policy: AddressPolicy
    is_shared: bool = False  # others will read the evidence, so the query and inputs are masked too
    checkpoint: bytes | None = None  # empty at the first sitting; none if the run cannot pause


def limited(
    run_id: str, job: Callable[..., Iterator[Message]], *arguments: Any
) -> Iterator[Message]:
    """Runs any job so that its calls need permits, which the worker grants."""
    pacer = Pacer(ask_aside, run_id)
    govern_process(pacer)
    for message in job(*arguments):
        if message[0] in ("report", "paused"):
            pacer.ask(Ask())  # accounts for the last calls
        yield message


def perform(
    files: Files, options: Options, supplies: Supplies, case: str = "", added: Files | None = None
) -> Iterator[Message]:
    """With `case`, a native suite, that alone is run. With `added`, only those tests are."""

    def work(options: Options) -> Iterator[Told]:
        if case:
            specification, options = _alone(case, files), replace(options, strategies=("suite",))
        elif added:
            specification, options = with_additions(files, added, options)
        else:
            specification = read_specification(Bundle(files))
        notes = working_values.merge(specification, options, supplies.inputs)
        kept = supplies.checkpoint
        for event in (
            audition(specification, options)
            if kept is None
            else sitting(specification, options, kept)
        ):
            if isinstance(event, Finished):
                report = replace(event.report, notes=[*notes, *event.report.notes])
                event = Finished(_unless_mocked(report))
            yield event

    return told(work, options, supplies)


def told(
    work: Callable[[Options], Iterator[Told]], options: Options, supplies: Supplies
) -> Iterator[Message]:
    """Gives `work` the options with their credentials, and masks what it yields."""
    mask = Mask(_secrets(options, supplies))  # the engine masks the credentials itself
    try:
        if supplies.credentials:
            given = read_credentials(supplies.credentials, token_policy=supplies.token_policy)
            options = replace(options, credentials=given)
        for event in work(options):
            yield _message(event, mask)
        return
    except InvalidCredentials as error:
        summary = f"Nothing was sent, since the credentials cannot be used: {error}"
    except SpecificationError as error:
        summary = f"The specification cannot be used for this: {error}"
    except OptionError as error:
        summary = str(error)
    yield _message(("report", {"verdict": "inconclusive", "summary": summary}), mask)


def _message(event: Told, mask: Mask) -> Message:
    def plain(data: Any) -> Any:
        return storable(mask.report(data))

    def finding(found: Finding) -> Any:
        key = hashlib.sha256(found.key.encode(errors="replace")).hexdigest()
        return plain(asdict(found)) | {"key": key}

    match event:
        case Progressed():
            return "progress", plain(asdict(event))
        case Paused():
            return "paused", asdict(event)
        case Found(found):
            return "finding", finding(found)
        case Finished(report):
            return "report", plain(asdict(report)) | {
                "findings": list(map(finding, report.findings))
            }
    return event[0], plain(event[1])


def _secrets(options: Options, supplies: Supplies) -> Iterator[str]:
    yield from options.params.values()
    yield from (key for _, key in keys_in(options.endpoint))
    if supplies.is_shared:
        query = [value for _, value in parse_qsl(urlsplit(options.endpoint).query)]
        values = _leaves([query, *map(parsed, supplies.inputs.values())])
        yield from (each for each in values if len(each) >= SHORT)


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _leaves(each)
    elif not isinstance(value, bool | None):
        yield str(value)


def _alone(case: str, files: Files) -> Specification:
    specification = read_specification(Bundle((dict(files) | {CASE_FILE: case.encode()}).items()))
    suites = [each for each in specification.suites if each.place.file == CASE_FILE]
    return replace(specification, protocols=[], drawings=[], suites=suites)


def _unless_mocked(report: Report) -> Report:
    """A mock is right by construction, so its pass says nothing about any service."""
    exchanges = (each.witness for each in report.coverage if each.witness)
    names = {name.lower() for each in exchanges for name, _ in each.response_headers}
    if report.verdict != "passed" or MOCK_HEADER.lower() not in names:
        return report
    return replace(report, verdict="inconclusive", summary=MOCKED)


def check_credentials(credentials: Any) -> Iterator[tuple[Keys, str]]:
    """Yields once: the value at fault and the fault, if any. Opening a key may take any time."""
    try:
        read_credentials(credentials)
    except InvalidCredentials as error:
        yield error.keys, error.message
    else:
        yield (), ""
