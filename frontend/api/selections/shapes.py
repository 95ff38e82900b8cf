"""Searches, candidates and applications, as the API takes and gives them."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from certification.selections.applications import Component, components_of
from certification.selections.models import Application, Search
from certification.selections.reading import LONGEST_TYPED
from certification.selections.searching import LONGEST_PATTERN, TYPED
from certification.selections.standing import STATES, Standing
from frontend.api.sources import UploadSerializer
from registry.services.addresses import without_query
from registry.specifications import uploads


class Flag(serializers.BooleanField):
    """A form that leaves it out means its default, and not false."""

    default_empty_html = serializers.empty


class WishesSerializer(serializers.Serializer[Any]):
    examples = serializers.FileField(required=False, help_text="A CSV table or a suite.")
    table = serializers.CharField(
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        max_length=LONGEST_TYPED,
        help_text="The examples as text, in place of a file. Blank for none.",
    )
    pattern = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_PATTERN)
    confirm = Flag(required=False, help_text="Play the exhaustive suite too.")
    follows = Flag(required=False, help_text="Repeat as the registry changes.")
    test = Flag(default=True, help_text="Test the matches whose providers allow it.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        table = attrs.pop("table", None)
        if "examples" in attrs:
            [attrs["examples"]] = uploads.contents_of([attrs["examples"]])
        elif table is not None:
            attrs["examples"] = (TYPED, table.encode()) if table.strip() else None
        return dict(super().validate(attrs))


class NewSearchSerializer(WishesSerializer, UploadSerializer):
    add_files = None  # type: ignore[assignment]


class SearchSerializer(serializers.ModelSerializer[Search]):
    operations = serializers.ListField(source="outline.operations", child=serializers.CharField())
    examples = serializers.IntegerField(source="outline.examples", help_text="How many there are.")
    gaps = serializers.ListField(
        source="outline.gaps", child=serializers.CharField(), help_text="What no example shows."
    )
    paths = serializers.ListField(
        source="outline.paths", child=serializers.CharField(), default=list
    )

    class Meta:
        model = Search
        fields = [
            *("id", "name", "application", "operations", "examples", "gaps", "paths", "pattern"),
            *("confirm", "follows", "searched_at", "created_at"),
        ]


def _of(name: str, field: type[serializers.Field[Any, Any, Any, Any]], **options: Any) -> Any:
    return field(source=f"candidate.{name}", **options)


class RankedSerializer(serializers.Serializer[Standing]):
    id = _of("id", serializers.UUIDField)
    search = _of("search_id", serializers.UUIDField)
    service = _of("service_id", serializers.UUIDField)
    name = _of("service.name", serializers.CharField)
    endpoint = serializers.SerializerMethodField(help_text="The service's live endpoint.")
    state = serializers.ChoiceField(list(STATES))
    reason = serializers.CharField()
    score = _of("score", serializers.FloatField, help_text="Of the interface match, 0 to 1.")
    verdict = _of("verdict", serializers.CharField, help_text="Empty until it is judged.")
    step = _of("step", serializers.IntegerField, help_text="The last of the four that it reached.")
    calls = _of("calls", serializers.IntegerField)
    seconds = _of("seconds", serializers.FloatField, help_text="The mean time of its answers.")
    run = _of("run_id", serializers.UUIDField, allow_null=True)
    tested_at = _of("tested_at", serializers.DateTimeField, allow_null=True)

    def get_endpoint(self, standing: Standing) -> str:
        return without_query(standing.candidate.service.live)


class CandidateSerializer(RankedSerializer):
    selection = _of("selection", serializers.JSONField, help_text="As `audition match --json`.")
    is_veiled = _of("is_veiled", serializers.BooleanField, help_text="Its names are withheld.")
    story = _of("story", serializers.ListField, child=serializers.CharField())
    cases = _of("cases", serializers.ListField, child=serializers.DictField())
    notes = _of("notes", serializers.ListField, child=serializers.CharField())
    adapter = serializers.SerializerMethodField(help_text="Where it is served. Not for viewers.")

    def get_adapter(self, standing: Standing) -> str:
        may_write = self.context["request"].user.membership.may_write
        return standing.candidate.adapter_address if may_write else ""


class CandidateTestSerializer(serializers.Serializer[Any]):
    confirm = serializers.BooleanField(default=False, help_text="Play the exhaustive suite too.")
    whole_table = serializers.BooleanField(
        default=False, help_text="Play every reduced case on dropped wrappers too."
    )


class ApplicationFilesSerializer(serializers.Serializer[Any]):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        allow_empty=False,
        help_text="One zip, or the files with their `paths`.",
    )
    paths = serializers.ListField(child=serializers.CharField(), default=list)


class ComponentSerializer(serializers.Serializer[Component]):
    name = serializers.CharField(source="search.name")
    search = serializers.UUIDField(source="search.id", help_text="Has its list and its log.")
    state = serializers.CharField(help_text="ready, testing, down, unfilled or unsearched.")
    caption = serializers.CharField()
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Of candidates.")


class ApplicationBriefSerializer(serializers.ModelSerializer[Application]):
    class Meta:
        model = Application
        fields = ["id", "name", "description", "created_at"]


class ApplicationDetailSerializer(ApplicationBriefSerializer):
    components = serializers.SerializerMethodField()
    paths = serializers.ListField(child=serializers.CharField(), help_text="Of the graph.")

    class Meta(ApplicationBriefSerializer.Meta):
        fields = [*ApplicationBriefSerializer.Meta.fields, "components", "paths"]

    @extend_schema_field(ComponentSerializer(many=True))
    def get_components(self, application: Application) -> Any:
        return [ComponentSerializer(each).data for each in components_of(application)]
