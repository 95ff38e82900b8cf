"""Gives each arrow of a chart its meaning: a call of the interface, a wait, or none yet."""

import difflib
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from registry.descriptions.expressions.nodes import TRUE, Node, all_of, conjuncts, rewritten
from registry.descriptions.expressions.parser import as_earlier
from registry.descriptions.files.documents import Mapping
from registry.descriptions.formats.drawings.chart import Arrow, Chart, Label, Vertex
from registry.descriptions.formats.drawings.labels import folded, split_outside
from registry.descriptions.formats.drawings.phrases import Effect, Phrasebook, spaced
from registry.descriptions.formats.native.entries import MAX_SECONDS, Entry
from registry.descriptions.formats.native.manifest import LABEL_KEYS
from registry.descriptions.formats.native.protocols import read_transition
from registry.descriptions.formats.native.scripts import flag
from registry.descriptions.model.interface import Interface
from registry.descriptions.model.protocol import Transition
from registry.descriptions.problems import Place, did_you_mean
from registry.descriptions.wording import clipped

UNITS = {
    **dict.fromkeys(("ms", "msec", "millisecond"), 0.001),
    **dict.fromkeys(("s", "sec", "second"), 1),
    **dict.fromkeys(("min", "minute"), 60),
    **dict.fromkeys(("h", "hr", "hour"), 3_600),
    **dict.fromkeys(("d", "day"), 86_400),
}
WAIT = re.compile(rf"after ?\(? ?(\d{{1,9}}(?:\.\d{{1,9}})?),? ?({'|'.join(UNITS)})s?\.? ?\)?")
SIGNATURE = re.compile(r"([^()]+)\(([^()]*)\)(?: ?: ?\w+)?")
DRESSED = re.compile(r'("|\*\*|`|)(.+?)\1;?')  # in quotes or bold, or ended like a statement
LONG_WORD = re.compile(r"[^\W\d_]{4,}")
OTHERWISE = ("else", "otherwise", "default")
MOST_SUGGESTED = 200


@dataclass(eq=False, kw_only=True)
class Move:
    """An arrow for one trigger. `terms` has its call or wait, and what else a transition takes.

    With neither, it is taken at once. With `unbound`, nobody knows when it is taken.
    """

    arrow: Arrow
    source: Vertex
    target: Vertex
    terms: Transition
    guard: Node = TRUE
    is_else: bool = False
    declared_automatic: bool = False
    effect: Effect = field(default_factory=Effect)
    unbound: Node | None = None
    joined: tuple[Vertex, ...] = ()  # further states that must be active, and are left too

    @property
    def is_automatic(self) -> bool:
        return not (self.terms.call or self.terms.after or self.unbound)


