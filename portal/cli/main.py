"""The `audition` command."""

import io
import os
import signal
import sys
import traceback
from collections.abc import Sequence

from portal.cli.status import Status, UsageError
from portal.cli.stopping import STOP
from portal.cli.usage import parser_for
from portal.runtime.heap import work_in_bulk


def main(argv: Sequence[str] | None = None) -> int:
    work_in_bulk()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with STOP.listening():
        status = _execute(list(sys.argv[1:] if argv is None else argv))
    try:
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return status


def _execute(words: list[str]) -> int:
    if words[:1] in (["help"], ["version"]):
        words = [*words[1:], f"--{words[0]}"]
    try:
        arguments = parser_for(words).parse_args(words)
        return int(arguments.execute(arguments))
    except BrokenPipeError:
        return Status.READER_GONE
    except (KeyboardInterrupt, Exception) as error:
        # A library may turn the interruption into an error of its own.
        if isinstance(error, Exception) and not STOP.received:
            return _explain(error)
        print("Interrupted.", file=sys.stderr)
        return Status.TERMINATED if STOP.received == signal.SIGTERM else Status.INTERRUPTED


def _explain(error: Exception) -> Status:
    # Slow to import, and not needed for help.
    from certification.engine.credentials.model import CredentialError
    from certification.engine.options import OptionError
    from portal.cli.output import remark
    from registry.descriptions.problems import SpecificationError

    if isinstance(error, UsageError | SpecificationError | OptionError | CredentialError):
        remark(str(error).split("\n"))
        if isinstance(error, UsageError):
            return error.exit_status
        return Status.INCONCLUSIVE if isinstance(error, CredentialError) else Status.WRONG_INPUT
    # Left alone, Python would exit with 1, which accuses the service.
    traceback.print_exception(error)
    print("This is a fault in Audition, not in the service.", file=sys.stderr)
    return Status.OUR_ERROR
