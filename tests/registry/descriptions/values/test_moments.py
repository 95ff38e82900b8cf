import pytest

from registry.descriptions.values.moments import Moment

# A leading blank changes no meaning, but takes the text out of the common spellings.


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("date", "2028-02-29"),
        ("dateTime", "2030-01-05T10:20:30"),
        ("dateTime", "2030-01-05T00:00:00.5Z"),
        ("dateTime", "1000-01-01T00:00:00.000001+13:45"),
        ("dateTime", "9999-12-30T23:59:59.999999-08:00"),
    ],
)
def test_a_common_spelling_means_what_any_other_does(kind, text):
    assert Moment.parse(kind, text) == Moment.parse(kind, f" {text}")


@pytest.mark.parametrize(
    "text", ["2030-02-29T00:00:00", "2030-01-05T10:60:00", "2030-01-05T10:00:00+15:00"]
)
def test_an_instant_that_does_not_exist_is_refused(text):
    with pytest.raises(ValueError, match=r"."):
        Moment.parse("dateTime", text)
