import unicodedata

import pypdfium2
from lxml import etree

from certification.certificates.badge import badge
from certification.certificates.paper.document import pdf

NAMES = ("Żółć & Gęślą <b>", "Ελληνικά Ταχυδρομεία", "Поштова служба Їжак")


def pages_of(certificate):
    return [page.get_textpage() for page in pypdfium2.PdfDocument(pdf(certificate))]


def words(page):
    return " ".join(page.get_text_range().split())


def test_the_pdf_and_the_badge_print_any_name_and_say_what_the_certificate_is(certificate):
    claims = certificate.claims
    claims["service"], claims["provider"]["name"], claims["specification"]["name"] = NAMES
    claims["live_endpoint"] = "https://live.example/"
    face, annex = map(words, pages_of(certificate))
    assert all(each in face for each in (*NAMES, "Self-supplied", str(certificate.id)))
    assert claims["evidence_sha256"] in annex
    assert "Only a test endpoint was checked" in annex
    assert "code points" not in annex
    assert NAMES[0] in etree.fromstring(badge(certificate)).get("aria-label")

    claims["service"], claims["provider"]["name"] = "W" * 100, "क" * 100
    certificate.status = "revoked"
    face, annex = pages_of(certificate)
    assert all(each in words(face) for each in ("[U+0915]", "this certificate is revoked"))
    assert "code points" in words(annex)
    boxes = [face.get_rect(number) for number in range(face.count_rects())]
    assert all(
        left > 40 and right < 802 and low > 40 and top < 556 for left, low, right, top in boxes
    )


def test_the_pdf_prints_east_asian_arabic_and_hebrew_names(certificate):
    claims, names = certificate.claims, ("中国邮政", "郵便サービス", "우체국")
    claims["service"], claims["provider"]["name"] = " ".join(names), "شركة البريد"
    claims["specification"]["name"] = "דואר"
    face, annex = map(words, pages_of(certificate))
    assert all(each in face for each in names)
    assert set("شركةالبريدדואר") <= set(unicodedata.normalize("NFKC", face))
    assert ("[U+" in face, "code points" in annex) == (False, False)
