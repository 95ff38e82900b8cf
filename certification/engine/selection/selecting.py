"""One candidate against a required interface: matched, settled by behaviour, and confirmed."""

from collections.abc import Collection, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from math import prod

from certification.engine.bindings.choice import bind
from certification.engine.options import Options
from certification.engine.results import Verdict
from certification.engine.selection.adapted import adapted_stage
from certification.engine.selection.choosing import by_behaviour, by_interface, is_refuted
from certification.engine.selection.examples import Examples
from certification.engine.selection.matching import match_interfaces, matches_beyond
from certification.engine.selection.results import Confirmation, Selected, Selection, Trying
from certification.engine.selection.settling import (
    Group,
    Owners,
    Record,
    groups_of,
    likeliest,
    mappings_for,
    table_of,
)
from certification.engine.selection.signatures import signature_of, signatures_of
from certification.engine.selection.trials import Trials
from certification.engine.selection.wrappers import Mapping, Wrapper, has_every_mapping
from registry.descriptions.model.interface import Interface
from registry.descriptions.model.suite import Case, Suite
from registry.descriptions.problems import Place, SpecificationError
from registry.descriptions.wording import count, series


def select(
    examples: Examples,
    candidate: Interface,
    options: Options | None = None,
    *,
    confirm: bool = False,
    whole_table: bool = False,
    trusts_names: bool = False,
) -> Iterator[Trying | Selected]:
    """Without `options` it makes no call. Closing the generator stops the work.

    `trusts_names` takes a sole weak match untested, for a caller that goes on to test it.
    Raises `OptionError` or `SpecificationError` before the first event.
    """
    selector = Selector(examples, candidate, options, trusts_names)
    if options is None:
        yield Selected(selector.selection(), selector.possible())
        return
    suites = [selector.suite, *([examples.exhaustive()] if confirm else [])]
    required = replace(examples.required, protocols=[], suites=suites)
    stage, binding = adapted_stage(required, candidate, selector.wrapper, options)
    with closing(stage.scheduler):
        trials = Trials(stage, binding)
        selection = yield from selector.settle(trials, whole_table)
        if misled := selector.misled():
            wider = Selector(examples, candidate, options, trusts_names, misled)
            second = yield from wider.settle(trials, whole_table)
            if second.verdict != "failed":
                notes = [f"{n}: a similar name misled. {why}" for n, why in misled.items()]
                selector, selection = wider, replace(second, notes=[*second.notes, *notes])
        if confirm and selection.wrapper:
            tried = yield from _confirmation(trials, suites[1], selection.wrapper, examples.gaps())
            selection = _confirmed(selection, tried)
        yield Selected(replace(selection, calls=stage.calls), selector.possible())


