"""What a job does: analyse a process, make cases, run them, or inject faults."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count as counted
from math import inf
from time import monotonic

from certification.engine.processes.analysis.paths import analyse as analysed
from certification.engine.processes.cases.generating import Generator
from certification.engine.processes.cases.judging import (
    CaseStarted,
    Finished,
    Happened,
    as_campaign,
    run_cases,
)
from certification.engine.processes.cases.model import Case
from certification.engine.processes.cases.touching import touched
from certification.engine.processes.partners import Partners
from certification.processes.work.calling import Link, partners_of
from certification.processes.work.editing import values_in
from certification.processes.work.reading import process_in
from certification.processes.work.telling import Message, case_in, row_of
from portal.sandbox.plain import Plain
from registry.descriptions.problems import SpecificationError
from registry.descriptions.wording import clipped, count, series
from registry.specifications.reading import Files

TELL_SECONDS = 0.1
LONGEST_NAME = 250


@dataclass(frozen=True)
class Order:
    """`earlier` are the files of the version before, and `stored` the texts of cases."""

    files: Files
    version: int
    earlier: Files
    stored: list[str]
    links: list[Link]
    arguments: Plain


def analyse(order: Order) -> Iterator[Message]:
    yield "progress", {"activity": "Solving the conditions of each path"}
    found = analysed(process_in(order.files), through=order.arguments.get("through", ()))
    more = "" if found.get("complete", True) else ", and more beyond the bound"
    yield "result", found | {"summary": f"{count(len(found['paths']), 'path')}{more}."}


def generate(order: Order) -> Iterator[Message]:
    generator, made = Generator(process_in(order.files)), []
    aim = order.arguments["aim"]
    yield "progress", {"activity": "Finding values that take each way"}
    match aim:
        case "paths":
            made = generator.for_paths()
        case "branches":
            made = generator.for_branches()
        case "changes":
            made = generator.for_changes(process_in(order.earlier))
        case "through":
            made = generator.through(order.arguments["through"])
        case "partners":
            made = generator.for_partners()
    if aim in ("paths", "branches"):
        made += generator.without_optional_fields()
    if aim in ("paths", "branches", "changes"):
        yield "progress", {"activity": "Finding values on both sides of each threshold"}
        made += generator.for_boundaries()
    cases, new = _merged(made, order)
    kept = f"; {len(cases) - len(new):,} stored already" * (len(cases) > len(new))
    summary = f"{count(len(new), 'new case')}{kept}."
    yield "result", {"summary": summary, "made": [row_of(each) for each in new]}


def run(order: Order) -> Iterator[Message]:
    process, cases = process_in(order.files), [case_in(each) for each in order.stored]
    if order.arguments.get("touched"):
        yield "progress", {"activity": "Finding the cases that the change touches"}
        if not (cases := touched(cases, process_in(order.earlier), process)):
            raise SpecificationError.at(None, "No stored case passes anything that has changed.")
    yield from _played(partners_of(process, order.links), cases, order.version)


def inject(order: Order) -> Iterator[Message]:
    process, given = process_in(order.files), order.arguments
    yield "progress", {"activity": "Finding a way to each call"}
    values = dict.fromkeys(given["at"], values_in(given["values"]))
    made = Generator(process).for_injection(
        given["at"], given["faults"], given["seconds"], given["variant"] - 1, values
    )
    if not made:
        raise SpecificationError.at(
            None,
            f"Nothing can be injected at {series(given['at']) or 'any call'}: no run gets there, "
            "or the call has no answer to spoil.",
        )
    cases, new = _merged(made, order)
    tried = {key for each in made for key in each.rules.needs}
    untried = [key for key in given["at"] or (e.id for e in process.invokes) if key not in tried]
    for kind, content in _played(partners_of(process, order.links), cases, order.version):
        yield kind, _injected(content, new, untried) if kind == "result" else content


def _injected(found: Plain, new: list[Case], untried: list[str]) -> Plain:
    report = as_campaign(found)
    left_out = f" Nothing could be injected at {series(untried)}." if untried else ""
    return report | {"summary": report["summary"] + left_out, "made": [row_of(e) for e in new]}


def _merged(made: list[Case], order: Order) -> tuple[list[Case], list[Case]]:
    """All, and those that are new. A stored case keeps its name and what it expects."""
    stored = [case_in(each) for each in order.stored]
    known, names = {_essence(each): each for each in stored}, {each.name for each in stored}
    cases, new = {}, []
    for case in made:
        if (key := _essence(case)) not in known:
            known[key] = replace(case, name=_free_name(case.name, order.version, names))
            names.add(known[key].name)
            new.append(known[key])
        cases[key] = known[key]
    return list(cases.values()), new


def _essence(case: Case) -> str:
    return repr((case.type, [each.as_data() for each in case.steps]))


def _free_name(name: str, version: int, taken: set[str]) -> str:
    if (name := clipped(name, LONGEST_NAME)) not in taken:
        return name
    names = (f"{name} (v{version}{f', {n}' * (n > 1)})" for n in counted(1))
    return next(each for each in names if each not in taken)


def _played(partners: Partners, cases: list[Case], version: int) -> Iterator[Message]:
    """`covered` is in the order in which it was reached, and `trail` is of the running case."""
    covered: dict[str, None] = {}
    trail: dict[str, None] = {}
    done, tell_at = -1, -inf
    is_live = bool(partners.addresses)  # a call may then take long, and the page shows where
    for event in run_cases(partners, cases, str(version)):
        match event:
            case CaseStarted():
                done, trail = done + 1, {}
            case Happened(kind="entered" | "branched"):
                key = event.detail if event.kind == "branched" else event.activity
                covered[key] = trail[key] = None
            case Finished(report):
                yield "result", report | {"covered": list(covered)}
                return
            case _:
                continue
        if is_live or monotonic() >= tell_at:
            tell_at = monotonic() + TELL_SECONDS
            so_far = {"done": done, "of": len(cases), "covered": [*covered], "trail": [*trail]}
            yield "progress", so_far | {"activity": f"Case “{event.case}”"}


ACTIONS = {"analyse": analyse, "generate": generate, "run": run, "inject": inject}
