"""What `audition inspect` says of an agreement or a facet."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from registry.descriptions.files.documents import read_documents
from registry.descriptions.formats.agreements.model import Agreement
from registry.descriptions.formats.agreements.reader import read_agreement
from registry.descriptions.formats.facets.model import FacetSuite
from registry.descriptions.formats.facets.reader import first_level, read_facet
from registry.descriptions.formats.facets.writer import OVERVIEW
from registry.descriptions.wording import count

AGREEMENT_MARKS = re.compile(
    rb"^[\"']?(levels|objectives)[\"']?\s*:|<(\w+:)?(W?SLA|Agreement\w*|GuaranteeTerm)[\s>]", re.M
)


def summarise_terms(files: Mapping[str, bytes]) -> dict[str, Any]:
    """Empty where the files are neither a facet nor agreements."""
    if first_level(files):
        facet = read_facet(files)
        suites = [{"name": s.name, **{k: getattr(s, k) for k in OVERVIEW}} for s in facet.suites]
        cases = [case for suite in facet.suites for case in _cases(suite)]
        head = {"kind": "facet", "name": facet.name, "owner": facet.owner}
        return head | {"suites": suites, "cases": cases} | _objectives(facet.assertions)
    names = [name for name, each in files.items() if is_agreement(each)]
    if not (agreements := [read_agreement(name, files[name]) for name in names]):
        return {}
    first = agreements[0]
    parties = {key: getattr(first, key) for key in ("provider", "subscriber", "starts", "ends")}
    name = first.name if len(agreements) == 1 else count(len(agreements), "agreement")
    return {"kind": first.language, "name": name, **parties, **_objectives(agreements)}


def is_agreement(content: bytes) -> bool:
    # Without its zero bytes, UTF-16 shows the same marks.
    return bool(AGREEMENT_MARKS.search(content.replace(b"\0", b"")))


def _cases(suite: FacetSuite) -> list[dict[str, str]]:
    cases = read_documents(suite.name, suite.text.encode())[0]["cases"]
    return [{"suite": suite.name, "name": str(each["case"])} for each in cases]


def _objectives(agreements: list[Agreement]) -> dict[str, Any]:
    objectives = [
        {key: value for key, value in asdict(each).items() if key != "wsla"}
        | {"text": str(each), "measurable": each.is_measurable}
        for agreement in agreements
        for each in agreement.objectives
    ]
    warnings = [str(each) for agreement in agreements for each in agreement.warnings]
    return {"objectives": objectives, "warnings": warnings}
