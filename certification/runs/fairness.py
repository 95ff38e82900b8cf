"""Which run goes next."""

from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from functools import cached_property
from uuid import UUID

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from certification.limits.models import Defaults
from certification.limits.plans import terms_of
from certification.runs.models import Run, State
from portal.accounts.models import Organisation

# A run that is still due after this long has found no free worker.
PATIENCE = timedelta(seconds=2)
NEEDED = ("organisation", "user", "place", "only_reads", "scheduled", "state", "due_at")
PACE = ("progress", "calls", "started_at", "waits_until")


def occupants() -> list[Run]:
    """The runs that are using their endpoints, or must find them as they left them."""
    using = Q(state=State.RUNNING) | Q(state=State.QUEUED, keeps_place=True)
    return list(Run.objects.filter(using).only(*NEEDED, *PACE))


def would_disturb(run: Run, others: Iterable[Run]) -> bool:
    """A run that changes things would upset another, which would then blame the service."""
    return any(
        each.place == run.place and each.id != run.id and not (each.only_reads and run.only_reads)
        for each in others
    )


class Occupancy:
    """Read when first needed, and once for any number of waiting runs."""

    def __init__(self) -> None:
        self._terms: dict[UUID, Defaults] = {}

    @cached_property
    def runs(self) -> list[Run]:
        return occupants()

    def has_no_room_for(self, run: Run) -> bool:
        """Whether its user has as many runs under way as are allowed at once."""
        if run.organisation_id not in self._terms:
            self._terms |= terms_of([run.organisation_id])
        most = self._terms[run.organisation_id].runs_at_once or 1
        running = (
            e for e in self.runs if e.state == State.RUNNING and e.scheduled == run.scheduled
        )
        return sum(_asker(each) == _asker(run) for each in running) >= most


def fairest(scheduled: bool, without: Run | None = None) -> Run | None:
    """Of the organisation with the fewest running, or else the one served longest ago, the oldest.

    With `without`, as if that run had paused.
    """
    due = list(_due(scheduled).order_by("created_at"))
    if not due:
        return None
    taken = [each for each in occupants() if each != without]
    running = [e for e in taken if e.state == State.RUNNING and e.scheduled == scheduled]
    by_organisation = Counter(each.organisation_id for each in running)
    by_user = Counter(map(_asker, running))
    terms = terms_of({each.organisation_id for each in due})
    served = _last_served(terms)
    due.sort(
        key=lambda run: (
            by_organisation[run.organisation_id],
            served.get(run.organisation_id, 0),
            by_user[_asker(run)],
        )
    )
    # The first to wait for an endpoint is next there, or readers could keep a writer out for ever.
    waiting = {run.place: run for run in _due(False)} if scheduled else {}
    for run in due:
        if by_user[_asker(run)] >= (terms[run.organisation_id].runs_at_once or 1):
            continue
        is_next = run.place not in waiting or any(each == run for each in taken)
        if is_next and not would_disturb(run, taken):
            return run
        waiting.setdefault(run.place, run)
    return None


def is_in_the_way(run: Run) -> bool:
    """Whether a watched run is kept waiting that could start in its stead, and deserves to."""
    other = fairest(False, without=run)
    if other is None or other.due_at > timezone.now() - PATIENCE:
        return False
    if run.scheduled:  # it has a slot of its own, so only its endpoint can be wanted
        return would_disturb(other, [run])
    running = Run.objects.filter(state=State.RUNNING, scheduled=False)
    return not running.filter(organisation=other.organisation_id).exists()


def _due(scheduled: bool) -> QuerySet[Run]:
    queued = Run.objects.filter(state=State.QUEUED, scheduled=scheduled)
    return queued.filter(due_at__lte=timezone.now()).only(*NEEDED)


def _asker(run: Run) -> UUID:
    return run.user_id or run.organisation_id


def _last_served(organisations: Iterable[UUID]) -> dict[UUID, float]:
    served = Run.objects.filter(organisation=OuterRef("id"), served_at__isnull=False)
    last = Subquery(served.order_by("-served_at").values("served_at")[:1])
    moments = Organisation.objects.filter(id__in=organisations).values_list("id", last)
    return {organisation: moment.timestamp() for organisation, moment in moments if moment}
