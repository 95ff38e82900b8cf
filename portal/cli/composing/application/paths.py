"""`audition application paths`."""

import argparse

from certification.engine.selection.applications.paths import component_paths, graph_paths, told
from portal.cli.composing.application.inputs import application_at, describe_application
from portal.cli.output import as_json, describe_json, say, write
from portal.cli.status import Status
from registry.descriptions.wording import count

EXAMPLES = {
    "List the paths as JSON": "audition application paths agency --json",
}


def describe(parser: argparse.ArgumentParser) -> None:
    describe_application(parser)
    describe_json(parser)


def execute(arguments: argparse.Namespace) -> Status:
    application = application_at(arguments.path)
    components = {
        name: [told((each,)) for each in component_paths(application, name)]
        for name in application.components
    }
    paths = list(map(told, graph_paths(application)))
    if arguments.json:
        write(None, as_json({"components": components, "paths": paths}))
        return Status.PASSED
    for title, listed in (*components.items(), (application.name, paths)):
        lines = (f"{number:>4}. {each}" for number, each in enumerate(listed, 1))
        say((f"{title}: {count(len(listed), 'path')}", *lines))
    return Status.PASSED
