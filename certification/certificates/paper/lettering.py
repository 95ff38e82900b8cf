"""Sets users' text in whichever font has its letters."""

import io
import unicodedata
from functools import cache
from importlib.resources import files
from itertools import groupby
from textwrap import wrap
from xml.sax.saxutils import escape

from arabic_reshaper import ArabicReshaper
from bidi import get_base_level, get_display
from pymupdf_fonts import myfont
from reportlab.lib.colors import Color, HexColor
from reportlab.lib.enums import TA_CENTER, TA_LEFT
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph

SERIF, SERIF_BOLD = "SourceSerifPro-Regular", "SourceSerifPro-Semibold"
SANS, SANS_BOLD = "SourceSansPro-Regular", "SourceSansPro-Semibold"
FALLBACKS = {SERIF: SANS, SERIF_BOLD: SANS_BOLD}  # the sans has more letters
# Only its Hebrew and Arabic are used: its other scripts need shaping that reportlab lacks.
SEMITIC, SEMITIC_LETTERS = "FiraGO", {*range(0x590, 0x700), *range(0xFB1D, 0xFEFD)}
# PDF's standard East Asian fonts, which the reader's viewer supplies, each with its blocks.
EAST_ASIAN = {
    "STSong-Light": ((0x3001, 0x3017), (0x3041, 0x30FE), (0x4E00, 0x9FA5), (0xFF01, 0xFF5E)),
    "HYSMyeongJo-Medium": ((0xAC00, 0xD7A3),),
}
REVERSED_LINE = 50  # letters, which fit the narrowest column

INK, MUTED, GOLD = HexColor("#171830"), HexColor("#5b5e76"), HexColor("#b98722")
DARK_GOLD, CREAM, RED = HexColor("#8a6210"), HexColor("#fff4d6"), HexColor("#b8232f")
LEADING = 1.25

_joiner = ArabicReshaper({"use_unshaped_instead_of_isolated": True})


@cache
def letters() -> dict[str, frozenset[int]]:
    """Registers the fonts, and gives the code points that each has."""
    found = {}
    for name in (SERIF, SERIF_BOLD, SANS, SANS_BOLD):
        package = "font_source_serif_pro" if name in FALLBACKS else "font_source_sans_pro"
        registerFont(font := TTFont(name, str(files(package) / "files" / f"{name}.ttf")))
        found[name] = frozenset(font.face.charToGlyph)
    registerFont(font := TTFont(SEMITIC, io.BytesIO(myfont("figo"))))
    found[SEMITIC] = frozenset(SEMITIC_LETTERS.intersection(font.face.charToGlyph))
    for name, blocks in EAST_ASIAN.items():
        registerFont(UnicodeCIDFont(name))
        found[name] = frozenset(code for first, last in blocks for code in range(first, last + 1))
    return found


def has_gaps(text: str) -> bool:
    return not all(_font_for(each, SANS) for each in set(_plain(text)))


def paragraph(
    text: str, font: str, size: float, colour: Color = INK, centred: bool = False
) -> Paragraph:
    """A letter that no font has is written as its code point, such as [U+0915]."""
    markup = "<br/>".join(_markup(line, font) for line in _as_seen(_plain(text)))
    style = ParagraphStyle(
        font,
        fontName=font,
        fontSize=size,
        leading=size * LEADING,
        textColor=colour,
        alignment=TA_CENTER if centred else TA_LEFT,
    )
    return Paragraph(markup, style)


def _markup(line: str, font: str) -> str:
    marked = "".join(each if _font_for(each, font) else f"[U+{ord(each):04X}]" for each in line)
    runs = groupby(marked, lambda each: _font_for(each, font))
    return "".join(f'<font name="{name}">{escape("".join(run))}</font>' for name, run in runs)


def _font_for(letter: str, wanted: str) -> str:
    names = wanted, FALLBACKS.get(wanted, wanted), SEMITIC, *EAST_ASIAN
    return next((name for name in names if ord(letter) in letters()[name]), "")


def _as_seen(text: str) -> list[str]:
    """From left to right. Text that runs the other way is broken into lines before it is turned."""
    if not any(unicodedata.bidirectional(each) in ("R", "AL") for each in text):
        return [text]
    direction = "LR"[get_base_level(text)]
    lines = wrap(_joiner.reshape(text), REVERSED_LINE)
    return [str(get_display(each, base_dir=direction)) for each in lines]


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
