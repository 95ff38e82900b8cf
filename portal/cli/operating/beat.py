"""`audition beat`: starts the periodic tasks of a portal on PostgreSQL and Redis."""

import argparse

from portal.cli.operating.local import (
    add_data_option,
    data_folder,
    load_safe_settings,
    need_production,
)

EXAMPLES = {"Start periodic tasks until Ctrl+C, given DATABASE_URL and REDIS_URL": "audition beat"}


def describe(parser: argparse.ArgumentParser) -> None:
    add_data_option(parser)


def execute(arguments: argparse.Namespace) -> int:
    need_production("beat")
    with data_folder(arguments.data) as data:
        load_safe_settings(data)
        from portal.runtime.background import run_beat  # needs the settings

        return run_beat()
