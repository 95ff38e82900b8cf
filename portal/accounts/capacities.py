"""Acting as a standards body or certifier: an organisation asks, and the operator decides."""

from typing import NamedTuple

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.urls import reverse

from portal.accounts import audit, mail
from portal.accounts.models import Capacity, CapacityRequest, Membership, Organisation, User
from portal.accounts.organisations import locked
from portal.accounts.rights import require_admin, require_operator


class Standing(NamedTuple):
    capacity: Capacity
    granted: bool
    asked: CapacityRequest | None


def standings_of(organisation: Organisation) -> list[Standing]:
    asked = {each.capacity: each for each in organisation.capacity_requests.all()}
    return [Standing(each, each in organisation.capacities, asked.get(each)) for each in Capacity]


def all_organisations(query: str = "") -> QuerySet[Organisation]:
    """For the operator. Those that wait for an answer come first."""
    word = query.replace("\0", "").strip()
    members = Membership.objects.filter(organisation=OuterRef("id")).values("organisation")
    return (
        Organisation.objects.filter(Q(name__icontains=word) | Q(domain__icontains=word))
        .filter(deleted_at=None)
        .annotate(
            is_waiting=Exists(CapacityRequest.objects.filter(organisation=OuterRef("id"))),
            member_count=Coalesce(Subquery(members.annotate(n=Count("id")).values("n")), 0),
        )
        .prefetch_related("capacity_requests")
        .order_by("-is_waiting", "name", "id")
    )


@transaction.atomic
def ask(admin: User, capacity: str, reason: str) -> None:
    require_admin(admin)
    organisation, label = locked(admin.organisation), Capacity(capacity).label
    if capacity in organisation.capacities:
        raise ValidationError(f"{organisation} is a {label} already.")
    if organisation.capacity_requests.filter(capacity=capacity).exists():
        raise ValidationError(f"{organisation} has asked already. The operator has yet to answer.")
    organisation.capacity_requests.create(capacity=capacity, reason=reason)
    text = f"Asked that {organisation} may act as a {label}: {reason}"
    audit.record(admin, "capacity.asked", organisation, text, [organisation])
    link = settings.PORTAL_URL + reverse("operator_organisation", args=[organisation.id])
    mail.tell(
        User.objects.filter(is_operator=True),
        f"{organisation} asks to be a {label}",
        f"{admin} writes:\n\n{reason}\n\nAnswer at {link}",
    )


@transaction.atomic
def grant(operator: User, organisation: Organisation, capacity: str) -> None:
    require_operator(operator)
    organisation, label = locked(organisation), Capacity(capacity).label
    if capacity in organisation.capacities:
        raise ValidationError(f"{organisation} is a {label} already.")
    if not organisation.domain:
        raise ValidationError(
            f"{organisation} has no verified domain, which its certificates must show. "
            "Wait until it proves one, or vouch for one."
        )
    _decide(operator, organisation, capacity, "granted", f"{organisation} may act as a {label}")


@transaction.atomic
def refuse(operator: User, organisation: Organisation, capacity: str, reason: str) -> None:
    """Declines the request for a capacity, or withdraws one that was granted."""
    require_operator(operator)
    organisation, label = locked(organisation), Capacity(capacity).label
    if capacity in organisation.capacities:
        outcome, news = "withdrawn", f"{organisation} may no longer act as a {label}"
    elif organisation.capacity_requests.filter(capacity=capacity).exists():
        outcome, news = "declined", f"{organisation} may not act as a {label}"
    else:
        raise ValidationError(f"{organisation} is not a {label}, and has not asked to be.")
    _decide(operator, organisation, capacity, outcome, news, reason)


def _decide(
    operator: User,
    organisation: Organisation,
    capacity: str,
    outcome: str,
    news: str,
    reason: str = "",
) -> None:
    setattr(organisation, f"is_{capacity}", outcome == "granted")
    organisation.save()
    organisation.capacity_requests.filter(capacity=capacity).delete()
    text = f"{news}: {reason}" if reason else f"{news}."
    audit.record(operator, f"capacity.{outcome}", organisation, text, [organisation])
    mail.notify(organisation, news, f"The portal's operator has decided that {text}")
