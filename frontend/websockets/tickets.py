"""Parts of a page that keep themselves up to date."""

from time import time
from zlib import crc32

from django import template
from django.core.signing import BadSignature, Signer
from django.utils.html import format_html

from portal.accounts.models import Membership, User
from portal.live import Topic

# A ticket is good in its period and the next. A page that may still be seen gets new ones.
PERIOD_SECONDS = 900
VISITOR = ""

register = template.Library()


@register.simple_tag(takes_context=True)
def live(context: template.Context, *topics: Topic) -> str:
    """For an element with an id, which is fetched anew whenever one of the topics is announced.

    Each is signed for the reader's session and membership, and so dies with either.
    """
    request, holder = getattr(context, "request", None), VISITOR
    if request and isinstance(request.user, User):
        holder = holder_of(request.session.session_key, request.user.membership)
    return format_html('data-live="{}"', " ".join(ticket_for(each, holder) for each in topics))


def holder_of(session_key: str, membership: Membership) -> str:
    return f"{session_key} {membership.id} {membership.role} {membership.user.is_operator}"


def ticket_for(topic: Topic, holder: str = VISITOR) -> str:
    # Periods begin at different times for different readers, who then do not reconnect together.
    age = (int(time()) + crc32(holder.encode())) % PERIOD_SECONDS
    return _signer(holder).sign(f"{topic}:{int(time()) - age + 2 * PERIOD_SECONDS}")


def read_ticket(ticket: str, holder: str) -> tuple[str, int] | None:
    """The topic and when the ticket ends, if it is good for this holder or for any visitor."""
    for each in (holder, VISITOR):
        try:
            topic, _, end = _signer(each).unsign(ticket).rpartition(":")
        except BadSignature:
            continue
        return (topic, int(end)) if int(end) > time() else None
    return None


def _signer(holder: str) -> Signer:
    return Signer(salt=f"live {holder}")
