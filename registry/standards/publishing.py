"""A body's standards, and each version's way from draft to withdrawal."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from portal.accounts import audit, organisations
from portal.accounts.mail import notify
from portal.accounts.models import Organisation, User
from portal.live import announce
from registry.descriptions.wording import series
from registry.services.claims import end_claims
from registry.services.listing import keywords_of_standard
from registry.services.models import Status
from registry.specifications.models import Specification
from registry.specifications.reading import Reading
from registry.specifications.revising import CHANGED_MEANWHILE
from registry.specifications.uploads import store
from registry.standards.models import CURE_DAYS, Stage, Standard, Version

NO_BODY = "Only a standards body can do that. Ask the operator, on your organisation's page."
NEVER_CHANGES = "A published version never changes. Draft a new version from it."


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What a body may change at any time. It bears on later applications only."""

    name: str
    description: str = ""
    certifiers: Sequence[Organisation] = ()
    needs_review: bool = False
    cure_days: int = CURE_DAYS


def terms_of(standard: Standard) -> Terms:
    facts = ("name", "description", "needs_review", "cure_days")
    certifiers = list(standard.certifiers.filter(is_certifier=True))
    return Terms(certifiers=certifiers, **{name: getattr(standard, name) for name in facts})


@transaction.atomic
def found_standard(user: User, terms: Terms) -> Standard:
    _require_body(user.organisation)
    return _keep(user, Standard(body=user.organisation), terms)


@transaction.atomic
def set_terms(user: User, standard: Standard, terms: Terms) -> Standard:
    standard = Standard.objects.select_for_update().get(id=standard.id)
    if terms.name != standard.name and standard.versions.exclude(stage=Stage.DRAFT).exists():
        raise ValidationError({"name": "A version was published under this name, so it stays."})
    return _keep(user, standard, terms)


@transaction.atomic
def draft_version(standard: Standard, source: Reading | Version, number: str = "") -> Version:
    """Without a `number`, the files give it, or else a standard's first version is 1.0."""
    _require_body(standard.body)
    is_copy = isinstance(source, Version)
    files = source.specification if isinstance(source, Version) else store(standard.body, source)
    number = number or ("" if is_copy else files.version)
    first = "" if standard.versions.exists() else "1.0"
    return _numbered(Version(standard=standard, specification=files), number or first)


@transaction.atomic
def redraft(version: Version, reading: Reading | None = None, number: str = "") -> Version:
    version = _locked_draft(version)
    if reading:
        version.specification = store(version.standard.body, reading)
    return _numbered(version, number or version.number)


@transaction.atomic
def revise(version: Version, reading: Reading) -> Version:
    """`reading` was made from the specification that `version` had when it was loaded."""
    if _locked_draft(version).specification_id != version.specification_id:
        raise ValidationError(CHANGED_MEANWHILE)
    return redraft(version, reading)


@transaction.atomic
def discard(version: Version) -> None:
    announce(version.id, version.standard_id, version.standard.body_id)
    _locked_draft(version).delete()


@transaction.atomic
def abandon(user: User, standard: Standard) -> None:
    """Deletes a standard of which nothing was ever published, with its drafts."""
    for version in standard.versions.all():
        if not _locked(version).is_draft:
            raise ValidationError("A published standard stays on record. Withdraw its versions.")
    audit.record(user, "standard.deleted", standard, f"Deleted {standard}.", [standard.body])
    announce(standard.id, standard.body_id)
    standard.versions.all().delete()
    standard.delete()


def hindrances(specification: Specification) -> list[str]:
    """Why these files cannot be published: no service could ever pass."""
    summary = specification.summary
    found = [
        f"The protocol {each['name']} has gaps, so no run could pass: "
        "parts that cannot be read, or that name no operation."
        for each in summary["protocols"]
        if each["gaps"]
    ]
    if broken := [each["name"] for each in summary["operations"] if each["defect"]]:
        found.append(
            f"No run could pass, since {series(broken)} cannot be called. See the warnings."
        )
    return found


def cautions(version: Version) -> list[str]:
    """What a body should know before these files become public for good."""
    if not version.is_draft:
        return []
    specification, found = version.specification, []
    summary = specification.summary
    if specification.version not in ("", version.number):
        found.append(f"The files call themselves version {specification.version}.")
    if names := [each["id"] for each in specification.untested()]:
        found.append(f"No test checks {series(names)}.")
    found += [
        f"In {f'the profile {profile}' if profile else 'the whole specification'}, nothing leads "
        f"back to the initial state from {series(states)}. Unless cookies keep conversations "
        "apart, a run cannot go on from there. Add a way back, a token or a 'setup'."
        for profile, states in summary["dead_ends"].items()
        if states
    ]
    found += (f"Anyone will see this. {each}" for each in summary["exposures"])
    if summary["confidential"]:
        found.append("A SoapUI project is published as it is, with any passwords saved in it.")
    if summary["unused"]:
        found.append(f"Not used, but published too: {series(summary['unused'])}.")
    return found


