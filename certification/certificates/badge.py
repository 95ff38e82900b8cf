"""A certificate's badge, as SVG."""

from django.utils.html import format_html

from certification.certificates import wording
from certification.certificates.models import Certificate, Standing
from registry.descriptions.wording import clipped, count, printable

COLOURS = {Standing.VALID: "#0b7145", Standing.SUSPENDED: "#8a5600", Standing.REVOKED: "#b8232f"}
GREY = "#5b5e76"
PADDING, MARK = 8, 20
TEMPLATE = """\
<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="24" role="img" aria-label="{title}">
<title>{title}</title>
<clipPath id="round"><rect width="{width}" height="24" rx="5"/></clipPath>
<g clip-path="url(#round)"><rect width="{width}" height="24" fill="{colour}"/>
<rect width="{middle}" height="24" fill="#16152e"/></g>
<path d="m8 18 6-12 6 12" fill="none" stroke="#fff" stroke-width="2" stroke-linecap="round" \
stroke-linejoin="round"/><circle cx="14" cy="16" r="1.8" fill="#ffcf5c"/>
<g fill="#fff" font-family="Verdana, DejaVu Sans, sans-serif" font-size="11">
<text x="{label_at}" y="16" textLength="{label_width}" lengthAdjust="spacingAndGlyphs">\
{label}</text>
<text x="{status_at}" y="16" textLength="{status_width}" lengthAdjust="spacingAndGlyphs">\
{status}</text>
</g></svg>
"""


def badge(certificate: Certificate) -> str:
    claims, standing = certificate.claims, Standing(certificate.standing)
    # A provider names its own specification, so that name would let it pass for a body's.
    label = "self-supplied specification"
    if body := claims["specification"]["body"]:
        label = printable(
            f"{clipped(wording.specification(claims), 50)} · {clipped(body['name'], 30)}"
        )
    status = standing.value
    if standing == Standing.VALID:
        status = "passed" if wording.is_self_supplied(claims) else "certified"
        status += f", {count(len(claims['waivers']), 'waiver')}" if claims["waivers"] else ""
        status += ", test endpoint" if claims["live_endpoint"] else ""
    middle = MARK + _width(label) + 2 * PADDING
    return format_html(
        TEMPLATE,
        title=printable(f"Audition of {claims['service']}, {label}: {status}"),
        colour=COLOURS.get(standing, GREY),
        width=middle + _width(status) + 2 * PADDING,
        middle=middle,
        label=label,
        label_at=MARK + PADDING,
        label_width=_width(label),
        status=status,
        status_at=middle + PADDING,
        status_width=_width(status),
    )


def _width(text: str) -> int:
    """An estimate, to which the reader's font is then stretched."""
    return round(sum(3.9 if each in " .,·-fijlrtI" else 7 for each in text))
