"""Binds a drawing's labels by writing to `audition.yaml`. Runs in the sandbox, without Django."""

from collections.abc import Iterator
from typing import Any

from portal.sandbox.plain import Plain, storable
from registry.descriptions.exports.documents import dump
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.documents import Mapping, read_documents
from registry.descriptions.formats.drawings.phrases import ADVICE
from registry.descriptions.formats.native.entries import plain
from registry.descriptions.problems import Place, Problem, SpecificationError
from registry.descriptions.specification import Specification, read_specification
from registry.specifications.manifests import ManifestFile
from registry.specifications.reading import Files, Reading, Refusal, WatchedBundle, reading_of

MOST_ROWS = 100  # of labels, and of phrases; the next ones show once these are bound
FLAGS = ("automatic", "ignore")
NAMING = ("call", "requirement")


class Additions:
    """What `audition.yaml`, or else the drawing's own note, adds to one drawing."""

    def __init__(self, files: Files, specification: Specification, number: int) -> None:
        protocol = specification.protocols[number - 1]
        self.drawing = next(each for each in specification.drawings if each.protocol is protocol)
        self._manifest, chart = ManifestFile(files), self.drawing.chart
        self._name = self._manifest.name
        self._drawings = self._manifest.values.get("drawings") or {}
        names = (chart.name, chart.place.file.rpartition("/")[2])
        self.given: Plain = next(
            (self._drawings[n] or {} for n in names if n in self._drawings), {}
        )
        self._noted = plain(chart.notes or {})

    def of(self, key: str) -> Plain:
        return dict(self.given.get(key, self._noted.get(key)) or {})

    def label(self, text: str) -> Plain:
        said = self.of("labels").get(text) or {}
        return dict(said) if isinstance(said, dict) else {"call": said}

    def files_with(self, entry: Plain) -> Files:
        drawings = self._drawings | {self.drawing.chart.name: entry}
        return self._manifest.files_with("drawings", drawings)

    def told(self, problem: Problem, bundle: Bundle) -> str:
        """Placed by its label, since the page's user never sees the lines of `audition.yaml`."""
        place = problem.place
        if not (place and place.line and place.file == self._name and self._name in bundle.files):
            return str(problem)
        held, keys = read_documents(self._name, bundle.files[self._name])[0], []
        while isinstance(held, Mapping):
            if not (above := [key for key, line in held.lines.items() if line <= place.line]):
                break
            keys.append(above[-1])
            held = held[above[-1]]
        match keys:
            case ["drawings", _, "labels", label, *_]:
                return f"The label '{label}': {problem.message}"
            case ["drawings", _, key, *_]:
                return f"{key.capitalize()}: {problem.message}"
        return str(problem)


def sheet(files: Files, number: int) -> Iterator[Plain]:
    """Yields once: each label, the unbound first, and each phrase that cannot be read."""
    additions = Additions(files, read_specification(Bundle(files)), number)
    drawing = additions.drawing
    unbound = {each["label"]: each for each in drawing.unbound}
    arrows = (each for each in drawing.chart.arrows if each.source and each.source.is_state)
    events = (label.event for arrow in arrows for label in arrow.labels if label.event)
    texts = list(dict.fromkeys((*unbound, *additions.of("labels"), *events)))[:MOST_ROWS]
    phrases = {each["text"]: "" for each in drawing.unread[:MOST_ROWS]}
    phrases |= {text: str(meaning) for text, meaning in additions.of("phrases").items() if meaning}
    found = {
        "labels": [_row(text, additions.label(text), unbound.get(text)) for text in texts],
        "phrases": [{"text": text, "meaning": each} for text, each in phrases.items()][:MOST_ROWS],
        **{key: _text(additions.of(key)) for key in ("variables", "inputs")},
    }
    yield storable(found)


def bind(files: Files, number: int, changes: Plain) -> Iterator[Reading | Refusal]:
    """Yields once. `changes` hold only what is to change, with each mapping as YAML text."""
    additions = Additions(files, read_specification(Bundle(files)), number)
    bundle = WatchedBundle([])
    try:
        bundle = WatchedBundle(additions.files_with(_entry(additions, changes)))
        specification = read_specification(bundle)
        _require_read(specification, changes.get("phrases") or {})
        yield reading_of(specification, bundle)
    except SpecificationError as error:
        yield Refusal(storable([additions.told(each, bundle) for each in error.problems]))


def _require_read(specification: Specification, phrases: dict[str, str]) -> None:
    """In a file a mistyped meaning is only a gap, but here its author is at hand to mend it."""
    gaps = [gap.message for each in specification.protocols for gap in each.gaps]
    for text, meaning in phrases.items():
        for gap in gaps if meaning else ():
            if gap.startswith(start := f"cannot use '{text}': "):
                why = gap.removeprefix(start).removesuffix(ADVICE).strip()
                raise SpecificationError.at(None, f"'{text}' cannot mean '{meaning}': {why}")


def _row(text: str, said: Plain, unbound: Plain | None) -> Plain:
    return {
        "label": text,
        "unbound": bool(unbound),
        "line": unbound and unbound["line"],
        "likely": unbound["likely"] if unbound else [],
        "meaning": next((each for each in FLAGS if said.get(each)), "call"),
        **{key: said.get(key, "") for key in NAMING},
        **{key: _text(said.get(key)) for key in ("inputs", "set")},
    }


def _text(mapping: Any) -> str:
    return dump(mapping).strip() if mapping else ""


def _entry(additions: Additions, changes: Plain) -> Plain:
    entry = dict(additions.given)
    entry |= {key: _mapping(key, changes[key]) for key in ("variables", "inputs") if key in changes}
    if phrases := changes.get("phrases"):
        entry["phrases"] = additions.of("phrases") | phrases
    if labels := changes.get("labels"):
        changed = {text: _label(text, additions.label(text), each) for text, each in labels.items()}
        entry["labels"] = {k: v for k, v in (additions.of("labels") | changed).items() if v}
    return entry


def _label(text: str, said: Plain, change: Plain) -> Plain:
    said |= {k: _mapping(f"{k} of '{text}'", change[k]) for k in ("inputs", "set") if k in change}
    said |= {key: change[key] for key in NAMING if key in change}
    if "meaning" in change:
        said |= {each: change["meaning"] == each for each in FLAGS}
    return {key: value for key, value in said.items() if value}


def _mapping(name: str, text: str) -> Plain:
    match [each for each in read_documents(name, text.encode()) if each is not None]:
        case []:
            return {}
        case [Mapping(repeated=[]) as mapping]:
            return dict(plain(mapping))
    raise SpecificationError.at(Place(name), "write one 'name: value' a line, each name once.")
