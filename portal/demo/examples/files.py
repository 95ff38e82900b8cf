"""A file to open, read, write and close. A cookie gives each caller a file of their own."""

from dataclasses import dataclass
from http.cookies import SimpleCookie

from portal.demo.examples.soap import (
    SPECIFICATIONS,
    Conversations,
    Element,
    Fields,
    Refusal,
    Reply,
    SoapService,
    text,
)

CAPACITY = 100


@dataclass
class File:
    state: str = "closed"
    content: str = ""
    position: int = 0


class Files(SoapService):
    schema_file = SPECIFICATIONS / "files" / "files.xsd"
    namespace = "urn:audition:examples:files"
    operations = {"open": "open", "read": "read", "write": "write", "close": "close"}

    def __init__(self) -> None:
        self.files: Conversations[File] = Conversations()
        self.file = File()  # the present caller's

    def respond(self, message: bytes, cookies: str) -> Reply:
        cookie = SimpleCookie(cookies).get("session")
        known = self.files.resume(cookie.value) if cookie else None
        self.file = known or File()
        reply = super().respond(message, cookies)
        if not known:
            reply.cookie = f"session={self.files.begin(self.file)}; Path=/; HttpOnly"
        return reply

    def open(self, request: Element) -> Fields:
        file, mode = self.file_that_is("closed"), text(request, "mode")
        file.state = "reading" if mode == "read" else "writing"
        file.position = 0
        if mode == "write":
            file.content = ""
        return {"length": len(file.content)}

    def read(self, request: Element) -> Fields:
        file = self.file_that_is("reading")
        piece = file.content[file.position :][: int(text(request, "count"))]
        if not piece:
            raise Refusal("EndOfFile", "Nothing is left to read.")
        file.position += len(piece)
        return {"text": piece, "position": file.position}

    def write(self, request: Element) -> Fields:
        file, piece = self.file_that_is("writing"), text(request, "text")
        if len(file.content + piece) > CAPACITY:
            raise Refusal("FileFull", f"A file holds {CAPACITY} characters.")
        file.content += piece
        return {"length": len(file.content)}

    def close(self, request: Element) -> Fields:
        file = self.file_that_is("reading", "writing")
        file.state = "closed"
        return {"length": len(file.content)}

    def file_that_is(self, *states: str) -> File:
        if self.file.state not in states:
            raise Refusal("WrongState", f"The file's state is '{self.file.state}'.")
        return self.file
