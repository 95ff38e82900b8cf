"""`audition migrate`: the step before a new version's processes start."""

import argparse

from portal.cli.operating.local import add_data_option, data_folder, load_safe_settings
from portal.cli.status import Status

EXAMPLES = {"Migrate before a new version starts": "audition migrate"}


def describe(parser: argparse.ArgumentParser) -> None:
    add_data_option(parser)


def execute(arguments: argparse.Namespace) -> Status:
    with data_folder(arguments.data) as data:
        load_safe_settings(data)
        from portal.runtime.preparing import migrate  # needs the settings

        count = migrate()
    print(f"The database is up to date. Migrations applied: {count}.")
    return Status.PASSED
