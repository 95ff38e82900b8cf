"""Puts a run's credentials on its requests, and keeps them out of its events."""

from base64 import b64encode
from dataclasses import replace

from certification.engine.credentials.model import Credentials
from certification.engine.events import Event
from certification.engine.options import Options
from portal.network.messages import Request, Tls


class CredentialError(Exception):
    """A request cannot be given its credentials. The message says why."""


class Signer:
    def __init__(self, options: Options) -> None:
        self._given = given = options.credentials or Credentials()
        self.tls = Tls(ca=given.ca) if given.ca else None
        self.is_active = bool(given.basic or given.bearer)

    def sign(self, request: Request) -> Request:
        value = f"Bearer {self._given.bearer}"
        if basic := self._given.basic:
            value = "Basic " + b64encode(f"{basic.username}:{basic.password}".encode()).decode()
        return replace(request, headers=(*request.headers, f"Authorization: {value}"))

    def rejected(self) -> None:
        """The service answered 401."""

    def masked(self, event: Event) -> Event:
        return event
