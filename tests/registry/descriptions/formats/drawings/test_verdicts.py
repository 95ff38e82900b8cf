import pytest

from certification.engine.options import Options
from certification.engine.run import audition
from portal.network.policy import LOOPBACK
from tests.registry.descriptions.samples import ACCESS, beside_interface, plantuml


def report(files, endpoint, calls=900):
    options = Options(
        endpoint=endpoint, policy=LOOPBACK, side_effects=True, seed=1, max_calls=calls
    )
    return list(audition(beside_interface(files), options))[-1].report


def test_the_xmi_refuses_a_service_that_lets_a_closed_file_be_read(examples):
    found = report(
        {"access.uml": ACCESS["access.uml"]}, examples.endpoint("files-reads-when-closed")
    )
    assert found.findings[0].message.startswith("read was accepted in state 'closed'")


@pytest.mark.parametrize(
    ("written", "instead"),
    [
        ("[mode = 'append'] open", "carry on writing"),
        ("Open --> closed : close / [result.length = length]", "Open --> closed"),
        ("Open --> closed : close", "reading --> closed : close\nwriting --> closed : finish"),
        ("[mode = 'append']", "[the caller wants to append]"),
        ("[mode = 'append']", "[mode = 'a']"),
        ("fault EndOfFile", "complain"),
        ("Open --> closed : close / [result.length = length]", "$shut(Open)\nreading : close /"),
        ("[*] --> closed", "[*] --> Closed"),
        ("/ fault FileFull", "/ [an error comes back]"),
        ("length = 0 and result.length = 0", "length < length@pre"),
        (" : / length := 0; position := 0", ""),
        ("[*] --> closed : / length := 0; position := 0", ""),
        ("closed --> writing : [mode = 'append']", "closed => writing : [mode = 'append']"),
    ],
)
def test_a_half_understood_drawing_never_accuses_a_correct_service(examples, written, instead):
    assert written in ACCESS["access.puml"]
    files = {"access.puml": ACCESS["access.puml"].replace(written, instead)}
    found = report(files, examples.endpoint("files"), calls=120)
    assert (found.verdict, found.findings) == ("inconclusive", [])
    assert any("access.puml:" in each.message for each in found.doubts)


def test_what_is_bound_is_still_judged_beside_a_gap(examples):
    text = ACCESS["access.puml"].replace("@enduml", "writing --> closed : power fails\n@enduml")
    assert report({"p.puml": text}, examples.endpoint("files-opens-twice")).verdict == "failed"


def test_an_unbound_label_may_be_the_call_that_another_protocol_forbids(examples):
    strict = ACCESS["access.protocol.yaml"].replace("from: [reading, writing]", "from: reading")
    vague = plantuml("[*] --> a", "a --> a : anything else")
    found = report({"strict.yaml": strict} | vague, examples.endpoint("files"))
    assert (found.verdict, found.findings) == ("inconclusive", [])
