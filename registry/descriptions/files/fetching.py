"""Fetches a live WSDL or OpenAPI document, with all that it imports."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import ceil
from time import monotonic
from typing import Any
from urllib.parse import parse_qs, quote, urldefrag, urlsplit

from portal.network.client import fetch
from portal.network.messages import Failure, Request, Response, Tls
from portal.network.policy import AddressPolicy, check_url, origin_of
from registry.descriptions.files import xml
from registry.descriptions.files.bundle import MAX_BYTES, Bundle, joined
from registry.descriptions.files.documents import read_documents
from registry.descriptions.files.provenance import RECORD, Provenance
from registry.descriptions.formats.xsd.nodes import XSD
from registry.descriptions.formats.xsd.standard import STANDARD
from registry.descriptions.problems import Place, SpecificationError

MAX_FETCHES = 500
MAX_SECONDS = 120
SECONDS_EACH = 30
MAX_REDIRECTS = 5
REDIRECTS = (301, 302, 303, 307, 308)
ACCEPT = "Accept: application/xml, text/xml, application/json, application/yaml, */*;q=0.5"
URL_MARKS = "%/:?#[]@!$&'()*+,;="
HTML = re.compile(
    rb"(?is)\W{0,64}(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html|head|body)\b"
)
WSDL_IMPORT = "{http://schemas.xmlsoap.org/wsdl/}import"
SCHEMA_LINKS = [xml.qualified(XSD, kind) for kind in ("import", "include", "redefine", "override")]

Authorise = Callable[[Request], Request]


class Unavailable(Exception):
    """One file cannot be had. The text says why."""


def bundle_from_url(
    url: str,
    policy: AddressPolicy,
    *,
    same_origin: bool = False,
    authorise: Authorise | None = None,
    tls: Tls | None = None,
) -> Bundle:
    """`Bundle(result.files.items())` reads the same later. `result.gaps` names what is lacking.

    With `same_origin`, no import or redirect leads away from the origin of `url`.
    `authorise` and `tls` are used for that origin alone.
    """
    try:
        check_url(url := urldefrag(url.strip()).url)
    except ValueError as error:
        raise SpecificationError.at(None, str(error)) from error
    return Fetcher(url, policy, same_origin, authorise, tls).bundle()


class Fetcher:
    def __init__(
        self,
        url: str,
        policy: AddressPolicy,
        same_origin: bool,
        authorise: Authorise | None,
        tls: Tls | None,
    ) -> None:
        self._url, self._policy, self._same_origin = url, policy, same_origin
        self._authorise, self._tls = authorise, tls
        self._files: dict[str, bytes] = {}
        self._fetches, self._room = 0, MAX_BYTES
        self._deadline = monotonic() + MAX_SECONDS

    def bundle(self) -> Bundle:
        try:
            root = self._get(self._url)
        except Unavailable as error:
            raise SpecificationError.at(Place(self._url), f"{error}.") from error
        record = Provenance(root, {self._url: root} if root != self._url else {}, {})
        waiting, seen = deque(_links(root, self._files[root])), {self._url, root}
        while waiting:
            if (url := waiting.popleft()) in seen:
                continue
            seen.add(url)
            try:
                name = self._get(url)
            except Unavailable as error:
                record.lacking[url] = str(error)
                continue
            if name != url:
                record.moved[url] = name
            waiting += _links(name, self._files[name])
        return Bundle([*self._files.items(), (RECORD, record.written())])

    def _get(self, url: str) -> str:
        """Gives the address at which the file was found, from which its own imports start."""
        for _ in range(MAX_REDIRECTS + 1):
            if url in self._files:
                return url
            response = self._call(url)
            if response.status not in REDIRECTS or not (target := response.header("Location")):
                self._files[url] = _document(response)
                return url
            try:
                url = self._without_keys(joined(url, target))
                self._admit(url)
            except (ValueError, Unavailable) as error:
                where = target.partition("?")[0]  # the query may echo a key
                raise Unavailable(f"it redirects to {where}, but {error}") from error
        raise Unavailable(f"it redirects more than {MAX_REDIRECTS} times")

    def _without_keys(self, url: str) -> str:
        """A redirect may repeat an API key in its query, and must not make it part of a name."""
        base, _, query = url.partition("?")
        if not (self._authorise and query):
            return url
        keys = parse_qs(
            urlsplit(self._authorise(Request("GET", self._url.split("?")[0])).url).query
        )
        kept = [pair for pair in query.split("&") if keys.keys().isdisjoint(parse_qs(pair))]
        return f"{base}?{'&'.join(kept)}" if kept else base

    def _admit(self, url: str) -> None:
        try:
            check_url(quote(url, URL_MARKS))
        except ValueError as error:
            raise Unavailable("that is no plain http:// or https:// address") from error
        scheme, host, port = own = origin_of(self._url)
        upgraded = ("https", host, 443) if (scheme, port) == ("http", 80) else own
        if self._same_origin and origin_of(url) not in (own, upgraded):
            raise Unavailable(f"only {scheme}://{urlsplit(self._url).netloc} is asked for files")

    def _call(self, url: str) -> Response:
        self._admit(url)
        self._fetches += 1
        self._check_limits()
        request, tls = Request("GET", quote(url, URL_MARKS), (ACCEPT,)), None
        if origin_of(url) == origin_of(self._url):
            request, tls = self._authorise(request) if self._authorise else request, self._tls
        seconds = min(SECONDS_EACH, ceil(self._deadline - monotonic()))
        response = fetch(request, self._policy, seconds, self._room, tls)
        self._room -= MAX_BYTES + 1 if response.failure is Failure.TOO_LARGE else len(response.body)
        self._check_limits()
        return response

    def _check_limits(self) -> None:
        limits = {
            f"{MAX_FETCHES:,} requests": self._fetches > MAX_FETCHES,
            f"{MAX_BYTES >> 20} MB": self._room < 0,
            f"{MAX_SECONDS:g} s": monotonic() >= self._deadline,
        }
        for limit in filter(limits.get, limits):
            message = f"fetching this and its imports takes more than the limit of {limit}."
            raise SpecificationError.at(Place(self._url), f"{message} Give the files instead.")


def _document(response: Response) -> bytes:
    if response.failure:
        raise Unavailable(f"it cannot be fetched: {response.cause.rstrip('.')}")
    if response.status in (401, 403):
        raise Unavailable(f"it needs credentials (status {response.status})")
    if response.status != 200:
        raise Unavailable(f"the server answered with status {response.status}, not a document")
    if not response.body.strip():
        raise Unavailable("the server's answer is empty")
    if HTML.match(response.body, 0, 4096):
        raise Unavailable(
            "it is a web page, not the document itself, whose address often ends in ?wsdl or "
            "/openapi.json"
        )
    return response.body


def _links(name: str, content: bytes) -> Iterator[str]:
    for location in _locations(name, content):
        with suppress(ValueError):
            if urlsplit(url := joined(name, location)).hostname != "json-schema.org":
                yield url


def _locations(name: str, content: bytes) -> list[str]:
    """None from a file that cannot be parsed, which its reader will report."""
    with suppress(SpecificationError):
        root = xml.parse(name, content)
        return [
            link.get("location" if link.tag == WSDL_IMPORT else "schemaLocation", "")
            for link in root.iter(WSDL_IMPORT, *SCHEMA_LINKS)
            if link.get("namespace") not in STANDARD
        ]
    with suppress(SpecificationError):
        references = _references(read_documents(name, content))
        return list(dict.fromkeys(each.partition("#")[0] for each in references))
    return []


def _references(node: Any) -> Iterator[str]:
    if isinstance(node, list):
        for item in node:
            yield from _references(item)
    elif isinstance(node, dict):
        if isinstance(node.get("$ref"), str):
            yield node["$ref"]
        if "propertyName" in node and isinstance(mapping := node.get("mapping"), dict):
            # A discriminator names a schema of this document, or refers to a file.
            yield from (t for t in map(str, mapping.values()) if re.search(r"/|\.(json|ya?ml)", t))
        yield from _references(list(node.values()))
