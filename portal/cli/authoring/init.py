"""`audition init`."""

import argparse
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from certification.engine.starters.writing import MANIFEST, PROTOCOL, SUITE, Starters, starters_for
from portal.cli.output import say, warn, write
from portal.cli.sources import bundle_of, from_shared_folder
from portal.cli.status import Status, UsageError
from registry.descriptions.files.bundle import Bundle, is_url
from registry.descriptions.files.provenance import RECORD
from registry.descriptions.formats.recognition import recognise
from registry.descriptions.specification import Specification, read_specification
from registry.descriptions.wording import count, printable, series

LONGEST_NAME = 60
SUFFIXES = {"wsdl": ".wsdl", "openapi": ".openapi.yaml"}

EXAMPLES = {
    "Start a specification in a new folder": "audition init postage/postage.wsdl --out rates",
    "Start from a served one, for a mock": 'audition init "$WSDL_URL" --out trial --for-mock',
}


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="the interface's file, folder, zip or URL")
    about = "where to write; default: a new folder, named after the interface"
    add("--out", type=Path, metavar="DIR", help=about)
    add("--binding", metavar="NAME", help="the WSDL binding whose operations to use")
    about = "allow every call, with made-up ids; this could harm a real service's data"
    add("--for-mock", action="store_true", help=about)


def execute(arguments: argparse.Namespace) -> Status:
    specification = read_specification(bundle := bundle_of(arguments.paths))
    folder = arguments.out or Path(_slug(specification))
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name a folder with --out.")
    copies = _copies(bundle, specification, folder)
    # The imports of a served document name its server, so such a one stays there.
    served = [word for word in arguments.paths if is_url(word) and _fetched(bundle)[1:]]
    present = _present(bundle, specification)
    if folder.is_dir():  # what is there already must go with this interface
        copied = [((folder / name).as_posix(), each) for name, each in copies.items()]
        whole = Bundle.from_paths([folder], [*(bundle.files.items() if served else ()), *copied])
        merged = read_specification(whole)
        if merged.interface.operations.keys() != specification.interface.operations.keys():
            raise UsageError(f"{folder} holds another interface. Name a new folder with --out.")
        present |= _present(whole, merged)
    starters = starters_for(specification, arguments.binding, arguments.for_mock)
    present |= {name for name in starters.files if os.path.lexists(folder / name)}
    new = {name: text.encode() for name, text in starters.files.items() if name not in present}
    for name, content in (copies | new).items():
        write(folder / name, content)
    warn(specification.interface.warnings)
    copied_lines = [f"Copied {count(len(copies), 'file')} to {folder}"] if copies else []
    say([*copied_lines, *_lines(folder, starters, present), *_next_steps([*served, str(folder)])])
    return Status.PASSED


def _lines(folder: Path, starters: Starters, present: set[str]) -> Iterator[str]:
    for name in (MANIFEST, PROTOCOL, SUITE):
        if name in present:
            yield f"Left out {name}: the specification has such a file already."
        elif name in starters.files:
            is_active = re.search(r"^\w", starters.files[name], re.MULTILINE)
            yield f"Wrote {folder / name}" + ("" if is_active else ", commented out; it says why")
        else:
            yield f"Left out {name}: no operation is harmless enough to start with."
    if starters.withheld and MANIFEST not in present:
        yield ""
        yield f"A run will not call {series(starters.withheld, 'or', 4)}, lest it harm real data."
        yield f"So it stays inconclusive until you fill in 'inputs' in {MANIFEST}."
        yield "To try it on a mock alone, `audition init --for-mock` makes them up."


def _slug(specification: Specification) -> str:
    return "-".join(re.findall(r"\w+", specification.name.lower()))[:LONGEST_NAME] or "interface"


def _fetched(bundle: Bundle) -> list[str]:
    return list(filter(is_url, bundle.files))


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


def _next_steps(words: list[str]) -> list[str]:
    paths = shlex.join(words)
    return [
        "",
        "Edit the files by their comments, and then:",
        f"  audition inspect {paths}",
        f"  audition mock {paths}",
        f"  audition run {paths} --endpoint URL",
    ]
