"""Wakes a mock, or another guest, on its first call, and lets it sleep again.

Its state lives in one sandbox child, attended by a thread of whichever web process took its lease.
Every web process reaches that thread through the mock's mailbox, so all callers see one state.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from threading import Lock, Thread
from time import monotonic, time
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from django.core.cache import cache
from django.db.models import Q

from certification.engine.bindings.serving import Incoming, Reply, in_plain_text
from certification.mocks.job import responder
from certification.mocks.mailboxes import mailboxes
from certification.mocks.models import HostedMock, new_token
from portal.sandbox.jobs import Aborted, Resident
from portal.sandbox.turns import Busy, Turns
from registry.services.models import Service, Status
from registry.specifications.models import Specification

MOST_AWAKE = 8  # in one web process
MOST_OF_AN_OWNER = 3
MOST_CALLERS = 32  # of one owner
MEMORY_BYTES = 1 << 30
ANSWER_SECONDS = 20
IDLE_SECONDS = 600
LIFE_SECONDS = 3600
LEASE_SECONDS = 5
LOOK_SECONDS = 1

_callers = Turns(2 * MOST_CALLERS, MOST_CALLERS, seconds=0)
_awake: Counter[UUID] = Counter()  # by owner
_waking = Lock()


class Guest(NamedTuple):
    """`job` gives the function that answers. Its `arguments` are fetched only to wake it."""

    noun: str
    inbox: str
    owner: UUID
    job: Callable[..., Callable[..., Reply]]
    arguments: Callable[[], tuple[Any, ...]]


def mock_of(specification: Specification) -> HostedMock:
    return HostedMock.objects.get_or_create(specification=specification)[0]


def mock_at(token: str) -> HostedMock | None:
    """A mock answers only while a service or a version has its specification."""
    in_use = Service.objects.exclude(status=Status.RETIRED).values("specification")
    is_held = Q(specification__in=in_use) | Q(specification__versions__isnull=False)
    found = HostedMock.objects.filter(is_held, token=token).select_related("specification")
    return found.defer("specification__summary").first()


def move(specification: Specification) -> HostedMock:
    """The old address stops answering, and the new one starts with no state."""
    mock = mock_of(specification)
    dismiss(_inbox(mock))
    mock.token = new_token()
    mock.save(update_fields=["token"])
    return mock


def dismiss(inbox: str) -> None:
    cache.set(f"{inbox}:moved", True, LIFE_SECONDS)


def answer(mock: HostedMock, call: Incoming) -> Reply:
    def arguments() -> tuple[Any, ...]:
        return mock.specification.contents(), mock.address

    owner = mock.specification.owner_id
    return put_to(Guest("mock", _inbox(mock), owner, responder, arguments), call)


def put_to(guest: Guest, call: Incoming) -> Reply:
    try:
        with _callers.taken(str(guest.owner)):
            return _relay(guest, call)
    except Busy:
        return in_plain_text(503, f"The portal's {guest.noun}s have too many callers. Try again.")


def _relay(guest: Guest, call: Incoming) -> Reply:
    box, deadline, is_sent = f"mock-reply:{uuid4()}", time() + ANSWER_SECONDS, False
    # Each round looks again, since the mock may have fallen asleep just as the call was sent.
    while time() < deadline:
        if not (_wake(guest) or is_sent):
            return in_plain_text(
                503, f"Too many {guest.noun}s are awake. Wait, or use the command line."
            )
        if not is_sent:
            mailboxes().put(guest.inbox, (box, deadline, call))
            is_sent = True
        if reply := mailboxes().take(box, LOOK_SECONDS):
            return Reply(*reply)
    return in_plain_text(504, f"The {guest.noun} gave no answer within {ANSWER_SECONDS} s.")


def _wake(guest: Guest) -> bool:
    """False if it is asleep, and this process has no room for it."""
    inbox, owner = guest.inbox, guest.owner
    if cache.get(f"{inbox}:lease"):
        return True
    arguments = guest.arguments()
    with _waking:
        if _awake.total() >= MOST_AWAKE or _awake[owner] >= MOST_OF_AN_OWNER:
            return bool(cache.get(f"{inbox}:lease"))
        if cache.add(f"{inbox}:lease", True, LEASE_SECONDS):
            _awake[owner] += 1
            Thread(target=_host, args=(guest, arguments), daemon=True).start()
    return True


def _host(guest: Guest, arguments: tuple[Any, ...]) -> None:
    try:
        seconds = LIFE_SECONDS + ANSWER_SECONDS
        child = Resident(guest.job, *arguments, seconds=seconds, memory=MEMORY_BYTES)
        with suppress(Aborted), child:
            _attend(guest.inbox, guest.noun, child)
    finally:
        with _waking:
            _awake[guest.owner] -= 1
        cache.delete(f"{guest.inbox}:lease")


def _attend(inbox: str, noun: str, child: Resident) -> None:
    def renew() -> bool:
        return cache.touch(f"{inbox}:lease", LEASE_SECONDS)

    woken = called = monotonic()
    while monotonic() < min(called + IDLE_SECONDS, woken + LIFE_SECONDS):
        if not renew() or cache.get(f"{inbox}:moved"):
            return
        box, deadline, call = mailboxes().take(inbox, LOOK_SECONDS) or ("", 0, ())
        if time() < deadline:  # else nobody waits for it
            try:
                mailboxes().put(box, child.ask(*call, seconds=ANSWER_SECONDS, tick=renew))
            except Aborted as error:
                mailboxes().put(box, in_plain_text(502, f"The {noun} {error}, and starts afresh."))
                raise
            called = monotonic()


def _inbox(mock: HostedMock) -> str:
    return f"mock:{mock.token}"
