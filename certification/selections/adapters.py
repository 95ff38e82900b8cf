"""What an integrator takes away: the suites, the client, and the adapter as an endpoint."""

from hashlib import sha256
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.cache import cache
from django.core.exceptions import ValidationError

from certification.contracts import consent
from certification.engine.bindings.serving import Incoming, Reply, in_plain_text
from certification.engine.options import Options
from certification.jobs.sandboxing import worked_out
from certification.limits.permits import Limited, permit
from certification.mocks import hosting
from certification.mocks.models import new_token
from certification.runs.job import Supplies
from certification.runs.models import Verdict
from certification.selections import jobs, reading
from certification.selections.access import offered_to
from certification.selections.models import Candidate, Search
from certification.selections.testing import aim
from portal.accounts import audit
from portal.accounts.models import User
from registry.services.addresses import portal_policy, without_query
from registry.services.control import clearance
from registry.uddi.overview import files_for

PRIVATE = (
    "A client would hold the provider's interface, which is private. Serve the adapter instead."
)


def exhaustive_suite(search: Search) -> str:
    return _suite(search, None, "This search has no examples to make a suite of.")


def reduced_suite(candidate: Candidate) -> str:
    choices = candidate.selection["operations"]
    conflictive = [name for name, each in choices.items() if each["conflictive"]]
    return _suite(candidate.search, conflictive, "No example is of a conflictive operation.")


def client(candidate: Candidate, user: User) -> str:
    """For the live endpoint. It holds only what the user may read of the service anyway."""
    _require_wrapper(candidate)
    service = candidate.service
    offered = offered_to(user.organisation, service)
    if offered.is_veiled or not (files := files_for(user, service.specification)):
        raise ValidationError(PRIVATE)
    return worked_out(
        "Writing the client",
        reading.client,
        *(candidate.search.requirement(), files, offered.names, candidate.wrapper),
        *(without_query(service.live), service.binding or None),
    )


def serve(candidate: Candidate, user: User) -> None:
    """At a new address. Any earlier one stops answering."""
    _require_wrapper(candidate)
    aim(candidate, candidate.service)
    _set_token(candidate, new_token())
    text = f"An adapter of {candidate} is served at a new address."
    audit.record(user, "adapter.served", candidate, text, [user.organisation])


def withdraw(candidate: Candidate, user: User) -> None:
    _set_token(candidate, None)
    text = f"The adapter of {candidate} is no longer served."
    audit.record(user, "adapter.withdrawn", candidate, text, [user.organisation])


def answer(token: str, call: Incoming) -> Reply:
    """Consent, proof and limits are asked for at each call, as any of them may have ended."""
    served = Candidate.objects.filter(token=token).select_related("service", "search__organisation")
    if not (candidate := served.defer("search__signatures", "search__examples").first()):
        return in_plain_text(404, "There is no adapter at this address.")
    service, organisation = candidate.service, candidate.search.organisation
    try:
        _require_wrapper(candidate)
        options = _options(candidate)
        with permit(
            options.endpoint, organisation, service=service, relay=f"adapter:{candidate.id}"
        ):
            return hosting.put_to(_guest(candidate, options), call)
    except ValidationError as error:
        return in_plain_text(403, " ".join(error.messages))
    except Limited as error:
        reply = in_plain_text(429, str(error))
        return reply._replace(headers=[*reply.headers, ("Retry-After", str(error.retry_after))])


def _suite(search: Search, operations: list[str] | None, if_empty: str) -> str:
    if text := worked_out("Writing the suite", reading.suite, search.requirement(), operations):
        return text
    raise ValidationError(if_empty)


def has_wrapper(candidate: Candidate) -> bool:
    is_refuted = candidate.verdict == Verdict.FAILED
    return bool(candidate.wrapper) and not (is_refuted or candidate.is_outdated)


def _require_wrapper(candidate: Candidate) -> None:
    if not has_wrapper(candidate):
        raise ValidationError("No wrapper has won for the service as it is now. Test it first.")


def _set_token(candidate: Candidate, token: str | None) -> None:
    if awake := cache.get(f"adapter:{candidate.token}"):
        hosting.dismiss(awake[1])
    candidate.token = token
    candidate.save(update_fields=["token"])


def _options(candidate: Candidate) -> Options:
    service = candidate.service
    target = aim(candidate, service)
    consent.renew_proof(service, target["endpoint"])
    return Options(
        policy=clearance(consent.at(service, target["endpoint"])),
        binding=service.binding or None,
        timeout=settings.CALL_SECONDS,
        **target,
    )


def _guest(candidate: Candidate, options: Options) -> hosting.Guest:
    search, service = candidate.search, candidate.service

    def arguments() -> tuple[Any, ...]:
        # Only the integrator's credentials, even for its own service: any holder may call.
        supplies = Supplies({}, candidate.supplies["credentials"], portal_policy())
        names = offered_to(search.organisation, service).names
        files, address = service.specification.contents(), candidate.adapter_address
        return files, options, supplies, search.requirement(), names, candidate.wrapper, address

    inbox = _inbox(candidate, options)
    return hosting.Guest("adapter", inbox, search.organisation_id, jobs.adapter, arguments)


def _inbox(candidate: Candidate, options: Options) -> str:
    """A new one whenever the terms change, so that no child goes on under the old ones."""
    facts = options, candidate.claim, candidate.wrapper, candidate.sealed_supplies
    key, terms = f"adapter:{candidate.token}", sha256(repr(facts).encode()).hexdigest()
    fresh = terms, f"{key}:{uuid4()}"
    awake: Any = cache.get_or_set(key, fresh, None)
    if awake[0] != terms:
        hosting.dismiss(awake[1])
        cache.set(key, awake := fresh, None)
    return str(awake[1])
