"""`audition publish`: a body's files become a version on a portal."""

import argparse
from pathlib import Path
from typing import Any

from portal.cli.remote import Portal, add_portal_options, files_at, portal_of
from portal.cli.status import Status, UsageError
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_specification
from registry.descriptions.wording import count, printable

MOST_CHANGES_TOLD = 20

EXAMPLES = {
    "With AUDITION_PORTAL and AUDITION_TOKEN set, upload a draft": (
        "audition publish library --version 2.0 --draft"
    ),
    "Publish it, unless it breaks the version before": (
        "audition publish library --version 2.0 --no-breaking"
    ),
}


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="the specification's files")
    add(
        "--standard",
        metavar="NAME",
        help="the name to publish under; default: what the files state",
    )
    add("--version", metavar="NUMBER", help="the version's number; default: what the files state")
    add("--draft", action="store_true", help="upload the draft, and do not publish it")
    add("--no-breaking", action="store_true", help="leave it a draft if a change is breaking")
    add_portal_options(parser)


def execute(arguments: argparse.Namespace) -> Status:
    portal, files = portal_of(arguments), files_at(arguments.paths)
    specification = read_specification(Bundle(files))
    number = (arguments.version or specification.version).strip()
    if not number:
        raise UsageError("Give the version with --version, or as 'version' in audition.yaml.")
    standard = _standard(portal, (arguments.standard or specification.name).strip())
    same = next((each for each in standard["versions"] if each["number"] == number), None)
    if same and same["stage"] != "draft":
        return _confirm_unchanged(portal, same, Bundle(files).digest)
    path = f"versions/{same['id']}/" if same else f"standards/{standard['id']}/versions/"
    version = portal.upload(path, {"number": number}, files, "PATCH" if same else "POST")
    is_breaking = _tell_changes(portal, version, standard["versions"])
    for remark in version["cautions"]:
        print(printable(f"Note: {remark}"))
    is_held = is_breaking and arguments.no_breaking
    if not (arguments.draft or is_held):
        digest = {"digest": version["specification"]["digest"]}
        version = portal.send(f"versions/{version['id']}/publish/", digest)
    for remark in version["hindrances"]:
        print(printable(f"Not ready: {remark}"))
    _tell(portal, version, "is a draft" if version["stage"] == "draft" else "is published")
    return Status.FAILED if is_held or version["hindrances"] else Status.PASSED


def _standard(portal: Portal, name: str) -> Any:
    own = portal.each("standards/?mine=true")
    found = next((each for each in own if each["name"].casefold() == name.casefold()), None)
    return found or portal.send("standards/", {"name": name})


def _confirm_unchanged(portal: Portal, named: Any, digest: str) -> Status:
    """A pipeline may run twice on the same files."""
    version = portal.get(f"versions/{named['id']}/")
    if version["specification"]["digest"] != digest or version["stage"] == "withdrawn":
        raise UsageError(
            printable(f"{_title(version)} is {version['stage']}, and never changes. ")
            + "Give these files a new version number."
        )
    _tell(portal, version, f"is {version['stage']} already, with these very files")
    return Status.PASSED


def _tell_changes(portal: Portal, version: Any, others: list[Any]) -> bool:
    """Since the latest version in force. Gives whether any is breaking."""
    if not (old := next((e for e in others if e["stage"] in ("published", "deprecated")), None)):
        return False
    changes = list(portal.each(f"versions/{version['id']}/changes/?since={old['id']}"))
    breaking = [each for each in changes if each["breaks"]]
    print(
        printable(
            f"{count(len(changes), 'change')} since {old['number']}, {len(breaking)} breaking."
        )
    )
    for each in breaking[:MOST_CHANGES_TOLD]:
        print(printable(f"  breaks {each['breaks']}: {each['subject']} {each['text']}"))
    return bool(breaking)


def _tell(portal: Portal, version: Any, state: str) -> None:
    print(printable(f"{_title(version)} {state}: {portal.url}/versions/{version['id']}/"))


def _title(version: Any) -> str:
    return f"{version['standard']['name']} {version['number']}"
