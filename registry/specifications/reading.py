"""Reads an upload. Runs in the sandbox, without Django."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from portal.network.policy import AddressPolicy
from portal.sandbox.plain import Plain, storable
from registry.descriptions.checking.usability import require_usable
from registry.descriptions.files import xml
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.fetching import bundle_from_url
from registry.descriptions.files.provenance import RECORD
from registry.descriptions.formats.openapi.operation import RestOperation
from registry.descriptions.formats.soapui.reader import is_project
from registry.descriptions.formats.wsdl.model import WsdlInterface
from registry.descriptions.model.interface import Interface, Operation
from registry.descriptions.model.separation import dead_ends
from registry.descriptions.model.suite import Case
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import UNUSED, Specification, read_specification
from registry.descriptions.summary import summarise
from registry.specifications.exposures import exposures_of

Files = list[tuple[str, bytes]]

PLACED = re.compile(
    r"(?P<file>.+?)(?::(?P<line>\d{1,9}))?: (?P<message>.*?)(?: \((?P<rule>R\d{4})\))?", re.DOTALL
)


@dataclass(frozen=True)
class Upload:
    """`files` and what is at `url` join the `earlier` files, and replace those of their name."""

    files: Files = field(default_factory=list)
    url: str = ""
    earlier: Files = field(default_factory=list)


@dataclass(frozen=True)
class Reading:
    """A usable specification, with any zip unpacked."""

    files: Files
    digest: str
    summary: dict[str, Any]


@dataclass(frozen=True)
class Refusal:
    """`files` are empty where they could not even be gathered. `missing` names imports."""

    problems: list[str]
    files: Files = field(default_factory=list)
    missing: list[str] = field(default_factory=list)


class WatchedBundle(Bundle):
    def __init__(self, files: Iterable[tuple[str, bytes]]) -> None:
        super().__init__(files)
        self._unmet: set[str] = set()

    def follow(self, base: str, location: str) -> str | None:
        if not (name := super().follow(base, location)):
            self._unmet.add(location)
        return name

    def missing(self, problems: list[str]) -> list[str]:
        """A reader may do without a file, as it does with the standard schemas."""
        told = "\n".join(problems)
        return list(storable(sorted(each for each in self._unmet if f"'{each}'" in told)))


def read(upload: Upload, policy: AddressPolicy) -> Iterator[Reading | Refusal]:
    """Yields once."""
    bundle = WatchedBundle([])
    try:
        bundle = WatchedBundle(_gathered(upload, policy))
        specification = read_specification(bundle)
        require_usable(specification.interface)
        reading = reading_of(specification, bundle)
    except SpecificationError as error:
        problems = storable([*error.problems, *bundle.gaps])
        yield Refusal(problems, list(bundle.files.items()), bundle.missing(problems))
    else:
        yield reading


def reading_of(specification: Specification, bundle: WatchedBundle) -> Reading:
    summary = storable(_summary(specification, bundle))
    return Reading(list(bundle.files.items()), bundle.digest, summary)


def _gathered(upload: Upload, policy: AddressPolicy) -> Files:
    fetched = _fetched(upload.url, policy) if upload.url else {}
    return list((Bundle(upload.earlier).files | fetched | Bundle(upload.files).files).items())


def _fetched(url: str, policy: AddressPolicy) -> dict[str, bytes]:
    """Files are named by address and become public, so a key in the query must leave the names."""
    files = bundle_from_url(url, policy).files
    record = files.pop(RECORD).decode()
    for pair in urlsplit(url.strip()).query.split("&"):
        key, _, value = pair.partition("=")
        # A value that the files repeat is public anyway, and an import may depend on it.
        if not any(value.encode() in content for content in files.values()):
            hidden = f"{key}=hidden"
            files = {name.replace(pair, hidden): content for name, content in files.items()}
            record = record.replace(json.dumps(pair)[1:-1], json.dumps(hidden)[1:-1])
    return files | {RECORD: record.encode()}


def _summary(specification: Specification, bundle: WatchedBundle) -> Plain:
    interface, summary = specification.interface, summarise(specification)
    for number, entry in enumerate(summary["operations"], 1):
        operation = interface.operations[entry["name"]]
        route = (
            f"{operation.method} {operation.path}" if isinstance(operation, RestOperation) else ""
        )
        entry |= {"number": number, "route": route}
    told = dict.fromkeys([*map(str, bundle.gaps), *summary["warnings"]])
    warnings = [placed(each, bundle) for each in told]
    claimable = "", *specification.profiles
    del summary["machines"]  # a large one would weigh on every page that names the service
    return summary | {
        "protocols": _protocols(specification),
        "suites": _suites(specification),
        "dead_ends": {each: dead_ends(specification, each) for each in claimable},
        "warnings": warnings,
        "unused": [each["file"] for each in warnings if each["message"] == UNUSED],
        "inputless": [name for name, each in interface.operations.items() if _is_inputless(each)],
        "missing": bundle.missing(summary["warnings"]),
        "bindings": _bindings(interface),
        "exposures": exposures_of(specification),
        # SoapUI saves passwords in its projects, often without their owner's knowledge.
        "confidential": any(_is_project(name, bundle.files[name]) for name in bundle.given),
    }


def placed(text: str, bundle: Bundle) -> Plain:
    """Takes apart a problem as the summary tells it."""
    found = PLACED.fullmatch(text)
    if not (found and found["file"] in bundle.files):
        return {"file": "", "line": None, "rule": "", "message": text}
    return found.groupdict("") | {"line": found["line"] and int(found["line"])}


def _is_inputless(operation: Operation) -> bool:
    return bool(operation.defect) or not operation.request.fields


def _protocols(specification: Specification) -> list[Plain]:
    drawn = [each.protocol for each in specification.drawings]
    return [
        {"number": number, "name": each.name, "file": each.place.file, "drawn": each in drawn}
        | {"gaps": [str(gap) for gap in each.gaps]}
        for number, each in enumerate(specification.protocols, 1)
    ]


def _suites(specification: Specification) -> list[Plain]:
    return [
        {"number": number, "name": each.name, "file": each.place.file}
        | {"cases": [_case(case) for case in each.cases]}
        for number, each in enumerate(specification.suites, 1)
    ]


def _case(case: Case) -> Plain:
    facts = {key: getattr(case, key) for key in ("name", "requirement", "disabled", "unrunnable")}
    return facts | {"steps": len(case.steps)}


def _bindings(interface: Interface) -> list[Plain]:
    bindings = interface.bindings if isinstance(interface, WsdlInterface) else []
    return [each.facts() for each in bindings]


def _is_project(name: str, content: bytes) -> bool:
    with suppress(SpecificationError):
        return is_project(xml.parse(name, content))
    return False
