"""The routes of a service's working values."""

from typing import Any

from django.core.exceptions import ValidationError
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from certification.runs.supplies import LONGEST_VALUES, supply_values
from frontend.api.resource import Resource, validated


class ValuesSerializer(serializers.Serializer[Any]):
    operation = serializers.CharField(max_length=2000)
    values = serializers.CharField(
        allow_blank=True,
        max_length=LONGEST_VALUES,
        help_text="Text: a JSON object of fields, or a whole request. Empty forgets the values.",
    )


class ValueRoutes(Resource):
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
        service, given = self.get_object(), validated(ValuesSerializer, request)
        try:
            supply_values(service, {given["operation"]: given["values"]})
        except ValidationError as error:
            raise ValidationError({"values": error.messages}) from error
        return Response(status=204)
