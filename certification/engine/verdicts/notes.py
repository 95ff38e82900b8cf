"""What a reader of a report should know, though it changes no verdict."""

from collections.abc import Iterator

from certification.engine.running.stage import Stage
from registry.descriptions.wording import count, series

MOST_LISTED_IDS = 50


def notes_of(stage: Stage) -> Iterator[str]:
    options, specification = stage.options, stage.specification
    yield from stage.findings.notes
    if "malicious" in options.strategies and not stage.malicious:
        yield "No malicious call was made, since the endpoint was not declared safe to test."
    if unused := [name for name in options.params if name not in specification.params]:
        yield f"The specification has no use for the parameter {series(unused)}."
    is_told = stage.halted in stage.findings.doubts or stage.findings.presence.is_in_doubt
    if stage.halted and not is_told:
        yield stage.halted
    if others := [
        name for name in specification.interface.operations if name not in stage.operations
    ]:
        yield f"Not offered by the binding that was tested: {series(others)}."
    for name, identifiers in sorted(stage.left_behind.items()):
        things, known = count(len(identifiers), "thing"), list(filter(None, identifiers))
        listed = f": {series(known, most=MOST_LISTED_IDS)}" if known else ""
        yield f"{name} created {things} that could not be removed{listed}."
