from certification.engine.values.samples import samples
from tests.registry.descriptions.formats.wsdl.samples import Echo, element, sequence


def test_a_sample_shows_no_empty_text_while_there_is_other():
    call = Echo.of(sequence(element("token")))
    tokens = [each["token"] for each in samples(call.binding, call.operation, 3)]
    assert len(set(tokens)) == 3
    assert all(tokens)
