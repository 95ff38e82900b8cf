"""Notices an endpoint that gives one canned answer, whatever it is asked."""

from urllib.parse import urlsplit

from portal.network.messages import Request, Response

NOWHERE = "no-such-operation"


def stray_request(endpoint: str) -> Request:
    """Harmless, and no real service answers it as it does its operations."""
    parts = urlsplit(endpoint)
    return Request("GET", parts._replace(path=f"{parts.path.rstrip('/')}/{NOWHERE}").geturl())


class Sameness:
    def __init__(self) -> None:
        self._first: tuple[Request, Response] | None = None
        self._requests_vary = False
        self.answers_vary = False

    def note(self, request: Request, response: Response) -> None:
        self._first = self._first or (request, response)
        asked, answered = self._first
        self._requests_vary |= request != asked
        self.answers_vary |= (response.status, response.body) != (answered.status, answered.body)

    @property
    def is_canned(self) -> bool:
        return self._requests_vary and not self.answers_vary
