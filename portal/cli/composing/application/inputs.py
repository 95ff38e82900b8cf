"""The application, as the command line names it."""

import argparse
from pathlib import Path

from certification.engine.selection.applications.model import Application
from certification.engine.selection.applications.reader import read_application
from registry.descriptions.files.bundle import ZIP_MAGIC, Bundle, read_file


def describe_application(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", type=Path, metavar="PATH", help="the application's file, folder or zip"
    )


def application_at(path: Path) -> Application:
    is_alone = path.is_file() and not read_file(path).startswith(ZIP_MAGIC)
    return read_application(Bundle.from_paths([path]), _on_disk if is_alone else None)


def _on_disk(paths: list[str]) -> Bundle:
    return Bundle.from_paths(map(Path, paths))
