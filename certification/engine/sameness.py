"""Notices an endpoint that gives one canned answer, whatever it is asked."""

from portal.network.messages import Request, Response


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
