"""The routes of applications."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from certification.selections import applications
from certification.selections.access import applications_of
from certification.selections.models import Application
from frontend.api.resource import FILE, SIGNED_IN, Resource, validated
from frontend.api.selections import shapes
from frontend.api.selections.searches import BEST, best_of
from frontend.downloads import download
from portal.accounts.models import Scope
from registry.specifications.reading import Files
from registry.specifications.uploads import contents_of

Detail = shapes.ApplicationDetailSerializer


class Applications(Resource):
    """Your applications."""

    permission_classes = SIGNED_IN
    scope = Scope.SERVICES
    queryset = Application.objects.none()
    summaries = {"retrieve": "One application, with each component's state and search."}

    def get_queryset(self) -> QuerySet[Application]:
        return applications_of(self.request.user)

    def get_serializer_class(self) -> Any:
        return shapes.ApplicationBriefSerializer if self.action == "list" else Detail

    @extend_schema(request=shapes.ApplicationFilesSerializer, responses={201: Detail})
    def create(self, request: Request) -> Response:
        """Uploads an application."""
        return self.shown(applications.upload(self.user, _files(request)), 201)

    @extend_schema(request=shapes.ApplicationFilesSerializer)
    def update(self, request: Request, pk: str) -> Response:
        """Replaces its files. Each component's candidates are tested again."""
        return self.shown(applications.replace_files(self.get_object(), _files(request)))

    def destroy(self, request: Request, pk: str) -> Response:
        """Deletes the application."""
        applications.delete(self.get_object())
        return Response(status=204)

    @extend_schema(request=None, responses={202: Detail})
    @action(detail=True, methods=["post"])
    def search(self, request: Request, pk: str) -> Response:
        """Searches the registry for each component, and starts the four steps."""
        applications.search_for_all(application := self.get_object(), self.user)
        return self.shown(application, 202)

    @extend_schema(parameters=[OpenApiParameter("component", required=True)], responses=BEST)
    @action(detail=True)
    def best(self, request: Request, pk: str) -> Response:
        """The component's best suitable service that is up now. 409 if there is none."""
        components, name = self.get_object().searches, request.query_params.get("component", "")
        return best_of(get_object_or_404(components, name=name.replace("\0", "")), request)

    @extend_schema(responses=FILE)
    @action(detail=True)
    def drawing(self, request: Request, pk: str) -> FileResponse:
        """The graph as SVG, with each component's state."""
        application = self.get_object()
        svg = applications.drawing_of(application, applications.components_of(application))
        return download(svg, "application.svg")


def _files(request: Request) -> Files:
    given = validated(shapes.ApplicationFilesSerializer, request)
    return contents_of(given["files"], given["paths"])
