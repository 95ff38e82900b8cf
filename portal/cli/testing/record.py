"""`audition record`."""

import argparse
import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep
from urllib.parse import urlsplit

from certification.engine.bindings.serving import Incoming, Reply, in_plain_text
from certification.engine.options import REMOTE_RATE, Options
from certification.engine.recording.exploring import MOST_STEPS, record
from certification.engine.recording.relay import relay
from certification.engine.recording.session import Recorded
from certification.engine.recording.traffic import MOST_PASSAGES, REPLAYS, Passage, record_traffic
from portal.cli.arguments import positive
from portal.cli.calling import describe_calling, options_of
from portal.cli.hosting import describe_port, host_of
from portal.cli.output import check_writable, write
from portal.cli.sources import bundle_of, spare_sources
from portal.cli.status import Status, UsageError
from portal.cli.terminal import last_of
from portal.network.policy import is_loopback
from registry.descriptions.specification import Specification, read_specification
from registry.descriptions.wording import count, printable

EXAMPLES = {
    "Pin today's answers": (
        'audition record postage/postage.wsdl --endpoint "$ENDPOINT" --out today.suite.yaml'
    ),
    "Later, see whether they have changed": (
        'audition run postage/postage.wsdl today.suite.yaml --endpoint "$ENDPOINT" --strategy suite'
    ),
}


def describe(parser: argparse.ArgumentParser) -> None:
    describe_calling(parser)
    add = parser.add_argument
    add("--out", required=True, type=Path, metavar="FILE", help="where to write the suite")
    add("--name", default="", metavar="NAME", help="the suite's name")
    add(
        "--max-steps",
        type=positive(int),
        default=MOST_STEPS,
        metavar="N",
        help=f"the size of the suite; default: {MOST_STEPS}",
    )
    add("--proxy", action="store_true", help="record a client's own calls, until Ctrl+C")
    describe_port(parser)
    add(
        "--command",
        metavar="COMMAND",
        help="with the proxy's address in $AUDITION_PROXY, run this and record its calls",
    )
    add("--no-replay", action="store_true", help="do not make a client's calls again")


def execute(arguments: argparse.Namespace) -> Status:
    options, out = options_of(arguments), arguments.out
    is_proxy = arguments.proxy or arguments.command
    if (arguments.port or arguments.no_replay) and not is_proxy:
        raise UsageError("--port and --no-replay go with --proxy or --command.")
    specification = read_specification(bundle_of(arguments.paths, options))
    spare_sources(out, specification)
    check_writable(out)
    # An earlier recording beside the interface is replaced, not recorded again.
    specification.suites = [e for e in specification.suites if not _is_in(e.place.file, out)]
    if is_proxy:
        replays = 0 if arguments.no_replay else REPLAYS
        passages = _listen(options, arguments.port, arguments.command)
        events = record_traffic(specification, options, passages, arguments.name, replays)
    else:
        events = record(specification, options, arguments.name, arguments.max_steps)
    recorded = last_of(events)
    if recorded.text:
        write(out, recorded.text.encode())
    _tell(recorded, specification, options, out)
    return Status.PASSED if recorded.text else Status.INCONCLUSIVE


def _is_in(file: str, out: Path) -> bool:
    return out.resolve().match(file) if file else False


def _listen(options: Options, port: int, command: str | None) -> list[Passage]:
    passages: list[Passage] = []
    rate = options.rate or (None if is_loopback(options.endpoint) else REMOTE_RATE)
    spacing, next_call = 1 / rate if rate else 0, 0.0
    base = urlsplit(options.endpoint).path.rstrip("/")

    def respond(method: str, target: str, headers: Mapping[str, str], body: bytes) -> Reply:
        nonlocal next_call
        if len(passages) >= min(MOST_PASSAGES, options.max_calls or MOST_PASSAGES):
            return in_plain_text(503, f"The recording is full, with {len(passages):,} calls.")
        sleep(max(next_call - monotonic(), 0))
        # A client may keep the endpoint's own path, and change only the host.
        if re.match(rf"{re.escape(base)}($|[/?])", target):
            target = target.removeprefix(base)
        reply, passage = relay(options, Incoming(method, target, headers, body), host.address)
        next_call = monotonic() + spacing
        passages.extend(filter(None, [passage]))
        return reply

    host = host_of(respond, port)
    with suppress(KeyboardInterrupt), host:
        if command:
            environment = os.environ | {"AUDITION_PROXY": host.address}
            # The user's own command, as they would type it.
            if status := subprocess.call(command, shell=True, env=environment):
                print(f"The command ended with status {status}.", file=sys.stderr)
        else:
            print(f"Point your client at {host.address} in place of {options.endpoint}")
            print("Press Ctrl+C to write the suite.", flush=True)
            signal.pause()
    return passages


def _tell(recorded: Recorded, specification: Specification, options: Options, out: Path) -> None:
    rows = [f"  {call}: {field} ({reason})" for call, field, reason in recorded.left_out]
    notes = list(recorded.notes)
    operations = specification.interface.operations
    if not (options.side_effects or all(each.safe for each in operations.values())):
        notes.append("If side effects are safe at this endpoint, add --allow-side-effects.")
    for title, lines in (("Not compared", rows), ("Notes", [f"  {each}" for each in notes])):
        if lines:
            print(title, *map(printable, lines), "", sep="\n")
    if not recorded.text:
        print(f"Nothing could be recorded, so {out} was not written.")
        return
    size = f"{count(recorded.cases, 'case')} with {count(recorded.steps, 'step')}"
    reach = f"{len(recorded.operations)} of {count(len(operations), 'operation')}"
    print(f"Wrote {out}: {size}, calling {reach}.")
