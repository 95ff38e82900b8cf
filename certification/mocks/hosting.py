"""Wakes a mock on its first call, and lets it sleep again.

Its state lives in one sandbox child, attended by a thread of whichever web process took its lease.
Every web process reaches that thread through the mock's mailbox, so all callers see one state.
"""

from collections import Counter
from contextlib import suppress
from threading import BoundedSemaphore, Lock, Thread
from time import monotonic, time
from uuid import UUID, uuid4

from django.core.cache import cache
from django.db.models import Q

from certification.engine.bindings.serving import Incoming, Reply, in_plain_text
from certification.mocks.job import responder
from certification.mocks.mailboxes import mailboxes
from certification.mocks.models import HostedMock, new_token
from portal.sandbox.jobs import Aborted, Resident
from registry.services.models import Service, Status
from registry.specifications.models import Specification
from registry.specifications.reading import Files

MOST_AWAKE = 8  # in one web process
MOST_OF_AN_OWNER = 3
MOST_CALLERS = 32
MEMORY_BYTES = 1 << 30
ANSWER_SECONDS = 20
IDLE_SECONDS = 600
LIFE_SECONDS = 3600
LEASE_SECONDS = 5
LOOK_SECONDS = 1

_callers = BoundedSemaphore(MOST_CALLERS)
_awake: Counter[UUID] = Counter()  # by owner
_waking = Lock()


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
    cache.set(f"{_inbox(mock)}:moved", True, LIFE_SECONDS)
    mock.token = new_token()
    mock.save(update_fields=["token"])
    return mock


def answer(mock: HostedMock, call: Incoming) -> Reply:
    if not _callers.acquire(blocking=False):
        return in_plain_text(503, "The portal's mocks have too many callers. Try again.")
    try:
        return _relay(mock, call)
    finally:
        _callers.release()


def _relay(mock: HostedMock, call: Incoming) -> Reply:
    box, deadline, is_sent = f"mock-reply:{uuid4()}", time() + ANSWER_SECONDS, False
    # Each round looks again, since the mock may have fallen asleep just as the call was sent.
    while time() < deadline:
        if not (_wake(mock) or is_sent):
            return in_plain_text(503, "Too many mocks are awake. Use 'audition mock', or wait.")
        if not is_sent:
            mailboxes().put(_inbox(mock), (box, deadline, call))
            is_sent = True
        if reply := mailboxes().take(box, LOOK_SECONDS):
            return Reply(*reply)
    return in_plain_text(504, f"The mock gave no answer within {ANSWER_SECONDS} s.")


def _wake(mock: HostedMock) -> bool:
    """False if it is asleep, and this process has no room for it."""
    inbox, owner = _inbox(mock), mock.specification.owner_id
    if cache.get(f"{inbox}:lease"):
        return True
    files = mock.specification.contents()
    with _waking:
        if _awake.total() >= MOST_AWAKE or _awake[owner] >= MOST_OF_AN_OWNER:
            return bool(cache.get(f"{inbox}:lease"))
        if cache.add(f"{inbox}:lease", True, LEASE_SECONDS):
            _awake[owner] += 1
            Thread(target=_host, args=(inbox, owner, files, mock.address), daemon=True).start()
    return True


def _host(inbox: str, owner: UUID, files: Files, address: str) -> None:
    try:
        seconds = LIFE_SECONDS + ANSWER_SECONDS
        child = Resident(responder, files, address, seconds=seconds, memory=MEMORY_BYTES)
        with suppress(Aborted), child:
            _attend(inbox, child)
    finally:
        with _waking:
            _awake[owner] -= 1
        cache.delete(f"{inbox}:lease")


def _attend(inbox: str, child: Resident) -> None:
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
                mailboxes().put(box, in_plain_text(502, f"The mock {error}, and starts afresh."))
                raise
            called = monotonic()


def _inbox(mock: HostedMock) -> str:
    return f"mock:{mock.token}"
