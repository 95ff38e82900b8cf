"""What a provider says of its service, and whether that fits the specification."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError

from registry.descriptions.problems import did_you_mean
from registry.descriptions.wording import series
from registry.services.addresses import origin_of
from registry.services.models import Service
from registry.specifications.models import Specification

# What `Details` and `Service` both hold as typed.
DETAILS = (
    *("endpoint", "live_endpoint", "name", "release", "description"),
    *("side_effects", "binding", "profile", "public_files"),
)

WS_SECURITY = {"username_token", "signature"}


@dataclass(frozen=True, kw_only=True)
class Details:
    """An empty name or release is taken from the specification.

    Without `credentials` or a `live_endpoint`, the stored ones stay.
    """

    endpoint: str
    live_endpoint: str | None = None
    name: str = ""
    release: str = ""
    description: str = ""
    side_effects: bool = False
    binding: str = ""
    profile: str = ""
    public_files: bool = False
    params: Mapping[str, str] = field(default_factory=dict, repr=False)
    credentials: Mapping[str, Any] | None = field(default=None, repr=False)


def carried_params(service: Service, endpoint: str) -> dict[str, str]:
    """Stored parameters may be credentials, so they never follow a service to another origin."""
    return service.params if stays_at(service, endpoint) else {}


def carried_credentials(service: Service, endpoint: str) -> dict[str, Any]:
    return service.credentials if stays_at(service, endpoint) else {}


def stays_at(service: Service, endpoint: str) -> bool:
    return bool(service.endpoint) and origin_of(service.endpoint) == origin_of(endpoint)


def offered(specification: Specification, kind: str, name: str) -> str:
    """The name of one of its profiles or bindings, or none."""
    known = [each["name"] for each in specification.summary[f"{kind}s"]]
    if name and name not in known:
        advice = f"It has {series(known)}." if known else f"Leave the {kind} empty."
        raise ValidationError({kind: f"The specification has no {kind} '{name}'. {advice}"})
    return name


def credentials_for(service: Service, details: Details) -> dict[str, Any]:
    given = details.credentials
    credentials = carried_credentials(service, details.endpoint) if given is None else dict(given)
    if service.specification.kind != "wsdl" and credentials.keys() & WS_SECURITY:
        message = "WS-Security is for SOAP services. Choose another kind of credentials."
        raise ValidationError({"credentials": message})
    return credentials


def params_for(service: Service, details: Details) -> dict[str, str]:
    wanted = service.specification.summary["params"]
    params = {**carried_params(service, details.endpoint), **details.params}
    problems = [
        f"The specification has no parameter '{name}'.{did_you_mean(name, wanted)}"
        for name in details.params
        if name not in wanted
    ]
    problems += [
        f"The specification needs a value for '{name}'." for name in wanted if not params.get(name)
    ]
    if problems:
        raise ValidationError({"params": problems})
    return {name: params[name] for name in wanted}
