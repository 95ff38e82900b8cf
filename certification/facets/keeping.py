"""Adding, changing and removing the suites and QoS assertions of a service."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from certification.facets import reading, serving
from certification.facets.access import Row, readable_files
from certification.facets.models import Assertions, Stored, StoredSuite
from certification.jobs.attempts import plainly
from certification.jobs.sandboxing import worked_out
from certification.runs.additions import FOLDER
from portal.accounts import audit
from portal.accounts.models import Organisation, User
from portal.live import announce
from portal.sandbox.plain import Plain
from registry.descriptions.problems import did_you_mean
from registry.descriptions.wording import printable
from registry.services.claims import in_use
from registry.services.listing import locked
from registry.services.models import Service
from registry.specifications.reading import Files

MOST_PARTS = 50  # of each kind, for one organisation on one service
LONGEST_TEXT = 2_000_000
TYPED = "text.yaml"
LONGEST = {"name": 100, "release": 50, "strategy": 200, "tool": 200, "coverage": 200}


def add(
    service: Service, user: User, uploads: Files | None = None, text: str = "", **facts: Any
) -> list[Stored]:
    """Keeps all that the files and the text hold, or nothing. `facts` override what they say."""
    given = [*(uploads or ()), *([(TYPED, text.encode())] if text.strip() else [])]
    if not given:
        raise ValidationError("Choose files, or type a suite or QoS assertions.")
    read = _read(service, user, given)
    facts = {key: value for key, value in facts.items() if value}
    with transaction.atomic():
        service, owner = in_use(service), user.organisation
        parts: list[Stored] = [keep(StoredSuite, service, owner, e | facts) for e in read["suites"]]
        parts += [keep(Assertions, service, owner, each | facts) for each in read["assertions"]]
        for part in parts:
            _tell(part, user, was_shared=False)
    return parts


def keep(model: type[Row], service: Service, owner: Organisation, fields: Plain) -> Row:
    """The caller holds the service's lock."""
    require_room(model, service, owner)
    part = model(service=service, owner=owner, release=service.release)
    _save(part, fields)
    return part


def require_room(model: type[Row], service: Service, owner: Organisation) -> None:
    if model.objects.filter(service=service, owner=owner).count() >= MOST_PARTS:
        kind = "suites" if model is StoredSuite else "sets of assertions"
        raise ValidationError(f"You may keep {MOST_PARTS} {kind} with a service. Remove some.")


def change(part: Stored, user: User, text: str | None = None, **facts: Any) -> None:
    """Contracts hold copies, and so stay as they were agreed."""
    if text is not None and _lines(text) != _lines(part.text):
        read = _read(part.service, user, [(TYPED, text.encode())])
        kind, what = (
            ("suites", "suite")
            if isinstance(part, StoredSuite)
            else ("assertions", "set of assertions")
        )
        if len(read[kind]) != 1 or len(read["suites"] + read["assertions"]) != 1:
            raise ValidationError(f"The text must hold one {what}, and nothing else.")
        facts |= {key: read[kind][0][key] for key in ("name", "text", "summary")}
        if reading.is_counted(facts.get("coverage", part.coverage)):
            facts["coverage"] = read[kind][0]["coverage"]
    _update(part, user, facts | {"release": facts.get("release") or part.release})


def choose_soft(suite: StoredSuite, user: User, chosen: Mapping[str, Sequence[str]]) -> None:
    """By operation, the fields that the soft check compares. Other operations stay as they are."""
    offered = _offered_fields(suite)
    for operation, fields in chosen.items():
        if operation not in offered:
            hint = did_you_mean(operation, offered)
            raise ValidationError(f"The suite pins no answer of '{operation}'.{hint}")
        for field in set(fields) - offered[operation].keys():
            hint = did_you_mean(field, offered[operation])
            raise ValidationError(f"The suite compares no field '{field}' of {operation}.{hint}")
    changed = {
        operation: sorted(set(fields))
        for operation, fields in chosen.items()
        if set(fields) != {field for field, is_soft in offered[operation].items() if is_soft}
    }
    if changed:
        read = _fields_from("Changing this suite", reading.with_soft, suite.text, changed)
        _update(suite, user, {key: read[key] for key in ("text", "summary")})


@transaction.atomic
def remove(part: Stored, user: User) -> None:
    service = locked(part.service)
    audit.record(user, "facet.removed", part, f"Removed {part} from {service}.", [part.owner])
    announce(part.id, part.owner_id, *[service.id] * part.is_shared)
    part.delete()
    if part.is_shared:
        serving.advertise(service)


def _offered_fields(suite: StoredSuite) -> dict[str, dict[str, bool]]:
    """By operation, each field of the strong check, and whether the soft one has it too."""
    offered: dict[str, dict[str, bool]] = {}
    for each in suite.summary.get("fields", ()):
        offered.setdefault(each["operation"], {})[each["field"]] = each["soft"]
    return offered


def _lines(text: str) -> list[str]:
    return text.strip().splitlines()


def _read(service: Service, user: User, given: Files) -> Plain:
    files = readable_files(user, service)
    return _fields_from("Reading these files", reading.read_given, files, given)


def _fields_from(doing: str, job: Callable[..., Plain], *arguments: Any) -> Plain:
    """Its problems name the files as the user gave them."""
    try:
        return dict(worked_out(doing, plainly, job, *arguments))
    except ValidationError as error:
        raise ValidationError([each.replace(FOLDER, "") for each in error.messages]) from error


@transaction.atomic
def _update(part: Stored, user: User, fields: Plain) -> None:
    locked(part.service)
    try:
        part.refresh_from_db()
    except part.DoesNotExist as error:
        raise ValidationError(f"{part} has been removed meanwhile.") from error
    was_shared = part.is_shared
    _save(part, fields)
    _tell(part, user, was_shared)


def _save(part: Stored, fields: Plain) -> None:
    for key, value in fields.items():
        setattr(part, key, printable(value)[: LONGEST[key]] if key in LONGEST else value)
    if len(part.text) > LONGEST_TEXT:
        raise ValidationError(f"'{part}' has more than {LONGEST_TEXT:,} characters. Split it.")
    part.save()
    announce(part.id, part.owner_id)


def _tell(part: Stored, user: User, was_shared: bool) -> None:
    """Of a private part, nobody else hears even that something changed."""
    if part.is_shared != was_shared:
        action = "shared" if part.is_shared else "withdrew"
        text = f"{action.capitalize()} {part}, of {part.service}."
        audit.record(user, f"facet.{action}", part, text, [part.owner])
        serving.advertise(part.service)
    if part.is_shared or was_shared:
        announce(part.service_id)
