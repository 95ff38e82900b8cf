"""What the operator sees and decides."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from frontend.api.access import OPERATOR
from frontend.api.members import MemberSerializer
from frontend.api.organisations import DomainSerializer, OrganisationSerializer
from frontend.api.resource import Resource, validated
from portal.accounts import capacities, domains, outbox
from portal.accounts.models import Capacity, Mail, Organisation, Scope
from portal.accounts.organisations import members_of, rename_as_operator


class CapacityGrantSerializer(serializers.Serializer[Any]):
    capacity = serializers.ChoiceField(Capacity.choices)


class CapacityRefusalSerializer(CapacityGrantSerializer):
    reason = serializers.CharField(max_length=2000)


class MailSerializer(serializers.ModelSerializer[Mail]):
    text = serializers.SerializerMethodField(help_text="Only where no mail server carries it.")

    class Meta:
        model = Mail
        fields = ["id", "to", "subject", "text", "state", "attempts", "failure", "created_at"]

    def get_text(self, mail: Mail) -> str | None:
        return mail.text if mail.state == Mail.State.SHOWN else None


@extend_schema_view(list=extend_schema(parameters=[OpenApiParameter("q")]))
class AllOrganisations(Resource):
    """Every organisation. Those that wait for an answer come first."""

    queryset = Organisation.objects.none()
    serializer_class = OrganisationSerializer
    permission_classes = OPERATOR
    scope = Scope.OPERATOR
    summaries = {"retrieve": "One organisation, with its requests for a capacity."}

    def get_queryset(self) -> QuerySet[Organisation]:
        return capacities.all_organisations(self.request.query_params.get("q", ""))

    @action(detail=True, methods=["put"], url_path="name")
    def rename(self, request: Request, pk: str) -> Response:
        """Renames the organisation, also where it is a standards body or certifier."""
        return self._apply(rename_as_operator, **validated(OrganisationSerializer, request))

    @extend_schema(responses=MemberSerializer(many=True))
    @action(detail=True)
    def members(self, request: Request, pk: str) -> Response:
        """The organisation's members."""
        return self.paged(members_of(self.get_object()), MemberSerializer)

    @extend_schema(request=CapacityGrantSerializer)
    @action(detail=True, methods=["post"])
    def grant(self, request: Request, pk: str) -> Response:
        """Lets it act as a standards body or certifier. It needs a domain first."""
        return self._apply(capacities.grant, **validated(CapacityGrantSerializer, request))

    @extend_schema(request=CapacityRefusalSerializer)
    @action(detail=True, methods=["post"])
    def refuse(self, request: Request, pk: str) -> Response:
        """Declines its request for a capacity, or withdraws one that it has."""
        return self._apply(capacities.refuse, **validated(CapacityRefusalSerializer, request))

    @extend_schema(request=DomainSerializer)
    @action(detail=True, methods=["put"])
    def domain(self, request: Request, pk: str) -> Response:
        """Vouches for its domain, with no proof."""
        return self._apply(domains.vouch, **validated(DomainSerializer, request))

    @extend_schema(responses={200: OrganisationSerializer})
    @domain.mapping.delete
    def withdraw_domain(self, request: Request, pk: str) -> Response:
        """Withdraws its domain."""
        return self._apply(domains.withdraw_domain)

    def _apply(self, rule: Any, **given: str) -> Response:
        rule(self.user, organisation := self.get_object(), **given)
        return Response(OrganisationSerializer(Organisation.objects.get(id=organisation.id)).data)


class Outbox(Resource):
    """The mail of the last 30 days, newest first."""

    queryset = Mail.objects.all()
    serializer_class = MailSerializer
    permission_classes = OPERATOR
    scope = Scope.OPERATOR
    summaries = {"retrieve": "One mail, with its state and attempts."}

    @extend_schema(request=None, responses={202: MailSerializer})
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: str) -> Response:
        """Queues mail that has failed again."""
        outbox.retry(mail := self.get_object())
        return self.shown(mail, 202)
