"""The examples again, each with one mistake of a kind that real services make."""

from decimal import Decimal
from http import HTTPStatus
from math import inf
from pathlib import Path
from traceback import TracebackException

from portal.demo.examples.files import Files
from portal.demo.examples.library import Library, Reader
from portal.demo.examples.postage import Postage
from portal.demo.examples.soap import Element, Fields, Refusal, Reply, fault, text


class LendsWhenSuspended(Library):
    may_borrow = ("member", "suspended")


class MiscountsFines(Library):
    def fine(self, days_late: int) -> Decimal:
        return round(super().fine(days_late), 1)


class LendsOneTooMany(Library):
    loan_limit = 6


class CountsRefusedLoans(Library):
    def check_room(self, reader: Reader, books: int) -> None:
        try:
            super().check_room(reader, books)
        except Refusal:
            reader.loans += books
            raise


class HoldsForEver(Library):
    hold_seconds = inf


class NamesTheWrongFault(Library):
    def pay(self, request: Element) -> Fields:
        try:
            return super().pay(request)
        except Refusal as refusal:
            raise Refusal("NotAllowed", refusal.reason) from None


class OpensTwice(Files):
    def open(self, request: Element) -> Fields:
        self.file.state = "closed"
        return super().open(request)


class ReadsWhenClosed(Files):
    def read(self, request: Element) -> Fields:
        if self.file.state == "closed":
            return {"text": self.file.content[:1] or " ", "position": 1}
        return super().read(request)


class TruncatesOnAppend(Files):
    def open(self, request: Element) -> Fields:
        fields = super().open(request)
        if text(request, "mode") == "append":
            self.file.content = ""
        return fields


class LeaksStackTrace(Files):
    def reject(self, error: Exception) -> Reply:
        trace = TracebackException.from_exception(error)
        for frame in trace.stack:  # the demo's reports need not show where it is installed
            frame.filename = Path(frame.filename).name
        return fault("".join(trace.format()))


class CrashesToHtml(Postage):
    def reject(self, error: Exception) -> Reply:
        page = b"<!doctype html><html><body><h1>Internal Server Error</h1></body></html>"
        return Reply(HTTPStatus.INTERNAL_SERVER_ERROR, page, "text/html")


class WritesLocalDates(Postage):
    def arrival(self, request: Element) -> Fields:
        fields = super().arrival(request)
        return {**fields, "arrives": f"{fields['arrives']:%d/%m/%Y}"}


class OverchargesWholeKilograms(Postage):
    def kilograms(self, grams: int) -> int:
        return grams // 1000 + 1
