"""`audition application`."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from certification.engine.credentials.model import CredentialError
from certification.engine.options import OptionError
from certification.engine.selection.applications.assessing import assess
from certification.engine.selection.applications.model import Application
from certification.engine.selection.applications.paths import component_paths, graph_paths, told
from certification.engine.selection.applications.reader import read_application
from certification.engine.selection.applications.results import STEPS, Assessed, Assessment
from portal.cli.run import STATUSES, describe_manner, options_of
from portal.cli.sources import bundle_of
from portal.cli.status import Status, UsageError
from registry.descriptions.bundle import ZIP_MAGIC, Bundle, read_file
from registry.descriptions.problems import did_you_mean
from registry.descriptions.specification import read_specification
from registry.descriptions.wording import count, printable, series


def describe(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    for name, act, purpose in (
        ("paths", _paths, "List the paths of each component and of the graph."),
        ("draw", _draw, "Print the graph as SVG."),
        ("try", _try, "Take one candidate for a component through the four steps."),
    ):
        action = actions.add_parser(name, help=purpose, description=purpose)
        action.add_argument("path", type=Path, metavar="PATH", help="its file, folder or zip")
        action.set_defaults(act=act)
        if name != "draw":
            action.add_argument("--json", action="store_true", help="print the result as JSON")
    action.add_argument("component", metavar="COMPONENT")
    action.add_argument("candidate", metavar="CANDIDATE", help="the service's interface")
    action.add_argument("--endpoint", required=True, metavar="URL", help="where it listens")
    describe_manner(action)


def execute(arguments: argparse.Namespace) -> Status:
    path = arguments.path
    is_alone = path.is_file() and not read_file(path).startswith(ZIP_MAGIC)
    application = read_application(Bundle.from_paths([path]), _on_disk if is_alone else None)
    return Status(arguments.act(application, arguments))


def _on_disk(paths: list[str]) -> Bundle:
    return Bundle.from_paths(map(Path, paths))


def _paths(application: Application, arguments: argparse.Namespace) -> Status:
    components = {
        name: [told((each,)) for each in component_paths(application, name)]
        for name in application.components
    }
    paths = list(map(told, graph_paths(application)))
    if arguments.json:
        print(json.dumps({"components": components, "paths": paths}, indent=2))
        return Status.PASSED
    for title, listed in (*components.items(), (application.name, paths)):
        lines = (f"{number:>4}. {each}" for number, each in enumerate(listed, 1))
        print(*map(printable, (f"{title}: {count(len(listed), 'path')}", *lines)), sep="\n")
    return Status.PASSED


def _draw(application: Application, _arguments: argparse.Namespace) -> Status:
    from certification.engine.selection.applications.drawing import drawing  # Graphviz is slow

    print(drawing(application))
    return Status.PASSED


def _try(application: Application, arguments: argparse.Namespace) -> Status:
    name, known = arguments.component, application.components
    if name not in known:
        hint = did_you_mean(name, known) or f" It has {series(known)}."
        raise UsageError(printable(f"{application.name} has no component '{name}'.{hint}"))
    options = options_of(arguments)
    try:
        candidate = read_specification(bundle_of([arguments.candidate], options)).interface
        *_, last = assess(application, name, candidate, options)
    except (OptionError, CredentialError) as error:
        raise UsageError(printable(str(error))) from error
    assert isinstance(last, Assessed)
    if arguments.json:
        print(json.dumps(asdict(last.assessment), indent=2))
    else:
        print(*map(printable, _lines(last.assessment)), sep="\n")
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
