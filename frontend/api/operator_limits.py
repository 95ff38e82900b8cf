"""The limits that the operator sets."""

from typing import Any, cast

from django.db.models import QuerySet
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from certification.limits import setting, usage
from certification.limits.models import Defaults, HostLimit, Plan
from frontend.api.access import OPERATOR
from frontend.api.resource import Resource, validated
from frontend.forms.limits import DefaultsForm, HostForm, PlanForm
from portal.accounts.capacities import all_organisations
from portal.accounts.models import Organisation, Scope, User


class DefaultLimitsSerializer(serializers.ModelSerializer[Defaults]):
    class Meta:
        model = Defaults
        fields = DefaultsForm.Meta.fields


class PlanSerializer(serializers.ModelSerializer[Plan]):
    class Meta:
        model = Plan
        fields = ["id", *PlanForm.Meta.fields]


class HostLimitSerializer(serializers.ModelSerializer[HostLimit]):
    class Meta:
        model = HostLimit
        fields = ["id", *HostForm.Meta.fields]


class EnrolmentSerializer(serializers.Serializer[Organisation]):
    id = serializers.UUIDField(read_only=True)
    name = serializers.CharField(read_only=True)
    today = serializers.IntegerField(read_only=True, help_text="Calls since midnight UTC.")
    plan = serializers.PrimaryKeyRelatedField(
        source="enrolment.plan",
        queryset=Plan.objects.all(),
        allow_null=True,
        pk_field=serializers.UUIDField(),
    )


class OperatorsResource(Resource):
    permission_classes = OPERATOR
    scope = Scope.OPERATOR


def _saved(view: GenericViewSet[Any], row: Any, changed: Any = None) -> Any:
    values = validated(view.get_serializer_class(), view.request, changed)
    return view.get_serializer(setting.set_limits(cast(User, view.request.user), row, values)).data


class DefaultLimits(GenericViewSet[Any]):
    serializer_class = DefaultLimitsSerializer
    permission_classes = OPERATOR
    scope = Scope.OPERATOR

    @action(detail=False)
    def defaults(self, request: Request) -> Response:
        """The default limits for every user, organisation and host. Null is no limit."""
        return Response(self.get_serializer(Defaults.current()).data)

    @defaults.mapping.patch
    def change(self, request: Request) -> Response:
        """Changes the default limits. Runs under way follow within seconds."""
        row = Defaults.current()
        return Response(_saved(self, row, row))


class Editable(OperatorsResource):
    def create(self, request: Request) -> Response:
        return Response(_saved(self, self.get_queryset().model()), status.HTTP_201_CREATED)

    def partial_update(self, request: Request, pk: str) -> Response:
        row = self.get_object()
        return Response(_saved(self, row, row))

    def destroy(self, request: Request, pk: str) -> Response:
        setting.remove(self.user, self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)


class Plans(Editable):
    """The plans. What a plan leaves null, the defaults decide."""

    queryset = Plan.objects.all()
    serializer_class = PlanSerializer
    summaries = {
        "retrieve": "One plan, with its limits.",
        "create": "Adds a plan.",
        "partial_update": "Changes a plan's name or limits.",
        "destroy": "Removes a plan.",
    }


class Hosts(Editable):
    """Limits for single hosts, in place of the default."""

    queryset = HostLimit.objects.all()
    serializer_class = HostLimitSerializer
    summaries = {
        "retrieve": "The limits for one host.",
        "create": "Gives a host limits of its own.",
        "partial_update": "Changes a host's limits.",
        "destroy": "Returns a host to the default limits.",
    }


class Enrolments(OperatorsResource):
    """Each organisation's plan, by the organisation's id."""

    queryset = Organisation.objects.none()
    serializer_class = EnrolmentSerializer
    summaries = {"retrieve": "One organisation's plan, and its calls today."}

    def get_queryset(self) -> QuerySet[Organisation]:
        organisations = all_organisations(self.request.query_params.get("q", ""))
        return usage.with_today(organisations).select_related("enrolment__plan")

    def partial_update(self, request: Request, pk: str) -> Response:
        """Puts the organisation on a plan. With a null `plan`, it has the defaults."""
        organisation = self.get_object()
        plan = validated(EnrolmentSerializer, request)["enrolment"]["plan"]
        setting.enrol(self.user, organisation, plan)
        return self.shown(organisation)
