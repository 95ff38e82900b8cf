"""The hosted recording proxy. It passes on only what a run of its owner could send."""

import re

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import F
from django.utils import timezone

from certification.contracts import consent
from certification.engine.bindings.serving import Incoming, Reply, in_plain_text, tidy
from certification.engine.options import Options
from certification.engine.recording.relay import relay
from certification.facets import passages, taping
from certification.facets.access import aim
from certification.facets.models import Recording
from certification.limits.permits import Limited, permit
from portal.live import announce
from portal.sandbox.jobs import MEMORY_BYTES, Aborted, Resident
from portal.sandbox.lingering import Lingerers
from portal.sandbox.turns import Busy, Turns, turn
from registry.services.control import clearance
from registry.specifications.uploads import READ_SECONDS

MOST_CALLS = 2_000
MOST_BYTES = 64 << 20
MOST_CALLERS, MOST_OF_AN_OWNER = 16, 8  # in one web process
WAIT_SECONDS = 5
JUDGE_SECONDS = 2 * 3600  # longer than any proxy listens
# These tell of the way to the portal, or would send the service's own gateway elsewhere.
ROUTING = re.compile(r"forwarded|via|x-forwarded-.*|x-real-ip|x-(original|rewrite)-ur[il]")

_callers = Turns(MOST_CALLERS, MOST_OF_AN_OWNER, WAIT_SECONDS)
_judges = Lingerers()


def answer(token: str, call: Incoming) -> Reply:
    listening = Recording.objects.filter(token=token, listens_until__gt=timezone.now())
    if not (recording := listening.select_related("service", "organisation", "user").first()):
        return in_plain_text(404, "There is no recording proxy at this address. It may have ended.")
    if not listening.filter(calls__lt=MOST_CALLS, size__lt=MOST_BYTES).update(calls=F("calls") + 1):
        return _refuse(recording, 409, "This recording is full. Finish it, and start another.")
    try:
        headers = {name: each for name, each in call.headers.items() if not ROUTING.fullmatch(name)}
        with _callers.taken(str(recording.organisation_id)):
            return _pass_on(recording, call._replace(headers=headers))
    except Busy:
        return in_plain_text(503, "The portal's recording proxies have too many callers.")
    except ValidationError as error:
        return _refuse(recording, 403, error.messages[0])
    except Limited as error:
        reply = _refuse(recording, 429, str(error))
        return reply._replace(headers=[*reply.headers, ("Retry-After", str(error.retry_after))])


def _pass_on(recording: Recording, call: Incoming) -> Reply:
    service, organisation = recording.service, recording.organisation
    target = aim(service, organisation)
    operation, refusal = _judged(recording, call, target["side_effects"])
    if refusal:
        raise ValidationError(refusal)
    policy = clearance(consent.at(service, target["endpoint"]))
    options = Options(policy=policy, timeout=settings.CALL_SECONDS, **target)
    with permit(options.endpoint, organisation, recording.user, service) as permitted:
        reply, passage = relay(options, call, recording.address, permitted.fetch)
    if passage and operation:
        passages.keep(recording, operation, passage)
    announce(recording.id)
    return reply


def _judged(recording: Recording, call: Incoming, side_effects: bool) -> tuple[str, str]:
    def start() -> Resident:
        files = recording.service.specification.contents()
        return Resident(taping.judge_of, files, seconds=JUDGE_SECONDS, memory=MEMORY_BYTES)

    key = recording.id, recording.service.specification_id
    try:
        with turn():
            operation, refusal = _judges.ask(key, start, call, side_effects, seconds=READ_SECONDS)
    except Aborted as error:
        raise ValidationError(f"Reading this call {error}.") from error
    return operation, refusal


def _refuse(recording: Recording, status: int, message: str) -> Reply:
    """A test may swallow the answer, so the recording's page shows it too."""
    Recording.objects.filter(id=recording.id).update(refusal=tidy(message))
    announce(recording.id)
    return in_plain_text(status, message)
