"""Sets users' text in the embedded fonts."""

import unicodedata
from functools import cache
from importlib.resources import files
from itertools import groupby
from xml.sax.saxutils import escape

from reportlab.lib.colors import Color, HexColor
from reportlab.lib.enums import TA_CENTER, TA_LEFT
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph

SERIF, SERIF_BOLD = "SourceSerifPro-Regular", "SourceSerifPro-Semibold"
SANS, SANS_BOLD = "SourceSansPro-Regular", "SourceSansPro-Semibold"
FALLBACKS = {SERIF: SANS, SERIF_BOLD: SANS_BOLD}  # the sans has more letters

INK, MUTED, GOLD = HexColor("#171830"), HexColor("#5b5e76"), HexColor("#b98722")
DARK_GOLD, CREAM, RED = HexColor("#8a6210"), HexColor("#fff4d6"), HexColor("#b8232f")
LEADING = 1.25


@cache
def letters() -> dict[str, frozenset[int]]:
    """Registers the fonts, and gives the code points that each has."""
    found = {}
    for name in (SERIF, SERIF_BOLD, SANS, SANS_BOLD):
        package = "font_source_serif_pro" if name in FALLBACKS else "font_source_sans_pro"
        registerFont(font := TTFont(name, str(files(package) / "files" / f"{name}.ttf")))
        found[name] = frozenset(font.face.charToGlyph)
    return found


def has_gaps(text: str) -> bool:
    return any(ord(each) not in letters()[SANS] for each in _plain(text))


def paragraph(
    text: str, font: str, size: float, colour: Color = INK, centred: bool = False
) -> Paragraph:
    """A letter that no font has is written as its code point, such as [U+4E2D]."""
    known, spare = letters(), FALLBACKS.get(font, font)
    marked = "".join(
        each if ord(each) in known[font] or ord(each) in known[spare] else f"[U+{ord(each):04X}]"
        for each in _plain(text)
    )
    runs = groupby(marked, lambda each: font if ord(each) in known[font] else spare)
    markup = "".join(f'<font name="{name}">{escape("".join(run))}</font>' for name, run in runs)
    style = ParagraphStyle(
        font,
        fontName=font,
        fontSize=size,
        leading=size * LEADING,
        textColor=colour,
        alignment=TA_CENTER if centred else TA_LEFT,
    )
    return Paragraph(markup, style)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
