"""Answers a process's calls from mocks of its partners, which remember what they were told."""

from certification.engine.mock.behaviour import RightBehaviour
from certification.engine.mock.stand_in import Mock
from certification.engine.options import OptionError
from certification.engine.processes.partners import Partners
from portal.network.messages import Request, Response
from registry.descriptions.problems import SpecificationError


def headers_of(request: Request) -> dict[str, str]:
    return {name.lower(): value for name, value in request.header_pairs}


class Mocks:
    def __init__(self, partners: Partners) -> None:
        self._mocks = {}
        for link, partner in partners.given.items():
            if partner.is_mocked and (specification := partners.specification(link)):
                conduct = RightBehaviour(specification, partner.params, seed=0)
                try:
                    self._mocks[link] = Mock(specification, partner.params, behaviour=conduct)
                except OptionError as error:
                    raise SpecificationError.at(None, f"'{link}': {error}") from error

    def respond(self, link: str, request: Request) -> Response:
        reply = self._mocks[link].respond("POST", "/", headers_of(request), request.body or b"")
        return Response(reply.status, reply.body, dict(reply.headers).get("Content-Type", ""))