class Binder:
    """Without an interface, every label is taken for the name of an operation."""

    def __init__(self, interface: Interface | None, book: Phrasebook, labels: Entry) -> None:
        self.interface, self.book, self.labels = interface, book, labels
        self.unbound: dict[str, dict[str, Any]] = {}
        self.calls: set[str] = set()
        self._keys: dict[str, list[str]] = defaultdict(list)
        for key in labels.values:
            self._keys[_loosely(key)].append(key)
        self._seen: dict[str, str] = {}
        self._operations: dict[str, set[str]] = defaultdict(set)
        for each in interface.operations.values() if interface else ():
            self._operations[folded(each.name)].add(each.name)
            self._operations[folded(each.declared_name)].add(each.name)

    def moves(self, chart: Chart) -> list[Move]:
        arrows = sorted((*chart.arrows, *chart.captions), key=lambda each: each.place.line or 0)
        moves = [m for arrow in arrows for each in arrow.labels for m in self._moves(arrow, each)]
        for key in self.labels.values:
            if _loosely(key) not in self._seen:
                hint = did_you_mean(key, self._seen.values())
                self.labels.refuse(key, f"the drawing '{chart.name}' has no label '{key}'.{hint}")
        return moves

    def leave_unbound(self, move: Move, key: str = "") -> None:
        place, problem = move.arrow.place, f"'{clipped(key, 80)}' names no operation"
        if not key:
            key = _route(move.source, move.target)
            problem = f"the transition '{key}' has no label"
        if key not in self.unbound:
            likely = self._likely(key) if len(self.unbound) < MOST_SUGGESTED else []
            self.unbound[key] = {"label": key, "line": place.line, "likely": likely}
        hint = "".join(f" Did you mean '{name}'?" for name in self.unbound[key]["likely"][:1])
        move.unbound = self.book.doubt(
            Place(place.file, self.unbound[key]["line"]),
            f"{problem}, so no call is judged where it starts.{hint}"
            " Bind it under 'labels' in audition.yaml.",
        )

    def _moves(self, arrow: Arrow, label: Label) -> list[Move]:
        source, target = arrow.source, arrow.target
        if source is None:
            return []
        entry = self._entry(arrow, label, _route(source, target or source))
        if flag(entry, "ignore"):
            return []
        terms = read_transition(entry, self.book.names)
        terms.place = arrow.place
        move = Move(arrow=arrow, source=source, target=target or source, terms=terms)
        move.declared_automatic = flag(entry, "automatic")
        is_bound = bool(terms.call or terms.after or move.declared_automatic)
        is_at_rest = source.is_state or (source.kind == "initial" and not source.lineage[1:])
        may_wait = is_at_rest or source.kind == "join"
        triggers = self._triggers(label.event) if may_wait and not is_bound else []
        if terms.call:
            terms.call = self._operation(terms.call) or terms.call
        if arrow.tentative and not is_bound and not label.tags:
            is_named = bool(triggers and self.interface)
            if arrow.kind == "internal" and not (is_named and "(" in label.event):
                return [self._undecided(move, label)] if is_named else []
            if not (is_named or (source.kind == "choice" and not label.guards)):
                triggers, label = [], replace(label, event="")
        is_branch = not (may_wait or is_bound)
        self._read_texts(move, label, (label.event,) if is_branch and label.event else ())
        if label.event and may_wait and not (is_bound or triggers):
            self.leave_unbound(move, label.event)
        moves = [replace(move, terms=replace(terms, **each)) for each in triggers] or [move]
        self.calls |= {each.terms.call for each in moves if each.terms.call}
        return moves

    def _undecided(self, move: Move, label: Label) -> Move:
        message = (
            f"'{label.text}' may describe the state or be a transition within it. Add ' /' if it"
            " is a transition, or give it 'ignore: true' under 'labels' in audition.yaml."
        )
        return replace(move, unbound=self.book.doubt(move.arrow.place, message))

    def _read_texts(self, move: Move, label: Label, more_guards: tuple[str, ...]) -> None:
        book, terms, place = self.book, move.terms, move.arrow.place
        explained = [each for each in move.arrow.rules if spaced(each) in book.meanings]
        why = "the model does not say whether it is a guard or a postcondition."
        unclear = [book.give_up(place, e, why) for e in move.arrow.rules if e not in explained]
        texts = (*label.guards, *more_guards, *explained)
        guards = [
            each for each in texts if book.meaning(each).strip("[] ").lower() not in OTHERWISE
        ]
        move.is_else = len(guards) < len(texts)
        move.guard = all_of(*(book.condition(place, each) for each in guards), *unclear, terms.pre)
        effect = move.effect = book.effect(place, label.effect)
        effect.changes |= {name: rewritten(each, as_earlier) for name, each in terms.set.items()}
        book.add_posts(effect, place, label.posts)
        effect.checks += conjuncts(rewritten(terms.post, as_earlier))

    def _entry(self, arrow: Arrow, label: Label, route: str) -> Entry:
        """The label's own tags, and over them what `audition.yaml` says, the most specific last."""
        merged, place = Mapping(0), arrow.place
        if label.tags:
            merged.update(Entry(label.tags, place, "a label", LABEL_KEYS).values)
        guarded = " ".join([label.event, *(f"[{each}]" for each in label.guards)])
        texts = [label.event.partition("(")[0], label.event, guarded, label.text]
        for text in filter(None, [*texts, f"{route}: {label.event}" if label.event else route]):
            self._seen.setdefault(_loosely(text), text)
            keys = self._keys.get(_loosely(text), [])
            for key in [text] if text in keys else keys:
                place = self.labels.place_of(key)
                if isinstance(self.labels.values[key], Mapping):
                    merged.update(self.labels.entry(key, LABEL_KEYS).values)
                else:
                    merged["call"] = self.labels.text(key)
                self._check_call(key, merged.get("call"))
        return Entry(merged, place, "a label")

    def _check_call(self, key: str, call: object) -> None:
        if self.interface and isinstance(call, str) and not self._operation(call):
            hint = did_you_mean(call, self.interface.operations)
            self.labels.refuse(key, f"no operation '{call}' in {self.interface.file}.{hint}")

    def _triggers(self, event: str) -> list[dict[str, Any]]:
        """The calls or waits that an event names: all of them, or none if one is unknown."""
        parts = split_outside(event.replace(" or ", ","), ",|")
        for texts in ([event], parts) if self.interface else (parts,):
            if all(found := [self._trigger(each) for each in texts]):
                return found
        return []

    def _trigger(self, written: str) -> dict[str, Any]:
        event = dressed[2] if (dressed := DRESSED.fullmatch(written)) else written
        if wait := WAIT.fullmatch(event.lower()):
            seconds = round(float(wait[1]) * UNITS[wait[2]], 9)
            return {"after": seconds} if 0 < seconds <= MAX_SECONDS else {}
        signature = SIGNATURE.fullmatch(event)
        if not (call := self._operation(signature[1].strip() if signature else event)):
            return {}
        # In `open('r')` the argument says when the transition is taken, so it cannot be dropped.
        arguments = (
            [each.partition(":")[0] for each in signature[2].split(",")] if signature else []
        )
        named = [each.strip() for each in arguments if each.strip(" .…")]
        operation = self.interface.operations[call] if self.interface else None
        fields = operation.request.fields if operation and not operation.defect else named
        known = set(map(folded, fields))
        return {"call": call} if all(n.isidentifier() and folded(n) in known for n in named) else {}

    def _operation(self, name: str) -> str | None:
        if self.interface is None or name in self.interface.operations:
            return name
        matches = self._operations.get(folded(name), set())
        # Signs such as those in `!paid` or `count > 0` are more than separators.
        is_name = re.fullmatch(r"[\w\s./{}-]+", name)
        return next(iter(matches)) if len(matches) == 1 and is_name else None

    def _likely(self, label: str) -> list[str]:
        wanted = folded(label.partition("(")[0])[:100]
        close = difflib.get_close_matches(wanted, self._operations)
        within = [each for each in self._operations if each in wanted or wanted in each]
        # "charge point boots" has little in common with BootNotification, but for one word.
        stems = tuple(each.casefold().removesuffix("s") for each in LONG_WORD.findall(label)[:10])
        akin = [] if close or within else [e for e in self._operations if e.startswith(stems)]
        found = (*close, *within, *akin)
        names = (name for each in found for name in sorted(self._operations[each]))
        return list(dict.fromkeys(names))[:3]


def _route(source: Vertex, target: Vertex) -> str:
    return f"{source.title} -> {target.title}"


def _loosely(text: str) -> str:
    return re.sub(r"[\s_]|-(?=[^\W\d])", "", spaced(text)).casefold()
