"""A correct service on spyne, which writes its own WSDL. Takes a port and a SOAP version."""

import sys
from itertools import count
from wsgiref.simple_server import WSGIRequestHandler, make_server

import spyne as s
from spyne.protocol.soap import Soap11, Soap12
from spyne.server.wsgi import WsgiApplication

NAMESPACE = "urn:audition:spyne"
books, numbers = {}, count(1)


class Model(s.ComplexModel):
    __namespace__ = NAMESPACE


class Trace(Model):
    note = s.Unicode


class Book(Model):
    title = s.Unicode(min_len=1, max_len=40, min_occurs=1, nillable=False)
    shelf = s.Unicode(pattern="[A-Z]{2}[0-9]{1,3}")
    cover = s.Unicode(values=["hard", "soft"])
    pages = s.Integer32(ge=1, le=5000)
    tags = s.Array(s.Unicode)


class Scalars(Model):
    text = s.Unicode
    flag = s.Boolean
    whole = s.Integer64
    unsigned = s.UnsignedInteger8
    price = s.Decimal
    ratio = s.Double
    day = s.Date
    moment = s.DateTime
    clock = s.Time
    span = s.Duration
    blob = s.ByteArray
    address = s.AnyUri
    serial = s.Uuid


class NoSuchBook(s.Fault):
    __namespace__ = NAMESPACE

    def __init__(self):
        super().__init__("Client.NoSuchBook", "There is no such book.")


def found(book_id):
    if book_id not in books:
        raise NoSuchBook
    return books[book_id]


class Shelf(s.ServiceBase):
    __in_header__ = __out_header__ = Trace

    @s.rpc(Book, _returns=s.Integer32)
    def addBook(ctx, book):
        books[number := next(numbers)] = book
        return number

    @s.rpc(s.Integer32, _returns=Book, _throws=NoSuchBook)
    def getBook(ctx, bookId):
        return found(bookId)

    @s.rpc(s.Integer32, _throws=NoSuchBook)
    def deleteBook(ctx, bookId):
        found(bookId)
        del books[bookId]

    @s.rpc(Scalars, _returns=Scalars)
    def echo(ctx, scalars):
        ctx.out_header = ctx.in_header
        return scalars

    @s.rpc(s.Unicode, _returns=(s.Integer, s.Iterable(s.Unicode)))
    def split(ctx, text):
        return len(text or ""), (text or "").split()


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


if __name__ == "__main__":
    soap = {"1.1": Soap11, "1.2": Soap12}[sys.argv[2]]
    application = s.Application(
        [Shelf], NAMESPACE, in_protocol=soap(validator="lxml"), out_protocol=soap()
    )
    address = "127.0.0.1", int(sys.argv[1])
    make_server(*address, WsgiApplication(application), handler_class=Quiet).serve_forever()
