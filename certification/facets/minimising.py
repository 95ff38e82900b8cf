"""Makes a smaller copy of a stored suite, as a job. Only the specification's mock is called."""

from contextlib import closing

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from certification.facets import keeping, reading
from certification.facets.access import parts_visible_to, readable_files
from certification.facets.models import Minimising, StoredSuite
from certification.jobs import queue
from certification.jobs.attempts import attempt, plainly
from certification.jobs.conduct import MOST_SECONDS, Kind, Messages, Sitting, register
from certification.runs.additions import FOLDER
from certification.runs.models import OPEN
from portal.accounts.models import User
from portal.accounts.organisations import locked
from portal.sandbox.jobs import stream
from portal.sandbox.plain import Plain
from registry.services.claims import in_use
from registry.specifications.reading import Files, Refusal


def minimisings_of(suite: StoredSuite, user: User) -> QuerySet[Minimising]:
    """Those of the user's organisation, the latest first."""
    own = suite.minimisings.filter(organisation=user.organisation)
    return own.select_related("made").order_by("-created_at")


def request(suite: StoredSuite, user: User, most_calls: int | None = None) -> Minimising:
    _files(suite, user)  # may wait for a sandbox, so before any lock
    with transaction.atomic():
        organisation = locked(user.organisation)
        keeping.require_room(StoredSuite, suite.service, organisation)
        if minimisings_of(suite, user).filter(OPEN).exists():
            raise ValidationError(f"{suite} is being made smaller. Let that finish, or cancel it.")
        job = Minimising(suite=suite, most_calls=most_calls, organisation=organisation, user=user)
        return queue.enqueue(job)


def _files(suite: StoredSuite, user: User) -> Files:
    if not (files := readable_files(user, suite.service)):
        raise ValidationError("This needs the service's specification, which is private.")
    return files


def _begin(sitting: Sitting) -> Messages:
    job = sitting.job
    suite, user = job.suite, _asker(job)
    asked = _files(suite, user), suite.text, f"{suite.name[:90]}, smaller", job.most_calls
    with closing(stream(attempt, plainly, reading.smaller, *asked, seconds=MOST_SECONDS)) as made:
        for each in made:
            if isinstance(each, Refusal):
                yield "failure", [problem.replace(FOLDER, "") for problem in each.problems]
            else:
                yield None if each is None else ("result", each)


def _asker(job: Minimising) -> User:
    """With the rights that they have now, in the organisation that they asked for."""
    membership = job.organisation.memberships.filter(user=job.user_id).first()
    if membership:
        membership.user.acting_as = membership
        if parts_visible_to(membership.user, StoredSuite).filter(id=job.suite_id).exists():
            return membership.user
    raise ValidationError("Whoever asked for this may no longer read the suite.")


def _store(job: Minimising, made: Plain) -> Plain:
    suite = job.suite
    facts = {"release": suite.release, "strategy": f"Minimised from {suite}", "tool": "Audition"}
    kept = keeping.keep(StoredSuite, in_use(suite.service), job.organisation, made | facts)
    Minimising.objects.filter(id=job.id).update(made=kept)
    return {}


register(Minimising, Kind(_begin, _store))
