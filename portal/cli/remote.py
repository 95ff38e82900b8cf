"""A portal's API, as the commands call it."""

import argparse
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from urllib3 import encode_multipart_formdata

from portal.cli.sources import from_shared_folder
from portal.cli.status import Status, UsageError
from portal.network.client import fetch
from portal.network.messages import Request, Response
from portal.network.policy import ANYWHERE, check_url
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_parts
from registry.descriptions.wording import printable

SECONDS = 120  # the portal reads an upload before it answers
MOST_BYTES = 128 << 20


class Refused(UsageError):
    """The portal answered, and would not do it."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Away(UsageError):
    """No usable answer came, and a later try may find the portal back."""

    exit_status = Status.INCONCLUSIVE


def add_portal_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--portal", metavar="URL", help="the portal's address; default: $AUDITION_PORTAL")
    add("--token", metavar="TOKEN", help="an API token; better set in $AUDITION_TOKEN")


def portal_of(arguments: argparse.Namespace) -> "Portal":
    url = (arguments.portal or os.environ.get("AUDITION_PORTAL", "")).strip()
    token = (arguments.token or os.environ.get("AUDITION_TOKEN", "")).strip()
    if not url:
        raise UsageError("Name the portal with --portal URL, or in AUDITION_PORTAL.")
    if not (token and token.isascii() and token.isprintable()):
        raise UsageError("Set AUDITION_TOKEN to an API token. Make one on your account's page.")
    return Portal(url.rstrip("/").removesuffix("/api/v1"), token)


def files_at(paths: Sequence[Path]) -> list[tuple[str, bytes]]:
    """With all that they import, named from the folder that they share."""
    bundle = Bundle.from_paths(paths)
    read_parts(bundle)  # follows the imports, and finds faults before anything is sent
    return list(from_shared_folder(bundle.files).items())


@dataclass(frozen=True)
class Portal:
    """A `path` is relative to /api/v1/. Each call gives the JSON answer, or raises `UsageError`."""

    url: str
    token: str = field(default="", repr=False)

    def get(self, path: str) -> Any:
        return self._call("GET", path)

    def each(self, path: str) -> Iterator[Any]:
        """Every row of a paged list. The token never follows an address in an answer."""
        for number in count(1):
            page = self.get(f"{path}{'&' if '?' in path else '?'}page={number}")
            yield from page["results"]
            if not page["next"]:
                return

    def send(self, path: str, data: Mapping[str, Any] | None = None, method: str = "POST") -> Any:
        return self._call(method, path, json.dumps(data or {}).encode(), "application/json")

    def upload(
        self,
        path: str,
        data: Mapping[str, Any],
        files: Sequence[tuple[str, bytes]],
        method: str = "POST",
    ) -> Any:
        """As a form with `files` and their `paths`. A value that is no text goes as JSON."""
        fields: list[Any] = [
            (name, value if isinstance(value, str) else json.dumps(value))
            for name, value in data.items()
        ]
        for name, content in files:
            fields += [("files", ("file", content)), ("paths", name)]
        return self._call(method, path, *encode_multipart_formdata(fields))

    def _call(self, method: str, path: str, body: bytes | None = None, kind: str = "") -> Any:
        headers = ["Accept: application/json"]
        headers += [f"Authorization: Bearer {self.token}"] if self.token else []
        headers += [f"Content-Type: {kind}"] if kind else []
        return json_at(Request(method, f"{self.url}/api/v1/{path}", tuple(headers), body))


def json_at(request: Request) -> Any:
    response = answer_to(request)
    try:
        return json.loads(response.body or b"null")
    except (ValueError, RecursionError) as error:
        message = f"{request.url} did not answer with JSON. Is that the portal's address?"
        raise UsageError(message) from error


def answer_to(request: Request) -> Response:
    """Only a successful one. The user named the address, so it may be a private one."""
    try:
        check_url(request.url)
    except ValueError as error:
        raise UsageError(str(error)) from error
    response = fetch(request, ANYWHERE, SECONDS, MOST_BYTES)
    if response.failure:
        raise Away(f"{request.url} could not be reached: {response.cause}.")
    if response.status >= 500 or response.status == 429:
        raise Away(f"{request.url} answered with status {response.status}. Try again later.")
    if not 200 <= response.status < 300:
        raise Refused(response.status, _complaint(request, response))
    return response


def _complaint(request: Request, response: Response) -> str:
    if location := response.header("Location"):
        return f"{request.url} has moved to {printable(location)}. Use the new address."
    try:
        lines = list(_lines(json.loads(response.body)))
    except (ValueError, RecursionError):
        lines = []
    if response.status == 404 or not lines:
        return f"{request.url} answered with status {response.status}. Check the address."
    return "\n".join(map(printable, lines))


def _lines(errors: Any, name: str = "") -> Iterator[str]:
    if isinstance(errors, dict):
        for key, each in errors.items():
            yield from _lines(each, "" if key in ("detail", "non_field_errors") else f"{key}: ")
    elif isinstance(errors, list):
        for each in errors:
            yield from _lines(each, name)
    else:
        yield f"{name}{errors}"
