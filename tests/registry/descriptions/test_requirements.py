import pytest

from registry.descriptions.files.bundle import Bundle
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import read_specification
from registry.descriptions.summary import summarise
from tests.samples.library import MANIFEST, library


def read(old="", new=""):
    return read_specification(Bundle(library(MANIFEST.replace(old, new)).items()))


def test_the_summary_says_what_tests_each_requirement_and_what_a_profile_calls():
    summary = summarise(read("id: LIB-9,", "id: LIB-09,"))
    found = {each["id"]: each for each in summary["requirements"]}
    assert found["LIB-3"]["cases"] == ["Lending: a sixth book is refused"]
    assert len(found["LIB-3"]["transitions"]) == 2
    assert found["LIB-12"]["cases"] == found["LIB-12"]["transitions"] == []
    assert not found["LIB-9"]["listed"]
    assert "'LIB-9', so every profile has it. Did you mean 'LIB-09'?" in summary["warnings"][-1]
    [profile] = summary["profiles"]
    assert set(profile["operations"]) == {"join", "borrow", "giveBack", "account", "leave"}


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("id: LIB-2,", "id: LIB-1,", "audition.yaml:6: 'LIB-1' is listed twice"),
        ("text: A visitor can join.", "text: ' '", "audition.yaml:5: a requirement needs 'text'"),
        ("level: should", "level: may", "'level' is must or should, not 'may'"),
        ("level: should", "operations: [jion]", "Did you mean 'join'"),
        ("LIB-4, LIB-10", "LIB-4, LIB10", "Did you mean 'LIB-10'"),
        ("LIB-4, LIB-10", "LIB-7, LIB-10", "nothing leads to the transitions of LIB-7"),
        ("LIB-4, LIB-10", "LIB-4", "needs account, but holds no .* Add LIB-10"),
        ("LIB-2, LIB-4", "LIB-3, LIB-4", "needs borrow, but holds no .* Add LIB-2"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(old, new, told):
    with pytest.raises(SpecificationError, match=told):
        read(old, new)
