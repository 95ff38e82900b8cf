"""What the match and the trials come to, for one required operation."""

from collections.abc import Generator, Sequence
from dataclasses import replace

from certification.engine.selection.explaining import explanation, why_none
from certification.engine.selection.matching import POINTS, Match
from certification.engine.selection.results import Choice, Offer, Suggestion, Trying
from certification.engine.selection.settling import Group, Mappings
from certification.engine.selection.signatures import Signature
from certification.engine.selection.suggesting import suggestion
from certification.engine.selection.trials import Trials
from certification.engine.selection.wrappers import Mapping
from registry.descriptions.wording import series


def by_interface(
    required: Sequence[Signature],
    offered: Sequence[Signature],
    matches: dict[str, list[Match]],
    mappings: Mappings,
) -> dict[str, Choice]:
    """One operation is not taken for two on weak grounds."""
    choices = {e.name: _matched(e, offered, matches[e.name], mappings[e.name]) for e in required}
    sole = [each[0] for each in matches.values() if len(each) == 1]
    for match in (each for each in sole if choices[each.required.name].is_weak):
        name, operation = match.required.name, match.offered.name
        alike = (e for e in sole if e is not match and e.offered.name == operation)
        if rivals := series(
            e.required.name for e in alike if POINTS[e.level] >= POINTS[match.level]
        ):
            reason = f"{operation} also matches {rivals}. Only examples can show that it does this."
            choices[name] = replace(choices[name], chosen=None, mapping="", reason=reason)
    return choices


def _matched(
    required: Signature,
    offered: Sequence[Signature],
    matches: list[Match],
    mappings: dict[str, list[Mapping]],
) -> Choice:
    offers = [Offer(m.offered.name, explanation(m), len(mappings[m.offered.name])) for m in matches]
    if not matches:
        return Choice(None, [], None, False, "", why_none(required, offered), [])
    names, level = list(mappings), matches[0].level
    if len(names) > 1:
        reason = f"{series(names)} match equally well. Only examples can settle it."
        return Choice(level, names, None, True, "", reason, offers)
    first, *others = mappings[names[0]]
    guess = "Its values are paired by likeness and position, which no example has borne out."
    return Choice(level, names, names[0], False, str(first), guess * bool(others), offers)


def by_behaviour(
    name: str, choice: Choice, group: Group, trials: Trials
) -> Generator[Trying, None, Choice]:
    offers = [_tried(name, each, group) for each in choice.offers]
    choice = replace(choice, offers=offers)
    rivals = list({each[name].operation: each for each in reversed(group.passed.values())}.values())
    rivals.reverse()
    if not rivals:
        return _without_winner(choice, group)
    if len(rivals) > 1:
        found = yield from suggestion(trials, name, group.cases, rivals)
        names = series(each[name].operation for each in rivals)
        reason = f"The examples cannot tell {names} apart. {_advice(found)}"
        return replace(choice, chosen=None, reason=reason, suggestion=found)
    winner = rivals[0]
    untested = series(each.name for each in offers if each.outcome in ("undecided", "untried"))
    reason = "It passes every example" + (f"; {untested} could not be tried." if untested else ".")
    choice = replace(choice, chosen=winner[name].operation, mapping=str(winner[name]))
    if len(twins := group.twins(name, winner)) == 1:
        return replace(choice, reason=reason)
    found = yield from suggestion(trials, name, group.cases, [winner | {name: t} for t in twins])
    reason += f" They cannot tell the order of its values. {_advice(found)}"
    return replace(choice, reason=reason, suggestion=found)


def is_refuted(group: Group) -> bool:
    """Whether every wrapper was tried, and surely missed."""
    misses = all(each.outcome == "missed" and each.is_sure for each in group.stopped.values())
    return group.is_whole and misses and not group.passed


def _tried(name: str, offer: Offer, group: Group) -> Offer:
    at = list(group.mappings).index(name)
    if any(pick[at] == offer.name for pick in group.passed):
        return replace(offer, outcome="passed")
    setbacks = [ruling for pick, ruling in group.stopped.items() if pick[at] == offer.name]
    # The wrapper that got furthest says most about this operation, and least about the others.
    furthest = max(setbacks, key=lambda r: (r.outcome == "undecided", r.steps), default=None)
    return replace(offer, outcome=furthest.outcome, reason=furthest.reason) if furthest else offer


def _without_winner(choice: Choice, group: Group) -> Choice:
    undecided = [each.reason for each in choice.offers if each.outcome == "undecided"]
    has_missed = any(each.outcome == "missed" for each in group.stopped.values())
    if undecided and not has_missed and (choice.conflictive or not choice.is_weak):
        return replace(choice, reason=f"{choice.reason} {undecided[0]}")
    if undecided or not group.is_whole:
        too_many = f"There are too many wrappers to try them all. {choice.offers[0].reason}"
        cause = next(iter(undecided), too_many)
        return replace(choice, chosen=None, mapping="", reason=f"It is not settled. {cause}")
    doubt = " Earlier calls, or inputs that the examples leave out or break, may be the cause."
    reason = f"No wrapper passes the examples. {choice.offers[0].reason}"
    return replace(choice, chosen=None, mapping="", reason=reason + doubt * (not is_refuted(group)))


def _advice(found: Suggestion) -> str:
    if answers := series((f"{text} gives {each}" for text, each in found.answers.items())):
        return f"Add an example for {found.call}, where {answers}."
    alike = f"They also agree on {found.call}. " * bool(found.call)
    return f"{alike}Add an example whose outcome only the right one can give."
