"""Services, as the API takes and gives them."""

from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import serializers

from certification.runs.supplies import verify_credentials
from frontend.api.sources import SpecificationSerializer, UploadSerializer
from frontend.api.standard_serializers import VersionNameSerializer
from portal.accounts.models import Organisation, User
from registry.services.models import Service
from registry.services.proxies import address_of
from registry.standards.catalogue import certifiers, public_versions


class ProviderSerializer(serializers.ModelSerializer[Organisation]):
    class Meta:
        model = Organisation
        fields = ["id", "name"]


class ServiceSerializer(serializers.ModelSerializer[Service]):
    provider = ProviderSerializer()
    specification = SpecificationSerializer()
    version = VersionNameSerializer(
        allow_null=True, help_text="The body's version. Without one, the files are the provider's."
    )
    endpoint = serializers.CharField(help_text="Only its provider gets its query.")
    certificate = serializers.SerializerMethodField(help_text="The id of the valid one, if any.")

    class Meta:
        model = Service
        fields = [
            *("id", "name", "description", "provider", "release", "endpoint", "specification"),
            *("version", "profile", "public_files", "side_effects", "binding", "status"),
            *("live_endpoint", "certificate", "created_at"),
        ]

    def to_representation(self, instance: Service) -> dict[str, Any]:
        shown, user = super().to_representation(instance), self.context["request"].user
        if not (isinstance(user, User) and user.organisation.id == instance.provider_id):
            shown["endpoint"] = instance.public_endpoint
            shown["live_endpoint"] = instance.public_live_endpoint
            if not instance.has_open_files:
                shown["specification"] |= {"bindings": [], "missing": []}
        auditioned = getattr(self.context["request"], "auth", None)
        if auditioned and auditioned != instance.id:
            shown["endpoint"] = proxy = address_of(auditioned, instance.id)
            shown["live_endpoint"] = instance.live_endpoint and proxy
        return shown

    def get_certificate(self, service: Any) -> str | None:
        return next((str(each.id) for each in service.valid_certificates), None)


class CertifierSerializer(serializers.Serializer[Any]):
    certifier = serializers.PrimaryKeyRelatedField(
        queryset=certifiers(),
        pk_field=serializers.UUIDField(),
        required=False,
        allow_null=True,
        help_text="Needed where the body wants a review, and accepts several certifiers.",
    )


class AmendmentSerializer(UploadSerializer, serializers.ModelSerializer[Service]):
    """Gives the `source` of the specification, or None where the service keeps its own."""

    version = serializers.PrimaryKeyRelatedField(
        queryset=public_versions(),
        pk_field=serializers.UUIDField(),
        required=False,
        help_text="A body's published version, instead of files.",
    )
    params = serializers.JSONField(
        required=False, help_text="An object with a text for each parameter. Never given back."
    )
    credentials = serializers.JSONField(
        required=False,
        help_text="An object like the file of `audition run --credentials`. Never given back.",
    )

    class Meta:
        model = Service
        fields = [
            *("files", "paths", "url", "add_files", "public_files", "version", "profile"),
            *("endpoint", "name", "release", "description", "side_effects", "binding"),
            *("live_endpoint", "params", "credentials"),
        ]
        extra_kwargs = {
            name: {"required": False, "allow_blank": True} for name in ("name", "release")
        }

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if (version := attrs.pop("version", None)) and (attrs.get("files") or attrs.get("url")):
            raise ValidationError({"files": "Give either a body's version or your own files."})
        attrs = super().validate(attrs)
        if not ((source := attrs.pop("reading") or version) or self.instance):
            message = "Either the specification's files, its url or a body's version is required."
            raise ValidationError({"files": message})
        return attrs | {"source": source}

    def validate_credentials(self, credentials: Any) -> Any:
        if not isinstance(credentials, dict):
            raise ValidationError('Give an object, such as {"bearer": "TOKEN"}.')
        verify_credentials(credentials)
        return credentials

    def validate_params(self, params: Any) -> dict[str, str]:
        texts = serializers.CharField(trim_whitespace=False, max_length=4000)
        return dict(serializers.DictField(child=texts).run_validation(params))


class SubmissionSerializer(CertifierSerializer, AmendmentSerializer):
    certify = serializers.BooleanField(
        required=False, help_text="Makes the first run against a body's version a certification."
    )

    class Meta(AmendmentSerializer.Meta):
        fields = [*AmendmentSerializer.Meta.fields, "certify", "certifier"]


class ProofSerializer(serializers.Serializer[Any]):
    needed = serializers.BooleanField(help_text="Whether auditions wait for this proof.")
    token = serializers.CharField()
    url = serializers.CharField(help_text="Serve the token here, on a line of its own.")
    record = serializers.CharField(help_text="Or publish it in a TXT record of this name.")
