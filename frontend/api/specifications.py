"""The routes of a service that concern its specification and its working values."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from certification.outlines.keeping import messages_of
from certification.runs.supplies import LONGEST_VALUES, supply_values
from frontend.api.resource import Resource
from frontend.views.common import archive_of, entry_of, warnings_for


class OperationSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    name = serializers.CharField()
    group = serializers.CharField()
    route = serializers.CharField(help_text="For REST, the method and path.")
    documentation = serializers.CharField()
    safe = serializers.BooleanField()
    faults = serializers.ListField(child=serializers.CharField())
    defect = serializers.CharField(help_text="Why it cannot be called, if so.")


class OutlineSerializer(OperationSerializer):
    messages = serializers.ListField(
        child=serializers.DictField(), help_text="Each has a role, label, shape and example."
    )


class WarningSerializer(serializers.Serializer[Any]):
    file = serializers.CharField()
    line = serializers.IntegerField(allow_null=True)
    rule = serializers.CharField()
    message = serializers.CharField()


class ValuesSerializer(serializers.Serializer[Any]):
    operation = serializers.CharField(max_length=2000)
    values = serializers.CharField(
        allow_blank=True,
        max_length=LONGEST_VALUES,
        help_text="Text: a JSON object of fields, or a whole request. Empty forgets the values.",
    )


class SpecificationRoutes(Resource):
    PUBLIC = ("operations", "operation", "warnings", "files")

    @extend_schema(responses=OperationSerializer(many=True), parameters=[OpenApiParameter("q")])
    @action(detail=True)
    def operations(self, request: Request, pk: str) -> Response:
        """The specification's operations, or those that hold every word of `q`."""
        found = self.get_object().specification.operations(request.query_params.get("q", ""))
        return self.paged(found, OperationSerializer)

    @extend_schema(responses=OutlineSerializer)
    @action(detail=True, url_path="operations/<int:number>")
    def operation(self, request: Request, pk: str, number: int) -> Response:
        """One operation with its request, answers and faults."""
        entry = entry_of(service := self.get_object(), "operations", number)
        messages = messages_of(service.specification, entry)
        return Response(OutlineSerializer(entry | {"messages": messages}).data)

    @extend_schema(responses=WarningSerializer(many=True))
    @action(detail=True)
    def warnings(self, request: Request, pk: str) -> Response:
        """The specification's defects and departures from good practice."""
        return self.paged(warnings_for(request.user, self.get_object()), WarningSerializer)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True)
    def files(self, request: Request, pk: str) -> FileResponse:
        """The specification as a zip, which `audition run` takes."""
        return archive_of(request.user, self.get_object())

    @extend_schema(responses=ValuesSerializer(many=True))
    @action(detail=True, permission_classes=[IsAuthenticated])
    def inputs(self, request: Request, pk: str) -> Response:
        """The provider's working values."""
        stored = self.get_object().inputs.items()
        rows = [{"operation": name, "values": text} for name, text in stored]
        return self.paged(rows, ValuesSerializer)

    @extend_schema(request=ValuesSerializer, responses={204: None})
    @inputs.mapping.post
    def supply(self, request: Request, pk: str) -> Response:
        """Checks one operation's working values against the schema, and keeps them for each run."""
        service, given = self.get_object(), ValuesSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        try:
            supply_values(service, {given.data["operation"]: given.data["values"]})
        except ValidationError as error:
            raise ValidationError({"values": error.messages}) from error
        return Response(status=204)
