"""An agreement, as the command line names it."""

from pathlib import Path

from portal.cli.output import warn
from registry.descriptions.files.bundle import read_file
from registry.descriptions.formats.agreements.model import Agreement
from registry.descriptions.formats.agreements.reader import read_agreement


def agreement_in(path: Path) -> Agreement:
    agreement = read_agreement(str(path), read_file(path))
    warn(agreement.warnings)
    return agreement
