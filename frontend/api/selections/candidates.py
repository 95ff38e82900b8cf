"""The routes of one service in one search."""

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from certification.selections import adapters, standing, testing
from certification.selections.access import candidates_of
from certification.selections.models import Candidate
from frontend.api.contracts.shapes import ContractSuppliesSerializer
from frontend.api.resource import FILE, SIGNED_IN, Resource, validated
from frontend.api.selections import shapes
from frontend.downloads import download
from portal.accounts.models import Scope


class Candidates(Resource):
    permission_classes = SIGNED_IN
    scope = Scope.SERVICES
    serializer_class = shapes.CandidateSerializer
    queryset = Candidate.objects.none()

    def get_queryset(self) -> QuerySet[Candidate]:
        return candidates_of(self.request.user)

    @extend_schema(responses=shapes.RankedSerializer(many=True))
    def list(self, request: Request) -> Response:
        """The candidates of all your searches."""
        page = self.paginate_queryset(self.get_queryset()) or []
        found = standing.standings(self.user.organisation, page)
        return self.get_paginated_response([shapes.RankedSerializer(each).data for each in found])

    def retrieve(self, request: Request, pk: str) -> Response:
        """One candidate, with its explained matches, its table of wrappers and its test cases."""
        return self._as_it_stands()

    @extend_schema(request=shapes.CandidateTestSerializer, responses={202: serializer_class})
    @action(detail=True, methods=["post"])
    def test(self, request: Request, pk: str) -> Response:
        """Settles its conflicts by behaviour. For a component, takes it through the four steps."""
        candidate = self.get_object()
        testing.queue(candidate, self.user, **validated(shapes.CandidateTestSerializer, request))
        return self._as_it_stands(202)

    @extend_schema(request=ContractSuppliesSerializer)
    @action(detail=True, methods=["put"])
    def credentials(self, request: Request, pk: str) -> Response:
        """Sets your own credentials for its tests and its adapter. They are never given back."""
        testing.supply(self.get_object(), **validated(ContractSuppliesSerializer, request))
        return self._as_it_stands()

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def adapter(self, request: Request, pk: str) -> Response:
        """Serves the required interface at a new address. Whoever has that can call it."""
        adapters.serve(self.get_object(), self.user)
        return self._as_it_stands()

    @extend_schema(responses={204: None})
    @adapter.mapping.delete
    def withdraw(self, request: Request, pk: str) -> Response:
        """Stops serving the adapter."""
        adapters.withdraw(self.get_object(), self.user)
        return Response(status=204)

    @extend_schema(responses=FILE)
    @action(detail=True)
    def client(self, request: Request, pk: str) -> FileResponse:
        """The winning wrapper as a typed Python client."""
        return download(adapters.client(self.get_object(), self.user), "client.py")

    @extend_schema(responses=FILE)
    @action(detail=True, url_path="reduced-suite")
    def suite(self, request: Request, pk: str) -> FileResponse:
        """The examples of the conflictive operations, as a suite."""
        return download(adapters.reduced_suite(self.get_object()), "reduced.suite.yaml")

    def _as_it_stands(self, status: int = 200) -> Response:
        [stands] = standing.standings(self.user.organisation, [self.get_object()])
        return Response(self.get_serializer(stands).data, status)
