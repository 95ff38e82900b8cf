"""Reads a native protocol."""

from registry.descriptions.expressions.parser import Names
from registry.descriptions.files.documents import Mapping
from registry.descriptions.formats.native.entries import Entry, plain
from registry.descriptions.formats.native.suites import read_steps
from registry.descriptions.model.protocol import Protocol, Transition
from registry.descriptions.problems import Place, Problem, did_you_mean

PROTOCOL_KEYS = (
    *("protocol", "initial", "final", "variables", "clocks"),
    *("inputs", "setup", "transitions", "gaps", "description"),
)
TRANSITION_KEYS = (
    *("from", "to", "call", "after", "inputs", "pre", "post", "set", "fault"),
    *("within", "reset", "requirement", "level", "description"),
)
ONLY_WITH_A_CALL = ("call", "inputs", "post", "fault", "within")


def read_protocol(file: str, document: Mapping) -> Protocol:
    entry = Entry(document, Place(file, document.line), "a protocol", PROTOCOL_KEYS)
    entry.require("protocol", "initial", *(() if "gaps" in entry else ("transitions",)))
    variables = plain(entry.entry("variables").values)
    names = Names(variables, entry.texts("clocks"))
    transitions = entry.entries("transitions", "a transition", TRANSITION_KEYS)
    protocol = Protocol(
        place=entry.place,
        name=entry.text("protocol"),
        initial=entry.text("initial"),
        final=entry.texts("final"),
        variables=variables,
        clocks=entry.texts("clocks"),
        inputs=entry.inputs("inputs", names),
        setup=read_steps(entry, "setup", tuple(variables)),
        transitions=tuple(_transition(each, names) for each in transitions),
        gaps=read_gaps(entry),
    )
    if not (protocol.edges_from(protocol.initial) or protocol.gaps):
        hint = did_you_mean(protocol.initial, (edge.source for edge in protocol.edges))
        entry.refuse("initial", f"no transition leaves the state '{protocol.initial}'.{hint}")
    return protocol


def read_gaps(entry: Entry) -> list[Problem]:
    """An exported protocol keeps what its drawing left open."""
    return [Problem(None, text) for text in entry.texts("gaps")]


def _transition(entry: Entry, names: Names) -> Transition:
    entry.require("from")
    if "after" not in entry:
        entry.require("call")
    for key in ONLY_WITH_A_CALL if "after" in entry else ():
        if key in entry:
            entry.refuse(key, f"a transition with 'after' has no call, so it takes no '{key}'.")
    return read_transition(entry, names)


def read_transition(entry: Entry, names: Names) -> Transition:
    """Whichever keys the entry has."""
    transition = Transition(
        place=entry.place,
        sources=entry.texts("from"),
        to=entry.text("to") or None,
        call=entry.text("call") or None,
        after=entry.seconds("after"),
        inputs=entry.inputs("inputs", names),
        pre=entry.condition("pre", names),
        post=entry.condition("post", names),
        set=entry.assignments(names),
        fault=entry.text("fault") or None,
        within=entry.seconds("within"),
        reset=entry.texts("reset"),
        requirement=entry.text("requirement"),
        level=entry.level(),
    )
    entry.require_declared("set", transition.set, "protocol's variables", names.variables)
    entry.require_declared("reset", transition.reset, "protocol's clocks", names.clocks)
    return transition
