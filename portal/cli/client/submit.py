"""`audition submit`: a run on a portal, from a pipeline."""

import argparse
from contextlib import suppress
from pathlib import Path
from typing import Any

from portal.cli.arguments import positive
from portal.cli.client.claiming import Claim
from portal.cli.client.following import events_of
from portal.cli.output import remark
from portal.cli.remote import Away, Portal, Refused, add_portal_options, portal_of
from portal.cli.reports import ReportFiles, describe_reports
from portal.cli.sources import describe_params
from portal.cli.status import STATUSES, Status, UsageError
from portal.cli.terminal import follow, tell_report
from registry.descriptions.wording import printable

EXAMPLES = {
    "With AUDITION_PORTAL and AUDITION_TOKEN set, audition a service there": (
        'audition submit library --service Library --endpoint "$ENDPOINT" --allow-side-effects'
    ),
    "Run it again from a pipeline": "audition submit --service Library --junit report.xml",
}


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="your own specification's files")
    add("--service", metavar="NAME-OR-ID", help="one of yours; a new name makes a new service")
    add("--standard", metavar="NAME-OR-ID", help="a body's specification, in place of files")
    add("--version", metavar="NUMBER", help="the standard's version, if it has several")
    add("--profile", metavar="NAME", help="claim only this profile")
    add("--endpoint", metavar="URL", help="where the service listens")
    add("--release", metavar="TEXT", help="the version of the service")
    add("--binding", metavar="NAME", help="the WSDL binding to test")
    describe_params(parser)
    add("--credentials", type=Path, metavar="FILE", help="a YAML file of credentials")
    add(
        "--allow-side-effects",
        dest="side_effects",
        action="store_const",
        const=True,
        help="the endpoint is safe for every operation, and for malicious calls",
    )
    add("--certify", action="store_true", help="ask for certification; default: practice")
    add("--certifier", metavar="NAME-OR-ID", help="who is to review it; implies --certify")
    add("--revoke", action="store_true", help="make a change that revokes the certificate")
    add(
        "--wait",
        type=positive(float),
        default=7200,
        metavar="SECONDS",
        help="how long to follow the run; default: two hours",
    )
    describe_reports(parser)
    add_portal_options(parser)


def execute(arguments: argparse.Namespace) -> Status:
    portal, files = portal_of(arguments), ReportFiles(arguments)
    files.prepare()
    service, run = _start(portal, arguments)
    remark([f"Following {portal.url}/runs/{run['id']}/"])
    try:
        report = follow(events_of(portal, run["id"], arguments.wait))
    except KeyboardInterrupt:
        remark(["The run goes on in the portal, and can be cancelled on its page."])
        raise
    files.write(service["name"], report)
    with suppress(BrokenPipeError, Away):  # the verdict stands
        if not files.takes_output:
            tell_report(service["name"], report)
            _tell_sequel(portal, service, run, _certifies(arguments))
    return STATUSES[report.verdict]


def _certifies(arguments: argparse.Namespace) -> bool:
    return bool(arguments.certify or arguments.certifier)


def _start(portal: Portal, arguments: argparse.Namespace) -> tuple[Any, Any]:
    claim = Claim(portal, arguments)
    service = claim.existing()
    wishes = {"certifier": claim.certifier(service)} if arguments.certifier else {}
    if service:
        service = claim.amend(service)
    else:
        service = claim.create({"certify": _certifies(arguments), **wishes})
        if runs := portal.get(f"services/{service['id']}/runs/")["results"]:
            return service, runs[0]
    path = f"services/{service['id']}/"
    _prove(portal, path)
    if _certifies(arguments) and service["version"]:
        return service, portal.send(f"{path}certification/", wishes)
    return service, portal.send(f"{path}runs/")


def _prove(portal: Portal, path: str) -> None:
    if not (proof := portal.get(f"{path}proof/"))["needed"]:
        return
    try:
        portal.send(f"{path}proof/")
    except Refused as error:
        record = f", or in a TXT record at {proof['record']}" if proof["record"] else ""
        advice = f"Put {proof['token']} at {proof['url']}{record}, and run this again."
        message = f"Control of the endpoint is not proved yet.\n{error}\n{printable(advice)}"
        raise UsageError(message) from error


def _tell_sequel(portal: Portal, service: Any, run: Any, certifies: bool) -> None:
    if certificate := portal.get(f"runs/{run['id']}/")["certificate"]:
        print(f"Certified: {portal.url}/certificates/{certificate}/")
    elif service["version"] and not certifies:
        print("This was practice. Add --certify to ask for a certificate.")
    for review in portal.get(f"reviews/?service={service['id']}")["results"][:1]:
        if certifies and not review["decided_at"]:
            print(f"The certifier decides: {portal.url}/reviews/{review['id']}/")
