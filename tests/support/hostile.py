"""Services on loopback that misbehave, each a context that gives its base URL."""

import gzip
import socketserver
import ssl
import tempfile
import threading
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import chain, repeat

from tests.certification.engine.credentials.support import Holder
from tests.support.servers import endless, serve

OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"
LONG_HEADER = b"More: " + b"x" * 8_000 + b"\r\n"
DEPTH = 100_000
DEEP_JSON = '{"a":' * DEPTH + "1" + "}" * DEPTH
ENVELOPE = '<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>{}</s:Body></s:Envelope>'
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
ENTITIES = f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]>'


@contextmanager
def saying(start, for_ever=b"", holder=None):
    """Sends these bytes whatever it is asked, over TLS if it holds a certificate."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    if holder:
        with tempfile.NamedTemporaryFile("w") as pem:
            print(holder.certificate + holder.key, file=pem, flush=True)
            context.load_cert_chain(pem.name)

    def answer(connection, *_):
        with suppress(OSError):
            secured = context.wrap_socket(connection, server_side=True) if holder else connection
            with secured:
                secured.recv(1 << 16)
                for chunk in chain([start], repeat(for_ever) if for_ever else ()):
                    secured.sendall(chunk)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), answer) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http{'s' * bool(holder)}://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


@cache
def _bomb():
    """A quarter of a gigabyte in under a kilobyte, since it is packed twice."""
    packer, zeros = gzip.zlib.compressobj(1, wbits=31), bytes(1 << 20)
    return gzip.compress(b"".join(packer.compress(zeros) for _ in range(256)) + packer.flush())


def answering(kind, body, status=200, headers=()):
    return serve(lambda _call: (status, kind, body, headers))


@contextmanager
def without_tls():
    with saying(OK + b"\r\n") as url:
        yield url.replace("http", "https")


MISBEHAVIOURS = {
    "endless": endless,
    "dripping": partial(endless, b" ", 0.05),
    "promises a terabyte": partial(
        saying, OK + b"Content-Length: 1099511627776\r\n\r\n", bytes(1 << 16)
    ),
    "bomb": lambda: answering("text/xml", _bomb(), headers={"Content-Encoding": "gzip, gzip"}),
    "falsely packed": partial(answering, "text/xml", "<a/>", headers={"Content-Encoding": "gzip"}),
    "endless headers": partial(saying, OK, LONG_HEADER),
    "endless trailers": partial(saying, CHUNKED + b"0\r\n", b"More: " + b"x" * 1_000 + b"\r\n"),
    "endless invitations": partial(
        saying, b"", b"HTTP/1.1 100 Continue\r\n" + LONG_HEADER + b"\r\n"
    ),
    "no HTTP": partial(saying, b"\0\xff220 ready\r\n"),
    "deep JSON": partial(answering, "application/json", DEEP_JSON),
    "deep XML": partial(answering, "text/xml", ENVELOPE.format("<a>" * DEPTH + "</a>" * DEPTH)),
    "entities": partial(answering, "text/xml", ENTITIES + ENVELOPE.format("&e9;")),
    "redirect to itself": partial(answering, None, "", 307, {"Location": "/again"}),
    "unknown authority": lambda: saying(OK + b"\r\n", holder=Holder("service")),
    "no TLS": without_tls,
}
