"""Services: the directory, submissions and their auditions."""

from typing import Any, cast

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import status
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from certification.runs.queue import auditions_of
from frontend.api.mocks import MockRoutes
from frontend.api.protocols import ProtocolRoutes
from frontend.api.resource import SIGNED_IN
from frontend.api.runs import RunSerializer
from frontend.api.service_serializers import (
    ProofSerializer,
    ServiceSerializer,
    SubmissionSerializer,
)
from frontend.api.specifications import SpecificationRoutes
from frontend.views.common import with_certificates
from portal.accounts.models import User
from registry.services import control, listing, submission
from registry.services.models import Service


@extend_schema_view(
    list=extend_schema(
        description="The directory, or with `mine=true` your own services in every status.",
        parameters=[OpenApiParameter("q"), OpenApiParameter("mine", bool)],
    )
)
class Services(SpecificationRoutes, ProtocolRoutes, MockRoutes):
    serializer_class = ServiceSerializer

    def get_queryset(self) -> QuerySet[Service]:
        user, asked = self.request.user, self.request.query_params
        if self.action == "list":
            services = listing.owned_by(user) if asked.get("mine") == "true" else listing.listed()
            return with_certificates(listing.search(services, asked.get("q", "")))
        is_public = self.action in ("retrieve", *self.PUBLIC, *self.PUBLIC_PARTS)
        allowed = listing.visible_to if is_public else listing.owned_by
        return with_certificates(allowed(user))

    @extend_schema(request={MultiPartParser.media_type: SubmissionSerializer})
    def create(self, request: Request) -> Response:
        """Submits a service. Its audition starts at once unless a proof of control is needed."""
        given = _validated(request, None)
        reading, provider = given.pop("reading"), cast(User, request.user).organisation
        service = submission.submit(provider, submission.Details(**given), reading)
        return self.shown(service, status.HTTP_201_CREATED)

    @extend_schema(request=SubmissionSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """A new name, release, endpoint or specification revokes the certificate."""
        service = self.get_object()
        given = {name: getattr(service, name) for name in submission.DETAILS}
        given |= _validated(request, service)
        reading = given.pop("reading")
        return self.shown(submission.amend(service, submission.Details(**given), reading))

    @extend_schema(responses=ProofSerializer)
    @action(detail=True, permission_classes=SIGNED_IN)
    def proof(self, request: Request, pk: str) -> Response:
        """The token that proves control of the endpoint, and where to put it."""
        return Response(control.instructions(self.get_object()))

    @extend_schema(request=None, responses={202: RunSerializer})
    @proof.mapping.post
    def prove(self, request: Request, pk: str) -> Response:
        """Looks for the token, and starts the audition if it is there."""
        submission.prove_and_audition(service := self.get_object())
        return _latest_run(service)

    @extend_schema(responses=RunSerializer(many=True))
    @action(detail=True, permission_classes=SIGNED_IN)
    def runs(self, request: Request, pk: str) -> Response:
        """The service's auditions, newest first."""
        runs = auditions_of(self.get_object()).select_related("certificate")
        return self.paged(runs, RunSerializer)

    @extend_schema(request=None, responses={202: RunSerializer})
    @runs.mapping.post
    def run_again(self, request: Request, pk: str) -> Response:
        """Starts an audition, or gives the one that is still open."""
        submission.request_audition(service := self.get_object())
        return _latest_run(service)


def _validated(request: Request, service: Service | None) -> dict[str, Any]:
    serializer = SubmissionSerializer(service, request.data, partial=bool(service))
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def _latest_run(service: Service) -> Response:
    run = RunSerializer(auditions_of(service).latest("number"))
    return Response(run.data, status.HTTP_202_ACCEPTED)
