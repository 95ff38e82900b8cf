"""Says in words why operations match, or why none does."""

from collections.abc import Iterator, Sequence

from certification.engine.selection.matching import Match
from certification.engine.selection.names import are_similar, likeness, shared_words
from certification.engine.selection.pairing import NARROWED, Leaves, Pairing, fit, pair
from certification.engine.selection.signatures import Leaf, Signature
from certification.engine.selection.wrappers import fault_names
from registry.descriptions.wording import series


def explanation(match: Match) -> list[str]:
    """One sentence on the level, and one on each difference."""
    if match.level == "exact":
        renamed = (*_differences(match.inputs), *_differences(match.outputs))
        return ["The name and the signature are the same.", *renamed]
    return [
        _on_names(match),
        *_differences(match.inputs),
        *_differences(match.outputs),
        *_on_faults(match),
    ]


def why_none(required: Signature, offered: Sequence[Signature]) -> str:
    alike = [each for each in offered if are_similar(required.title, each.title)]
    if not alike:
        return f"No operation has a similar name, or types that fit {_heading(required)}."
    nearest = max(alike, key=lambda each: likeness(required.title, each.title))
    if pair(required.inputs, nearest.inputs, is_input=True):
        facts = f"gives ({_listed(nearest.outputs)}), not ({_listed(required.outputs)})"
    else:
        facts = f"takes ({_listed(nearest.inputs)}), not ({_listed(required.inputs)})"
    return f"The types do not fit: {nearest.name} {facts}."


def type_name(leaf: Leaf) -> str:
    if leaf.kind != "list":
        return leaf.detail or leaf.kind
    is_simple = len(leaf.items) == 1 and not leaf.items[0].path
    return f"list of {type_name(leaf.items[0]) if is_simple else 'records'}"


def _heading(signature: Signature) -> str:
    return f"({_listed(signature.inputs)}) → ({_listed(signature.outputs)})"


def _listed(leaves: Leaves) -> str:
    return series((f"{each.name}: {type_name(each)}" for each in leaves), most=6)


def _on_names(match: Match) -> str:
    ours, theirs = match.required.title, match.offered.title
    if match.level == "near-exact":
        return "The name is the same, and the types fit."
    if match.level == "soft":
        shared = series(f"'{each}'" for each in shared_words(ours, theirs))
        names = f"share {shared}" if shared else "differ only in spelling"
        return f"The names {names}, and the types fit."
    hint = " The names are related in meaning, which puts it higher." * bool(likeness(ours, theirs))
    return f"Only the types fit.{hint}"


def _differences(pairing: Pairing) -> Iterator[str]:
    noun = "input" if pairing.is_input else "result"
    for wanted, offered in pairing:
        types = type_name(wanted), type_name(offered)
        facts = [f"is called {offered.name}"] * (wanted.path != offered.path)
        facts += [f"has the type {types[1]}, not {types[0]}"] * (types[0] != types[1])
        facts += ["has other allowed values"] * (wanted.values != offered.values)
        facts += ["may not always convert"] * (fit(wanted, offered, pairing.is_input) == NARROWED)
        if wanted.required != offered.required and offered.required == pairing.is_input:
            facts.append("must be given" if pairing.is_input else "may be absent")
        if facts:
            subject = f"The {noun} {wanted.name}" if wanted.path else "The result"
            yield f"{subject} {series(facts)}."
    places = [theirs for _, theirs in pairing.pairs]
    if places != sorted(places):
        yield f"The {noun}s come in another order."
    if lost := series(each.name for each in pairing.lost):
        yield f"Optional {noun}s with no counterpart: {lost}."
    if spare := series(e.name for i, e in enumerate(pairing.offered) if i not in places):
        yield f"The candidate's further {noun}s are not used: {spare}."


def _on_faults(match: Match) -> Iterator[str]:
    names = fault_names(match.required.faults, match.offered.faults)
    for ours in match.required.faults:
        if ours not in names:
            yield f"The fault {ours} has no namesake, so any other refusal stands for it."
        elif names[ours] != ours:
            yield f"The fault {ours} is called {names[ours]}."
    if further := series(each for each in match.offered.faults if each not in names.values()):
        yield f"The candidate also declares the faults {further}."
