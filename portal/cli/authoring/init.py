"""`audition init`."""

import argparse
import os
import re
import shlex
from pathlib import Path

from certification.engine.starters.writing import MANIFEST, PROTOCOL, SUITE, starter_files
from portal.cli.output import say, warn, write
from portal.cli.sources import bundle_of, from_shared_folder
from portal.cli.status import Status, UsageError
from registry.descriptions.bundle import Bundle, is_url
from registry.descriptions.provenance import RECORD
from registry.descriptions.recognition import recognise
from registry.descriptions.specification import Specification, read_specification
from registry.descriptions.wording import count, printable

LONGEST_NAME = 60
SUFFIXES = {"wsdl": ".wsdl", "openapi": ".openapi.yaml"}

EXAMPLES = {
    "Start a specification in a new folder": "audition init postage/postage.wsdl --out rates",
    "Start from a running service's interface": 'audition init "$ENDPOINT?wsdl" --out lending',
}


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="the interface's file, folder, zip or URL")
    about = "where to write; default: a new folder, named after the interface"
    add("--out", type=Path, metavar="DIR", help=about)
    add("--binding", metavar="NAME", help="the WSDL binding whose operations to use")


def execute(arguments: argparse.Namespace) -> Status:
    specification = read_specification(bundle := bundle_of(arguments.paths))
    folder = arguments.out or Path(_slug(specification))
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name a folder with --out.")
    copies = _copies(bundle, specification, folder)
    # The imports of a served document name its server, so such a one stays there.
    served = [word for word in arguments.paths if is_url(word) and _fetched(bundle)[1:]]
    present = _present(bundle, specification)
    if folder.is_dir():
        there = bundle_of([*served, str(folder)])
        there = Bundle.from_paths([], [*there.files.items(), *_named(folder, copies)])
        present |= _present(there, read_specification(there))
    starters = starter_files(specification, arguments.binding)
    kept = [name for name in starters if name in present or os.path.lexists(folder / name)]
    new = {name: text for name, text in starters.items() if name not in kept}
    for name, content in (*copies.items(), *new.items()):
        write(folder / name, content)
    warn(specification.interface.warnings)
    lines = [f"Copied {count(len(copies), 'file')} to {folder}."] if copies else []
    lines += [f"Wrote {folder / name}" for name in new]
    lines += [f"Left out {name}, since the specification has such a file." for name in kept]
    if missing := {PROTOCOL, SUITE} - starters.keys() - present:
        lines += [f"Left out {name}: no operation is safe to guess at." for name in sorted(missing)]
    say([*lines, *_next_steps(shlex.join([*served, str(folder)]))])
    return Status.PASSED


def _slug(specification: Specification) -> str:
    return "-".join(re.findall(r"\w+", specification.name.lower()))[:LONGEST_NAME] or "interface"


def _fetched(bundle: Bundle) -> list[str]:
    return list(filter(is_url, bundle.files))


def _named(folder: Path, files: dict[str, bytes]) -> list[tuple[str, bytes]]:
    return [((folder / name).as_posix(), content) for name, content in files.items()]


def _present(bundle: Bundle, specification: Specification) -> set[str]:
    """The starters that are not needed."""
    manifests = recognise(bundle).of_kind("manifest")
    parts = {MANIFEST: manifests, PROTOCOL: specification.protocols, SUITE: specification.suites}
    return {name for name, found in parts.items() if found}


def _copies(bundle: Bundle, specification: Specification, folder: Path) -> dict[str, bytes]:
    """The files in use that the folder lacks, laid out as they are, so that imports still hold."""
    unused = {RECORD, *_fetched(bundle), *set(recognise(bundle).others) - bundle.followed}
    local = [name for name in bundle.files if name not in unused]
    inside = folder.resolve()
    if all(Path(name).is_file() and Path(name).resolve().is_relative_to(inside) for name in local):
        local = []
    files = from_shared_folder({name: bundle.files[name] for name in local})
    if len(fetched := _fetched(bundle)) == 1:
        name = _slug(specification) + SUFFIXES[specification.interface.kind]
        files[name] = bundle.files[fetched[0]]
    for name, content in list(files.items()):
        if (path := folder / name).is_file() and path.read_bytes() == content:
            del files[name]
        elif os.path.lexists(path):
            raise UsageError(printable(f"{path} exists, and differs. Name another --out."))
    return files


def _next_steps(paths: str) -> list[str]:
    return [
        "",
        "Edit the files by their comments, and then:",
        f"  audition inspect {paths}",
        f"  audition mock {paths}",
        f"  audition run {paths} --endpoint URL",
    ]
