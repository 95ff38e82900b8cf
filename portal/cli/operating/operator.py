"""`audition operator`: what only one with the portal's own settings may do."""

import argparse

from django.core.exceptions import ValidationError
from django.db import DatabaseError

from portal.cli.operating.custody import need_portal
from portal.cli.operating.local import add_data_option, load_settings
from portal.cli.status import Status, UsageError

EXAMPLES = {"Print a link that makes an operator": "audition operator"}


def describe(parser: argparse.ArgumentParser) -> None:
    add_data_option(parser)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--dismiss", metavar="EMAIL", help="make this operator an ordinary user")
    add("--reset-two-factor", metavar="EMAIL", help="turn off this user's two-factor sign-in")


def execute(arguments: argparse.Namespace) -> int:
    need_portal(arguments.data)
    load_settings(arguments.data)
    try:
        print(_act(arguments))
    except ValidationError as error:
        raise UsageError(" ".join(error.messages)) from error
    except DatabaseError as error:
        raise UsageError(f"The database cannot be used: {error}. Start the portal once.") from error
    return Status.PASSED


def _act(arguments: argparse.Namespace) -> str:
    from portal.accounts import invitations, sign_in  # need the settings

    if arguments.dismiss:
        sign_in.dismiss_operator(arguments.dismiss)
        return f"{arguments.dismiss} is no longer an operator."
    if arguments.reset_two_factor:
        sign_in.reset_two_factor(arguments.reset_two_factor)
        return f"{arguments.reset_two_factor} now signs in with a password alone."
    link = invitations.invite_operator()
    return f"Whoever opens this link first, within a day, becomes an operator:\n{link}"
