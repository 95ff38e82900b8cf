"""Matches, tests and adapts a candidate. Runs in the sandbox.

An outcome has the fields of a `Candidate` that tell how it fared.
"""

from collections.abc import Callable, Generator, Iterator
from dataclasses import asdict, dataclass, replace

from certification.engine.bindings.serving import Reply
from certification.engine.credentials.reading import read_credentials
from certification.engine.events import Progressed
from certification.engine.options import Options
from certification.engine.selection.adapters.relay import Relay
from certification.engine.selection.applications.assessing import assess
from certification.engine.selection.applications.reader import read_application
from certification.engine.selection.applications.results import STEPS, Assessed
from certification.engine.selection.choosing import by_interface
from certification.engine.selection.matching import match_interfaces
from certification.engine.selection.results import Selected, Selection
from certification.engine.selection.selecting import select
from certification.engine.selection.settling import likeliest, mappings_for
from certification.engine.selection.signatures import Signature, restored
from certification.engine.selection.wrappers import restored_wrapper
from certification.runs.job import Message, Supplies, Told, told
from certification.selections.requirement import Requirement, offered_interface
from certification.selections.veiling import veiled, veiled_steps
from portal.sandbox.plain import Plain, storable
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.model.interface import Interface
from registry.specifications.reading import Files

ASSESSED = ("verdict", "step", "reason", "story", "cases", "notes", "calls", "seconds")
BY_INTERFACE = "Every required operation has a match. No call has been made."
CONFLICTIVE = "The interfaces leave some matches open, and only a test can settle them."


@dataclass(frozen=True)
class Offered:
    """`names` are the operations that the service claims."""

    names: list[str]
    is_veiled: bool


def explained(required: str, offers: list[tuple[str, Offered]]) -> list[Plain]:
    """The outcome of the interface match alone, from stored signatures."""
    wanted = restored(required)
    return [
        storable(_matched(wanted, [e for e in restored(text) if e.name in offered.names], offered))
        for text, offered in offers
    ]


def run_test(
    files: Files,
    options: Options,
    supplies: Supplies,
    requirement: Requirement,
    offered: Offered,
    wishes: dict[str, bool],
) -> Iterator[Message]:
    unmasked: Plain = {}  # the wrapper holds only names, which masking could spoil

    def work(options: Options) -> Iterator[Told]:
        interface = offered_interface(Bundle(files), offered.names)
        if requirement.component:
            outcome = yield from _assess(requirement, interface, options, offered)
        else:
            outcome = yield from _select(requirement, interface, options, offered, wishes)
        unmasked["wrapper"] = storable(outcome.pop("wrapper"))
        facts = {key: outcome[key] for key in ("verdict", "calls")}
        yield "report", facts | {"summary": outcome["reason"], "outcome": outcome}

    for kind, content in told(work, options, supplies):
        yield kind, content | unmasked if kind == "report" else content


def adapter(
    files: Files,
    options: Options,
    supplies: Supplies,
    requirement: Requirement,
    names: list[str],
    wrapper: Plain,
    address: str,
) -> Callable[..., Reply]:
    if supplies.credentials:
        given = read_credentials(supplies.credentials, token_policy=supplies.token_policy)
        options = replace(options, credentials=given)
    (examples, bundle), interface = requirement.read(), offered_interface(Bundle(files), names)
    chosen = restored_wrapper(wrapper)
    return Relay(
        examples.required, interface, chosen, options, bundle=bundle, address=address
    ).respond


def _matched(required: list[Signature], signatures: list[Signature], offered: Offered) -> Plain:
    matches = match_interfaces(required, signatures)
    mappings = mappings_for(matches)
    choices = by_interface(required, signatures, matches, mappings)
    for name, choice in choices.items():
        if not choice.level:
            return _outcome(Selection("failed", f"{name}: {choice.reason}", choices), offered)
    is_settled = all(each.chosen for each in choices.values())
    summary = BY_INTERFACE if is_settled else CONFLICTIVE
    wrapper = likeliest(mappings) if is_settled else None
    outcome = _outcome(Selection("inconclusive", summary, choices, wrapper=wrapper), offered)
    return outcome | {"verdict": "", "reason": summary}


def _select(
    requirement: Requirement,
    interface: Interface,
    options: Options,
    offered: Offered,
    wishes: dict[str, bool],
) -> Generator[Told, None, Plain]:
    for event in select(requirement.read()[0], interface, options, **wishes):
        if isinstance(event, Selected):
            selection = event.selection
        else:
            yield _progress(event.calls, "Trying wrappers" if offered.is_veiled else event.activity)
    return _outcome(selection, offered)


def _assess(
    requirement: Requirement, interface: Interface, options: Options, offered: Offered
) -> Generator[Told, None, Plain]:
    application = read_application(Bundle(requirement.files))
    for event in assess(application, requirement.component, interface, options):
        if isinstance(event, Assessed):
            assessment = event.assessment
        else:
            yield _progress(event.calls, f"Step {event.step} of {len(STEPS)}: {STEPS[event.step]}")
    found = asdict(assessment)
    later = {key: found[key] for key in ASSESSED} if assessment.step > 1 else {}
    later = veiled_steps(later) if later and offered.is_veiled else later
    return _outcome(assessment.selection, offered) | later


def _outcome(selection: Selection, offered: Offered) -> Plain:
    shown = asdict(selection)
    wrapper = shown.pop("wrapper")
    shown = veiled(shown) if offered.is_veiled else shown
    return {key: shown[key] for key in ("verdict", "calls", "notes")} | {
        "reason": shown["summary"],
        "selection": shown,
        "is_veiled": offered.is_veiled,
        "wrapper": wrapper,
        "step": 1,
        "story": [],
        "cases": [],
        "seconds": 0,
    }


def _progress(calls: int, activity: str) -> Progressed:
    return Progressed(calls, 0, 0, 0, activity)
