"""Makes a protocol of a chart, an interface and what `audition.yaml` adds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from registry.descriptions.expressions.inference import Inference
from registry.descriptions.expressions.nodes import Node, Reference, Scope, all_of, rewritten
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.expressions.parser import ExpressionError, Names, parse
from registry.descriptions.files.documents import Mapping
from registry.descriptions.formats.drawings import caution
from registry.descriptions.formats.drawings.binder import Binder
from registry.descriptions.formats.drawings.chart import Chart
from registry.descriptions.formats.drawings.fitting import Fitter
from registry.descriptions.formats.drawings.flattening import MAX_STATES, MAX_TRANSITIONS, Flattener
from registry.descriptions.formats.drawings.network import Network
from registry.descriptions.formats.drawings.phrases import Phrasebook, variables_in
from registry.descriptions.formats.drawings.stepping import TooLarge, Trail
from registry.descriptions.formats.native.entries import Entry, plain
from registry.descriptions.formats.native.manifest import DRAWING_KEYS
from registry.descriptions.formats.native.protocols import read_gaps
from registry.descriptions.formats.native.suites import read_steps
from registry.descriptions.model.interface import Interface
from registry.descriptions.model.protocol import Protocol, Transition
from registry.descriptions.problems import did_you_mean
from registry.descriptions.values.shapes import Fields


@dataclass(eq=False)
class Drawing:
    """`unbound` and `unread` are plain data, for a page that helps to bind the rest."""

    chart: Chart
    protocol: Protocol
    is_bound: bool  # whether any label names an operation
    blind: dict[str, Node]  # the states in which no call is judged, each with the reason
    unbound: list[dict[str, Any]]
    unread: list[dict[str, Any]]

    def widen(self, others: list[Protocol]) -> None:
        """An unbound label may be a call that another protocol forbids, and would excuse it."""
        own = self.protocol
        calls = {
            c: own.place for each in others for c in each.operations if c not in own.operations
        }
        more = caution.undecided(calls, self.blind)
        self.protocol = replace(own, transitions=(*own.transitions, *more))


def bind_drawing(chart: Chart, interface: Interface | None, additions: Entry | None) -> Drawing:
    return _Maker(chart, interface, additions).make()


class _Maker:
    def __init__(self, chart: Chart, interface: Interface | None, additions: Entry | None) -> None:
        self.chart, self.interface = chart, interface
        notes = Entry(chart.notes or Mapping(0), chart.place, "'audition'", DRAWING_KEYS)
        self.entries = [notes, *([additions] if additions else [])]
        phrases = [each.entry("phrases") for each in self.entries]
        meanings = {key: each.text(key) for each in phrases for key in each.values}
        self.values: Fields = chart.variables | dict(_defaults(chart))
        for entry in self.entries:
            self.values |= plain(entry.entry("variables").values)
        clocks = tuple(dict.fromkeys(c for each in self.entries for c in each.texts("clocks")))
        drawn = (name for name in _drawn_variables(chart, meanings) if name not in clocks)
        self.names = Names(dict.fromkeys((*self.values, *drawn)), clocks, keeps_pre=True)
        self.book = Phrasebook(self.names, meanings)
        self.blind: dict[str, Node] = {}

    def make(self) -> Drawing:
        chart, book = self.chart, self.book
        binder = Binder(self.interface, book, self._saying("labels").entry("labels"))
        protocol = Protocol(place=chart.place, name=chart.name, initial="start", transitions=())
        try:
            protocol = self._flattened(Network(chart, binder), protocol)
        except TooLarge:
            message = (
                f"flattened, this drawing has more than {MAX_STATES:,} states or"
                f" {MAX_TRANSITIONS:,} transitions. Draw its regions as separate protocols."
            )
            book.doubt(chart.place, message)
        for state in (chart.root, *chart.states):
            for text in filter(book.meaning, state.invariants):
                book.give_up(state.place, text, "an invariant is not checked.")
        protocol.gaps = [*(gap for each in self.entries for gap in read_gaps(each)), *book.gaps]
        unread = [{"text": text, "line": place.line} for text, place in book.unread.items()]
        unbound = list(binder.unbound.values())
        return Drawing(chart, protocol, bool(binder.calls), self.blind, unbound, unread)

    def _saying(self, key: str) -> Entry:
        return next((each for each in reversed(self.entries) if key in each), self.entries[0])

    def _flattened(self, network: Network, protocol: Protocol) -> Protocol:
        flattener, book = Flattener(network), self.book
        start = self._start(flattener)
        initial = flattener.name(start) if start.active else protocol.initial
        flattener.explore()
        for doubt in filter(None, (start.doubt, *self._general_doubts())):
            flattener.blind[initial] = doubt
        sources = {each.transition.sources[0] for each in flattener.steps}
        is_explained = not sources and any("gaps" in each for each in self.entries)  # an export
        if not (is_explained or initial in sources | flattener.blind.keys()):
            message = f"no transition leaves the first state, '{initial}'."
            hint = did_you_mean(initial, sorted(sources)) or " Draw one that names an operation."
            flattener.blind[initial] = book.doubt(self.chart.place, message + hint)
        order = {move.terms: index for index, move in enumerate(network.moves)}
        steps = sorted(flattener.steps, key=lambda each: order.get(each.trail.moves[0].terms, 0))
        transitions = [each.transition for each in steps]
        protocol = replace(
            protocol,
            initial=initial,
            transitions=tuple(transitions),
            final=tuple(flattener.finals),
            variables=dict.fromkeys(self.names.variables) | self.values,
            clocks=tuple(self.names.clocks),
            inputs={p: v for e in self.entries for p, v in e.inputs("inputs", self.names).items()},
            setup=read_steps(self._saying("setup"), "setup", tuple(self.names.variables)),
        )
        self._fit(protocol)
        caution.doubt_unset(protocol, {*self.names.variables} - self.values.keys(), book)
        caution.doubt_rivals(transitions, book)
        calls = {each.call for each in transitions}
        if len(transitions) + len(calls) * len(flattener.blind) > 5 * MAX_TRANSITIONS:
            raise TooLarge
        transitions = [_plainly(each) for each in caution.guarded(transitions, flattener.blind)]
        self.blind = flattener.blind
        return replace(protocol, transitions=caution.merged(transitions))

    def _fit(self, protocol: Protocol) -> None:
        if self.interface:
            fitter = Fitter(self.interface, self.book, self.chart.attributes)
            for transition in protocol.transitions:
                fitter.respell(transition)
            inference = Inference(protocol, self.interface.operations)
            for transition in protocol.transitions:
                fitter.check(transition, inference)

    def _general_doubts(self) -> Iterator[Node]:
        for each in self.chart.doubts:
            yield self.book.doubt(each.place or self.chart.place, each.message)
        for arrow in self.chart.arrows:
            if arrow.source is None:
                yield self.book.doubt(arrow.place, "this transition starts at no state.")

    def _start(self, flattener: Flattener) -> Trail:
        """Where a conversation begins. What happens on the way there gives start values."""
        stepper, chart, entry = flattener.stepper, self.chart, self._saying("initial")
        trail = Trail()
        for effect in flattener.network.on_entry[chart.root]:
            trail = stepper.act(trail, effect, chart.place)
        if name := entry.text("initial"):
            states = {each.name: each for each in chart.states}
            if name not in states:
                entry.refuse("initial", f"there is no state '{name}'.{did_you_mean(name, states)}")
            trail = stepper.enter(trail, states[name])
        ends = list(stepper.settle(trail))
        scope = Scope(self.values)
        with suppress(Undefined):
            nodes = [n for each in ends for n in (*each.guards, *each.checks)]
            if all(map(self._is_known, nodes)):
                ends = [each for each in ends if all_of(*each.guards, *each.checks).holds(scope)]
                if len(ends) == 1:
                    self._apply(ends[0], scope)
                    return ends[0]
        message = (
            "it is not certain which state comes first. Name it as 'initial' in audition.yaml."
        )
        return Trail(doubt=self.book.doubt(chart.place, message))

    def _is_known(self, node: Node) -> bool:
        return node.roots <= {"variables"} and node.variables <= self.values.keys()

    def _apply(self, start: Trail, scope: Scope) -> None:
        given = {name for each in self.entries for name in each.entry("variables").values}
        changes = {name: each for name, each in start.changes.items() if name not in given}
        known = {
            name: each.evaluate(scope) for name, each in changes.items() if self._is_known(each)
        }
        self.values = {n: v for n, v in self.values.items() if n not in changes} | known


def _defaults(chart: Chart) -> Iterator[tuple[str, Any]]:
    """One that is no plain value leaves its variable without a start value."""
    for name, text in chart.defaults.items():
        with suppress(ExpressionError, Undefined):
            if not (node := parse(text, Names())).references:
                yield name, node.evaluate(Scope())


def _drawn_variables(chart: Chart, meanings: dict[str, str]) -> list[str]:
    arrows = (*chart.arrows, *(each for each in chart.captions if not each.tentative))
    labels = [label for arrow in arrows for label in arrow.labels]
    vertices = (chart.root, *chart.root.inside())
    effects = [text for each in vertices for text in (*each.on_entry, *each.on_exit)]
    effects += [each.effect for each in labels]
    effects += [each for each in meanings.values() if ":=" in each]
    posts = [text for each in labels for text in each.posts]
    return [*chart.attributes, *variables_in(effects, [*posts, *meanings.values()])]


def _plainly(transition: Transition) -> Transition:
    """Without `@pre`, which every name in a protocol means."""

    def plain_names(node: Node) -> Node:
        return rewritten(node, lambda name: Reference(name.root, name.path))

    return replace(
        transition,
        pre=plain_names(transition.pre),
        post=plain_names(transition.post),
        set={name: plain_names(each) for name, each in transition.set.items()},
        inputs={path: plain_names(each) for path, each in transition.inputs.items()},
    )
