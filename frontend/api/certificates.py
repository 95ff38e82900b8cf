"""Certificates, their evidence and their keys."""

from collections.abc import Callable
from typing import Any, cast

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from certification.certificates import oversight, signing
from certification.certificates.evidence import evidence_of, publish_evidence, with_evidence_for
from certification.certificates.models import Certificate, SigningKey, Standing
from frontend.api.access import OPERATOR
from frontend.api.resource import Resource, validated
from portal.accounts.models import Scope, User
from portal.accounts.organisations import organisations_of


class CertificateSerializer(serializers.ModelSerializer[Certificate]):
    status = serializers.ChoiceField(Standing.choices, source="standing")
    status_reason = serializers.CharField(source="reason")

    class Meta:
        model = Certificate
        fields = [
            *("id", "service", "status", "status_reason", "status_changed_at"),
            *("issued_at", "expires_at", "evidence_is_public", "claims", "jws"),
        ]


class CertificateFilterSerializer(serializers.Serializer[Any]):
    service = serializers.UUIDField(required=False)
    status = serializers.ChoiceField(Standing.choices, required=False)
    overseen = serializers.BooleanField(required=False, help_text="Only those you may suspend.")


class ReasonSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=oversight.LONGEST_REASON)


class PublicitySerializer(serializers.Serializer[Any]):
    public = serializers.BooleanField()


class Certificates(Resource):
    """Every certificate ever issued, newest first, with its present status."""

    serializer_class = CertificateSerializer
    scope = Scope.REVIEWS
    summaries = {"retrieve": "One certificate, with its present status, its claims and its JWS."}

    def get_queryset(self) -> QuerySet[Certificate]:
        user = self.request.user
        if self.action == "evidence":
            return with_evidence_for(user)
        if self.action == "publicity":
            return Certificate.objects.filter(service__provider__in=organisations_of(user))
        is_public = self.action in ("list", "retrieve")
        return Certificate.objects.all() if is_public else oversight.overseen_by(user)

    @extend_schema(parameters=[CertificateFilterSerializer])
    def list(self, request: Request, *arguments: Any, **options: Any) -> Response:
        asked = CertificateFilterSerializer().run_validation(request.query_params)
        rows = oversight.overseen_by(request.user) if asked.pop("overseen") else self.get_queryset()
        return self.paged(rows.filter(**asked), CertificateSerializer)

    @extend_schema(responses=dict)
    @action(detail=True)
    def evidence(self, request: Request, pk: str) -> HttpResponse:
        """The bundle whose SHA-256 the certificate states. For its parties, unless published."""
        return HttpResponse(evidence_of(self.get_object()), content_type="application/json")

    @extend_schema(request=PublicitySerializer)
    @action(detail=True, methods=["post"], scope=Scope.SERVICES)
    def publicity(self, request: Request, pk: str) -> Response:
        """For the provider: publishes the evidence, or makes it private again."""
        certificate, user = self.get_object(), cast(User, request.user)
        publish_evidence(certificate, user, validated(PublicitySerializer, request)["public"])
        return self.shown(certificate)

    @extend_schema(request=ReasonSerializer)
    @action(detail=True, methods=["post"])
    def suspend(self, request: Request, pk: str) -> Response:
        """Takes the service out of the directory until you reinstate it. The reason is public."""
        return self._act(oversight.suspend)

    @extend_schema(request=ReasonSerializer)
    @action(detail=True, methods=["post"])
    def reinstate(self, request: Request, pk: str) -> Response:
        """Lifts your hold and the portal's. A certificate that has ended stays so."""
        return self._act(oversight.reinstate)

    @extend_schema(request=ReasonSerializer)
    @action(detail=True, methods=["post"])
    def revoke(self, request: Request, pk: str) -> Response:
        """Revokes the certificate for good. The reason is public."""
        return self._act(oversight.revoke)

    def _act(self, rule: Callable[[Certificate, User, str], None]) -> Response:
        certificate, user = self.get_object(), cast(User, self.request.user)
        rule(certificate, user, validated(ReasonSerializer, self.request)["reason"])
        return self.shown(certificate)


class KeySerializer(serializers.ModelSerializer[SigningKey]):
    class Meta:
        model = SigningKey
        fields = ["kid", "current", "created_at"]


class Keys(mixins.ListModelMixin, viewsets.GenericViewSet[SigningKey]):
    """The keys that sign certificates, or once did.

    Anyone reads the public keys at /.well-known/jwks.json.
    """

    serializer_class = KeySerializer
    queryset = SigningKey.objects.all()
    permission_classes = OPERATOR
    scope = Scope.OPERATOR

    @extend_schema(request=None)
    def create(self, request: Request) -> Response:
        """Makes a new key the one that signs. Earlier certificates still verify."""
        key = signing.rotate(cast(User, request.user))
        return Response(KeySerializer(key).data, status.HTTP_201_CREATED)
