"""One audition, told as plain, masked data. Runs in the sandbox, without Django."""

import hashlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from certification.engine.credentials.masking import Mask
from certification.engine.credentials.reading import InvalidCredentials, read_credentials
from certification.engine.credentials.sections import Keys
from certification.engine.events import Found, Progressed
from certification.engine.options import OptionError, Options
from certification.engine.results import Finding, Report
from certification.engine.run import audition
from certification.runs import working_values
from portal.network.policy import AddressPolicy
from portal.sandbox.plain import Plain, storable
from registry.descriptions.bundle import Bundle
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import Specification, read_specification
from registry.specifications.reading import Files

Message = tuple[Literal["progress", "finding", "report"], Plain]

CASE_FILE = "replayed-finding.suite.yaml"
MOCK_HEADER = "Audition-Mock"  # on every answer of a hosted mock
MOCKED = "The answers came from a hosted mock, which cannot be certified."


@dataclass(frozen=True, repr=False)
class Supplies:
    """As the provider gave them. `token_policy` is for an OAuth token URL."""

    inputs: dict[str, str]
    credentials: Plain
    token_policy: AddressPolicy


def perform(
    files: Files, options: Options, supplies: Supplies, case: str = ""
) -> Iterator[Message]:
    """With `case`, a native suite, that alone is run."""
    mask = Mask(options.params.values())  # the engine masks the credentials itself

    def plain(data: Plain) -> Plain:
        return dict(storable(mask.report(data)))

    def finding(found: Finding) -> Plain:
        key = hashlib.sha256(found.key.encode(errors="replace")).hexdigest()
        return plain(asdict(found)) | {"key": key}

    try:
        if supplies.credentials:
            given = read_credentials(supplies.credentials, token_policy=supplies.token_policy)
            options = replace(options, credentials=given)
        specification = _alone(case, files) if case else read_specification(Bundle(files))
        options = replace(options, strategies=("suite",)) if case else options
        notes = working_values.merge(specification, options, supplies.inputs)
        for event in audition(specification, options):
            if isinstance(event, Progressed):
                yield "progress", plain(asdict(event))
            elif isinstance(event, Found):
                yield "finding", finding(event.finding)
            else:
                report = _unless_mocked(replace(event.report, notes=[*notes, *event.report.notes]))
                findings = [finding(each) for each in report.findings]
                yield "report", plain(asdict(report)) | {"findings": findings}
    except InvalidCredentials as error:
        summary = f"Nothing was sent, since the credentials cannot be used: {error}"
        yield "report", plain({"verdict": "inconclusive", "summary": summary})
    except SpecificationError as error:
        summary = f"Nothing was sent, since the specification cannot be used for this: {error}"
        yield "report", plain({"verdict": "inconclusive", "summary": summary})
    except OptionError as error:
        yield "report", plain({"verdict": "inconclusive", "summary": str(error)})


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
