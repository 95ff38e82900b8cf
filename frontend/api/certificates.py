"""Certificates and their evidence."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request

from certification.certificates.issuing import evidence_of
from certification.certificates.models import Certificate
from certification.runs.queue import runs_visible_to
from frontend.api.resource import SIGNED_IN, Resource


class CertificateSerializer(serializers.ModelSerializer[Certificate]):
    class Meta:
        model = Certificate
        fields = [
            *("id", "service", "status", "status_reason", "status_changed_at"),
            *("issued_at", "expires_at", "claims", "jws"),
        ]


class Certificates(Resource):
    """Every certificate ever issued, newest first, with its present status."""

    serializer_class = CertificateSerializer
    queryset = Certificate.objects.all()

    @extend_schema(responses=dict)
    @action(detail=True, permission_classes=SIGNED_IN)
    def evidence(self, request: Request, pk: str) -> HttpResponse:
        """For the provider: the report whose SHA-256 the certificate states."""
        own = Certificate.objects.filter(run__in=runs_visible_to(request.user))
        evidence = evidence_of(get_object_or_404(own, id=pk))
        return HttpResponse(evidence, content_type="application/json")
