import pytest

from certification.runs.masking import Mask


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ('key p&ss "wörd".', "key •••."),
        ('<k>p&amp;ss "wörd"</k>', "<k>•••</k>"),
        ('<k a="p&amp;ss &quot;w&#246;rd&quot;"/>', '<k a="•••"/>'),
        ("?k=p%26ss+%22w%C3%B6rd%22", "?k=•••"),
        (r'{"k": "p&ss \"w\u00f6rd\""}', '{"k": "•••"}'),
        ('k=p&ss "w…', "k=•••…"),
        ('…wörd" is wrong', "…••• is wrong"),
        ("pin 42, not 1420", "pin •••, not 1420"),
    ],
)
def test_a_secret_is_masked_however_it_is_written(text, masked):
    assert Mask(['p&ss "wörd"', "42"]).text(text) == masked


def test_a_secret_turned_into_a_number_is_masked_but_the_verdict_never():
    report = {"verdict": "passed", "calls": 1234, "inputs": {"pin": 1234, "status": "passed"}}
    masked = Mask(["1234", "passed"]).report(report)
    assert masked == report | {"inputs": {"pin": "•••", "status": "•••"}}
