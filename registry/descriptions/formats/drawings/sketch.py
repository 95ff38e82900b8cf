"""What PlantUML and Mermaid share: a chart built line by line, with states known by name."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from registry.descriptions.formats.drawings.chart import Arrow, Chart, Kind, Region, Vertex
from registry.descriptions.formats.drawings.labels import MAX_LENGTH, folded, read_label
from registry.descriptions.problems import Place, Problem, SpecificationError
from registry.descriptions.wording import clipped

STEREOTYPES: dict[str, Kind] = {
    "choice": "choice",
    "fork": "fork",
    "join": "join",
    "start": "initial",
    "end": "final",
    "history": "history",
    "history*": "deep history",
    **dict.fromkeys(("entrypoint", "exitpoint", "inputpin", "outputpin"), "junction"),
    **dict.fromkeys(("expansioninput", "expansionoutput"), "junction"),
}
STEREOTYPE = re.compile(r"(?:<<|\[\[) ?([\w*]+) ?(?:>>|\]\])")
DECLARATION = re.compile(
    r'(?:"(?P<title>[^"]*)" as (?P<alias>[^\s:{<#]+)|(?P<key>[^\s:{<#"]+) as "(?P<caption>[^"]*)"'
    r'|(?P<word>[^\s:{<#"]+) as (?P<short>[^\s:{<#"]+)|(?P<name>"[^"]+"|[^\s:{<#"\[]+))(?P<rest>.*)'
)
STYLE = re.compile(r"#[^\s{]*[^\s{:]|<<[^<>]*>>|\[\[[^\[\]]*\]\]")
HISTORY = re.compile(r"(.*)\[H(\*?)\]", re.IGNORECASE)
ACTIVITY = re.compile(r"(?:on ?)?(entry|enter|exit|do) ?[/:](.*)", re.IGNORECASE | re.DOTALL)
LIKE_A_TRANSITION = re.compile(r"\s/(\s|$)|\w ?\[.*\]|^\[.*\] ?\w", re.DOTALL)


class Sketch:
    """`decode` turns the notation's escapes and markup into plain text."""

    def __init__(self, place: Place, decode: Callable[[str], str]) -> None:
        self.chart = Chart(PurePosixPath(place.file).name.partition(".")[0], place)
        self.place, self.decode = place, decode
        self.open = [self.chart.root.new_region()]
        self._named: dict[str, Vertex] = {}
        self._marks: dict[tuple[Region, Kind], Vertex] = {}
        self._declared: set[Vertex] = set()

    def at(self, number: int, line: str) -> str:
        """Moves on to a line, and gives it with plain spacing outside its label."""
        self.place = Place(self.place.file, number)
        if len(line) > MAX_LENGTH:
            message = f"a line may be at most {MAX_LENGTH:,} characters long."
            raise SpecificationError.at(self.place, message)
        self.chart.check_size(len(self._named) + len(self.chart.arrows) + len(self.chart.captions))
        head, colon, label = line.strip().partition(":")
        return re.sub(r"\s+", " ", head) + colon + label

    def structure(self, line: str) -> bool:
        """Takes a line that declares a state, closes one or starts a region."""
        if line == "}" or line.lower() in ("end state", "endstate"):
            if len(self.open) > 1:
                self.open.pop()
        elif re.fullmatch(r"--+|\|\|+", line):
            self.open[-1] = self.open[-1].owner.new_region()
        elif line[:6].lower() == "state " and (match := DECLARATION.match(line[6:])):
            self._declare(match)
        else:
            return False
        return True

    def connect(self, source: str, target: str, label: str) -> None:
        ends = self._end(source, "initial"), self._end(target, "final")
        self.chart.arrows.append(Arrow(self.place, *ends, (read_label(self.decode(label)),)))

    def describe(self, vertex: Vertex, description: str) -> None:
        text = self.decode(description).strip()
        if activity := ACTIVITY.match(text):
            actions = vertex.on_exit if activity[1].lower() == "exit" else vertex.on_entry
            actions.append(activity[2].strip())
        elif text and folded(text) != folded(vertex.name):
            label = read_label(text)
            is_plain = not (label.tags or LIKE_A_TRANSITION.search(text[:500]))
            caption = Arrow(self.place, vertex, vertex, (label,), "internal", is_plain)
            self.chart.captions.append(caption)

    def state(self, key: str) -> Vertex:
        key = key.strip('"')
        if key not in self._named:
            outer, _, inner = key.rpartition(".")
            if outer in self._named and inner in self._named:
                return self._named[inner]
            self._named[key] = Vertex(self.decode(key), "state", self.place)
            is_path = outer in self._named
            self._named[key].move_to(_region_of(self._named[outer]) if is_path else self.open[-1])
        return self._named[key]

    def adopt(self, vertex: Vertex) -> None:
        """A state may be used before the line that says where it lies."""
        region = self.open[-1]
        is_free = vertex not in self._declared and vertex not in region.owner.lineage
        if is_free and len(self.open) > 1:
            vertex.move_to(region)
            self._declared.add(vertex)

    def pass_over(self, line: str) -> None:
        """A line that is not understood may have been meant as a transition."""
        message = f"cannot read the line '{clipped(line, 60)}'."
        if re.search("[-=.]>|<-|--|[→⟶]|[\u2013\u2014]>", line):
            advice = " Write a transition as 'A --> B : label'."
            self.chart.doubts.append(Problem(self.place, message + advice))
        else:
            self.chart.warnings.append(Problem(self.place, f"{message} It is passed over."))

    def finish(self) -> Chart:
        if len(self.open) > 1:
            owner = self.open[-1].owner
            message = f"the state '{owner.name}' is never closed. Add its '}}'."
            self.chart.doubts.append(Problem(owner.place, message))
        return self.chart

    def _declare(self, match: re.Match[str]) -> None:
        vertex = self.state(match["alias"] or match["key"] or match["short"] or match["name"])
        title = match["title"] or match["caption"] or match["word"]
        vertex.name = self.decode(title or "").strip() or vertex.name
        self.adopt(vertex)
        for word in STEREOTYPE.findall(match["rest"].partition(" : ")[0]):
            vertex.kind = STEREOTYPES.get(word.lower(), vertex.kind)
        head, _, description = STYLE.sub("", match["rest"]).partition(":")
        if head.rstrip().endswith(("{", " begin")):
            if vertex in self.open[-1].owner.lineage:
                vertex = self.state(f"{vertex.name} ({self.place.line})")
            self.open.append(_region_of(vertex))
        elif "->" in head:
            self.pass_over(f"state {match[0]}")
        elif description:
            self.describe(vertex, description)

    def _end(self, key: str, star: Kind) -> Vertex:
        if history := HISTORY.fullmatch(key):
            region = _region_of(self.state(history[1])) if history[1] else self.open[-1]
            return self._mark(region, "deep history" if history[2] else "history")
        if key.startswith("=="):
            bar = self.state(key.strip("="))
            bar.kind = "fork"
            return bar
        return self._mark(self.open[-1], star) if key == "[*]" else self.state(key)

    def _mark(self, region: Region, kind: Kind) -> Vertex:
        if (region, kind) not in self._marks:
            self._marks[region, kind] = Vertex("", kind, self.place)
            self._marks[region, kind].move_to(region)
        return self._marks[region, kind]


def _region_of(vertex: Vertex) -> Region:
    return vertex.regions[-1] if vertex.regions else vertex.new_region()
