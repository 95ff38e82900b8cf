"""`audition application paths`."""

import argparse
import json

from certification.engine.selection.applications.paths import component_paths, graph_paths, told
from portal.cli.composing.application.inputs import application_at, describe_application
from portal.cli.status import Status
from registry.descriptions.wording import count, printable

EXAMPLES = {
    "List the paths as JSON": "audition application paths agency --json",
}


def describe(parser: argparse.ArgumentParser) -> None:
    describe_application(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def execute(arguments: argparse.Namespace) -> Status:
    application = application_at(arguments.path)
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
