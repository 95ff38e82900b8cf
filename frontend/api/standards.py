"""The catalogue of standards, and a body's own."""

from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from frontend.api.resource import Resource, validated
from frontend.api.standard_serializers import (
    AuthoritySerializer,
    NewDraftSerializer,
    StandardSerializer,
    TermsSerializer,
    VersionSerializer,
)
from portal.accounts.models import Scope
from registry.services.listing import search
from registry.standards import catalogue, publishing
from registry.standards.models import Standard


@extend_schema_view(
    list=extend_schema(
        parameters=[OpenApiParameter("q"), OpenApiParameter("mine", bool)],
    )
)
class Standards(Resource):
    """The catalogue, or with `mine=true` your own standards with their drafts. `q` searches."""

    serializer_class = StandardSerializer
    scope = Scope.STANDARDS
    summaries = {"retrieve": "One standard, with its certifiers and versions."}

    def get_queryset(self) -> QuerySet[Standard]:
        user, asked = self.request.user, self.request.query_params
        if self.request.method not in SAFE_METHODS or asked.get("mine") == "true":
            found = catalogue.standards_of(user)
        else:
            is_list = self.action == "list"
            found = catalogue.catalogued() if is_list else catalogue.standards_visible_to(user)
        found = search(found, asked.get("q", "")) if self.action == "list" else found
        return catalogue.with_versions(found, user).prefetch_related("certifiers")

    @extend_schema(request=TermsSerializer)
    def create(self, request: Request) -> Response:
        """Starts a standard. It is private until a version of it is published."""
        if not self.user.organisation.is_body:
            raise PermissionDenied(publishing.NO_BODY)
        terms = publishing.Terms(**validated(TermsSerializer, request))
        return self.shown(publishing.found_standard(self.user, terms), 201)

    @extend_schema(request=TermsSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Changes the description, the certifiers, or the choice of review."""
        standard = self.get_object()
        given = validated(TermsSerializer, request, standard)
        terms = replace(publishing.terms_of(standard), **given)
        return self.shown(publishing.set_terms(self.user, standard, terms))

    def destroy(self, request: Request, pk: str) -> Response:
        """Deletes a standard of which no version was ever published."""
        publishing.abandon(self.user, self.get_object())
        return Response(status=204)

    @extend_schema(responses=AuthoritySerializer(many=True))
    @action(detail=False)
    def certifiers(self, request: Request) -> Response:
        """The organisations that a body may name as its certifiers."""
        return self.paged(catalogue.certifiers(), AuthoritySerializer)

    @extend_schema(responses=VersionSerializer(many=True))
    @action(detail=True)
    def versions(self, request: Request, pk: str) -> Response:
        """The standard's versions, the newest first. Only the body sees drafts."""
        found = catalogue.versions_visible_to(request.user).filter(standard=self.get_object())
        return self.paged(found, VersionSerializer)

    @extend_schema(
        request={MultiPartParser.media_type: NewDraftSerializer}, responses={201: VersionSerializer}
    )
    @versions.mapping.post
    def draft(self, request: Request, pk: str) -> Response:
        """Drafts a version from files, or as a copy of another."""
        standard, given = self.get_object(), validated(NewDraftSerializer, request)
        source = given["reading"] or standard.versions.filter(id=given.get("copy_of")).first()
        if not source:
            raise ValidationError(
                {"files": "Give files, a url, or one of its versions as copy_of."}
            )
        version = publishing.draft_version(standard, source, given.get("number", ""))
        return Response(VersionSerializer(version).data, 201)
