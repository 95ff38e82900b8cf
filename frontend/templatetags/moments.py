"""Dates and times, in the time zone of the reader's browser. `zone.js` names it in a cookie."""

from collections.abc import Callable
from datetime import UTC, date, datetime, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django import template
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.http import HttpRequest, HttpResponse
from django.utils import dateformat, timezone
from django.utils.html import format_html

COOKIE = "audition_zone"
DAY, MOMENT, INSTANT = "j M Y", "j M Y, H:i T", "j M Y, H:i:s T"

View = Callable[[HttpRequest], HttpResponse]

register = template.Library()
_zones = cache(available_timezones)


def zone_of(cookies: dict[str, str]) -> tzinfo:
    name = cookies.get(COOKIE)
    return ZoneInfo(name) if name and name in _zones() else UTC


def in_readers_zone(get_response: View) -> View:
    """Pages show and read times in it. The API keeps to UTC."""

    def respond(request: HttpRequest) -> HttpResponse:
        with timezone.override(
            UTC if request.path.startswith("/api/") else zone_of(request.COOKIES)
        ):
            return get_response(request)

    return respond


@register.filter(expects_localtime=True)
def day(at: date | None) -> str:
    return _time(at, DAY)


@register.filter(expects_localtime=True)
def moment(at: datetime | None) -> str:
    return _time(at, MOMENT)


@register.filter(expects_localtime=True)
def instant(at: datetime | None) -> str:
    """Where seconds matter."""
    return _time(at, INSTANT)


@register.filter(expects_localtime=True)
def ago(at: datetime) -> str:
    exactly = dateformat.format(at, MOMENT)
    markup = '<time datetime="{}" title="{}">{}</time>'
    return format_html(markup, _stamp(at), exactly, naturaltime(at))


def _time(at: date | None, layout: str) -> str:
    if not at:
        return ""
    return format_html('<time datetime="{}">{}</time>', _stamp(at), dateformat.format(at, layout))


def _stamp(at: date) -> str:
    return at.isoformat(timespec="seconds") if isinstance(at, datetime) else at.isoformat()
