"""Writes a take as a case: first its calls alone, for replaying, and then with their answers."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from certification.engine.conversations.turns import Turn, located_id
from certification.engine.identifiers.fields import field_name, is_id_field, scalars
from certification.engine.identifiers.names import words
from certification.engine.recording.takes import Take, answer_of, fault_of, is_refusal
from certification.engine.recording.unstable_fields import SECRET_NAME
from certification.engine.reproducers.case import (
    NOWHERE,
    message_of,
    node_of,
    parameters,
    variable_of,
)
from certification.engine.reproducers.links import LOCATED, SURELY_A_TOKEN, Link, given_by, uses_of
from certification.engine.suites.comparison import field_of, is_within
from registry.descriptions.expressions.nodes import Constant, Node, Reference, Scope, apply
from registry.descriptions.model.suite import Action, Case, Pin, Step, Wait
from registry.descriptions.values.paths import Path, field_at, leaves, value_at
from registry.descriptions.values.shapes import Anything, Record, Shape, Text, Value

SHORTEST_IN_HEADER = 8
PROSE = frozenset({"message", "description", "summary", "title", "label", "comment", "note"})


class Draft:
    def __init__(self, take: Take, params: Mapping[str, str]) -> None:
        self.take, self.params, self._named = take, params, parameters(params)
        self.uses = uses_of(take.turns, any_value=True, located=True)
        self._headers = [self._link_headers(index) for index in range(len(take.turns))]

    def case(self, pins: list[Pin] | None = None) -> Case:
        script: list[Action] = []
        for index, step in enumerate(self.steps()):
            if seconds := self.take.waits.get(index):
                script.append(Wait(place=NOWHERE, seconds=seconds))
            script.append(replace(step, pin=pins[index]) if pins else step)
        return Case(place=NOWHERE, name=self.take.name, script=tuple(script))

    def steps(self) -> Iterator[Step]:
        for index, (turn, used) in enumerate(zip(self.take.turns, self.uses, strict=True)):
            step = Step(place=NOWHERE, call=turn.intent.operation.name, fault=fault_of(turn))
            if turn.intent.flaw:
                step.send = message_of(turn, used)
            else:
                inputs, named = turn.intent.inputs.items(), self._named | self._short_secrets(turn)
                step.inputs = {(n,): node_of(v, (n,), used, named) for n, v in inputs}
            given = given_by(self.uses, index)
            step.set = {e.name: Reference("result", e.path) for e in given if e.path != LOCATED}
            step.located = next((each.name for each in given if each.path == LOCATED), "")
            step.headers, step.deadline = self._headers[index], self.take.deadlines.get(index)
            yield step

    def echoes(self, index: int) -> dict[Path, Link]:
        """Where an answer repeats a value that an earlier one gave."""
        known = {
            link.text: link for used in self.uses for link in used.values() if link.index < index
        }
        return {
            path: known[text]
            for path, text in scalars(answer_of(self.take.turns[index]).result)
            if text in known and _is_same_thing(path, known[text])
        }

    def tokens(self, index: int) -> dict[str, str]:
        """The fields of an answer whose values go into later headers, and so are credentials."""
        carried = (link for used in self.uses for path, link in used.items() if path[0] == "")
        return {field_of(link.path): "a secret" for link in carried if link.index == index}

    def expected(self, index: int, replay: list[Turn]) -> Value:
        """The recorded answer, with the values that this replay was given."""
        links = (link for used in self.uses for link in used.values() if link.index < index)
        given = {each.name: _value_of(each, replay[each.index]) for each in links}
        return self.answer(index, {}).evaluate(Scope(given, self.params))

    def answer(self, index: int, ignored: dict[str, str]) -> Node:
        result = _without(answer_of(self.take.turns[index]).result, (), ignored)
        return node_of(result, (), self.echoes(index), self._named)

    def _short_secrets(self, turn: Turn) -> dict[str, Node]:
        """Too short to be told by their value alone, as a PIN is."""
        sent = {
            t for path, t in scalars(turn.intent.inputs) if SECRET_NAME.search(field_name(path))
        }
        return {v: Reference("params", (name,)) for name, v in self.params.items() if v in sent}

    def _link_headers(self, index: int) -> dict[str, Node]:
        """A header may carry a token from an earlier answer, after a word such as `Bearer`."""
        nodes: dict[str, Node] = {}
        for name, value in self.take.headers.get(index, {}).items():
            scheme, _, text = value.rpartition(" ")
            nodes[name] = self._named.get(value, Constant(value))
            if source := source_of(text, self.take.turns[:index]):
                link = Link(f"token{source[0] + 1}_{len(nodes)}", *source, text)
                known = (e for used in self.uses for e in used.values() if e.text == text)
                self.uses[index]["", name] = link = next(known, link)
                token = variable_of(link)
                nodes[name] = apply("+", Constant(f"{scheme} "), token) if scheme else token
        return nodes


def _value_of(link: Link, turn: Turn) -> Value:
    return located_id(turn) if link.path == LOCATED else value_at(answer_of(turn).result, link.path)


def source_of(text: str, turns: list[Turn]) -> tuple[int, Path] | None:
    """The first answer that gave this token, and where."""
    for index, turn in enumerate(turns if len(text) >= SHORTEST_IN_HEADER else ()):
        for path, each in scalars(answer_of(turn).result):
            if each == text and path:
                return index, path
    return None


def compared_fields(turn: Turn, ignored: dict[str, str]) -> Iterator[tuple[str, bool]]:
    """Those of a success that a soft check could name, and whether each holds prose."""
    shape, result = turn.intent.operation.response, answer_of(turn).result
    for path, value in leaves(result) if not is_refusal(turn) else ():
        own = _shape_at(shape, path)
        if own is None or is_within(path, ignored) or not all(map(_is_spellable, path)):
            continue
        is_coded = own.enumeration or (isinstance(own, Text) and own.patterns)
        is_worded = " " in str(value) or not PROSE.isdisjoint(words(field_name(path))[-1:])
        yield field_of(path), isinstance(value, str) and is_worded and not is_coded


def _shape_at(shape: Shape | None, path: Path) -> Shape | None:
    """An object that names no field, such as a map, promises whichever it has."""
    for length, _ in enumerate(path):
        holder = field_at(shape, path[:length])
        if holder and isinstance(holder.shape, Record) and not holder.shape.fields:
            return Anything()
    field = field_at(shape, path)
    return field.shape if field else None


def _is_spellable(key: str | int) -> bool:
    return isinstance(key, int) or (bool(key) and not set(key) & set(".[]"))


def _is_same_thing(path: Path, link: Link) -> bool:
    is_named_alike = field_name(path) == field_name(link.path)
    is_id = is_id_field(path) and is_id_field(link.path)
    return is_named_alike or is_id or len(link.text) >= SURELY_A_TOKEN


def _without(value: Value, path: Path, ignored: dict[str, str]) -> Value:
    if field_of(path) in ignored:
        return None
    if isinstance(value, dict):
        kept = (key for key in value if field_of((*path, key)) not in ignored)
        return {key: _without(value[key], (*path, key), ignored) for key in kept}
    if isinstance(value, list):
        return [_without(each, (*path, index), ignored) for index, each in enumerate(value)]
    return value
