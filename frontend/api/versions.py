"""A body's versions: their specifications, their life, and who implements them."""

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from certification.conformance import survey
from frontend.api.mocks import MockRoutes
from frontend.api.protocols import ProtocolRoutes
from frontend.api.requirements import RequirementRoutes
from frontend.api.resource import SIGNED_IN, validated
from frontend.api.specifications import SpecificationRoutes
from frontend.api.standard_serializers import (
    ChangeSerializer,
    DraftSerializer,
    FailureSerializer,
    ImplementerSerializer,
    NoticeSerializer,
    PublicationSerializer,
    VersionSerializer,
)
from frontend.views.versions import csv_of
from portal.accounts.models import Scope
from registry.services.listing import search
from registry.specifications.derived import changes_between
from registry.standards import catalogue, publishing
from registry.standards.models import Version


@extend_schema_view(list=extend_schema(parameters=[OpenApiParameter("q")]))
class Versions(SpecificationRoutes, ProtocolRoutes, RequirementRoutes, MockRoutes):
    """The versions that a service can claim. `q` searches."""

    serializer_class = VersionSerializer
    scope = Scope.STANDARDS
    summaries = {"retrieve": "One version of a standard, with its profiles and parameters."}

    def get_queryset(self) -> QuerySet[Version]:
        if self.action == "list":
            standards = search(catalogue.catalogued(), self.request.query_params.get("q", ""))
            return catalogue.claimable().filter(standard__in=standards)
        is_survey = self.action in ("implementers", "spreadsheet", "failures")
        if is_survey or self.request.method not in SAFE_METHODS:
            return catalogue.versions_of(self.request.user)
        return catalogue.versions_visible_to(self.request.user)

    @extend_schema(request=DraftSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Gives a draft another number or other files."""
        version = self.get_object()
        given = validated(DraftSerializer, request, version)
        return self.shown(publishing.redraft(version, given["reading"], given.get("number", "")))

    def destroy(self, request: Request, pk: str) -> Response:
        """Discards a draft."""
        publishing.discard(self.get_object())
        return Response(status=204)

    @extend_schema(request=PublicationSerializer)
    @action(detail=True, methods=["post"])
    def publish(self, request: Request, pk: str) -> Response:
        """Makes a draft public. Its number and files never change again."""
        version, given = self.get_object(), validated(PublicationSerializer, request)
        return self.shown(publishing.publish(self.user, version, given.get("digest", "")))

    @extend_schema(request=NoticeSerializer)
    @action(detail=True, methods=["post"])
    def deprecate(self, request: Request, pk: str) -> Response:
        """Closes the version to new claims. Certificates stay valid, and can be renewed."""
        version, given = self.get_object(), validated(NoticeSerializer, request)
        return self.shown(publishing.deprecate(self.user, version, given["notice"]))

    @extend_schema(request=NoticeSerializer)
    @action(detail=True, methods=["post"])
    def withdraw(self, request: Request, pk: str) -> Response:
        """Withdraws the version for good: revokes every certificate for it, and stops its runs."""
        version, given = self.get_object(), validated(NoticeSerializer, request)
        return self.shown(publishing.withdraw(self.user, version, given["notice"]))

    @extend_schema(
        responses=ChangeSerializer(many=True),
        parameters=[OpenApiParameter("since", OpenApiTypes.UUID, required=True)],
    )
    @action(detail=True)
    def changes(self, request: Request, pk: str) -> Response:
        """What has changed `since` another version, with the breaking changes marked."""
        new = self.get_object()
        if not (since := request.query_params.get("since")):
            raise serializers.ValidationError({"since": ["Give the id of the version to compare."]})
        old = get_object_or_404(self.get_queryset(), id=since)
        return self.paged(changes_between(old.specification, new.specification), ChangeSerializer)

    @extend_schema(responses=ImplementerSerializer(many=True))
    @action(detail=True, permission_classes=SIGNED_IN)
    def implementers(self, request: Request, pk: str) -> Response:
        """Each service that asked for certification, with its latest outcome by requirement."""
        version = self.get_object()
        attempts = self.paginate_queryset(survey.latest_attempts(version)) or ()
        rows = ImplementerSerializer(survey.implementers(version, attempts), many=True)
        return self.get_paginated_response(rows.data)

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY})
    @action(detail=True, url_path="implementers/as/csv", permission_classes=SIGNED_IN)
    def spreadsheet(self, request: Request, pk: str) -> FileResponse:
        """All the implementers as CSV, with a column for each requirement."""
        return csv_of(self.get_object())

    @extend_schema(responses=FailureSerializer(many=True))
    @action(detail=True, permission_classes=SIGNED_IN)
    def failures(self, request: Request, pk: str) -> Response:
        """The requirements that services have failed, the most failed first."""
        return self.paged(survey.failures(self.get_object()), FailureSerializer)
