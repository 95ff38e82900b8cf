"""Starts, repeats, changes and deletes searches."""

from dataclasses import dataclass
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from certification.jobs.sandboxing import worked_out
from certification.selections import jobs, ranking, reading, testing
from certification.selections.access import offered_to, searchable
from certification.selections.models import Candidate, Search, SearchFile, claim_of
from certification.selections.requirement import Requirement
from portal.accounts.models import Organisation, User
from portal.live import announce
from portal.sandbox.plain import Plain, storable
from registry.specifications.reading import Files, Reading

MOST_SEARCHES = 200  # of one organisation, components included
MOST_EXAMPLE_BYTES = 4 << 20
LONGEST_PATTERN = 2_000
TYPED = "examples"  # the name of what came as text, and may be a table or a suite
AT_A_TIME = 5


@dataclass(frozen=True, kw_only=True)
class Wishes:
    """Without `examples`, the suites that come with the required interface serve."""

    examples: tuple[str, bytes] | None = None
    pattern: str = ""
    confirm: bool = False
    follows: bool = False


def wishes_of(search: Search) -> Wishes:
    options = {key: getattr(search, key) for key in ("pattern", "confirm", "follows")}
    return Wishes(examples=search.requirement().examples, **options)


def start(user: User, required: Reading, wishes: Wishes, test: bool = True) -> Search:
    require_room(user.organisation, 1)
    fields = _fields(required.files, wishes)
    with transaction.atomic():
        search = user.organisation.searches.create(name=required.summary["name"], **fields)
        SearchFile.objects.bulk_create(
            SearchFile(search=search, name=name, content=content)
            for name, content in required.files
        )
    try:
        repeat(search, user, test)
    except ValidationError:
        search.delete()
        raise
    return search


def change(search: Search, user: User, wishes: Wishes, test: bool = True) -> None:
    """What the old examples showed is forgotten."""
    if search.application_id:
        raise ValidationError("A component's examples are its suites. Upload the application anew.")
    fields = _fields(search.requirement().files, wishes)
    Search.objects.filter(id=search.id).update(**fields)
    search.refresh_from_db()
    forget(search)
    repeat(search, user, test)


def repeat(search: Search, user: User | None, test: bool = True) -> None:
    """Ranks anew. With `test`, tests each that matches and has no result, where it may.

    A component follows the registry from its first search on.
    """
    known = {each.service_id: each for each in search.candidates.select_related("service")}
    scores = ranking.ranked(search.organisation, search.signatures)
    if not search.application_id:  # a component's log also says why a service matches nothing
        scores = {key: score for key, score in scores.items() if score}
    # One that has dropped from the top keeps its place, or a suitable service could be lost.
    scores = {key: each.score for key, each in known.items()} | scores
    _match(search, {k: s for k, s in scores.items() if k not in known or known[k].is_outdated})
    follows = search.follows or bool(search.application_id)
    Search.objects.filter(id=search.id).update(searched_at=timezone.now(), follows=follows)
    announce(*topics_of(search))
    if test:
        testing.queue_untested(search, user)


def repeat_due() -> None:
    due = Search.objects.filter(is_due=True)
    for search in due.order_by("searched_at")[:AT_A_TIME]:
        if due.filter(id=search.id).update(is_due=False):
            try:
                repeat(search, None)
            except ValidationError:
                continue  # it is shown to whoever searches again by hand


def forget(search: Search) -> None:
    """Makes every result outdated, and keeps the candidates' credentials and adapters."""
    testing.stop(search, "Stopped, because the search was changed meanwhile.")
    search.candidates.update(claim="")


def delete(search: Search) -> None:
    if search.application_id:
        raise ValidationError("A component goes with its application.")
    testing.stop(search, "Stopped, because the search was deleted.")
    search.delete()
    announce(search.organisation_id)


def require_room(organisation: Organisation, wanted: int) -> None:
    if organisation.searches.count() + wanted > MOST_SEARCHES:
        raise ValidationError(
            f"An organisation keeps at most {MOST_SEARCHES} searches and components. "
            "Delete some that you no longer need."
        )


def topics_of(search: Search) -> list[UUID]:
    return [search.id, search.application_id or search.organisation_id]


def _fields(files: Files, wishes: Wishes) -> Plain:
    name, content = wishes.examples or ("", b"")
    if len(content) > MOST_EXAMPLE_BYTES:
        raise ValidationError(f"Examples may hold at most {MOST_EXAMPLE_BYTES >> 20} MB.")
    requirement = Requirement(files, wishes.examples, wishes.pattern)
    return worked_out("Reading the examples", reading.required, requirement) | {
        "examples_name": storable(name),
        "examples": content,
        "pattern": wishes.pattern,
        "confirm": wishes.confirm,
        "follows": wishes.follows,
    }


def _match(search: Search, scores: dict[UUID, float]) -> None:
    signatures = ranking.signatures_of(list(scores))
    allowed = searchable(search.organisation).in_bulk(signatures)
    if not (services := [allowed[key] for key in scores if key in allowed]):
        return
    offers = [(signatures[each.id], offered_to(search.organisation, each)) for each in services]
    outcomes = worked_out("Matching", jobs.explained, search.signatures, offers)
    for service, outcome in zip(services, outcomes, strict=True):
        fresh = {"claim": claim_of(service), "score": scores[service.id], "tested_at": None}
        Candidate.objects.update_or_create(search=search, service=service, defaults=outcome | fresh)
