"""How a command ends."""

from enum import IntEnum


class Status(IntEnum):
    PASSED = 0
    FAILED = 1
    WRONG_INPUT = 2
    INCONCLUSIVE = 3
    OUR_ERROR = 4
    # What a shell reports after SIGINT, SIGPIPE and SIGTERM.
    INTERRUPTED = 130
    READER_GONE = 141
    TERMINATED = 143


STATUSES = {
    "passed": Status.PASSED,
    "failed": Status.FAILED,
    "inconclusive": Status.INCONCLUSIVE,
    "error": Status.OUR_ERROR,
}


class UsageError(Exception):
    """The command was called wrongly. The message says what to change."""

    exit_status = Status.WRONG_INPUT
