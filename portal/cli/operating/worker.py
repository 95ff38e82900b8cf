"""`audition worker`: conducts runs and sends mail, beside web servers on PostgreSQL and Redis."""

import argparse

from portal.cli.operating.local import (
    add_data_option,
    data_folder,
    load_safe_settings,
    need_production,
)

EXAMPLES = {"Conduct runs until Ctrl+C, given DATABASE_URL and REDIS_URL": "audition worker"}


def describe(parser: argparse.ArgumentParser) -> None:
    add_data_option(parser)


def execute(arguments: argparse.Namespace) -> int:
    need_production("worker")
    with data_folder(arguments.data) as data:
        load_safe_settings(data)
        from portal.runtime.background import run_worker  # needs the settings

        return run_worker()
