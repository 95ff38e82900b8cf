"""zeep, which shares nothing with the engine, shows what each example does."""

import time
from datetime import date
from decimal import Decimal

import pytest
import requests
from lxml import etree
from zeep.exceptions import Fault

from portal.demo.examples.catalogue import EXAMPLES


def refusal(operation, *inputs):
    """The name of the declared fault that a call draws, or None if it is accepted."""
    try:
        operation(*inputs)
    except Fault as fault:
        return etree.QName(fault.detail[0]).localname
    return None


def borrower(library, books):
    card = library.join("Ada")
    library.borrow(card, books)
    return card


def debtor(library):
    card = borrower(library, 1)
    library.giveBack(card, 4)
    return card


def lending_while_suspended(library):
    return refusal(library.borrow, debtor(library), 1)


def fine_for_three_days(library):
    return library.giveBack(borrower(library, 1), 3).owed


def sixth_book(library):
    return refusal(library.borrow, borrower(library, 3), 3)


def loans_after_a_refusal(library):
    card = borrower(library, 3)
    refusal(library.borrow, card, 3)
    return library.account(card).loans


def collecting_late(library):
    card = library.join("Ada")
    library.reserve(card)
    time.sleep(1)
    return refusal(library.collect, card)


def overpaying(library):
    return refusal(library.pay, debtor(library), Decimal("1.01"))


def opening_twice(files):
    files.open("read")
    return refusal(files.open, "write")


def length_after_appending(files):
    for mode in ("write", "append"):
        files.open(mode)
        files.write("abc")
        length = files.close()
    return length


def price_of_one_kilogram(postage):
    return postage.quote("home", [{"grams": 1000}]).total


def arrival_after_a_saturday(postage):
    with postage._client.settings(raw_response=True):
        answer = postage.arrival("home", date(2030, 1, 5))
    return etree.fromstring(answer.content).findtext(".//{*}arrives")


def invalid_message(service):
    answer = requests.post(service._binding_options["address"], b"<nonsense/>", timeout=10)
    return answer.headers["Content-Type"].partition(";")[0], "Traceback" in answer.text


# For each faulty example: a question, the correct example's answer, and its own.
DIFFERENCES = {
    "library-lends-when-suspended": (lending_while_suspended, "NotAllowed", None),
    "library-miscounts-fines": (fine_for_three_days, Decimal("0.75"), Decimal("0.80")),
    "library-lends-one-too-many": (sixth_book, "LoanLimit", None),
    "library-counts-refused-loans": (loans_after_a_refusal, 3, 6),
    "library-holds-for-ever": (collecting_late, "NotAllowed", None),
    "library-names-the-wrong-fault": (overpaying, "Overpayment", "NotAllowed"),
    "files-opens-twice": (opening_twice, "WrongState", None),
    "files-reads-when-closed": (lambda files: refusal(files.read, 1), "WrongState", None),
    "files-truncates-on-append": (length_after_appending, 6, 3),
    "files-leaks-stack-trace": (invalid_message, ("text/xml", False), ("text/xml", True)),
    "postage-crashes-to-html": (invalid_message, ("text/xml", False), ("text/html", False)),
    "postage-writes-local-dates": (arrival_after_a_saturday, "2030-01-07", "07/01/2030"),
    "postage-overcharges": (price_of_one_kilogram, Decimal("2.50"), Decimal("5.00")),
}


@pytest.mark.parametrize("slug", [slug for slug, example in EXAMPLES.items() if example.fault])
def test_a_faulty_example_differs_from_the_correct_one_as_it_says(connect, slug):
    question, right, wrong = DIFFERENCES[slug]
    assert question(connect(EXAMPLES[slug].specification.name)) == right
    assert question(connect(slug)) == wrong


def test_a_reader_is_suspended_until_the_whole_fine_is_paid(connect):
    library = connect("library")
    card = debtor(library)
    assert library.pay(card, Decimal("0.99")).standing == "suspended"
    assert refusal(library.leave, card) == "NotAllowed"
    assert library.pay(card, Decimal("0.01")).standing == "member"
    assert refusal(library.leave, card) is None
    assert refusal(library.account, card) == "NotAllowed"


def test_a_reserved_book_is_collected_up_to_the_limit(connect):
    library = connect("library")
    card = borrower(library, 3)
    for loans in (4, 5):
        assert library.reserve(card).standing == "holding"
        assert library.collect(card).loans == loans
    assert refusal(library.reserve, card) == "LoanLimit"


def test_a_card_counts_only_if_the_library_issued_it(connect):
    library, foreign = connect("library"), "0" * 16
    assert refusal(library.account, foreign) == "NotAllowed"
    card = library.join("Ada", foreign)
    assert refusal(library.join, "Ada", card) == "NotAllowed"


def test_a_file_fills_up_and_is_read_back(connect):
    files = connect("files")
    files.open("write")
    assert files.write("a" * 64) == 64
    assert refusal(files.write, "b" * 37) == "FileFull"
    assert files.write("b" * 36) == 100
    assert refusal(files.read, 1) == "WrongState"
    files.close()
    assert files.open("read") == 100
    assert [files.read(64).text for _ in range(2)] == ["a" * 64, "b" * 36]
    assert refusal(files.read, 1) == "EndOfFile"


def test_each_cookie_has_a_file_of_its_own(connect):
    mine, yours = connect("files"), connect("files")
    mine.open("write")
    mine.write("mine")
    assert yours.open("read") == 0
    assert mine.close() == 4


def test_postage_prices_each_parcel_up_to_thirty_kilograms(connect):
    postage = connect("postage")
    assert postage.zones() == ["home", "europe", "world"]
    quote = postage.quote("europe", [{"grams": 19_999, "fragile": True}, {"grams": 10_001}])
    assert (quote.price, quote.total) == ([83, 44], 127)
    assert refusal(postage.quote, "home", [{"grams": 20_000}, {"grams": 10_001}]) == "TooHeavy"


@pytest.mark.parametrize(
    ("slug", "operation", "value", "facet"),
    [
        ("library", "join", "a" * 41, "maxLength"),
        ("files", "open", "erase", "enumeration"),
        ("postage", "quote", "moon", "enumeration"),
    ],
)
def test_a_value_outside_the_schema_is_refused(connect, slug, operation, value, facet):
    more = [[{"grams": 1}]] if operation == "quote" else []
    with pytest.raises(Fault, match=facet):
        connect(slug)[operation](value, *more)
