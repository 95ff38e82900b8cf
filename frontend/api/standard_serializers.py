"""Standards and their versions, as the API takes and gives them."""

from typing import Any

from rest_framework import serializers

from frontend.api.sources import SpecificationSerializer, UploadSerializer
from portal.accounts.models import Organisation
from registry.standards import publishing
from registry.standards.catalogue import certifiers
from registry.standards.models import LONGEST_CURE, Standard, Version


class AuthoritySerializer(serializers.ModelSerializer[Organisation]):
    class Meta:
        model = Organisation
        fields = ["id", "name", "domain"]


class StandardNameSerializer(serializers.ModelSerializer[Standard]):
    class Meta:
        model = Standard
        fields = ["id", "name"]


class VersionNameSerializer(serializers.ModelSerializer[Version]):
    standard = StandardNameSerializer()
    body = AuthoritySerializer(source="standard.body")

    class Meta:
        model = Version
        fields = ["id", "standard", "body", "number", "stage"]


class VersionSerializer(VersionNameSerializer):
    specification = SpecificationSerializer()
    params = serializers.DictField(
        source="specification.summary.params",
        help_text="What a provider supplies, with its meaning.",
    )
    profiles = serializers.SerializerMethodField()
    hindrances = serializers.SerializerMethodField(help_text="Why a draft cannot be published.")
    cautions = serializers.SerializerMethodField(help_text="What to know before publishing it.")

    class Meta:
        model = Version
        fields = [
            *VersionNameSerializer.Meta.fields,
            *("notice", "published_at", "specification", "params", "profiles"),
            *("hindrances", "cautions"),
        ]

    def get_profiles(self, version: Version) -> list[str]:
        return [each["name"] for each in version.specification.summary["profiles"]]

    def get_hindrances(self, version: Version) -> list[str]:
        return publishing.hindrances(version.specification)

    def get_cautions(self, version: Version) -> list[str]:
        return publishing.cautions(version)


class StandardSerializer(serializers.ModelSerializer[Standard]):
    body = AuthoritySerializer()
    certifiers = AuthoritySerializer(many=True)
    versions = VersionNameSerializer(many=True, source="visible_versions")

    class Meta:
        model = Standard
        fields = [
            *("id", "name", "description", "body", "needs_review", "certifiers"),
            *("cure_days", "versions"),
        ]


class TermsSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=100)
    description = serializers.CharField(max_length=2000, required=False, allow_blank=True)
    needs_review = serializers.BooleanField(
        required=False, help_text="Otherwise a passed certification run earns its certificate."
    )
    certifiers = serializers.PrimaryKeyRelatedField(
        many=True, required=False, queryset=certifiers(), pk_field=serializers.UUIDField()
    )
    cure_days = serializers.IntegerField(min_value=0, max_value=LONGEST_CURE, required=False)


class DraftSerializer(UploadSerializer):
    number = serializers.CharField(
        max_length=50, required=False, help_text="By default, the version that the files state."
    )


class NewDraftSerializer(DraftSerializer):
    copy_of = serializers.UUIDField(required=False, help_text="A version, instead of files.")


class PublicationSerializer(serializers.Serializer[Any]):
    digest = serializers.CharField(required=False, help_text="Refuses if the draft has another.")


class NoticeSerializer(serializers.Serializer[Any]):
    notice = serializers.CharField(
        max_length=1000, help_text="Why, and what implementers should do."
    )


class ChangeSerializer(serializers.Serializer[Any]):
    part = serializers.CharField()
    subject = serializers.CharField()
    text = serializers.CharField()
    breaks = serializers.ChoiceField(["", "clients", "services"], help_text="Whom, if anyone.")


class ImplementerSerializer(serializers.Serializer[Any]):
    provider = serializers.CharField()
    service = serializers.CharField()
    release = serializers.CharField()
    profile = serializers.CharField()
    attempts = serializers.IntegerField()
    verdict = serializers.CharField(help_text="Of the latest attempt.")
    finished_at = serializers.DateTimeField()
    certificate = serializers.UUIDField(allow_null=True)
    standing = serializers.CharField(help_text="That certificate's status.")
    outcomes = serializers.DictField(
        child=serializers.ChoiceField(["met", "failed", "waived", "untested", "outside"]),
        help_text="By requirement.",
    )


class FailureSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    level = serializers.CharField()
    text = serializers.CharField()
    tested = serializers.IntegerField(help_text="How many services were tested on it.")
    failed = serializers.IntegerField(help_text="How many of them ever failed it.")
    still_failing = serializers.IntegerField(help_text="How many failed it when last tested.")
