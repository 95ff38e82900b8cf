"""The `audition` command."""

import argparse
import io
import os
import sys
import traceback
from collections.abc import Sequence

from portal.cli.status import Status, UsageError
from portal.cli.usage import parser_for


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    arguments = parser_for(words).parse_args(words)
    status = _execute(arguments)
    try:
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return status


def _execute(arguments: argparse.Namespace) -> int:
    try:
        return int(arguments.execute(arguments))
    except BrokenPipeError:
        return Status.READER_GONE
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return Status.INTERRUPTED
    except Exception as error:
        return _explain(error)


def _explain(error: Exception) -> Status:
    # Slow to import, and not needed for help.
    from certification.engine.credentials.model import CredentialError
    from certification.engine.options import OptionError
    from portal.cli.output import remark
    from registry.descriptions.problems import SpecificationError

    if isinstance(error, UsageError | SpecificationError | OptionError | CredentialError):
        remark(str(error).split("\n"))
        return Status.INCONCLUSIVE if isinstance(error, CredentialError) else Status.WRONG_INPUT
    # Left alone, Python would exit with 1, which accuses the service.
    traceback.print_exception(error)
    print("This is a fault in Audition, not in the service.", file=sys.stderr)
    return Status.OUR_ERROR
