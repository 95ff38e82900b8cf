"""The one outbound HTTP client: many calls at once on libcurl, under an address policy."""

import re
import socket
from math import inf
from time import monotonic, sleep
from typing import Any, Generic, TypeVar

import certifi
import pycurl

from portal.network.messages import REFUSED_CERTIFICATE, Failure, Request, Response, Tls
from portal.network.pacing.pacer import process_pacer
from portal.network.policy import AddressPolicy

MAX_ANSWER_BYTES = 16 << 20
USER_AGENT = "Audition"
RUN_HEADER = "Audition-Run"
# Servers close idle connections after two seconds or more, and a call must not race with that.
MAX_IDLE_SECONDS = 1
READ_BYTES = 128 << 10  # at a time; a large answer then takes fewer system calls
LONGEST_WAIT = 0.05
# Without this libcurl holds a large body back until the server invites it.
NO_EXPECT = "Expect:"
TLS_ALERT = re.compile(r"alert (\w+ )?(certificate|unknown ca|access denied|handshake|decrypt).*")
# nginx completes the handshake, and then refuses with a page of its own.
TLS_PAGE = re.compile(
    rb"<title>400 (No required SSL certificate was sent|The SSL certificate error"
    rb"|The plain HTTP request was sent to HTTPS port)"
)

Tag = TypeVar("Tag")


class Client(Generic[Tag]):
    """Shares connections between its lines. Follows no redirect and uses no proxy."""

    def __init__(
        self,
        policy: AddressPolicy,
        timeout: float,
        max_bytes: int = MAX_ANSWER_BYTES,
        tls: Tls | None = None,
        run_id: str = "",
    ) -> None:
        self._marks = (f"{RUN_HEADER}: {run_id}",) if run_id else ()
        self.policy, self.timeout, self.max_bytes = policy, timeout, max_bytes
        self._tls_options = _tls_options(tls) if tls else {}
        self.reuse_connections = True
        self._was_answered = False
        self._multi = _new_multi()
        self._busy: dict[pycurl.Curl, tuple[Line, Tag]] = {}

    def line(self) -> "Line":
        line = Line(self.policy, self.timeout, self.max_bytes, self._marks)
        for option, pem in self._tls_options.items():
            line.curl.setopt(option, pem)
        return line

    def start(self, line: "Line", request: Request, tag: Tag) -> None:
        line.load(request, self.reuse_connections)
        self._busy[line.curl] = line, tag
        self._multi.add_handle(line.curl)

    def push(self) -> None:
        """Sends what has been started, without waiting for anything."""
        self._multi.perform()

    def hang_up(self) -> None:
        """Closes the connections that are kept for reuse. No call may be under way."""
        self._multi.close()
        self._multi = _new_multi()

    def finished(self, wait: float) -> list[tuple[Tag, Response]]:
        """The calls that have ended, after waiting at most `wait` seconds for one."""
        multi = self._multi
        if multi.perform()[1] == len(self._busy):
            due = multi.timeout()
            # libcurl leaves descriptors past 1,023 out of `select`, which then returns at once,
            # or sleeps through the answer.
            wait = min(wait, LONGEST_WAIT, due / 1000 if due >= 0 else wait)
            until = monotonic() + wait
            if multi.select(wait) <= 0 and (left := until - monotonic()) > 0:
                sleep(min(left, 0.001))
            multi.perform()
        _, done, failed = multi.info_read()
        ended = [self._end(curl, 0, "") for curl in done]
        return ended + [self._end(*each) for each in failed] if failed else ended

    def close(self) -> None:
        for curl in self._busy:
            self._multi.remove_handle(curl)
        self._busy.clear()
        self._multi.close()

    def _end(self, curl: pycurl.Curl, code: int, message: str) -> tuple[Tag, Response]:
        line, tag = self._busy.pop(curl)
        self._multi.remove_handle(curl)
        response = line.response(code, message)
        if response.status:
            self._was_answered = True
        elif response.failure is Failure.DROPPED and line.is_secure and not self._was_answered:
            # In TLS 1.3 a certificate is refused after the request has left, often by a bare reset.
            response.failure = Failure.UNREACHABLE
            response.cause = f"it closed the TLS connection; {REFUSED_CERTIFICATE}"
        return tag, response


