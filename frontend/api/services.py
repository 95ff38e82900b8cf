"""Services: the directory, submissions and their auditions."""

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import status
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from certification.runs.models import Purpose, Run
from certification.runs.queue import auditions_of
from frontend.api.categories import FILTER_PARAMETERS
from frontend.api.mocks import MockRoutes
from frontend.api.protocols import ProtocolRoutes
from frontend.api.requirements import RequirementRoutes
from frontend.api.resource import SIGNED_IN, validated
from frontend.api.runs import RunSerializer
from frontend.api.service_serializers import (
    AmendmentSerializer,
    CertifierSerializer,
    ProofSerializer,
    ServiceSerializer,
    SubmissionSerializer,
)
from frontend.api.specifications import SpecificationRoutes
from frontend.api.working_values import ValueRoutes
from frontend.views.common import latest_run, with_certificates
from portal.accounts.models import Scope
from registry.services import claims, control, listing, submission
from registry.services.details import DETAILS, Details
from registry.services.models import Service
from registry.uddi.directory import filtered


@extend_schema_view(
    list=extend_schema(
        parameters=[OpenApiParameter("q"), OpenApiParameter("mine", bool), *FILTER_PARAMETERS],
    )
)
class Services(SpecificationRoutes, ProtocolRoutes, RequirementRoutes, MockRoutes, ValueRoutes):
    """The directory, or with `mine=true` your own services in every status. `q` searches."""

    serializer_class = ServiceSerializer
    scope = Scope.SERVICES
    summaries = {"retrieve": "One service, with the id of its valid certificate."}

    def get_queryset(self) -> QuerySet[Service]:
        user, asked = self.request.user, self.request.query_params
        if self.action == "list":
            services = listing.owned_by(user) if asked.get("mine") == "true" else listing.listed()
            return with_certificates(listing.search(filtered(services, asked), asked.get("q", "")))
        if self.request.method not in SAFE_METHODS or self.action in ("proof", "inputs"):
            return with_certificates(listing.owned_by(user))
        allowed = listing.provided_by if self.action == "runs" else listing.visible_to
        return with_certificates(allowed(user))

    @extend_schema(request={MultiPartParser.media_type: SubmissionSerializer})
    def create(self, request: Request) -> Response:
        """Submits a service. Its first run starts at once unless a proof of control is needed."""
        given, provider = validated(SubmissionSerializer, request), self.user.organisation
        source = given.pop("source")
        wishes = {name: given.pop(name) for name in ("certify", "certifier") if name in given}
        details = Details(**given)
        service = submission.submit(provider, details, source, self.user, **wishes)
        return self.shown(service, status.HTTP_201_CREATED)

    @extend_schema(request=AmendmentSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Changes the service, and starts no run.

        A new name, release, endpoint, specification or profile revokes the certificate.
        """
        service = self.get_object()
        given = {name: getattr(service, name) for name in DETAILS}
        given |= validated(AmendmentSerializer, request, service)
        source = given.pop("source")
        return self.shown(submission.amend(service, Details(**given), source))

    def destroy(self, request: Request, pk: str) -> Response:
        """Retires the service: revokes its certificate, stops its runs and keeps its evidence."""
        claims.retire(self.get_object(), self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=CertifierSerializer, responses={202: RunSerializer})
    @action(detail=True, methods=["post"])
    def certification(self, request: Request, pk: str) -> Response:
        """Asks for certification against the body's version. The attempt is on the record."""
        service, given = self.get_object(), validated(CertifierSerializer, request)
        claims.request_certification(service, self.user, given.get("certifier"))
        return _accepted(latest_run(service, Purpose.CERTIFICATION))

    @extend_schema(responses=ProofSerializer)
    @action(detail=True, permission_classes=SIGNED_IN)
    def proof(self, request: Request, pk: str) -> Response:
        """The token that proves control of the endpoint, and where to put it."""
        return Response(control.instructions(self.get_object()))

    @extend_schema(request=None, responses={202: RunSerializer})
    @proof.mapping.post
    def prove(self, request: Request, pk: str) -> Response:
        """Looks for the token, and starts the audition if it is there."""
        submission.prove_and_audition(service := self.get_object(), self.user)
        return _accepted(latest_run(service))

    @extend_schema(responses=RunSerializer(many=True))
    @action(detail=True, permission_classes=SIGNED_IN)
    def runs(self, request: Request, pk: str) -> Response:
        """The service's auditions, newest first."""
        runs = auditions_of(self.get_object()).select_related("certificate")
        return self.paged(runs, RunSerializer)

    @extend_schema(request=None, responses={202: RunSerializer})
    @runs.mapping.post
    def run_again(self, request: Request, pk: str) -> Response:
        """Starts an audition, which against a body's version is practice, unless one is open."""
        submission.request_audition(service := self.get_object(), self.user)
        return _accepted(latest_run(service))


def _accepted(run: Run) -> Response:
    return Response(RunSerializer(run).data, status.HTTP_202_ACCEPTED)
