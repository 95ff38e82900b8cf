"""`audition application try`."""

import argparse
from collections.abc import Iterator
from dataclasses import asdict

from certification.engine.selection.applications.assessing import assess
from certification.engine.selection.applications.results import STEPS, Assessed, Assessment
from portal.cli.calling import describe_manner, options_of
from portal.cli.composing.application.inputs import application_at, describe_application
from portal.cli.output import as_json, describe_json, say, write
from portal.cli.sources import bundle_of
from portal.cli.status import STATUSES, Status, UsageError
from registry.descriptions.problems import did_you_mean
from registry.descriptions.specification import read_specification
from registry.descriptions.wording import count, printable, series

EXAMPLES = {
    "See whether a service can be the hotel": (
        'audition application try agency hotel lodging --endpoint "$ENDPOINT"'
    ),
}


def describe(parser: argparse.ArgumentParser) -> None:
    describe_application(parser)
    parser.add_argument(
        "component", metavar="COMPONENT", help="the component that the service is to fill"
    )
    parser.add_argument("candidate", metavar="CANDIDATE", help="the service's interface")
    parser.add_argument(
        "--endpoint", required=True, metavar="URL", help="where the candidate listens"
    )
    describe_json(parser)
    describe_manner(parser)


def execute(arguments: argparse.Namespace) -> Status:
    application = application_at(arguments.path)
    name, known = arguments.component, application.components
    if name not in known:
        hint = did_you_mean(name, known) or f" It has {series(known)}."
        raise UsageError(printable(f"{application.name} has no component '{name}'.{hint}"))
    options = options_of(arguments)
    candidate = read_specification(bundle_of([arguments.candidate], options)).interface
    *_, last = assess(application, name, candidate, options)
    assert isinstance(last, Assessed)
    if arguments.json:
        write(None, as_json(asdict(last.assessment)))
    else:
        say(_lines(last.assessment))
    return STATUSES[last.assessment.verdict]


def _lines(found: Assessment) -> Iterator[str]:
    for step, title in STEPS.items():
        if step < found.step or found.verdict == "passed":
            cases = sum(each.step == step for each in found.cases)
            yield f"Step {step}, {title}: passed" + f" in {count(cases, 'case')}" * bool(cases)
        elif step == found.step:
            yield f"Step {step}, {title}: {found.verdict}. {found.reason}"
    yield from (f"  {number}. {each}" for number, each in enumerate(found.story, 1))
    yield from found.notes
    outcome = {"passed": "suits", "failed": "does not suit"}.get(
        found.verdict, "may or may not suit"
    )
    yield f"The service {outcome} {found.component}. ({count(found.calls, 'call')})"