class Line:
    """One caller's side of a conversation: a call at a time, with cookies of its own."""

    def __init__(
        self, policy: AddressPolicy, timeout: float, max_bytes: int, marks: tuple[str, ...] = ()
    ) -> None:
        self._marks = marks  # headers for every call
        self._policy, self._timeout, self._max_bytes = policy, timeout, max_bytes
        self._loaded: Request | None = None
        self._reuse = True
        self._head: list[bytes] = []
        self._begin()
        self.curl = curl = pycurl.Curl()
        curl.setopt(pycurl.PROTOCOLS, pycurl.PROTO_HTTP | pycurl.PROTO_HTTPS)
        curl.setopt(pycurl.PROXY, "")
        curl.setopt(pycurl.NOSIGNAL, True)
        curl.setopt(pycurl.PATH_AS_IS, True)
        curl.setopt(pycurl.CAINFO, certifi.where())
        curl.setopt(pycurl.USERAGENT, USER_AGENT)
        curl.setopt(pycurl.ACCEPT_ENCODING, "gzip, deflate")
        curl.setopt(pycurl.COOKIEFILE, "")
        curl.setopt(pycurl.TIMEOUT_MS, max(int(timeout * 1000), 1))
        curl.setopt(pycurl.BUFFERSIZE, READ_BYTES)
        curl.setopt(pycurl.MAXAGE_CONN, MAX_IDLE_SECONDS)
        curl.setopt(pycurl.OPENSOCKETFUNCTION, self._open_socket)
        curl.setopt(pycurl.PREREQFUNCTION, self._before_sending)
        curl.setopt(pycurl.HEADERFUNCTION, self._head.append)
        curl.setopt(pycurl.WRITEFUNCTION, self._write)

    def _begin(self) -> None:
        self._body: list[bytes] = []
        self._size = 0
        self._sent = 0.0
        self._connected = False
        self._forbidden = ""

    @property
    def is_secure(self) -> bool:
        return self._loaded is not None and self._loaded.url.lower().startswith("https:")

    def has_cookies(self) -> bool:
        return bool(self.curl.getinfo(pycurl.INFO_COOKIELIST))

    def forget_cookies(self) -> None:
        self.curl.setopt(pycurl.COOKIELIST, "ALL")

    def load(self, request: Request, reuse: bool) -> None:
        """Sets only what differs from the last call, since each option costs time."""
        self._begin()
        self._head.clear()
        last, setopt = self._loaded, self.curl.setopt
        if reuse != self._reuse:
            self._reuse = reuse
            setopt(pycurl.FRESH_CONNECT, not reuse)
            setopt(pycurl.FORBID_REUSE, not reuse)
        if last is request:
            return
        if last is None or last.url != request.url:
            setopt(pycurl.URL, request.url.encode())
        if last is None or last.headers != request.headers:
            self._load_headers(_header_lines(request.headers + self._marks))
        if last is None or last.method != request.method:
            setopt(pycurl.CUSTOMREQUEST, request.method)
            setopt(pycurl.NOBODY, request.method == "HEAD")
        if request.body is not None or request.method in ("POST", "PUT", "PATCH"):
            setopt(pycurl.POSTFIELDS, request.body or b"")
        elif request.method != "HEAD":
            setopt(pycurl.HTTPGET, True)
        self._loaded = request

    def _load_headers(self, lines: list[bytes]) -> None:
        # As a plain header it would go beside the line's own cookies, and servers read only one.
        cookies = [each for each in lines if each.startswith(b"Cookie: ")]
        self.curl.setopt(pycurl.COOKIE, b"; ".join(each[8:] for each in cookies) or None)
        self.curl.setopt(pycurl.HTTPHEADER, [each for each in lines if each not in cookies])

    def response(self, code: int, message: str) -> Response:
        info, now = self.curl.getinfo, monotonic()
        response = Response(
            info(pycurl.RESPONSE_CODE),
            b"".join(self._body),
            (self.curl.getinfo_raw(pycurl.CONTENT_TYPE) or b"").decode("latin-1"),
            b"".join(self._head),
            sent=self._sent or now,
            received=now,
            seconds=now - (self._sent or now),
            reused=not self._connected,
        )
        if code:
            response.failure, response.cause = self._explain(code, message)
        elif response.status == 400 and (page := TLS_PAGE.search(response.body, 0, 200)):
            response.failure = Failure.UNREACHABLE
            response.cause = f"its gateway refused the connection: {page[1].decode()}"
            response.cause += f"; {REFUSED_CERTIFICATE}" * (b"certificate" in page[1])
        return response

    def _explain(self, code: int, message: str) -> tuple[Failure, str]:
        if alert := TLS_ALERT.search(message):
            reason = alert[0].partition(",")[0]
            return Failure.UNREACHABLE, f"TLS {reason}; {REFUSED_CERTIFICATE}"
        if not self._sent:
            if self._forbidden and not self._connected:
                return Failure.FORBIDDEN, f"the address {self._forbidden} is not admitted"
            return Failure.UNREACHABLE, message
        if self._size > self._max_bytes:
            return Failure.TOO_LARGE, f"the answer went on past {self._max_bytes:,} bytes"
        if code == pycurl.E_OPERATION_TIMEDOUT:
            what = "the answer did not end" if self._head else "no answer came"
            return Failure.TIMED_OUT, f"{what} within {self._timeout:g} s"
        if code in (pycurl.E_ABORTED_BY_CALLBACK, pycurl.E_GOT_NOTHING):
            return Failure.DROPPED, "the connection was dropped without an answer"
        return Failure.DROPPED, f"the connection was dropped: {message}"

    def _open_socket(self, _purpose: int, to: Any) -> socket.socket | int:
        """Checks the address that is really used, so a name cannot change after the check."""
        host, port = to.addr[:2]
        if not self._policy.admits(host, port):
            self._forbidden = host
            return pycurl.SOCKET_BAD
        self._connected |= not self._sent
        return socket.socket(to.family, to.socktype, to.protocol)

    def _before_sending(self, *_addresses: object) -> int:
        # libcurl silently repeats a call that died on a reused connection. The service may have
        # acted on the first, and would then be blamed for the double.
        if self._sent:
            return pycurl.PREREQFUNC_ABORT
        self._sent = monotonic()
        return pycurl.PREREQFUNC_OK

    def _write(self, chunk: bytes) -> int | None:
        self._size += len(chunk)
        if self._size > self._max_bytes:
            return 0
        self._body.append(chunk)
        return None


