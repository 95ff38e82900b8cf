import pytest

from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.documents import text_of
from registry.descriptions.formats.base import Format
from registry.descriptions.formats.catalogue import FORMATS
from registry.descriptions.model.suite import Case, Step, Suite
from registry.descriptions.problems import Place, SpecificationError
from registry.descriptions.specification import read_specification

API = b"""
openapi: 3.0.3
info: {title: Clock, version: "1"}
paths:
  /time: {get: {operationId: now, responses: {"200": {description: The time}}}}
"""


class CallList(Format):
    """A case as the name of one operation on each line."""

    suffixes = (".calls",)

    def take_text(self, file, contents):
        if is_taken := self.resembles(file):
            names = enumerate(text_of(file.name, file.content).splitlines(), 1)
            steps = tuple(Step(place=Place(file.name, line), call=name) for line, name in names)
            case = Case(place=Place(file.name), name=file.stem, script=steps)
            contents.suites.append(Suite(place=case.place, name=file.stem, cases=(case,)))
        return is_taken


@pytest.fixture
def registered():
    FORMATS.append(CallList())
    yield
    FORMATS.pop()


def read(calls):
    return read_specification(Bundle([("clock.yaml", API), ("smoke.calls", calls)]))


def test_a_file_of_no_registered_format_is_not_used():
    specification = read(b"now\nnow")
    assert specification.suites == []
    assert [each.place.file for each in specification.warnings] == ["smoke.calls"]


def test_a_format_is_read_once_it_is_registered(registered):
    specification = read(b"now\nnow")
    assert [step.call for step in specification.suites[0].cases[0].steps] == ["now", "now"]
    assert specification.warnings == []


@pytest.mark.parametrize(
    ("calls", "error"),
    [
        (b"now\nnoww", "smoke.calls:2: no operation 'noww' in clock.yaml. Did you mean 'now'?"),
        (b"now\n\xff", "smoke.calls:2: this is not UTF-8 text. Save it as UTF-8."),
    ],
)
def test_its_files_are_checked_like_any_other(registered, calls, error):
    with pytest.raises(SpecificationError) as raised:
        read(calls)
    assert str(raised.value) == error
