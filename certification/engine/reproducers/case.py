"""A finding as a suite of one case, which fails while the fault is there and passes after."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from urllib.parse import parse_qsl, urlsplit

from certification.engine.bindings.base import Outcome
from certification.engine.conversations.turns import Turn
from certification.engine.identifiers.names import in_path
from certification.engine.judging.charge import Charge
from certification.engine.reproducers.links import Link, given_by, spliced, uses_of
from registry.descriptions.exports.native import suite_yaml
from registry.descriptions.expressions.nodes import (
    Apply,
    Constant,
    Node,
    Reference,
    Scope,
    apply,
    value_or_null,
)
from registry.descriptions.literal.templates import quoted
from registry.descriptions.model.suite import ANY_FAULT, Action, Case, Message, Step, Suite, Wait
from registry.descriptions.problems import Place
from registry.descriptions.values.moments import Moment
from registry.descriptions.values.paths import Path
from registry.descriptions.values.shapes import Value
from registry.descriptions.values.validity import written

NOWHERE = Place("")
SHORTEST_PARAMETER = 4  # a shorter value may equal a parameter's by chance


def suite_of(
    charge: Charge, turns: list[Turn], case: Case | None, params: Mapping[str, str]
) -> str:
    if case is None:
        script = tuple(_script(charge, turns, params))
        name = f"{turns[-1].intent.operation.name}: {charge.check}"
        case = Case(place=NOWHERE, name=name, script=script, requirement=charge.requirement)
    elif case.takes:
        return ""  # it needs what another case gives
    return suite_yaml(Suite(place=NOWHERE, name="Finding", cases=(replace(case, level="must"),)))


def _script(charge: Charge, turns: list[Turn], params: Mapping[str, str]) -> Iterator[Action]:
    uses = uses_of(turns)
    named = parameters(params)
    for index, (turn, used) in enumerate(zip(turns, uses, strict=True)):
        if turn.waited:
            yield Wait(place=NOWHERE, seconds=round(max(turn.pause, turn.waited), 2))
        step = Step(place=NOWHERE, call=turn.intent.operation.name)
        if turn.intent.flaw:
            step.send = message_of(turn, used)
        else:
            inputs = turn.intent.inputs.items()
            step.inputs = {(name,): node_of(value, (name,), used, named) for name, value in inputs}
        step.set = {link.name: Reference("result", link.path) for link in given_by(uses, index)}
        if turn is not turns[-1]:
            step.fault = (
                ANY_FAULT if turn.answer and turn.answer.outcome is Outcome.REFUSAL else None
            )
        else:
            demand = charge.demand
            step.fault, step.within, step.may_fault = demand.fault, demand.within, demand.may_fault
            if demand.condition and demand.scope:
                issued = {link.text: variable_of(link) for each in uses for link in each.values()}
                step.expect = (_settled(demand.condition, demand.scope, named | issued),)
        yield step


def parameters(params: Mapping[str, str]) -> dict[str, Node]:
    """What stands for each of their values."""
    return {
        value: Reference("params", (name,))
        for name, value in params.items()
        if len(value) >= SHORTEST_PARAMETER
    }


def variable_of(link: Link) -> Node:
    return Reference("variables", (link.name,))


def node_of(value: Value, path: Path, used: dict[Path, Link], named: dict[str, Node]) -> Node:
    if isinstance(value, list):
        return apply("list", *(node_of(v, (*path, i), used, named) for i, v in enumerate(value)))
    if isinstance(value, dict):
        pairs = ((Constant(k), node_of(v, (*path, k), used, named)) for k, v in value.items())
        return apply("record", *(part for pair in pairs for part in pair))
    if path in used:
        return variable_of(used[path])
    if isinstance(value, str | int) and not isinstance(value, bool) and str(value) in named:
        return named[str(value)]
    is_odd = isinstance(value, Moment) or (isinstance(value, Decimal) and not value.is_finite())
    return Constant(written(value) if is_odd else value)


def _settled(node: Node, scope: Scope, named: dict[str, Node]) -> Node:
    """With all that the answer does not decide worked out, since a case has no protocol."""
    if not node.roots & {"result", "status", "params"}:
        return node_of(value_or_null(node, scope), (), {}, named)
    if isinstance(node, Apply):
        return apply(node.name, *(_settled(each, scope, named) for each in node.operands))
    return node


def message_of(turn: Turn, used: dict[Path, Link]) -> Message:
    """A broken message cannot be made from inputs, so it is kept as it was sent."""
    intent, request = turn.intent, turn.request

    def value_of(name: str, text: str) -> str:
        return f"${{{used[name,].name}}}" if (name,) in used else quoted(text)

    query = parse_qsl(urlsplit(request.url).query, keep_blank_values=True)
    return Message(
        body=spliced((request.body or b"").decode(errors="replace"), used, quoted, "${{{}}}"),
        headers={n: value_of(n, text) for n, text in request.header_pairs if n in intent.inputs},
        query={name: value_of(name, text) for name, text in query if name in intent.inputs},
        path={n: value_of(n, written(intent.inputs.get(n))) for n in in_path(intent.operation)},
    )
