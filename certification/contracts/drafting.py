"""A subscriber's draft of a contract: its suites, schedule, period and service levels."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from certification.contracts import consent, jobs
from certification.contracts.access import require_role
from certification.contracts.models import Contract, Mode, Stage
from certification.contracts.schedules import schedule_of
from certification.facets.models import usable_assertions, usable_suites
from certification.jobs.sandboxing import worked_out
from certification.runs.sealing import seal_supplies
from portal.accounts.models import Organisation, User
from portal.live import announce
from portal.sandbox.plain import Plain
from registry.descriptions.formats.agreements.reader import MOST_OBJECTIVES
from registry.services.addresses import origin_of
from registry.services.claims import in_use
from registry.services.models import Service

OWN_SUITES = "specification"  # stands for the suites that the service's specification has
USUAL_PERIOD, LONGEST_PERIOD = timedelta(days=365), timedelta(days=3 * 366)
USUAL_INTERVAL = 900
MOST_SUITES = 20


@dataclass(frozen=True, kw_only=True)
class Terms:
    """Without `credentials` or `params`, the stored ones stay."""

    suites: Sequence[str]
    name: str = ""
    mode: str = Mode.SOFT
    interval: int | None = USUAL_INTERVAL
    cron: str = ""
    time_zone: str = "UTC"
    starts_on: date | None = None
    ends_on: date | None = None
    on_test_endpoint: bool = False
    side_effects: bool = False
    certifier: Organisation | None = None
    credentials: Mapping[str, Any] | None = field(default=None, repr=False)
    params: Mapping[str, str] | None = field(default=None, repr=False)


def suite_choices(service: Service, subscriber: Organisation) -> dict[str, str]:
    choices = {
        str(each.id): f"{each.name}, by {each.owner}, from release {each.release}"
        for each in usable_suites(service, subscriber).defer("text")
    }
    may_read = service.has_open_files or subscriber.id == service.provider_id
    if may_read and service.specification.summary["cases"]:
        return {OWN_SUITES: "The suites of the service's specification"} | choices
    return choices


def draft(service: Service, user: User, terms: Terms) -> Contract:
    """It starts with the service levels that the provider has published last, if any."""
    contract = Contract(service=service, subscriber=user.organisation)
    _fill(contract, terms)
    published = usable_assertions(service, user.organisation).filter(owner=service.provider_id)
    if latest := published.order_by("created_at").last():
        contract.levels = _read_levels(contract, latest.name, latest.text.encode())["levels"]
    with transaction.atomic():
        in_use(service)
        _save(contract)
    return contract


def redraft(contract: Contract, user: User, terms: Terms) -> Contract:
    require_role(user, contract, "subscriber")
    _fill(contract, terms)
    with transaction.atomic():
        still_a_draft(contract)
        _save(contract)
    return contract


def still_a_draft(contract: Contract) -> Contract:
    """As it is now, with its service locked."""
    in_use(contract.service)
    if not (present := Contract.objects.filter(id=contract.id, stage=Stage.DRAFT).first()):
        raise ValidationError("Its terms were fixed when it was proposed. Draft a new contract.")
    return present


def import_levels(contract: Contract, user: User, name: str, content: bytes) -> None:
    """From native YAML, WSLA or WS-Agreement. Each replaces the objective of its name."""
    require_role(user, contract, "subscriber")
    read = _read_levels(contract, name, content)
    keep_levels(contract, read["levels"], read["warnings"])


def add_objective(contract: Contract, user: User, metric: str, limit: str, **more: Any) -> None:
    """`more` has any of `name`, `percentile`, `case` and `window`, as in a file."""
    given = {key: value for key, value in more.items() if value}
    about = f" of {given['case']}" if "case" in given else ""
    about += f", p{given['percentile']:g}" if "percentile" in given else ""
    about += f" over {given['window']}" if "window" in given else ""
    name = given.pop("name", metric.replace("_", " ").capitalize() + about)
    typed = {"levels": contract.name, "objectives": [{"objective": name, metric: limit, **given}]}
    try:
        import_levels(contract, user, "typed", json.dumps(typed, ensure_ascii=False).encode())
    except ValidationError as error:
        causes = (each.removeprefix("typed:1: ") for each in error.messages)
        raise ValidationError([each[0].upper() + each[1:] for each in causes]) from error


@transaction.atomic
def keep_levels(contract: Contract, levels: list[Plain], warnings: list[str]) -> None:
    contract = still_a_draft(contract)
    contract.levels = list({each["name"]: each for each in [*contract.levels, *levels]}.values())
    if len(contract.levels) > MOST_OBJECTIVES:
        raise ValidationError(f"A contract may have {MOST_OBJECTIVES} objectives. Remove some.")
    contract.warnings = warnings
    _save(contract)


@transaction.atomic
def remove_objective(contract: Contract, user: User, name: str) -> None:
    require_role(user, contract, "subscriber")
    contract = still_a_draft(contract)
    contract.levels = [each for each in contract.levels if each["name"] != name]
    _save(contract)


def exported_levels(contract: Contract, form: str) -> str:
    """As `wsla` or as `yaml`."""
    facts = {
        "name": contract.name,
        "provider": contract.service.provider.name,
        "subscriber": contract.subscriber.name,
        "starts": f"{contract.starts_on}T00:00:00Z",
        "ends": f"{contract.ends_on}T23:59:59Z",
    }
    return worked_out("Writing the service levels", jobs.write_levels, form, facts, contract.levels)


def endpoint_of(contract: Contract) -> str:
    return str(consent.aimed(contract.service, contract.on_test_endpoint, False)["endpoint"])


def carried_supplies(contract: Contract) -> Plain:
    """Secrets never follow a service to another origin."""
    stays = contract.origin == origin_of(endpoint_of(contract))
    return contract.supplies if stays else {"credentials": {}, "params": {}}


def supply(
    contract: Contract, credentials: Mapping[str, Any] | None, params: Mapping[str, str] | None
) -> None:
    """Changes the row without saving it. The caller has verified the credentials."""
    given = {"credentials": credentials, "params": params}
    supplies = carried_supplies(contract) | {k: dict(v) for k, v in given.items() if v is not None}
    contract.sealed_supplies = seal_supplies(supplies)
    contract.origin = origin_of(endpoint_of(contract))


def _fill(contract: Contract, terms: Terms) -> None:
    service = contract.service
    schedule = schedule_of(terms.interval, terms.cron, terms.time_zone or "UTC")
    contract.interval, contract.cron = schedule.interval, schedule.cron
    contract.time_zone = schedule.time_zone
    contract.starts_on, contract.ends_on = _period(terms)
    contract.name = terms.name or f"{service} for {contract.subscriber}"[:100]
    contract.mode, contract.certifier = terms.mode, _certifier(contract, terms.certifier)
    contract.on_test_endpoint = terms.on_test_endpoint and bool(service.live_endpoint)
    contract.side_effects = _side_effects(contract, terms.side_effects)
    contract.specification, contract.binding = service.specification, service.binding
    contract.release = service.release
    supply(contract, terms.credentials, terms.params)
    copies = _copies(contract, terms.suites)
    try:
        read = _read(contract, [each["text"] for each in copies], _unfitted(contract.levels))
    except ValidationError as error:
        raise ValidationError({"suites": error.messages}) from error
    contract.suites = [each | facts for each, facts in zip(copies, read["suites"], strict=True)]
    contract.levels = read["levels"]


def _unfitted(levels: list[Plain]) -> list[Plain]:
    """Other suites may have the case or operation that an objective lacked."""
    lacks = ("the suites have no case", "no case calls")
    return [e | {"reason": ""} if e["reason"].startswith(lacks) else e for e in levels]


def _period(terms: Terms) -> tuple[date, date]:
    today = timezone.now().date()
    starts_on = max(terms.starts_on or today, today)
    if starts_on - today > USUAL_PERIOD:
        raise ValidationError({"starts_on": "A contract starts within a year."})
    ends_on = terms.ends_on or starts_on + USUAL_PERIOD
    if ends_on < starts_on:
        raise ValidationError({"ends_on": f"The last day comes before the first, {starts_on}."})
    if ends_on - starts_on > LONGEST_PERIOD:
        raise ValidationError({"ends_on": f"End it within three years after {starts_on}."})
    return starts_on, ends_on


def _certifier(contract: Contract, chosen: Organisation | None) -> Organisation | None:
    if chosen and (not chosen.is_certifier or chosen.id == contract.service.provider_id):
        raise ValidationError({"certifier": "Choose a certifier other than the provider."})
    return None if chosen == contract.subscriber else chosen


def _side_effects(contract: Contract, are_wanted: bool) -> bool:
    service = contract.service
    if are_wanted and not consent.aimed(service, contract.on_test_endpoint, True)["side_effects"]:
        advice = "Use the test endpoint." if service.side_effects else "Leave them out."
        message = f"The provider has not declared this endpoint safe for side effects. {advice}"
        raise ValidationError({"side_effects": message})
    return are_wanted


def _copies(contract: Contract, chosen: Sequence[str]) -> list[Plain]:
    service, sources = contract.service, set(chosen)
    if not 0 < len(sources) <= MOST_SUITES:
        raise ValidationError({"suites": f"Choose 1 to {MOST_SUITES} suites."})
    if unknown := sources - suite_choices(service, contract.subscriber).keys():
        raise ValidationError({"suites": f"You can use no suite '{min(unknown)}' on {service}."})
    stored = usable_suites(service, contract.subscriber).filter(id__in=sources - {OWN_SUITES})
    copies = [{"source": str(each.id), "text": each.text} for each in stored]
    if OWN_SUITES in sources:
        texts = worked_out("Reading the suites", jobs.own_suites, service.specification.contents())
        copies += [{"source": OWN_SUITES, "text": text} for text in texts]
    return sorted(copies, key=lambda each: each["text"])  # so that like contracts share runs


def _read_levels(contract: Contract, name: str, content: bytes) -> Plain:
    return _read(contract, [each["text"] for each in contract.suites], [], (name, content))


def _read(contract: Contract, *arguments: Any) -> Plain:
    files = contract.specification.contents()
    return worked_out("Reading these terms", jobs.read_terms, files, *arguments)


def _save(contract: Contract) -> None:
    contract.save()
    announce(contract.id, contract.subscriber_id)
