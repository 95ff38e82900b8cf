"""One audition, told as plain, masked data. Runs in the sandbox, without Django."""

import hashlib
from collections.abc import Iterator
from dataclasses import asdict
from typing import Literal

from certification.engine.events import Found, Progressed
from certification.engine.options import OptionError, Options
from certification.engine.results import Finding
from certification.engine.run import audition
from certification.runs.masking import Mask
from portal.sandbox.plain import Plain, storable
from registry.descriptions.bundle import Bundle
from registry.descriptions.specification import read_specification
from registry.specifications.reading import Files

Message = tuple[Literal["progress", "finding", "report"], Plain]


def perform(files: Files, options: Options) -> Iterator[Message]:
    mask = Mask(options.params.values())

    def plain(data: Plain) -> Plain:
        return dict(storable(mask.report(data)))

    def finding(found: Finding) -> Plain:
        key = hashlib.sha256(found.key.encode(errors="replace")).hexdigest()
        return plain(asdict(found)) | {"key": key}

    try:
        for event in audition(read_specification(Bundle(files)), options):
            if isinstance(event, Progressed):
                yield "progress", plain(asdict(event))
            elif isinstance(event, Found):
                yield "finding", finding(event.finding)
            else:
                findings = [finding(each) for each in event.report.findings]
                yield "report", plain(asdict(event.report)) | {"findings": findings}
    except OptionError as error:
        yield "report", plain({"verdict": "inconclusive", "summary": str(error)})
