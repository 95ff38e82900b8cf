"""Who sees a contract and its checks, and who may act on it."""

from functools import reduce
from operator import or_

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet

from certification.contracts.models import Check, Contract, Stage
from portal.accounts.models import User, Viewer
from portal.accounts.organisations import organisations_of
from portal.storage.queries import any_of


def contracts_visible_to(viewer: Viewer) -> QuerySet[Contract]:
    """A draft is the subscriber's alone."""
    own = organisations_of(viewer)
    shown = ~Q(stage=Stage.DRAFT)
    others = (shown & Q(service__provider__in=own), shown & Q(certifier__in=own))
    return Contract.objects.filter(any_of(Contract, Q(subscriber__in=own), *others)).select_related(
        "service__provider", "subscriber", "certifier", "monitor"
    )


def checks_visible_to(viewer: Viewer) -> QuerySet[Check]:
    return reduce(or_, checks_by_party(viewer))


def checks_by_party(viewer: Viewer) -> list[QuerySet[Check]]:
    """Those that the viewer sees as the provider, the subscriber and the certifier."""
    own, checks = organisations_of(viewer), Check.objects.select_related("monitor")
    parties = ("service__provider", "contract__subscriber", "contract__certifier")
    return [checks.filter(**{f"monitor__{each}__in": own}) for each in parties]


def roles_of(user: User, contract: Contract) -> set[str]:
    holders = {
        "subscriber": contract.subscriber_id,
        "provider": contract.service.provider_id,
        "certifier": contract.certifier_id,
        "runner": contract.runner.id,
    }
    acting_for = user.organisation.id
    return {role for role, holder in holders.items() if holder == acting_for}


def require_role(user: User, contract: Contract, *roles: str) -> None:
    if not roles_of(user, contract).intersection(roles):
        raise PermissionDenied(f"Only the contract's {' or '.join(roles)} may do that.")
