"""Reads Mermaid state diagrams."""

import html
import re

from registry.descriptions.formats.drawings.chart import Chart
from registry.descriptions.formats.drawings.labels import read_notes
from registry.descriptions.formats.drawings.sketch import Sketch
from registry.descriptions.problems import Place, Problem

HEADER = re.compile(r"^[ \t]*stateDiagram(?:-v2)?\b;?", re.MULTILINE | re.IGNORECASE)
PREAMBLE = re.compile(r"(?:\s++|---[ \t]*\n.*?\n[ \t]*---|%%\{.*?\}%%|%%[^\n]*+)*+", re.DOTALL)
TITLE = re.compile(r"^title:[ \t]*(.+)", re.MULTILINE)
END = r'(\[\*\]|"[^"]+"|(?:[^\s:{}-]|-(?!->))++)(?: ?:::[\w-]*\w)?'
ARROW = re.compile(rf"{END} ?--> ?{END}\s*+(?::(.*))?")
MENTION = re.compile(rf"{END}\s*+(?::(.*))?")
BLOCKS = {re.compile(r"note [^:\"]*", re.IGNORECASE): "end note", re.compile(r"accDescr ?\{"): "}"}
DECORATION = re.compile(
    r"(?:note|direction|classDef|class|style|click|hide|scale|title) |acc(?:Title|Descr)\b|%%",
    re.IGNORECASE,
)
COMMENTS = re.compile(r"^[ \t]*%% ?(audition:.*(?:\n[ \t]*%%  .*)*)", re.MULTILINE)


def is_mermaid(text: str) -> bool:
    header, preamble = HEADER.search(text), PREAMBLE.match(text)
    return bool(header and preamble and preamble.end() >= header.start())


def read_mermaid(file: str, text: str, first_line: int = 1) -> list[Chart]:
    if not (header := HEADER.search(text)):
        return []
    first = first_line + text.count("\n", 0, header.start())
    sketch = Sketch(Place(file, first), _decoded)
    if title := TITLE.search(text, 0, header.start()):
        sketch.chart.name = title[1].strip().strip("\"'")
    if notes := COMMENTS.search(text):
        place = Place(file, first_line + text.count("\n", 0, notes.start()))
        sketch.chart.notes = read_notes(place, re.sub(r"\n[ \t]*%% ?", "\n", notes[1]))
    closing = ""
    body = re.sub(r"(?m)^([ \t]*state .*)\n[ \t]*\{[ \t]*$", r"\1 {\n", text[header.end() :])
    for number, raw in enumerate(body.split("\n"), first):
        line = sketch.at(number, raw.partition("%%")[0])
        if closing:
            closing = "" if line.lower().endswith(closing) else closing
        elif line and not _statement(sketch, line):
            closing = next((end for start, end in BLOCKS.items() if start.fullmatch(line)), "")
            opened = sketch.place
            if not DECORATION.match(line):
                sketch.pass_over(line)
    if closing:
        sketch.chart.doubts.append(Problem(opened, f"this is never closed. Add '{closing}'."))
    return [sketch.finish()]


def _statement(sketch: Sketch, line: str) -> bool:
    bare = line if ":" in line else line.removesuffix(";")
    if arrow := ARROW.fullmatch(bare):
        sketch.connect(arrow[1], arrow[2], arrow[3] or "")
        for key in arrow.group(1, 2):
            if key != "[*]" and not (vertex := sketch.state(key)).lineage[1:]:
                sketch.adopt(vertex)  # Mermaid draws a state in the composite that uses it
    elif sketch.structure(re.sub(r":::[\w-]+", "", bare) if bare[:6] == "state " else bare):
        pass
    elif not DECORATION.match(line) and (mention := MENTION.fullmatch(bare)):
        if "->" in mention[1]:
            return False
        if mention[1] != "[*]":
            sketch.adopt(vertex := sketch.state(mention[1]))
            sketch.describe(vertex, mention[2] or "")
    else:
        return False
    return True


def _decoded(text: str) -> str:
    text = re.sub(r"<br ?/?>|\\n", " ", text)
    return re.sub(r"[#&]#?(\d{1,7}|[a-z]{2,8});", _character, text)


def _character(match: re.Match[str]) -> str:
    code = f"&#{match[1]};" if match[1].isdigit() else f"&{match[1]};"
    return match[0] if (character := html.unescape(code)) == code else character
