"""A lending library. A reader's card tells one conversation from another."""

from dataclasses import dataclass
from decimal import Decimal
from time import monotonic

from portal.demo.examples.soap import (
    SPECIFICATIONS,
    Conversations,
    Element,
    Fields,
    Refusal,
    SoapService,
    text,
)


@dataclass
class Reader:
    standing: str = "member"
    loans: int = 0
    owed: Decimal = Decimal("0.00")
    held_since: float = 0.0

    def account(self) -> Fields:
        return {"standing": self.standing, "loans": self.loans, "owed": f"{self.owed:.2f}"}


class Library(SoapService):
    schema_file = SPECIFICATIONS / "library" / "library.wsdl"
    namespace = "urn:audition:examples:library"
    operations = {
        "join": "join",
        "borrow": "borrow",
        "giveBack": "give_back",
        "pay": "pay",
        "reserve": "reserve",
        "collect": "collect",
        "account": "account",
        "leave": "leave",
    }
    loan_limit = 5
    hold_seconds = 1.0
    may_borrow: tuple[str, ...] = ("member",)

    def __init__(self) -> None:
        self.readers: Conversations[Reader] = Conversations()

    def join(self, request: Element) -> Fields:
        if text(request, "card") in self.readers:
            raise Refusal("NotAllowed", "The holder of this card has joined before.")
        return {"card": self.readers.begin(Reader())}

    def borrow(self, request: Element) -> Fields:
        reader = self.reader(request, *self.may_borrow)
        books = int(text(request, "books"))
        self.check_room(reader, books)
        reader.loans += books
        return reader.account()

    def give_back(self, request: Element) -> Fields:
        reader = self.reader(request, "member", "suspended")
        if not reader.loans:
            raise Refusal("NotAllowed", "No book is on loan.")
        reader.loans -= 1
        reader.owed += self.fine(int(text(request, "daysLate")))
        if reader.owed:
            reader.standing = "suspended"
        return reader.account()

    def pay(self, request: Element) -> Fields:
        reader = self.reader(request, "suspended")
        amount = Decimal(text(request, "amount"))
        if amount > reader.owed:
            raise Refusal("Overpayment", f"Only {reader.owed:.2f} is owed.")
        reader.owed -= amount
        if not reader.owed:
            reader.standing = "member"
        return reader.account()

    def reserve(self, request: Element) -> Fields:
        reader = self.reader(request, "member")
        self.check_room(reader, 1)
        reader.standing, reader.held_since = "holding", monotonic()
        return reader.account()

    def collect(self, request: Element) -> Fields:
        reader = self.reader(request, "holding")
        reader.standing = "member"
        reader.loans += 1
        return reader.account()

    def account(self, request: Element) -> Fields:
        return self.reader(request, "member", "suspended", "holding").account()

    def leave(self, request: Element) -> Fields:
        reader = self.reader(request, "member")
        if reader.loans:
            raise Refusal("NotAllowed", "Some books are still on loan.")
        reader.standing = "gone"
        return {}

    def reader(self, request: Element, *standings: str) -> Reader:
        """The holder of the request's card, who must have one of these standings."""
        reader = self.readers.resume(text(request, "card"))
        if reader is None:
            raise Refusal("NotAllowed", "This card was not issued here.")
        if reader.standing == "holding" and monotonic() - reader.held_since >= self.hold_seconds:
            reader.standing = "member"
        if reader.standing not in standings:
            raise Refusal("NotAllowed", f"The reader's standing is '{reader.standing}'.")
        return reader

    def check_room(self, reader: Reader, books: int) -> None:
        if reader.loans + books > self.loan_limit:
            raise Refusal("LoanLimit", f"A reader may have {self.loan_limit} books at a time.")

    def fine(self, days_late: int) -> Decimal:
        return days_late * Decimal("0.25")
