"""Reads PlantUML state diagrams."""

import re
from collections.abc import Iterator

from registry.descriptions.formats.drawings.chart import Chart
from registry.descriptions.formats.drawings.labels import read_notes
from registry.descriptions.formats.drawings.sketch import Sketch
from registry.descriptions.problems import Place, Problem

START = re.compile(r"^[ \t]*@startuml\b", re.MULTILINE | re.IGNORECASE)
# Without one of these, PlantUML itself takes the text for another kind of diagram.
STATE_MARKS = re.compile(r"\[\*\]|^[ \t]*state[ \t]+[\w\"]", re.MULTILINE | re.IGNORECASE)
END = r'(\[\*\]|"[^"]+"|==+[\w.]+==+|[\w.]*+\[H\*?\]|[\w.$]++)(?: ?<<[^<>]*>>)?(?: ?#\w+)?'
SHAFT = r"-++(?:\[[^\]]*\])?(?:left|right|up|down|le?|ri?|do?|u)?(?:\[[^\]]*\])?-*+"
ARROW = re.compile(
    rf"{END} ?(?:x?(?P<right>{SHAFT}>)(?:o )?|(?:o)?<{SHAFT}x?) ?{END} ?(?::(?P<label>.*)|'.*|;)?",
    re.IGNORECASE,
)
DESCRIPTION = re.compile(r'("[^"]+"|[\w.]+) ?:(.*)')
BLOCKS = {
    re.compile(start, re.IGNORECASE): re.compile(end, re.IGNORECASE)
    for start, end in {
        r'[rh]?note (?!")(?:[^:]|::)*': r"end ?[rh]?note",
        r"(?:(?:left|right|center) )?(?:title|header|footer)": r"end ?(?:title|header|footer)",
        r"legend(?: (?:top|bottom|left|right|center))*": r"end ?legend",
        r"<style>": r".*</style>",
        r"skinparam\b[^{]*\{|sprite .*\{|json .*\{": r"\}",
        r"!(?:unquoted )?(?:procedure|function|definelong)(?!.*!return).*": r"!end ?[pfd]\w+",
    }.items()
}
DECORATION = re.compile(
    r"(?:[rh]?note|title|header|footer|caption|legend|skinparam|skin|hide|show|scale|remove|restore"
    r"|top to bottom|left|right|center|mainframe|set|sprite|url|allow_?mixing)\b|[!@']",
    re.IGNORECASE,
)
# A condition, a loop, or the use of a macro, which may well draw a transition.
UNEXPANDED = re.compile(r"!(if|ifdef|ifndef|while|foreach)\b|[$%]\w|\w+\(.*\)$", re.IGNORECASE)
INCLUDE = re.compile(r"!(?:include\w*|import) (.*)", re.IGNORECASE)
LOOKS = re.compile(r"style|theme|skin|colou?r|^<", re.IGNORECASE)
MARKUP = re.compile(r"</?(?:[biusw]|color|size|font|back)(?:[: ][^<>]{0,60})?>", re.IGNORECASE)
ESCAPE = re.compile(r"<U\+((?!D[89A-F])[0-9A-F]{4})>|\\[nlrt]")
COMMENT = re.compile(r"(?:^|(?<=\s))/'(.*?)(?:'/|\Z)", re.DOTALL)


def read_plantuml(file: str, text: str, first_line: int = 1) -> list[Chart]:
    """Each state diagram in the text."""
    starts = [match.start() for match in START.finditer(text)] or [0]
    charts, line = [], first_line + text.count("\n", 0, starts[0])
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        if STATE_MARKS.search(diagram := text[start:end]):
            charts.append(_chart(Place(file, line), diagram))
        line += diagram.count("\n")
    return charts


def _chart(place: Place, text: str) -> Chart:
    sketch, first = Sketch(place, _decoded), place.line or 1
    for comment in COMMENT.finditer(text):
        if "audition:" in comment[1] and not sketch.chart.notes:
            top = first + text.count("\n", 0, comment.start())
            sketch.chart.notes = read_notes(
                Place(place.file, top), comment[1].replace("<U+002F>", "/")
            )
    closing = None
    for number, raw in _lines(COMMENT.sub(lambda m: "\n" * m[0].count("\n"), text), first):
        line = sketch.at(number, raw)
        if closing:
            closing = None if closing.fullmatch(line) else closing
        elif line.lower().startswith("@enduml"):
            break
        elif line and not _statement(sketch, line):
            closing = next((end for start, end in BLOCKS.items() if start.fullmatch(line)), None)
            opened = sketch.place
            if not closing:
                _aside(sketch, line)
    if closing:
        sketch.chart.doubts.append(Problem(opened, "this block is never closed. Add its end."))
    return sketch.finish()


def _lines(text: str, first: int) -> Iterator[tuple[int, str]]:
    """A backslash at the end of a line joins it to the next."""
    held: list[str] = []
    for number, line in enumerate(text.split("\n"), first):
        if line.endswith("\\") and not line.lstrip().startswith("'"):
            held.append(line[:-1])
        else:
            yield number - len(held), "".join([*held, line])
            held = []


def _statement(sketch: Sketch, line: str) -> bool:
    if arrow := ARROW.fullmatch(line):
        ends = (arrow[1], arrow[3]) if arrow["right"] else (arrow[3], arrow[1])
        if "[hidden" not in line.partition(":")[0]:  # those only steer the layout
            sketch.connect(*ends, arrow["label"] or "")
    elif sketch.structure(line):
        pass
    elif (described := DESCRIPTION.fullmatch(line)) and described[1].lower() != "title":
        sketch.describe(sketch.state(described[1]), described[2])
    elif re.fullmatch(r"(?:frame|package) .*\{", line):
        sketch.open.append(sketch.open[-1])
    else:
        return False
    return True


def _aside(sketch: Sketch, line: str) -> None:
    chart, included = sketch.chart, INCLUDE.fullmatch(line)
    if line.lower().startswith("@startuml "):
        chart.name = _decoded(line[10:].strip().strip('"')) or chart.name
    elif UNEXPANDED.match(line) or (included and not LOOKS.search(included[1])):
        message = "the preprocessor is not run. Expand the file first, with 'plantuml -preproc'."
        chart.doubts.append(Problem(sketch.place, message))
    elif not DECORATION.match(line):
        sketch.pass_over(line)


def _decoded(text: str) -> str:
    return ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else " ", MARKUP.sub("", text))
