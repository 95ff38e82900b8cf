"""Writes protocols and suites as native YAML."""

from typing import Any

from registry.descriptions.exports.documents import dump
from registry.descriptions.expressions.nodes import Apply, Constant, Node, conjuncts
from registry.descriptions.formats.native.pins import pin_extras
from registry.descriptions.formats.native.scripts import case_extras, interlude_keys, step_extras
from registry.descriptions.model.protocol import Protocol, Transition
from registry.descriptions.model.suite import Case, Inputs, Step, Suite
from registry.descriptions.values.paths import path_text

Keys = dict[str, Any]


def protocol_yaml(protocol: Protocol) -> str:
    head = {"protocol": protocol.name, "initial": protocol.initial, "final": sorted(protocol.final)}
    transitions = {"transitions": [transition_keys(each) for each in protocol.transitions]}
    return dump(_given(head | protocol_extras(protocol) | transitions))


def suite_yaml(suite: Suite) -> str:
    soft = _given({"soft": {name: list(fields) for name, fields in suite.soft.items()}})
    return dump({"suite": suite.name, **soft, "cases": [_case(e, suite) for e in suite.cases]})


def protocol_extras(protocol: Protocol) -> Keys:
    """The keys that no arrow or box of a diagram shows."""
    return _given(
        {
            "variables": protocol.variables,
            "clocks": list(protocol.clocks),
            "inputs": _inputs(protocol.inputs),
            "setup": [_step(each) for each in protocol.setup],
            "gaps": [str(each) for each in protocol.gaps],
        }
    )


def transition_keys(transition: Transition) -> Keys:
    sources = transition.sources
    return _given(
        {
            "from": list(sources) if sources[1:] else sources[0],
            "to": transition.to,
            "call": transition.call,
            "after": transition.after,
            "inputs": _inputs(transition.inputs),
            "pre": _condition(transition.pre),
            "post": _condition(transition.post),
            **_outcome(transition),
            "reset": list(transition.reset),
            **_demand(transition),
        }
    )


def _case(case: Case, suite: Suite) -> Keys:
    steps = [
        _step(each) | _pin(each, suite) if isinstance(each, Step) else interlude_keys(each)
        for each in case.script
    ]
    return {"case": case.name, **_given(_demand(case)), **case_extras(case), "steps": steps}


def _step(step: Step) -> Keys:
    expect = [_expression(each) for each in step.expect]
    headers = {name: input_value(value) for name, value in step.headers.items()}
    keys = {"call": step.call, "inputs": _inputs(step.inputs), "headers": headers, "expect": expect}
    deadline = {"deadline": step.deadline._asdict()} if step.deadline else {}
    return _given(keys | _outcome(step) | {"located": step.located}) | step_extras(step) | deadline


def _pin(step: Step, suite: Suite) -> Keys:
    if step.pin is None:
        return {}
    usual = () if step.fault else suite.soft.get(step.call, ())
    return {"answer": input_value(step.pin.answer), **pin_extras(step.pin, usual)}


def _outcome(call: Step | Transition) -> Keys:
    changes = {name: _expression(value) for name, value in call.set.items()}
    return {"set": changes, "fault": call.fault, "within": call.within}


def _demand(part: Case | Transition) -> Keys:
    return {"requirement": part.requirement, "level": None if part.level == "must" else part.level}


def _condition(condition: Node) -> Any:
    parts = [str(each) for each in conjuncts(condition) if str(each) != "true"]
    return parts if parts[1:] else next(iter(parts), None)


def _expression(node: Node) -> Any:
    return (
        node.value if isinstance(node, Constant) and not isinstance(node.value, str) else str(node)
    )


def _inputs(inputs: Inputs) -> Keys:
    return {path_text(path): input_value(value) for path, value in inputs.items()}


def input_value(node: Node) -> Any:
    match node:
        case Constant() if not str(node.value).startswith("="):
            return node.value
        case Apply(name="list"):
            return [input_value(each) for each in node.operands]
        case Apply(name="record"):
            pairs = zip(node.operands[::2], node.operands[1::2], strict=True)
            return {
                key.value: input_value(value) for key, value in pairs if isinstance(key, Constant)
            }
    return f"={node}"


def _given(keys: Keys) -> Keys:
    return {key: value for key, value in keys.items() if value}
