"""What the API says and takes about contracts."""

from typing import Any

from rest_framework import serializers

from certification.contracts import drafting
from certification.contracts.models import Check, Contract, Event, Maintenance, Mode, Offer, Stage
from certification.runs.supplies import verify_credentials
from frontend.api.alerts import AlertSerializer
from frontend.display import charts
from frontend.forms.contracts import METRICS
from portal.accounts.models import Organisation

OPTIONAL: dict[str, Any] = {"required": False}
BLANK: dict[str, Any] = {"required": False, "allow_blank": True}


class ContractSerializer(serializers.ModelSerializer[Contract]):
    provider = serializers.UUIDField(source="service.provider_id")
    is_test_only = serializers.BooleanField(help_text="The live endpoint is not checked.")
    outcome = serializers.CharField(
        source="monitor.outcome", allow_null=True, help_text="The last."
    )
    due_at = serializers.DateTimeField(source="monitor.due_at", default=None, allow_null=True)

    class Meta:
        model = Contract
        fields = (
            *("id", "name", "stage", "reason", "service", "provider", "subscriber", "certifier"),
            *("is_delegated", "release", "suites", "levels", "warnings", "mode", "is_test_only"),
            *("side_effects", "interval", "cron", "time_zone", "starts_on", "ends_on"),
            *("outcome", "due_at", "created_at"),
        )


class ContractFilterSerializer(serializers.Serializer[Any]):
    stage = serializers.ChoiceField(Stage.choices, **OPTIONAL)
    service = serializers.UUIDField(**OPTIONAL)


class ContractSuppliesSerializer(serializers.Serializer[Any]):
    credentials = serializers.DictField(help_text="As in a credentials file.", **OPTIONAL)
    params = serializers.DictField(child=serializers.CharField(), **OPTIONAL)

    def validate_credentials(self, credentials: Any) -> Any:
        verify_credentials(credentials)
        return credentials


class ContractTermsSerializer(ContractSuppliesSerializer):
    suites = serializers.ListField(
        child=serializers.CharField(),
        help_text=f"The ids of stored suites, or '{drafting.OWN_SUITES}' for the service's own.",
    )
    name = serializers.CharField(max_length=100, **BLANK)
    mode = serializers.ChoiceField(Mode.choices, **OPTIONAL)
    interval = serializers.IntegerField(help_text="In seconds.", **OPTIONAL)
    cron = serializers.CharField(max_length=100, help_text="In place of an interval.", **BLANK)
    time_zone = serializers.CharField(max_length=64, **OPTIONAL)
    starts_on = serializers.DateField(**OPTIONAL)
    ends_on = serializers.DateField(**OPTIONAL)
    on_test_endpoint = serializers.BooleanField(**OPTIONAL)
    side_effects = serializers.BooleanField(**OPTIONAL)
    certifier = serializers.PrimaryKeyRelatedField(
        queryset=Organisation.objects.filter(is_certifier=True),
        pk_field=serializers.UUIDField(),
        allow_null=True,
        **OPTIONAL,
    )


class ContractDraftSerializer(ContractTermsSerializer):
    service = serializers.UUIDField()


class ContractReasonSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField()


class ObjectiveNameSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()


class TypedObjectiveSerializer(serializers.Serializer[Any]):
    metric = serializers.ChoiceField(METRICS)
    limit = serializers.CharField(max_length=40, help_text="Such as '150 ms', '20' or '99.9%'.")
    name = serializers.CharField(max_length=200, **BLANK)
    case = serializers.CharField(max_length=1000, help_text="As 'Suite: case'.", **BLANK)
    percentile = serializers.FloatField(min_value=1, max_value=100, **OPTIONAL)
    window = serializers.CharField(max_length=20, help_text="Such as '30 d'.", **BLANK)


class LevelsFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="WSLA, WS-Agreement or YAML.")


class BaselineSerializer(serializers.Serializer[Any]):
    tolerance = serializers.FloatField(min_value=0, max_value=10_000, default=50)
    percentile = serializers.FloatField(min_value=1, max_value=100, **OPTIONAL)


class StartedRunSerializer(serializers.Serializer[Any]):
    run = serializers.UUIDField(source="id")


class ContractEventSerializer(serializers.ModelSerializer[Event]):
    class Meta:
        model = Event
        fields = ("created_at", "text")


class CheckSerializer(serializers.ModelSerializer[Check]):
    contract = serializers.UUIDField(source="monitor.contract_id", allow_null=True)
    certificate = serializers.UUIDField(source="monitor.certificate_id", allow_null=True)

    class Meta:
        model = Check
        fields = (
            *("id", "contract", "certificate", "at", "release", "outcome", "summary", "signs"),
            *("failures", "standings"),
        )


class CheckFilterSerializer(serializers.Serializer[Any]):
    contract = serializers.UUIDField(source="monitor__contract", **OPTIONAL)
    certificate = serializers.UUIDField(source="monitor__certificate", **OPTIONAL)


class MaintenanceSerializer(serializers.ModelSerializer[Maintenance]):
    class Meta:
        model = Maintenance
        fields = ("id", "starts_at", "ends_at", "reason")
        extra_kwargs = {"starts_at": OPTIONAL}


class ObjectiveStandingSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    terms = serializers.CharField()
    status = serializers.ChoiceField(["met", "near", "breached", "unknown", "unmeasurable"])
    finding = serializers.CharField()


class ReportPeriodSerializer(serializers.Serializer[Any]):
    first_day = serializers.DateField(**OPTIONAL)
    last_day = serializers.DateField(**OPTIONAL)


class ComplianceSerializer(ReportPeriodSerializer):
    verdict = serializers.ChoiceField(["kept", "breached", "unknown"])
    checks = serializers.DictField(child=serializers.IntegerField())
    availability = serializers.FloatField(allow_null=True)
    error_rate = serializers.FloatField(allow_null=True)
    mean_seconds = serializers.FloatField(allow_null=True)
    p95_seconds = serializers.FloatField(allow_null=True)
    releases = serializers.ListField(child=serializers.CharField())
    objectives = ObjectiveStandingSerializer(many=True)
    alerts = AlertSerializer(many=True)
    maintenance = MaintenanceSerializer(many=True)


class ChartSpanSerializer(serializers.Serializer[Any]):
    span = serializers.ChoiceField(list(charts.SPANS), default="24h")


class ChartSlotSerializer(serializers.Serializer[Any]):
    at = serializers.DateTimeField()
    state = serializers.CharField()
    availability = serializers.FloatField(source="tally.usage.availability", allow_null=True)
    mean_seconds = serializers.FloatField(source="mean", allow_null=True)
    p95_seconds = serializers.FloatField(source="p95", allow_null=True)
    releases = serializers.ListField(source="tally.releases", child=serializers.CharField())


class OfferSerializer(serializers.ModelSerializer[Offer]):
    class Meta:
        model = Offer
        fields = ("policy", "side_effects", "shortest_interval")


class ServedInterfaceSerializer(serializers.Serializer[Any]):
    interface_path = serializers.CharField(max_length=500, allow_blank=True)


class LiveProofSerializer(serializers.Serializer[Any]):
    needed = serializers.BooleanField()
    token = serializers.CharField()
    url = serializers.CharField()
    record = serializers.CharField()
