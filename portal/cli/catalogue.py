"""Every command, by purpose.

A command is a module of its group's package, with `EXAMPLES` (each a sentence and a command line),
`describe(parser)` and `execute(arguments)`. Or it is a package that names further `COMMANDS`.
Only the one that is called is imported.
"""

from typing import NamedTuple


class Group(NamedTuple):
    title: str
    package: str
    commands: dict[str, str]


GROUPS = (
    Group(
        "Test a service",
        "portal.cli.testing",
        {
            "run": "Audition a service against a specification.",
            "record": "Write a suite that pins how a service answers today.",
            "levels": "Measure, check or convert service levels.",
        },
    ),
    Group(
        "Write a specification",
        "portal.cli.authoring",
        {
            "init": "Start a specification from an interface.",
            "inspect": "Say what a specification holds, and what is wrong with it.",
            "sample": "Write valid requests for each operation.",
            "mock": "Serve a stand-in that obeys a specification.",
            "strength": "Say which faults a specification would catch, and which not.",
            "minimise": "Write the smallest part of a suite that tests as much.",
            "export": "Write a protocol or suite as YAML, PlantUML, XMI or SVG.",
        },
    ),
    Group(
        "Choose and compose services",
        "portal.cli.composing",
        {
            "match": "Match a required interface with a candidate's.",
            "application": "List an application's paths, draw it, or try a service for it.",
            "process": "Analyse, test or serve a BPEL process.",
        },
    ),
    Group(
        "Work with a portal",
        "portal.cli.client",
        {
            "submit": "Start a run on a portal, follow it, and exit with its verdict.",
            "publish": "Publish a version of a standards body's specification.",
            "verify": "Check a certificate's signature, status and evidence.",
        },
    ),
    Group(
        "Operate a portal",
        "portal.cli.operating",
        {
            "serve": "Run the portal.",
            "worker": "Conduct the runs of a portal on PostgreSQL and Redis.",
            "beat": "Start the periodic tasks of a portal on PostgreSQL and Redis.",
            "migrate": "Bring a portal's database up to date.",
            "health": "Say whether a running web server, worker or beat is well.",
            "operator": "Print a link that makes an operator, or mend an account.",
            "backup": "Write a portal's database and secret key to one file.",
            "restore": "Fill a data folder or a PostgreSQL database from a backup.",
            "rotate-key": "Have a portal sign with a new key.",
            "rotate-secret": "Encrypt a portal's credentials under a new secret key.",
        },
    ),
    Group(
        "Set up",
        "portal.cli",
        {"completion": "Write the script that completes commands in a shell."},
    ),
)

EXAMPLES = {
    "Audition a service": 'audition run library --endpoint "$ENDPOINT"',
    "See a command's options and examples": "audition run --help",
}