def _new_multi() -> pycurl.CurlMulti:
    multi = pycurl.CurlMulti()
    multi.setopt(pycurl.M_MAXCONNECTS, 256)
    return multi


def _tls_options(tls: Tls) -> dict[int, bytes]:
    options = {
        pycurl.SSLCERT_BLOB: tls.certificate,
        pycurl.SSLKEY_BLOB: tls.key,
        pycurl.CAINFO_BLOB: tls.ca,
    }
    return {option: pem for option, pem in options.items() if pem}


def _header_lines(headers: tuple[str, ...]) -> list[bytes]:
    for header in headers:
        if "\r" in header or "\n" in header or "\0" in header:
            raise ValueError(f"The header {header.partition(':')[0]!r} holds a line break.")
    # "Name:" tells libcurl to drop a header; "Name;" sends it empty.
    lines = [f"{each[:-2]};" if each.partition(": ")[2] == "" else each for each in headers]
    if not any(each.lower().startswith("content-type:") for each in headers):
        lines.append("Content-Type:")
    return [line.encode() for line in (*lines, NO_EXPECT)]


def fetch(
    request: Request,
    policy: AddressPolicy,
    timeout: float = 10,
    max_bytes: int = MAX_ANSWER_BYTES,
    tls: Tls | None = None,
    run_id: str = "",
) -> Response:
    """Makes one call and waits for it. In a run's process, it counts against the run's limits."""
    if pacer := process_pacer():
        pacer.wait_for_one(inf)
    client: Client[None] = Client(
        policy, timeout, max_bytes, tls, pacer.run_id if pacer else run_id
    )
    try:
        client.start(client.line(), request, None)
        while not (ended := client.finished(timeout)):
            pass
    finally:
        client.close()
    response = ended[0][1]
    if pacer:
        pacer.heed(response)
    return response
