import json
from base64 import b64encode, urlsafe_b64encode
from dataclasses import asdict
from html import escape
from urllib.parse import quote, quote_plus

import pytest

from certification.engine.credentials.masking import Mask
from certification.engine.events import Found
from certification.engine.results import Finding

SECRET = 'top/"sécret" & <more>?>>'


@pytest.mark.parametrize(
    "write",
    [
        str,
        quote,
        quote_plus,
        escape,
        lambda text: quote(quote(text)),
        lambda text: escape(escape(text)),
        lambda text: quote(escape(text)),
        lambda text: b64encode(quote(text, safe="").encode()).decode(),
        lambda text: b64encode(escape(text).encode()).decode(),
        lambda text: escape(text).encode("ascii", "xmlcharrefreplace").decode(),
        lambda text: json.dumps(text)[1:-1].replace("/", "\\/"),
        lambda text: text.encode().decode("latin-1"),
        lambda text: b64encode(text.encode()).decode(),
        lambda text: urlsafe_b64encode(text.encode()).decode(),
    ],
)
def test_a_secret_is_masked_in_each_encoding(write):
    assert Mask([SECRET]).text(f"[{write(SECRET)}]") == "[•••]"


@pytest.mark.parametrize("before", ["ann:", "anna:", "annie:"])
def test_a_secret_is_masked_inside_longer_base64(before):
    masked = Mask([SECRET]).text(b64encode(f"{before}{SECRET}!".encode()).decode())
    assert "•••" in masked
    assert len(masked) < 20


def test_what_a_cut_leaves_of_a_secret_is_masked():
    assert Mask([SECRET]).text("is top/&quot;s… or …ore>?>>.") == "is •••… or …•••."


def test_a_short_secret_is_masked_only_as_a_word_or_a_number():
    report = {"summary": "7 of 170", "calls": 7, "inputs": {"pin": 7}}
    assert Mask(["7"]).report(report) == {
        "summary": "••• of 170",
        "calls": 7,
        "inputs": {"pin": "•••"},
    }


def test_the_engines_own_words_stay_and_a_key_gives_nothing_away():
    finding = Finding("schema login hunter", "schema", "must", "must hunter2", "login", "", [])
    masked = Mask(["must", "login", "hunter2"]).report(Found(finding)).finding
    assert (masked.level, masked.operation, masked.message) == ("must", "login", "••• •••")
    assert "hunter" not in str(asdict(masked))
