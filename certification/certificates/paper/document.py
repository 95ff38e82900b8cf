"""A certificate as PDF: a page to frame, and an annex with all that it states."""

import io
import json
from collections.abc import Iterator
from threading import Lock
from typing import Any

from django.utils.dateformat import format as format_date
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BaseDocTemplate,
    Flowable,
    Frame,
    FrameBreak,
    KeepInFrame,
    NextPageTemplate,
    PageBreak,
    PageTemplate,
    Spacer,
)

from certification.certificates import wording
from certification.certificates.models import Certificate, Standing
from certification.certificates.paper import ornaments
from certification.certificates.paper.lettering import (
    DARK_GOLD,
    INK,
    MUTED,
    RED,
    SANS,
    SANS_BOLD,
    SERIF,
    SERIF_BOLD,
    has_gaps,
    letters,
    paragraph,
)
from certification.certificates.paper.ornaments import HEIGHT, WIDTH
from certification.certificates.standing import address_of
from registry.descriptions.wording import clipped

MARGIN, FOOT, QR_SIZE = 74, 62, 72
COLUMN = (WIDTH - 2 * MARGIN - 36) / 2
LINE = 1200  # a line holds about this many letters of size 1
LONGEST_FACT = 4000
GAPS = "Letters that the fonts lack are written as code points. The public page shows them."

_turns = Lock()  # reportlab's fonts are shared by all threads, and have a read position


def pdf(certificate: Certificate) -> bytes:
    def face(canvas: Canvas, _: Any) -> None:
        _face(canvas, certificate)

    def annex(canvas: Canvas, _: Any) -> None:
        ornaments.border(canvas)
        text = f"Annex to certificate {certificate.id} · {certificate.standing}"
        _place(canvas, [paragraph(text, SANS, 8, MUTED, True)], MARGIN, 42, WIDTH - 2 * MARGIN, 14)

    columns = [Frame(x, 66, COLUMN, HEIGHT - 126) for x in (MARGIN, WIDTH - MARGIN - COLUMN)]
    pages = [PageTemplate("face", columns[:1], face), PageTemplate("annex", columns, annex)]
    output = io.BytesIO()
    with _turns:
        letters()
        BaseDocTemplate(
            output,
            pagesize=(WIDTH, HEIGHT),
            pageTemplates=pages,
            title=f"{wording.title(certificate.claims)}: {certificate}",
            author=certificate.claims["iss"],
            initialFontName=SANS,
        ).build([NextPageTemplate("annex"), PageBreak(), *_annex(certificate)])
    return output.getvalue()


def _face(canvas: Canvas, certificate: Certificate) -> None:
    claims, wide = certificate.claims, WIDTH - 2 * MARGIN
    ornaments.border(canvas)
    canvas.setFillColor(DARK_GOLD)
    canvas.setFont(SANS_BOLD, 9.5)
    canvas.drawCentredString(WIDTH / 2, HEIGHT - 74, "AUDITION", charSpace=4)
    heading = paragraph(wording.title(claims), SERIF, 31, centred=True)
    _place(canvas, [heading], MARGIN, HEIGHT - 120, wide, 42)
    ornaments.rule(canvas, HEIGHT - 134)
    _place(canvas, list(_statement(certificate)), MARGIN + 20, 172, wide - 40, HEIGHT - 320)
    if certificate.standing == Standing.VALID:
        ornaments.seal(canvas, WIDTH / 2, FOOT + 48)
    _place(canvas, list(_issue(certificate)), MARGIN, FOOT, 270, 96)
    corner = WIDTH - MARGIN - QR_SIZE
    ornaments.qr_code(canvas, address_of(certificate), corner, FOOT + 12, QR_SIZE)
    notice = [
        *_fact("Verify", "Scan the code for the present status, and the signed statement."),
        *_fact("Certificate", str(certificate.id), 9),
    ]
    _place(canvas, notice, corner - 190, FOOT, 178, 96)


