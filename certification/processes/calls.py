"""Makes the calls to live partners for which a job's sandbox asks."""

from dataclasses import replace

from django.core.exceptions import ValidationError

from certification.jobs.conduct import Sitting
from certification.limits.permits import Limited, permit
from certification.processes.models import Mode, Partner
from certification.processes.partnering import target_of
from certification.processes.work.calling import Link
from portal.network.messages import Request, Response

PATIENCE = 30  # seconds, for the rate limits
TIMEOUT = 20


def forward(sitting: Sitting, links: list[Link], request: Request) -> Response:
    """Each call is cleared anew, so a consent that is withdrawn stops the job at once."""
    job, link = sitting.job, next((e for e in links if e.address == request.url), None)
    live = Partner.objects.filter(process=job.version.process_id, mode=Mode.LIVE)
    partner = live.filter(link=link.name).first() if link else None
    target = target_of(partner) if partner else None
    if not (link and partner and target and target[:2] == (link.address, link.side_effects)):
        raise ValidationError("A live partner was changed while the job ran. Run it again.")
    sitting.keep(PATIENCE)
    try:
        with permit(
            target.address, job.organisation, job.user, partner.service, patience=PATIENCE
        ) as permitted:
            sitting.keep(TIMEOUT)  # it may have been cancelled while it waited
            return permitted.fetch(replace(request, url=target.address), target.policy, TIMEOUT)
    except Limited as error:
        raise ValidationError(f"'{partner}': {error} The process is not blamed.") from error
