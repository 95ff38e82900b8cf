"""Contracts and their checks."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from certification.contracts import access, agreeing, compliance, drafting, scheduler, trials
from certification.contracts.models import Check, Contract
from frontend.api.contracts import shapes
from frontend.api.resource import FILE, SIGNED_IN, Resource, validated
from frontend.display import charts
from frontend.paging import Merged, Newest
from frontend.views.contracts.acting import import_file
from frontend.views.contracts.reading import levels_file
from portal.accounts.models import Scope
from registry.services.listing import visible_to

STARTED = {202: shapes.StartedRunSerializer}


class Contracts(Resource):
    """The contracts in which you are the subscriber, provider or certifier. Newest first."""

    serializer_class = shapes.ContractSerializer
    permission_classes = SIGNED_IN
    scope = Scope.SERVICES
    summaries = {"retrieve": "One contract, with its terms and its last outcome."}

    def get_queryset(self) -> QuerySet[Contract]:
        return access.contracts_visible_to(self.request.user)

    @extend_schema(parameters=[shapes.ContractFilterSerializer])
    def list(self, request: Request, *arguments: Any, **options: Any) -> Response:
        asked = shapes.ContractFilterSerializer().run_validation(request.query_params)
        return self.paged(self.get_queryset().filter(**asked), shapes.ContractSerializer)

    @extend_schema(request=shapes.ContractDraftSerializer)
    def create(self, request: Request) -> Response:
        """Drafts a contract, which only you see until you propose it."""
        terms = validated(shapes.ContractDraftSerializer, request)
        if not (service := visible_to(self.user).filter(id=terms.pop("service")).first()):
            raise ValidationError({"service": "No such service is listed."})
        return self.shown(drafting.draft(service, self.user, drafting.Terms(**terms)), 201)

    @extend_schema(request=shapes.ContractTermsSerializer)
    def update(self, request: Request, pk: str) -> Response:
        """Replaces a draft's terms. Its objectives stay."""
        contract, terms = self.get_object(), validated(shapes.ContractTermsSerializer, request)
        return self.shown(drafting.redraft(contract, self.user, drafting.Terms(**terms)))

    def destroy(self, request: Request, pk: str) -> Response:
        """Discards a draft."""
        agreeing.discard(self.get_object(), self.user)
        return Response(status=204)

    @extend_schema(responses=shapes.ObjectiveStandingSerializer(many=True))
    @action(detail=True)
    def objectives(self, request: Request, pk: str) -> Response:
        """The contract's objectives, and how the service stands with each now."""
        lines = compliance.standings(self.get_object())
        return self.paged(lines, shapes.ObjectiveStandingSerializer)

    @extend_schema(request=shapes.TypedObjectiveSerializer)
    @objectives.mapping.post
    def add_objective(self, request: Request, pk: str) -> Response:
        """Adds an objective to a draft."""
        return self._act(drafting.add_objective, shapes.TypedObjectiveSerializer)

    @extend_schema(request=shapes.ObjectiveNameSerializer)
    @action(detail=True, methods=["post"], url_path="remove-objective")
    def remove_objective(self, request: Request, pk: str) -> Response:
        """Removes an objective from a draft, by its name."""
        return self._act(drafting.remove_objective, shapes.ObjectiveNameSerializer)

    @extend_schema(request=shapes.LevelsFileSerializer)
    @action(detail=True, methods=["post"], parser_classes=[MultiPartParser])
    def levels(self, request: Request, pk: str) -> Response:
        """Imports objectives into a draft."""
        return self._act(import_file, shapes.LevelsFileSerializer)

    @extend_schema(responses=FILE)
    @action(detail=True, url_path="levels/<slug:form>")
    def exported_levels(self, request: Request, pk: str, form: str) -> FileResponse:
        """The contract's objectives as a file, in the form `wsla` or `yaml`."""
        return levels_file(self.get_object(), form)

    @extend_schema(request=shapes.BaselineSerializer, responses=STARTED)
    @action(detail=True, methods=["post"])
    def baseline(self, request: Request, pk: str) -> Response:
        """Measures the service, and adds objectives to the draft when the run ends."""
        contract, aims = self.get_object(), validated(shapes.BaselineSerializer, request)
        run = trials.measure(contract, self.user, **aims)
        return Response(shapes.StartedRunSerializer(run).data, 202)

    @extend_schema(request=None, responses=STARTED)
    @action(detail=True, methods=["post"])
    def trials(self, request: Request, pk: str) -> Response:
        """Starts one run of the contract's suites, as a trial."""
        run = trials.try_contract(self.get_object(), self.user)
        return Response(shapes.StartedRunSerializer(run).data, 202)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def propose(self, request: Request, pk: str) -> Response:
        """Proposes a draft, which fixes its terms.

        It is active at once if the provider has agreed in advance.
        """
        return self._act(agreeing.propose)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def accept(self, request: Request, pk: str) -> Response:
        """Accepts a proposal, with its suites, schedule and side effects. For the provider."""
        return self._act(agreeing.accept)

    @extend_schema(request=shapes.ContractReasonSerializer)
    @action(detail=True, methods=["post"])
    def decline(self, request: Request, pk: str) -> Response:
        """Declines a proposal, with a reason. For the provider."""
        return self._act(agreeing.decline, shapes.ContractReasonSerializer)

    @extend_schema(request=shapes.ContractReasonSerializer)
    @action(detail=True, methods=["post"])
    def end(self, request: Request, pk: str) -> Response:
        """Ends the contract, with a reason. For the subscriber or the provider."""
        return self._act(agreeing.end, shapes.ContractReasonSerializer)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def check(self, request: Request, pk: str) -> Response:
        """Checks the contract now."""
        return self._act(scheduler.check_now)

    @extend_schema(request=shapes.ContractSuppliesSerializer)
    @action(detail=True, methods=["post"])
    def credentials(self, request: Request, pk: str) -> Response:
        """Renews the credentials or parameters that its checks use. They are never given back."""
        return self._act(agreeing.renew_supplies, shapes.ContractSuppliesSerializer)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def mandate(self, request: Request, pk: str) -> Response:
        """Agrees to run the contract. For the certifier that it names."""
        return self._act(agreeing.take_on)

    @extend_schema(request=None, responses={204: None})
    @mandate.mapping.delete
    def end_mandate(self, request: Request, pk: str) -> Response:
        """Ends the certifier's mandate. For the subscriber or the certifier."""
        agreeing.take_back(self.get_object(), self.user)
        return Response(status=204)

    @extend_schema(responses=shapes.ContractEventSerializer(many=True))
    @action(detail=True)
    def history(self, request: Request, pk: str) -> Response:
        """What has happened to the contract."""
        return self.paged(self.get_object().events.all(), shapes.ContractEventSerializer)

    @extend_schema(
        parameters=[shapes.ChartSpanSerializer], responses=shapes.ChartSlotSerializer(many=True)
    )
    @action(detail=True, pagination_class=None)
    def series(self, request: Request, pk: str) -> Response:
        """The figures of the contract's charts."""
        monitor = getattr(self.get_object(), "monitor", None)
        asked = shapes.ChartSpanSerializer().run_validation(request.query_params)
        slots = charts.recent_chart(monitor, **asked).slots if monitor else []
        return Response(shapes.ChartSlotSerializer(slots, many=True).data)

    @extend_schema(
        parameters=[shapes.ReportPeriodSerializer], responses=shapes.ComplianceSerializer
    )
    @action(detail=True)
    def report(self, request: Request, pk: str) -> Response:
        """Compliance over a period of days in UTC, by default the last thirty."""
        period = shapes.ReportPeriodSerializer().run_validation(request.query_params)
        found = compliance.report(self.get_object(), **period)
        return Response(shapes.ComplianceSerializer(found).data)

    def _act(self, rule: Callable[..., object], serializer: Any = None) -> Response:
        contract = self.get_object()
        rule(contract, self.user, **(validated(serializer, self.request) if serializer else {}))
        return self.shown(contract)


class Checks(Resource):
    """The checks of your contracts, and the re-tests of your certificates. Newest first."""

    serializer_class = shapes.CheckSerializer
    pagination_class = Newest
    permission_classes = SIGNED_IN
    summaries = {"retrieve": "One check, with its differences."}

    def get_queryset(self) -> QuerySet[Check]:
        return access.checks_visible_to(self.request.user)

    @extend_schema(parameters=[shapes.CheckFilterSerializer])
    def list(self, request: Request, *arguments: Any, **options: Any) -> Response:
        asked = shapes.CheckFilterSerializer().run_validation(request.query_params)
        checks = Merged(*access.checks_by_party(request.user))
        return self.paged(checks.filter(**asked), shapes.CheckSerializer)
