"""Parts of a page that keep themselves up to date."""

from django import template
from django.core.signing import BadSignature, Signer
from django.utils.html import format_html

from portal.live import Topic

SALT = "live"

register = template.Library()


@register.simple_tag
def live(*topics: Topic) -> str:
    """For an element with an id, which is fetched anew whenever one of the topics is announced.

    Each is signed, so only one who was shown the page can listen.
    """
    tickets = (Signer(salt=SALT).sign(str(topic)) for topic in topics)
    return format_html('data-live="{}"', " ".join(tickets))


def topic_of(ticket: str) -> str | None:
    try:
        return Signer(salt=SALT).unsign(ticket)
    except BadSignature:
        return None