class Selector:
    """The `misled` operations are matched with those whose names are not like theirs."""

    def __init__(
        self,
        examples: Examples,
        candidate: Interface,
        options: Options | None,
        trusts_names: bool,
        misled: Collection[str] = (),
    ) -> None:
        interface = examples.required.interface
        if not (required := signatures_of(interface)):
            message = "this interface has no operation that could be called."
            raise SpecificationError.at(Place(interface.file), message)
        reached = bind(candidate, options.endpoint, options.binding) if options else candidate
        offered = [signature_of(each) for each in reached.operations.values() if not each.defect]
        matches = match_interfaces(required, offered)
        matches |= {name: matches_beyond(matches, name, offered) for name in misled}
        self._matches, self._trusts_names = matches, trusts_names
        self._mappings = mappings_for(matches)
        self._choices = by_interface(required, offered, matches, self._mappings)
        self._conflicts = {name: each for name, each in self._mappings.items() if len(each) > 1}
        self.wrapper = likeliest(self._mappings)
        self._open = {name: self._mappings[name] for name in self.wrapper if self._is_open(name)}
        suite = examples.reduced(list(self._open))
        self.suite = replace(suite, cases=tuple(filter(self._can_tell, suite.cases)))
        self._is_refuted = not all(matches.values())
        self._notes = list(examples.notes)
        if broken := series(name for name, each in interface.operations.items() if each.defect):
            self._notes.append(
                f"Left out, since the required interface is defective there: {broken}."
            )

    def settle(self, trials: Trials, whole_table: bool) -> Generator[Trying, None, Selection]:
        record = Record(trials, dict(self.wrapper))
        groups = groups_of(self._open, list(self.suite.cases), record)
        for group in groups:
            group.is_whole &= all(
                has_every_mapping(m) for n in group.mappings for m in self._matches[n]
            )
            yield from group.settle_likeliest()
        for group in groups:
            yield from group.settle_rest(self._owners(groups))
        table = yield from table_of(self._conflicts, groups, record, whole_table)
        for group in groups:
            self._is_refuted |= is_refuted(group)
            self.wrapper |= next(iter(group.passed.values()), {})
            for name in group.mappings:
                choice = self._choices[name]
                self._choices[name] = yield from by_behaviour(name, choice, group, trials)
        return replace(self.selection(), table=table)

    def misled(self) -> dict[str, str]:
        """The operations whose matches by a similar name all missed, each with a miss."""
        return {
            name: each.offers[0].reason
            for name, each in self._choices.items()
            if each.level == "soft" and all(offer.outcome == "missed" for offer in each.offers)
        }

    def possible(self) -> dict[str, list[Mapping]]:
        """For each operation, the mapping that examples bore out, or all that none refuted."""
        found = {}
        for name, choice in self._choices.items():
            left = [each.name for each in choice.offers if each.outcome != "missed"]
            is_shown = choice.chosen and any(each.outcome == "passed" for each in choice.offers)
            every = [mapping for each in left for mapping in self._mappings[name][each]]
            found[name] = [self.wrapper[name]] if is_shown and not choice.suggestion else every
        return found

    def selection(self) -> Selection:
        choices = self._choices
        left = [name for name, each in choices.items() if each.chosen is None]
        verdict: Verdict = "failed" if self._is_refuted else "inconclusive" if left else "passed"
        summary = "Every required operation has its match."
        if left:
            first = next((name for name in left if not choices[name].level), left[0])
            more = f" And {count(len(left) - 1, 'more operation')}." * bool(left[1:])
            summary = f"{first}: {choices[first].reason}{more}"
        cases = [c for c in self.suite.cases if any(s.call in self._conflicts for s in c.steps)]
        return Selection(
            verdict,
            summary,
            choices,
            reduced_cases=len(cases),
            wrappers=prod(map(len, self._conflicts.values())),
            wrapper=None if left else self.wrapper,
            notes=self._notes,
        )

    def _is_open(self, name: str) -> bool:
        choice = self._choices[name]
        is_doubted = choice.is_weak and not (choice.chosen and self._trusts_names)
        return is_doubted or sum(each.orders for each in choice.offers) > 1

    def _owners(self, groups: list[Group]) -> Owners:
        """By the same name, or by passing."""
        owners: Owners = {}
        named = [(n, e.chosen) for n, e in self._choices.items() if e.chosen and not e.is_weak]
        won = [(n, p[n].operation) for g in groups for p in g.passed.values() for n in g.mappings]
        for name, operation in named + won:
            owners.setdefault(operation, set()).add(name)
        return owners

    def _can_tell(self, case: Case) -> bool:
        return all(step.call in self.wrapper for step in case.steps)


def _confirmation(
    trials: Trials, suite: Suite, wrapper: Wrapper, gaps: list[str]
) -> Generator[Trying, None, Confirmation]:
    failed, undecided, passed = {}, {}, 0
    for case in (each for each in suite.cases if all(s.call in wrapper for s in each.steps)):
        ruling = yield from trials.play(case, wrapper)
        if ruling.outcome == "passed":
            passed += 1
        elif ruling.outcome == "missed" and ruling.is_sure:
            failed[case.name] = ruling.reason
        else:
            undecided[case.name] = ruling.reason
    return Confirmation(len(suite.cases), passed, failed, undecided, gaps)


def _confirmed(selection: Selection, tried: Confirmation) -> Selection:
    selection = replace(selection, confirmation=tried)
    if tried.failed:
        summary = f"The exhaustive suite fails. {next(iter(tried.failed.values()))}"
        return replace(selection, verdict="failed", summary=summary, wrapper=None)
    if not 0 < tried.passed == tried.cases:
        cause = next(iter(tried.undecided.values()), "It has no case that can be played.")
        summary = f"The exhaustive suite is not decided. {cause}"
        return replace(selection, verdict="inconclusive", summary=summary)
    summary = f"The wrapper passes the exhaustive suite of {count(tried.cases, 'case')}."
    return replace(selection, summary=summary)
