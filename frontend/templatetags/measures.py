"""Template filters for measured figures, of which a missing one is a dash."""

from django import template

register = template.Library()


@register.filter
def latency(seconds: float | None) -> str:
    if seconds is None:
        return "—"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


@register.filter
def share(part: float | None) -> str:
    """Never rounded up to 100%."""
    if part is None:
        return "—"
    return f"{min(round(part * 100, 3), 100 if part == 1 else 99.999):g}%"
