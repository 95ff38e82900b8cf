"""Testing facets as XML on two levels."""

from dataclasses import replace
from io import BytesIO

import pytest
import yaml
import zeep
from lxml import etree

from portal.demo.examples.catalogue import EXAMPLES
from registry.descriptions.formats.agreements.model import Agreement, Objective
from registry.descriptions.formats.facets.model import Facet, FacetSuite
from registry.descriptions.formats.facets.reader import read_facet
from registry.descriptions.formats.facets.summary import summarise_terms
from registry.descriptions.formats.facets.writer import LINK, facet_files, link_facet
from registry.descriptions.problems import SpecificationError

SUITE = r"""
suite: Odd <values>
soft: {find: [result.n]}
cases:
  - case: it
    steps:
      - call: find
        inputs: {zip: '007', n: 1.5, flag: true, none: null, gap: ' ', bell: "\a\r", list: [{}, []]}
        set: {key: result.key}
        answer: {n: 2, "a\tb": ''}
      - wait: 2
      - {call: find, inputs: {zip: =key}, fault: any}
"""
FAST = Objective(name="fast", metric="response_time", limit=0.02, case="Odd <values>: it")
FACET = Facet(
    name="Tests",
    owner="Łódź & Co",
    created="2030-01-02",
    suites=[
        FacetSuite(
            name="Odd <values>", text=SUITE, strategy="Functional", tool="pytest", coverage="1 of 1"
        )
    ],
    assertions=[Agreement(name="Speed", objectives=[FAST])],
)


@pytest.mark.parametrize("href", [str, "https://portal.example/facets/7/{}".format])
def test_a_facet_is_read_back_as_it_was_written(href):
    back = read_facet({f"in/{name}": each for name, each in facet_files(FACET, href).items()})
    [suite], [agreement] = back.suites, back.assertions
    assert yaml.safe_load(suite.text) == yaml.safe_load(SUITE)
    assert replace(suite, text=SUITE) == FACET.suites[0]
    assert (back.owner, back.created, agreement.objectives) == (FACET.owner, FACET.created, [FAST])


def test_a_parameter_says_whether_it_is_literal_or_symbolic():
    zips = etree.fromstring(facet_files(FACET)["suite-1.xml"]).findall(".//{*}param[@name='zip']")
    assert [(e.get("evaluation"), e.text) for e in zips] == [
        ("literal", "007"),
        ("symbolic", "key"),
    ]


def test_a_summary_lists_cases_and_objectives():
    summary = summarise_terms(facet_files(FACET))
    assert (summary["kind"], summary["cases"][0]["name"]) == ("facet", "it")
    assert summary["objectives"][0]["limit"] == 0.02


def test_a_missing_file_and_a_slip_in_a_suite_are_named_with_their_lines():
    files = facet_files(FACET)
    with pytest.raises(SpecificationError, match=r"facet\.xml:\d+: it links 'suite-1\.xml'"):
        read_facet({"facet.xml": files["facet.xml"]})
    files["suite-1.xml"] = files["suite-1.xml"].replace(b"fault>", b"falt>")
    with pytest.raises(SpecificationError, match=r"suite-1\.xml:\d+: .* Did you mean 'fault'"):
        read_facet(files)


def test_a_wsdl_has_one_link_and_still_serves_a_client():
    root = etree.parse(EXAMPLES["locator"].specification / "locator.wsdl").getroot()
    for url in ("https://portal.example/old", "https://portal.example/facet.xml"):
        link_facet(root, url)
    assert [each.get("href") for each in root.findall(LINK)] == [url]
    assert zeep.Client(BytesIO(etree.tostring(root))).service.locate
