"""`audition rotate-key`: for a portal's operator."""

import argparse

from portal.cli.remote import add_portal_options, portal_of
from portal.cli.status import Status
from registry.descriptions.wording import printable

EXAMPLES = {"Sign later certificates with a new key": "audition rotate-key"}


def describe(parser: argparse.ArgumentParser) -> None:
    add_portal_options(parser)


def execute(arguments: argparse.Namespace) -> Status:
    kid = portal_of(arguments).send("keys/")["kid"]
    print(printable(f"The portal now signs with the key {kid}. Earlier certificates still verify."))
    return Status.PASSED
