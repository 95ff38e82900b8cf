"""The routes of searches, and the look-up of the best service."""

from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.decorators import action
from rest_framework.exceptions import APIException
from rest_framework.request import Request
from rest_framework.response import Response

from certification.selections import adapters, searching, standing
from certification.selections.access import searches_of
from certification.selections.models import Search
from frontend.api.resource import FILE, SIGNED_IN, Resource, validated
from frontend.api.selections import shapes
from frontend.downloads import download
from portal.accounts.models import Scope


class NoneUp(APIException):
    status_code = 409
    default_detail = standing.NONE_UP


BEST = {
    200: shapes.CandidateSerializer,
    NoneUp.status_code: OpenApiResponse(OpenApiTypes.OBJECT, standing.NONE_UP),
}


def best_of(search: Search, request: Request) -> Response:
    if not (found := standing.best(search)):
        raise NoneUp
    [stands] = standing.standings(search.organisation, [found])
    return Response(shapes.CandidateSerializer(stands, context={"request": request}).data)


class Searches(Resource):
    """Your searches for a required interface. Each component of an application has one too."""

    permission_classes = SIGNED_IN
    scope = Scope.SERVICES
    serializer_class = shapes.SearchSerializer
    queryset = Search.objects.none()
    summaries = {"retrieve": "One search, with its operations and the gaps in its examples."}

    def get_queryset(self) -> QuerySet[Search]:
        return searches_of(self.request.user)

    @extend_schema(request=shapes.NewSearchSerializer, responses={201: shapes.SearchSerializer})
    def create(self, request: Request) -> Response:
        """Starts a search, and ranks the listed services at once. Tests of them follow as runs."""
        given = validated(shapes.NewSearchSerializer, request)
        if not (required := given.pop("reading")):
            raise ValidationError({"files": "Give the required interface as files or as a url."})
        test = given.pop("test")
        return self.shown(
            searching.start(self.user, required, searching.Wishes(**given), test), 201
        )

    @extend_schema(request=shapes.WishesSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Changes the examples or the pattern. Earlier results are forgotten."""
        search = self.get_object()
        given = validated(shapes.WishesSerializer, request)
        test = given.pop("test")
        searching.change(search, self.user, replace(searching.wishes_of(search), **given), test)
        return self.shown(search)

    def destroy(self, request: Request, pk: str) -> Response:
        """Deletes the search."""
        searching.delete(self.get_object())
        return Response(status=204)

    @extend_schema(request=None, responses={202: shapes.SearchSerializer})
    @action(detail=True, methods=["post"])
    def repeat(self, request: Request, pk: str) -> Response:
        """Searches the registry again, and tests the matches that have no result."""
        searching.repeat(search := self.get_object(), self.user)
        return self.shown(search, 202)

    @extend_schema(responses=shapes.RankedSerializer(many=True))
    @action(detail=True)
    def candidates(self, request: Request, pk: str) -> Response:
        """The suitable services, the best first, and then why each other one is not."""
        found: Any = standing.standings_in(self.get_object())
        return self.paged(found, shapes.RankedSerializer)

    @extend_schema(responses=BEST)
    @action(detail=True)
    def best(self, request: Request, pk: str) -> Response:
        """The best suitable service that is up now. 409 if there is none."""
        return best_of(self.get_object(), request)

    @extend_schema(responses=FILE)
    @action(detail=True, url_path="exhaustive-suite")
    def suite(self, request: Request, pk: str) -> FileResponse:
        """All the examples of the search, as a suite."""
        return download(adapters.exhaustive_suite(self.get_object()), "exhaustive.suite.yaml")