def _statement(certificate: Certificate) -> Iterator[Flowable]:
    claims = certificate.claims
    if certificate.standing != Standing.VALID:
        void = f"NOT VALID: this certificate is {certificate.standing}."
        yield paragraph(void, SANS_BOLD, 17, RED, True)
        yield Spacer(0, 8)
    provider = claims["provider"]
    lines = (
        ("This is to certify that", SERIF, 12.5, 5),
        (claims["service"], SERIF_BOLD, 38, 7),
        (f"release {claims['release']}, provided by", SERIF, 12.5, 4),
        (provider["name"], SERIF_BOLD, 20, 2),
        (wording.domain(provider), SANS, 9.5, 13),
        (wording.achievement(claims), SERIF, 12.5, 4),
        (wording.specification(claims), SERIF_BOLD, 20, 3),
        (wording.provenance(claims), SANS, 10.5, 0),
    )
    for text, font, size, gap in lines:
        if font == SERIF_BOLD:  # a long name gives way before the words around it do
            size *= max(min(1, LINE / (len(text) * size + 1)), 0.6)
        yield paragraph(text, font, size, INK if font == SERIF_BOLD else MUTED, True)
        yield Spacer(0, gap)
    if claims["waivers"] or claims["additions"] or wording.remarks(claims):
        words = "the waivers, with their reasons" if claims["waivers"] else "what was checked"
        yield paragraph(f"The annex states {words}.", SANS, 10.5, MUTED, True)


def _issue(certificate: Certificate) -> Iterator[Flowable]:
    days = (format_date(each, "j F Y") for each in (certificate.issued_at, certificate.expires_at))
    yield from _fact("Term", f"{' to '.join(days)} (UTC)")
    yield from _fact("Decision", wording.decision(certificate.claims))


def _annex(certificate: Certificate) -> Iterator[Flowable]:
    claims = certificate.claims
    yield _heading("What was checked")
    if certificate.standing != Standing.VALID:
        yield from _fact("Status", f"{certificate.standing.capitalize()}. {certificate.reason}")
    query = ", with a query that the provider keeps private" if claims["query_withheld"] else ""
    yield from _fact("Endpoint", claims["endpoint"] + query)
    yield from _fact("Basis", f"The {claims['basis']} of {wording.specification(claims)}")
    yield from _fact("Coverage", wording.coverage(claims))
    yield from _fact("Requirements met", ", ".join(claims["requirements"]["met"]))
    yield from _fact("Remarks", " ".join(wording.remarks(claims)))
    yield from _fact("Specification, SHA-256", claims["specification"]["sha256"], 9)
    yield from _fact("Evidence, SHA-256", claims["evidence_sha256"], 9)
    yield from _fact("Issuer", claims["iss"])
    yield from _fact("Present status", address_of(certificate), 9)
    if has_gaps(json.dumps(claims, ensure_ascii=False)):
        yield from _fact("Lettering", GAPS)
    if claims["waivers"] or claims["additions"]:
        yield FrameBreak()
    if claims["waivers"]:
        yield _heading("Waivers")
    for each in claims["waivers"]:
        yield from _entry(wording.waiver(each), f"Reason: {each['reason']}")
    if claims["additions"]:
        yield _heading("Added by the certifier")
    for each in claims["additions"]:
        yield from _entry(wording.addition(each), f"SHA-256 {each['sha256']}", 8)


def _heading(text: str) -> Flowable:
    heading = paragraph(text, SERIF_BOLD, 17)
    heading.style.spaceAfter, heading.style.keepWithNext = 10, 1
    return heading


def _fact(label: str, text: str, size: float = 10.5) -> Iterator[Flowable]:
    if text:
        name = paragraph(label.upper(), SANS_BOLD, 7.5, DARK_GOLD)
        name.style.keepWithNext = 1
        yield from (name, paragraph(clipped(text, LONGEST_FACT), SANS, size), Spacer(0, 8))


def _entry(subject: str, detail: str, size: float = 10.5) -> Iterator[Flowable]:
    yield from (paragraph(subject, SANS_BOLD, 10.5), paragraph(detail, SANS, size), Spacer(0, 10))


def _place(
    canvas: Canvas, content: list[Flowable], x: float, y: float, width: float, height: float
) -> None:
    """In the middle of the box's height, and shrunk if it would not fit."""
    box = KeepInFrame(width, height, content, mode="shrink")
    _, used = box.wrapOn(canvas, width, height)
    box.drawOn(canvas, x, y + (height - used) / 2)
