"""Dates and times, in the time zone of the reader's browser."""

from datetime import date, datetime

from django import template
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.utils import dateformat
from django.utils.html import format_html

DAY, MOMENT, INSTANT = "j M Y", "j M Y, H:i T", "j M Y, H:i:s T"


register = template.Library()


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
