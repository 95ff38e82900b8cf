"""What a provider supplies for its runs, checked by the engine's own readers before it is kept."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Prefetch, prefetch_related_objects

from certification.engine.bindings.base import BARRIER_STATUSES
from certification.runs import working_values
from certification.runs.job import check_credentials
from certification.runs.models import CoverageItem, Run
from portal.sandbox.plain import Plain
from registry.services.addresses import check_endpoint
from registry.services.models import Service
from registry.services.submission import keep_inputs
from registry.specifications.uploads import sandboxed

LONGEST_VALUES = 200_000
# A wrong PIN or password draws 401 or 403. No value mends silence or the other barriers.
NOT_ABOUT_VALUES = {0, *BARRIER_STATUSES} - {401, 403}

MISSED_OPERATIONS = Prefetch(
    "coverage", CoverageItem.objects.filter(kind="operation", status="missed"), "missed_operations"
)


def verify_credentials(credentials: Any) -> None:
    """Raises `ValidationError`, whose `code` is the value at fault, such as `oauth2.token_url`."""
    if not credentials:
        return
    keys, message = sandboxed("Reading these credentials", check_credentials, credentials)
    if message:
        raise ValidationError(message[0].upper() + message[1:], ".".join(map(str, keys)))
    if "oauth2" in credentials:
        try:
            check_endpoint(credentials["oauth2"]["token_url"].strip(), "token URL")
        except ValidationError as error:
            raise ValidationError(error.messages[0], "oauth2.token_url") from error


def supply_values(service: Service, given: Mapping[str, str]) -> None:
    """Each is JSON or a request, or empty to forget the operation's values. All are kept, or none.

    Raises `ValidationError`, by operation.
    """
    texts = {name: text for name, text in given.items() if text}
    fitting: dict[str, str] = {}
    if texts:
        asked = service.specification.contents(), service.endpoint, service.binding, texts
        fitting, problems = sandboxed("Checking these values", working_values.check, *asked)
        if problems:
            raise ValidationError(problems)
    keep_inputs(service, dict.fromkeys(given, "") | fitting)


def setbacks(run: Run) -> list[Plain]:
    """The doubts about operations that never succeeded and that working values might settle."""
    if run.replayed_id:
        return []
    settled = {each["operation"] for each in run.timings if each["successes"]}
    settled |= {"", *run.specification.summary["inputless"]}
    # The report merges like doubts, and has none about an operation with a finding.
    prefetch_related_objects([run], MISSED_OPERATIONS)
    missed = ((each.name, each.reason) for each in vars(run)["missed_operations"])
    untold = [
        {"operation": name, "message": f"{name} never succeeded: {reason}.", "steps": []}
        for name, reason in missed
    ]
    found = {
        doubt["operation"]: doubt
        for doubt in (*untold, *run.doubts)
        if doubt["operation"] not in settled and _wants_values(doubt)
    }
    return list(found.values())


def _wants_values(doubt: Plain) -> bool:
    if not doubt["steps"]:
        return "'inputs'" in doubt["message"]
    last = doubt["steps"][-1]
    is_answered = last["exchange"]["status"] not in NOT_ABOUT_VALUES
    return is_answered and last["operation"] == doubt["operation"]
