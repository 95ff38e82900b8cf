"""The routes of a specification, which a service and a body's version have alike."""

from typing import Any

from django.http import FileResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from certification.outlines.keeping import messages_of
from frontend.api.resource import ZIP, Resource
from frontend.holders import Holder, admitted, archive_of, entry_of, warnings_for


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


class Holding(Resource):
    """Its rows hold a specification, whose files not all who see the row may read."""

    def holder(self, as_owner: bool = False) -> Holder:
        return admitted(self.request.user, self.get_object(), as_owner)


class SpecificationRoutes(Holding):
    @extend_schema(responses=OperationSerializer(many=True), parameters=[OpenApiParameter("q")])
    @action(detail=True)
    def operations(self, request: Request, pk: str) -> Response:
        """The specification's operations, or those that hold every word of `q`."""
        found = self.holder().specification.operations(request.query_params.get("q", ""))
        return self.paged(found, OperationSerializer)

    @extend_schema(responses=OutlineSerializer)
    @action(detail=True, url_path="operations/<int:number>")
    def operation(self, request: Request, pk: str, number: int) -> Response:
        """One operation with its request, answers and faults."""
        entry = entry_of(holder := self.holder(), "operations", number)
        messages = messages_of(holder.specification, entry)
        return Response(OutlineSerializer(entry | {"messages": messages}).data)

    @extend_schema(responses=WarningSerializer(many=True))
    @action(detail=True)
    def warnings(self, request: Request, pk: str) -> Response:
        """The specification's defects and departures from good practice."""
        return self.paged(warnings_for(request.user, self.holder()), WarningSerializer)

    @extend_schema(responses=ZIP)
    @action(detail=True)
    def files(self, request: Request, pk: str) -> FileResponse:
        """The specification as a zip, which `audition run` takes.

        Others than its owner get it without what is private.
        """
        return archive_of(request.user, self.holder())
