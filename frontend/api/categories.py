"""The directory's categories, and each service's."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from frontend.api.resource import validated
from portal.accounts.models import Scope
from registry.services.listing import owned_by, visible_to
from registry.services.models import Service
from registry.uddi.categories import categories_of, set_categories
from registry.uddi.directory import TECHNOLOGIES, categories
from registry.uddi.models import Category

FILTER_PARAMETERS = [
    OpenApiParameter("technology", enum=list(TECHNOLOGIES)),
    OpenApiParameter("standard", description="The id or name of a body's specification."),
    OpenApiParameter("category"),
    OpenApiParameter("provider", description="An organisation's id or name."),
]


class CategorySerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="title")
    services = serializers.IntegerField()


class ServiceCategoriesSerializer(serializers.Serializer[Any]):
    categories = serializers.ListField(child=serializers.CharField())


class Categories(mixins.ListModelMixin, GenericViewSet[Any]):
    """The categories of listed services, the commonest first."""

    queryset = Category.objects.none()
    serializer_class = CategorySerializer

    def list(self, request: Request, *arguments: Any, **options: Any) -> Response:
        page = self.paginate_queryset(categories())
        return self.get_paginated_response(CategorySerializer(page, many=True).data)


class ServiceCategories(GenericViewSet[Service]):
    serializer_class = ServiceCategoriesSerializer
    lookup_value_converter = "uuid"
    scope = Scope.SERVICES

    def get_queryset(self) -> QuerySet[Service]:
        return (visible_to if self.request.method in SAFE_METHODS else owned_by)(self.request.user)

    @action(detail=True)
    def categories(self, request: Request, pk: str) -> Response:
        """The values in the service's UDDI category bag."""
        return Response({"categories": categories_of(self.get_object())})

    @categories.mapping.put
    def replace_categories(self, request: Request, pk: str) -> Response:
        """Replaces the service's categories. That needs no new audition."""
        service = self.get_object()
        set_categories(service, validated(ServiceCategoriesSerializer, request)["categories"])
        return Response({"categories": categories_of(service)})