@transaction.atomic
def publish(user: User, version: Version, digest: str = "") -> Version:
    """`digest` is that of the files which the user has seen."""
    version = _locked_draft(version)
    _require_body(version.standard.body)
    if digest and digest != version.specification.digest:
        raise ValidationError("The draft was changed meanwhile. Look it over, and publish again.")
    if problems := hindrances(version.specification):
        raise ValidationError(problems)
    version.published_at = timezone.now()
    return _move(user, version, Stage.PUBLISHED, f"Its hash is {version.specification.digest}.")


@transaction.atomic
def deprecate(user: User, version: Version, notice: str) -> Version:
    """It takes no new claims. Those that stand can still be certified and renewed."""
    version = _noticed(version, notice, Stage.PUBLISHED)
    claims = version.services.exclude(status=Status.RETIRED)
    text = f"{version.standard.body} says: {version.notice}\n\nCertificates stay valid."
    for provider in Organisation.objects.filter(id__in=claims.values("provider")):
        notify(provider, f"{version} is deprecated", text)
    return _move(user, version, Stage.DEPRECATED, version.notice)


@transaction.atomic
def withdraw(user: User, version: Version, notice: str) -> Version:
    """Revokes every certificate for it, and stops its runs."""
    version = _noticed(version, notice, Stage.PUBLISHED, Stage.DEPRECATED)
    end_claims(_move(user, version, Stage.WITHDRAWN, version.notice), user)
    return version


def _locked_draft(version: Version) -> Version:
    if not (version := _locked(version)).is_draft:
        raise ValidationError(NEVER_CHANGES)
    return version


def _locked(version: Version) -> Version:
    """Lets runs be inserted meanwhile: they hold their service's lock, which a withdrawal needs."""
    if not (found := Version.objects.select_for_update(no_key=True).filter(id=version.id).first()):
        raise ValidationError("This draft was discarded meanwhile.")
    return found


def _require_body(organisation: Organisation) -> None:
    if not organisation.is_body:
        raise ValidationError(NO_BODY)


def _keep(user: User, standard: Standard, terms: Terms) -> Standard:
    _check_terms(standard, terms)
    standard.name, standard.description = terms.name, terms.description
    standard.needs_review, standard.cure_days = terms.needs_review, terms.cure_days
    standard.keywords = keywords_of_standard(standard)
    standard.save()
    parties = [
        standard.body,
        *set(standard.certifiers.all()).symmetric_difference(terms.certifiers),
    ]
    standard.certifiers.set(terms.certifiers)
    text = (
        f"{standard}: certificates are issued {'after review' if terms.needs_review else 'at once'}"
        f", with {terms.cure_days} days to cure a breach. "
        f"Certifiers: {', '.join(map(str, terms.certifiers)) or 'none'}."
    )
    audit.record(user, "standard.terms", standard, text, parties)
    announce(standard.id, standard.body_id, "standards")
    return standard


def _check_terms(standard: Standard, terms: Terms) -> None:
    organisations.locked(standard.body)
    if standard.body.standards.filter(name__iexact=terms.name).exclude(id=standard.id).exists():
        message = f"You have a standard called '{terms.name}' already. Add a version to that."
        raise ValidationError({"name": message})
    if terms.needs_review and not terms.certifiers:
        raise ValidationError({"certifiers": "A review needs a certifier. Name at least one."})


def _numbered(version: Version, number: str) -> Version:
    standard = Standard.objects.select_for_update(no_key=True).get(id=version.standard_id)
    if not (0 < len(number) <= 50 and number.isprintable()):
        raise ValidationError({"number": "Give the version a number, such as 1.1."})
    if standard.versions.filter(number=number).exclude(id=version.id).exists():
        raise ValidationError({"number": f"{standard} has a version {number} already."})
    version.number = number
    version.save()
    announce(version.id, standard.id, standard.body_id)
    return version


def _noticed(version: Version, notice: str, *stages: Stage) -> Version:
    if (version := _locked(version)).stage not in stages:
        state = "a draft, which you can discard" if version.is_draft else f"{version.stage} already"
        raise ValidationError(f"{version} is {state}.")
    if not notice.strip():
        raise ValidationError({"notice": "Tell implementers why, and what to do."})
    version.notice = notice.strip()
    return version


def _move(user: User, version: Version, stage: Stage, remark: str) -> Version:
    version.stage = stage
    version.save()
    text = f"{version} is {stage}. {remark}"
    audit.record(user, f"version.{stage}", version, text, [version.standard.body])
    announce(version.id, version.standard_id, version.standard.body_id, "standards", "directory")
    return version
