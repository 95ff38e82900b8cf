"""Says why an answer does not fit what a protocol or a step asks."""

from dataclasses import replace

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.conversations.tracker import Ruling, fault_fits
from certification.engine.judging.charge import Charge, Demand, Needs
from registry.descriptions.expressions.nodes import (
    TRUE,
    Apply,
    Constant,
    Node,
    Scope,
    conjuncts,
    value_or_null,
)
from registry.descriptions.expressions.operators import show
from registry.descriptions.model.protocol import Protocol, Transition
from registry.descriptions.model.suite import ANY_FAULT
from registry.descriptions.wording import clipped, series

SHOWN_VALUE = 120
SLOW = Charge("slow", "", needs=Needs.RECURRENCE)


def protocol_charge(protocol: Protocol, operation: str, ruling: Ruling, answer: Answer) -> Charge:
    state = ruling.before.state
    if not ruling.legal:
        return _illegal_but_accepted(protocol, operation, ruling)
    legal = [edge.transition for edge in ruling.legal]
    where = f"in state '{state}'"
    if answered := [each for each in legal if fault_fits(each.fault, answer)]:
        meant = answered[0]
        charge = wrong_answer("post", operation, where, meant.post, ruling.scope)
        charge = replace(charge, demand=replace(charge.demand, fault=meant.fault))
    else:
        meant = next((each for each in legal if each.fault is None), legal[0])
        because = f" when {meant.pre}" if meant.pre is not TRUE else ""
        charge = wrong_outcome(operation, where, meant.fault, answer, "the protocol", because)
        charge = replace(charge, detail=f"{protocol.name}:{meant.place.line}")
    optional = all(each.level == "should" for each in legal)
    return replace(charge, requirement=meant.requirement, level="should" if optional else "must")


def wrong_outcome(
    operation: str, where: str, fault: str | None, answer: Answer, who: str, because: str = ""
) -> Charge:
    wanted = "a refusal" if fault == ANY_FAULT else f"the fault {fault}"
    if answer.outcome is Outcome.SUCCESS:
        message = f"{operation} was accepted {where}; {who} requires {wanted}{because}."
        return Charge("fault", message, remark=f"expected {wanted}", demand=Demand(fault))
    if fault is None:
        message = f"{operation} was refused {where}; {who} requires it to succeed{because}."
        return Charge(
            "refused",
            message,
            remark="expected it to succeed",
            needs=Needs.A_SUCCESS,
            demand=Demand(),
        )
    message = f"{operation} gave the wrong fault {where}; {who} requires {wanted}{because}."
    return Charge(
        "fault", message, remark=f"expected {wanted}", needs=Needs.A_SUCCESS, demand=Demand(fault)
    )


def wrong_answer(check: str, operation: str, where: str, condition: Node, scope: Scope) -> Charge:
    broken = _broken_part(condition, scope)
    facts, remark = f"{broken} does not hold{_values(broken, scope)}", f"expected {broken}"
    if equated := _equated(broken):
        got, wanted = equated
        source = "" if isinstance(wanted, Constant) else f" ({wanted})"
        facts = f"{got} is {_value(got, scope)}, expected {_value(wanted, scope)}{source}"
        remark = f"but {got} is {_value(got, scope)}, expected {_value(wanted, scope)}"
    return Charge(
        check,
        f"{operation} gave a wrong answer {where}: {facts}.",
        str(broken),
        remark,
        demand=Demand(condition=broken, scope=scope),
    )


def sides(condition: Node, scope: Scope) -> tuple[str, str, str]:
    """What a broken condition is about, what it expected, and what came."""
    broken = _broken_part(condition, scope)
    if equated := _equated(broken):
        got, wanted = equated
        return str(got), _value(wanted, scope), _value(got, scope)
    about = next((each for each in broken.references if each.root == "result"), broken)
    return str(about), str(broken), _value(about, scope)


def _broken_part(condition: Node, scope: Scope) -> Node:
    return next((c for c in conjuncts(condition) if not value_or_null(c, scope)), condition)


def _equated(condition: Node) -> list[Node]:
    """The sides of an equation, the answer's first; nothing for any other condition."""
    if isinstance(condition, Apply) and condition.name == "=":
        return sorted(condition.operands, key=lambda side: "result" not in side.roots)
    return []


def _illegal_but_accepted(protocol: Protocol, operation: str, ruling: Ruling) -> Charge:
    state = ruling.before.state
    named: list[Transition] = [edge.transition for edge in protocol.edges_for(state, operation)]
    if named:
        guards = series((str(each.pre) for each in named), "or", most=3)
        reason = (
            f"only when {guards}{_values(Apply('or', tuple(e.pre for e in named)), ruling.scope)}"
        )
    else:
        named = protocol.operations[operation]
        allowed = [each for each in named if each.fault is None] or named
        states = dict.fromkeys(source for each in allowed for source in each.sources)
        reason = f"only in {series((f'{each!r}' for each in states), 'or')}"
    return Charge(
        "illegal",
        f"{operation} was accepted in state '{state}'; the protocol allows it {reason}.",
        f"{protocol.name}:{state}",
        "expected a fault",
        demand=Demand(ANY_FAULT),
        requirement=next((each.requirement for each in named if each.requirement), ""),
    )


def _value(node: Node, scope: Scope) -> str:
    return clipped(show(value_or_null(node, scope)), SHOWN_VALUE)


def _values(condition: Node, scope: Scope) -> str:
    facts = dict.fromkeys(f"{each} is {_value(each, scope)}" for each in condition.references)
    return f" (here {series(facts)})" if facts else ""
