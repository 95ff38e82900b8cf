"""The routes of a specification's requirements, profiles and single files."""

from typing import Any

from django.core.exceptions import ValidationError
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from frontend.api.protocols import RevisionSerializer
from frontend.api.resource import SIGNED_IN, validated
from frontend.api.specifications import Holding
from frontend.holders import revise
from registry.specifications import revising
from registry.specifications.requirements import with_lists


def _names(help_text: str, **options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), help_text=help_text, **options)


class RequirementSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    level = serializers.ChoiceField(["must", "should"], default="must")
    text = serializers.CharField(max_length=4000)
    operations = _names("Those that it asks a service to offer.", required=False)
    listed = serializers.BooleanField(read_only=True, help_text="False if only a test names it.")
    transitions = _names("Those that check it.", read_only=True)
    cases = _names("Those that check it.", read_only=True)


class ProfileSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    description = serializers.CharField(required=False, allow_blank=True, max_length=1000)
    requirements = _names("Their ids.")
    operations = _names("Those that a run of it calls.", read_only=True)


class ListsSerializer(serializers.Serializer[Any]):
    requirements = RequirementSerializer(many=True, required=False)
    profiles = ProfileSerializer(many=True, required=False)


class SourceSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    size = serializers.IntegerField(help_text="In bytes.")


class TextsSerializer(RevisionSerializer):
    texts = serializers.DictField(
        child=serializers.CharField(
            allow_null=True, trim_whitespace=False, max_length=revising.LONGEST_TEXT
        ),
        help_text="By file name: the new text, or null to remove the file.",
    )


class RequirementRoutes(Holding):
    @extend_schema(
        responses=RequirementSerializer(many=True),
        parameters=[OpenApiParameter("profile"), OpenApiParameter("untested", bool)],
    )
    @action(detail=True)
    def requirements(self, request: Request, pk: str) -> Response:
        """The requirements with their tests: all, a profile's, or those that have none."""
        specification, asked = self.holder().specification, request.query_params
        found = specification.requirements(asked.get("profile", ""))
        rows = specification.untested() if asked.get("untested") == "true" else found
        return self.paged(rows, RequirementSerializer)

    @extend_schema(request=ListsSerializer)
    @requirements.mapping.patch
    def restate(self, request: Request, pk: str) -> Response:
        """Replaces the list of requirements, of profiles, or both, in audition.yaml."""
        holder, lists = self.holder(as_owner=True), validated(ListsSerializer, request)
        if not lists:
            raise ValidationError("Give 'requirements', 'profiles' or both.")
        return self.shown(revise(holder, with_lists(holder.specification, lists), {}))

    @extend_schema(responses=ProfileSerializer(many=True))
    @action(detail=True)
    def profiles(self, request: Request, pk: str) -> Response:
        """The groups of requirements that a service may claim instead of the whole."""
        return self.paged(self.holder().specification.summary["profiles"], ProfileSerializer)

    @extend_schema(responses=SourceSerializer(many=True))
    @action(detail=True, permission_classes=SIGNED_IN)
    def sources(self, request: Request, pk: str) -> Response:
        """The names and sizes of the specification's files. For its owner."""
        return self.paged(self.holder(as_owner=True).specification.sizes(), SourceSerializer)

    @extend_schema(request=TextsSerializer)
    @sources.mapping.patch
    def rewrite(self, request: Request, pk: str) -> Response:
        """Adds, replaces and removes single files."""
        holder, given = self.holder(as_owner=True), validated(TextsSerializer, request)
        reading = revising.with_files(holder.specification, given["texts"])
        return self.shown(revise(holder, reading, given.get("params", {})))
