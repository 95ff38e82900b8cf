"""Reads and rewrites the parts of a facet. Runs in the sandbox, without Django."""

import re
from collections.abc import Mapping
from dataclasses import asdict, replace

from certification.engine.options import OptionError
from certification.engine.selection.minimising import Minimised, Size, minimise
from certification.facets.summaries import summary_of_assertions, summary_of_suite
from certification.mocks.job import PARAMETER
from certification.runs.additions import FOLDER, read_additions
from portal.sandbox.plain import Plain
from registry.descriptions.exports.documents import dump
from registry.descriptions.exports.native import suite_yaml
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.documents import read_documents, text_of
from registry.descriptions.formats.agreements.model import Agreement
from registry.descriptions.formats.agreements.native import levels_yaml
from registry.descriptions.formats.agreements.reader import read_agreement
from registry.descriptions.formats.facets.model import Facet
from registry.descriptions.formats.facets.reader import first_level, read_facet
from registry.descriptions.formats.facets.summary import is_agreement
from registry.descriptions.formats.native.entries import plain
from registry.descriptions.formats.recognition import recognise
from registry.descriptions.model.suite import Suite
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import read_parts
from registry.descriptions.wording import count, series
from registry.specifications.reading import Files

STORED = "suite.yaml"
NOTHING = (
    "These files hold no suite and no QoS assertions. Give a native suite, a SoapUI project, "
    "service levels (YAML, WSLA or WS-Agreement), or a facet with the files that it links."
)


def read_given(files: Files, given: Files) -> Plain:
    """The fields of each of the `suites` and `assertions`.

    Without the specification's `files`, a suite is not held against the interface, whose
    names the errors would give away.
    """
    contents = (bundle := Bundle(given)).files
    if first_level(contents):
        return _of_facet(files, contents)
    levels = [name for name in recognise(bundle).others if is_agreement(contents[name])]
    rest = [(name, each) for name, each in contents.items() if name not in levels]
    suites = _suites(files, rest) if rest else []
    if not (suites or levels):
        raise SpecificationError.at(None, NOTHING)
    if files and not all(each.place.file.startswith(FOLDER) for each in suites):
        # They came with an interface of their own, which need not be the service's.
        _suites(files, [(_file_name(e.name), suite_yaml(e).encode()) for e in suites])
    return {
        "suites": [suite_fields(each, _text(each, contents)) for each in suites],
        "assertions": [_assertions(read_agreement(name, contents[name])) for name in levels],
    }


def suite_fields(suite: Suite, text: str) -> Plain:
    summary = summary_of_suite(suite)
    coverage = f"{count(len(suite.cases), 'case')} of {count(summary['operations'], 'operation')}"
    return {"name": suite.name, "text": text, "summary": summary, "coverage": coverage}


def fields_of_text(text: str) -> Plain:
    [suite] = _suites([], [(STORED, text.encode())])
    return suite_fields(suite, text)


def with_soft(text: str, chosen: Mapping[str, list[str]]) -> Plain:
    """For the operations in `chosen`, the choice replaces that of the suite and of its steps."""
    document = _document(text)
    for case in document["cases"]:
        for step in case.get("steps") or ():
            if step.get("call") in chosen and "fault" not in step:
                step.pop("soft", None)
    soft = {**(document.pop("soft", None) or {}), **chosen}
    return fields_of_text(dump({"suite": document["suite"], "soft": soft} | document))


def smaller(files: Files, text: str, name: str, most_calls: int | None) -> Plain:
    specification = read_additions(files, [(STORED, text.encode())])
    params = dict.fromkeys(specification.params, PARAMETER)
    *_, result = minimise(specification, params, most_calls=most_calls)
    assert isinstance(result, Minimised)
    if not result.dropped:
        size = count(result.before.calls, "call")
        raise OptionError(f"No case can safely go. To cut it anyway, allow fewer than its {size}.")
    notes = [f"Before: {_told(result.before)}", f"After: {_told(result.after)}", *result.notes]
    notes.append(f"Dropped: {series(result.dropped)}.")
    return fields_of_text(dump(_document(result.suite) | {"suite": name})) | {"notes": notes}


def _told(size: Size) -> str:
    return (
        f"{count(size.cases, 'case')} and {count(size.calls, 'call')}, which cover "
        f"{count(size.covered, 'item')} and catch {count(size.mutants_caught, 'mutant')}."
    )


def _document(text: str) -> Plain:
    return dict(plain(read_documents(STORED, text.encode())[0]))


def _suites(files: Files, given: Files) -> list[Suite]:
    return (read_additions(files, given) if files else read_parts(Bundle(given))).suites


def _text(suite: Suite, contents: Mapping[str, bytes]) -> str:
    """A native file with one suite stays as it was written, with its comments."""
    name = suite.place.file.removeprefix(FOLDER)
    if name.lower().endswith((".yaml", ".yml")):
        text = text_of(name, contents[name])
        if not text.lstrip().startswith("<") and len(read_documents(name, contents[name])) == 1:
            return text.replace("\r\n", "\n")
    return suite_yaml(suite)


def _assertions(agreement: Agreement) -> Plain:
    agreement = replace(agreement, name=agreement.name or "Service levels")
    return {
        "name": agreement.name,
        "text": levels_yaml(agreement),
        "summary": summary_of_assertions(agreement),
        "coverage": count(len(agreement.objectives), "objective"),
        "notes": list(map(str, agreement.warnings)),
    }


def _of_facet(files: Files, contents: Mapping[str, bytes]) -> Plain:
    facet, suites = read_facet(contents), []
    if not (facet.suites or facet.assertions):
        raise SpecificationError.at(None, "This facet links no suite and no QoS assertions.")
    for each in facet.suites:
        [suite] = _suites(files, [(_file_name(each.name), each.text.encode())])
        suites.append(_as_stated(suite_fields(suite, each.text), asdict(each), facet))
    assertions = [
        _as_stated(_assertions(each), facet.assertion_facts.get(place, {}), facet)
        for place, each in enumerate(facet.assertions)
    ]
    return {"suites": suites, "assertions": assertions}


def _as_stated(fields: Plain, facts: Mapping[str, str], facet: Facet) -> Plain:
    """Whoever imports a part owns it here, so that none can publish in another's name."""
    stated = {key: each for key, each in {**facts, "release": facet.release}.items() if each}
    owner = stated.pop("owner", facet.owner)
    notes = [f"Imported from a facet, which names {owner} as its owner."] if owner else []
    return fields | stated | {"notes": [*fields.get("notes", ()), *notes]}


def _file_name(suite_name: str) -> str:
    return f"suite '{suite_name.replace('/', ' ')}'.yaml"


def is_counted(coverage: str) -> bool:
    """Whether it was worked out from the text here, and not stated by the owner."""
    return bool(re.fullmatch(r"[\d,]+ (objectives?|cases? of [\d,]+ operations?)", coverage))
