"""What a certificate rests on."""

from collections.abc import Sequence
from dataclasses import dataclass

from certification.runs.models import Run
from portal.accounts.models import Organisation, User
from portal.sandbox.plain import Plain


@dataclass(frozen=True)
class Added:
    """A certifier's own specification, suite or protocol, with the run that applied it."""

    name: str
    kind: str
    sha256: str
    run: Run

    @property
    def shares_ids(self) -> bool:
        """A whole specification has requirement ids of its own."""
        return self.kind != "specification"


@dataclass(frozen=True)
class Grounds:
    """Without a `reviewer`, the pass alone earned the certificate."""

    run: Run
    certifier: Organisation | None = None
    reviewer: User | None = None
    waivers: Sequence[Plain] = ()
    additions: Sequence[Added] = ()
    attempts: Sequence[Run] = ()  # every run for certification, failed ones too
