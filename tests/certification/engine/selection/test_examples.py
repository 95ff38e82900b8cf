import pytest

from certification.engine.selection.examples import read_examples
from certification.engine.selection.usage import sentences_of
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import read_specification
from tests.certification.engine.selection.services import api, examples_of

PRICE = read_specification(
    api({"price": ({"item": "string", "kilos": "number", "gift": "boolean"}, {"total": "number"})})
)
FILES = api(
    {
        "open": ({"name": "string"}, {"handle": "string"}),
        "put": ({"handle": "string", "n": "integer"}, {"done": "boolean"}),
        "size": ({"handle": "string"}, {"n": "integer"}),
    },
    title="Files",
)
ROWS = "operation,name,n,result.done,fault\nopen,a,,,\nput,,1,true,\nput,,-1,,400\nsize,,,,\n"


def read(content):
    (case,) = read_examples(PRICE, ("examples.csv", content)).cases
    (step,) = case.steps
    return {path[0]: str(each) for path, each in step.inputs.items()}, str(*step.expect)


@pytest.mark.parametrize(
    "content",
    [
        b'operation,item,kilos,gift,result\nprice,"t\xc3\xa9, 007",1.5,true,1234.5\n',
        "\ufeffOperation,Item,Kilos,Gift,Total,\r\n"
        'price,"té, 007",1.5,TRUE,"1,234.5",\r\n,,,,,\r\n'.encode(),
        "sep=;\r\noperation;item;kilos;gift;total\r\nprice;té, 007;1,5;TRUE;1.234,5\r\n".encode(),
        "operation\titem\tkilos\tgift\tresult.total\rprice\tté, 007\t1.5\t1\t1234.5".encode(
            "utf-16"
        ),
    ],
    ids=["clean", "Excel", "European Excel", "Unicode text"],
)
def test_a_table_reads_alike_however_it_was_saved(content):
    inputs = {"item": "'té, 007'", "kilos": "1.5", "gift": "true"}
    assert read(content) == (inputs, "result.total = 1234.5")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("operation,kilos\nprise,1", "examples.csv:2: there is no operation 'prise'. Did you"),
        ("operation,kilo\nprice,1", "no use for the column 'kilo'. Did you mean 'kilos'?"),
        ("operation,kilos\n\nprice,heavy", "examples.csv:3: 'heavy' does not fit 'kilos'"),
        ("operation,kilos\nprice,1,5", "a cell has no heading"),
        ("operation\tkilos\nprice\t1,500", "can be read two ways"),
        ("operation;kilos\nprice;1.500", "can be read two ways"),
        ("operation,fault\nprice,Oops", "price has no fault 'Oops'"),
        ("price,1", "one of them 'operation'"),
        ("operation,kilos\n", "no rows"),
    ],
)
def test_a_wrong_table_is_refused_with_its_place(text, message):
    with pytest.raises(SpecificationError) as refusal:
        read(text.encode())
    assert message in str(refusal.value)


def test_a_pattern_gives_its_sentences_with_loops_bounded():
    found = sentences_of("Files open (put|size)* size", read_specification(FILES).interface)
    assert len(found) == 7
    assert (found[0], found[-1]) == (("open", "size"), ("open", "size", "size", "size"))


@pytest.mark.parametrize("pattern", ["open (put", "opne", "open [put]", "(?put)", "put{999}", "*"])
def test_a_wrong_pattern_is_refused(pattern):
    with pytest.raises(SpecificationError, match=r"^usage pattern: "):
        examples_of(FILES, ROWS, pattern)


def test_the_reduced_suite_puts_each_row_in_the_shortest_sequence_that_allows_it():
    cases = examples_of(FILES, ROWS, "open put* size?").reduced(["put"]).cases
    assert [[(s.call, s.fault) for s in each.steps] for each in cases] == [
        [("open", None), ("put", None)],
        [("open", None), ("put", "400")],
    ]
    assert str(cases[0].steps[1].inputs["handle",]) == "handle"


def test_the_exhaustive_suite_has_every_sequence_and_says_what_it_lacks():
    examples = examples_of(FILES, ROWS.replace("size,,,,\n", ""), "open put* size?")
    found = {tuple(s.call for s in each.steps) for each in examples.exhaustive().cases}
    assert found == {("open",), ("open", "put"), ("open", "put", "put")}
    assert examples.gaps() == ["No example shows a success of size."]
