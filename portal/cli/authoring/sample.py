"""`audition sample`."""

import argparse
import re
import sys
from functools import partial
from itertools import count as numbers
from pathlib import Path

from certification.engine.bindings.base import Binding
from certification.engine.bindings.choice import bind
from certification.engine.solving.composer import evaluated, pinned
from certification.engine.values.samples import samples
from certification.engine.values.valid import NoValue
from portal.cli.arguments import positive
from portal.cli.output import warn
from portal.cli.sources import bundle_of, describe_paths
from portal.cli.status import Status, UsageError
from registry.descriptions.expressions.nodes import Scope
from registry.descriptions.model.interface import Operation
from registry.descriptions.model.suite import Inputs
from registry.descriptions.specification import read_specification
from registry.descriptions.wording import count, printable

NOWHERE = "http://service.example"  # WS-Addressing writes an endpoint into the message
MOST_SAMPLES = 10_000
LONGEST_NAME = 200  # in bytes; file systems stop at 255
UNSAFE = re.compile(r"[^\w.-]+")
DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)

EXAMPLES = {
    "Write five requests for each operation": "audition sample library --out samples --count 5",
}


def describe(parser: argparse.ArgumentParser) -> None:
    describe_paths(parser)
    parser.add_argument(
        "--out", required=True, type=Path, metavar="DIR", help="the folder to write into"
    )
    parser.add_argument(
        "--count",
        type=positive(int, MOST_SAMPLES),
        default=3,
        metavar="N",
        help="requests for each operation; default: 3",
    )
    parser.add_argument(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="another seed gives other values; default: 0",
    )
    parser.add_argument("--binding", metavar="NAME", help="the WSDL binding or port to write for")


def execute(arguments: argparse.Namespace) -> Status:
    specification = read_specification(bundle_of(arguments.paths))
    interface = specification.interface
    binding = bind(interface, NOWHERE, arguments.binding)
    wanted = binding.operations if arguments.binding else interface.operations
    folders = Folders(arguments.out)
    try:
        written = sum(
            _write(binding, each, specification.inputs.get(name, {}), folders, arguments)
            for name, each in wanted.items()
        )
    except OSError as error:
        message = f"{error.filename or arguments.out}: {error.strerror}. Choose another --out."
        raise UsageError(message) from error
    warn(interface.warnings)
    requests = count(written * arguments.count, "request")
    print(f"Wrote {requests} for {written:,} of {count(len(wanted), 'operation')}.")
    return Status.PASSED if written or not wanted else Status.WRONG_INPUT


class Folders:
    """One for each operation, also where the file system takes two names for the same."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._taken: set[int] = set()

    def new_for(self, operation: Operation) -> Path:
        name = file_safe(operation.declared_name)
        first = folder = self._root / file_safe(operation.group) / name
        suffixes = numbers(2)
        while folder.exists() and folder.stat().st_ino in self._taken:
            folder = first.with_name(f"{name}-{next(suffixes)}")
        folder.mkdir(parents=True, exist_ok=True)
        self._taken.add(folder.stat().st_ino)
        return folder


def file_safe(name: str) -> str:
    short = UNSAFE.sub("_", name).encode()[:LONGEST_NAME].decode(errors="ignore")
    safe = (short.strip("_") if UNSAFE.search(name) else short).strip(".")
    return f"_{safe}" if not safe or DEVICE.match(safe) else safe


def _write(
    binding: Binding,
    operation: Operation,
    given: Inputs,
    folders: Folders,
    arguments: argparse.Namespace,
) -> bool:
    if defect := operation.defect:
        return _passed_over(f"{defect.place}: {operation.name} has no samples: {defect.message}")
    if operation.name not in binding.operations:
        return _passed_over(
            f"{operation.place}: {operation.name} has no samples: no binding has it."
        )
    try:
        pins = evaluated(operation.request, given, Scope())
        fill = partial(pinned, operation.request, pins=pins) if pins else None
        found = samples(binding, operation, arguments.count, arguments.seed, fill)
    except NoValue as error:
        return _passed_over(f"{operation.place}: {operation.name} has no samples: {error}.")
    folder = folders.new_for(operation)
    for number, inputs in enumerate(found, 1):
        suffix, content = binding.sample(operation, inputs)
        (folder / f"{number}{suffix}").write_bytes(content)
    return True


def _passed_over(message: str) -> bool:
    print(printable(message), file=sys.stderr)
    return False
