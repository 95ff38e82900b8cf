"""The ways in which an activity ends before its time."""

from certification.engine.processes.running.trees import Message
from registry.descriptions.files.xml import local, namespace_of, qualified
from registry.descriptions.formats.bpel.data import Form
from registry.descriptions.formats.bpel.model import BPEL

# The standard names no fault for a partner that cannot be reached or understood.
OURS = "urn:audition:faults"
UNREACHABLE = qualified(OURS, "partnerUnreachable")
UNREADABLE = qualified(OURS, "unreadableAnswer")


class Fault(Exception):
    """`activity` is the id of the one that raised it."""

    def __init__(
        self, name: str, reason: str = "", form: Form | None = None, data: Message | None = None
    ) -> None:
        super().__init__(name)
        self.name, self.reason, self.form, self.data = name, reason, form, data or {}
        self.activity = ""

    @property
    def is_standard(self) -> bool:
        return namespace_of(self.name) == BPEL

    def __str__(self) -> str:
        return local(self.name) + (f": {self.reason}" if self.reason else "")


def standard(name: str, reason: str) -> Fault:
    return Fault(qualified(BPEL, name), reason)


class Terminated(Exception):
    """A fault or a completion condition elsewhere cuts this activity short."""


class Halt(Exception):
    """The whole instance ends at once, with no handler run: it `exited`, or it `overran`."""

    def __init__(self, outcome: str, reason: str) -> None:
        super().__init__(reason)
        self.outcome, self.activity = outcome, ""
