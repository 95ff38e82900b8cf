"""Who sees a contract and its checks, and who may act on it."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet

from certification.contracts.models import Check, Contract, Stage
from portal.accounts.models import User, Viewer
from portal.accounts.organisations import organisations_of


def contracts_visible_to(viewer: Viewer) -> QuerySet[Contract]:
    """A draft is the subscriber's alone."""
    own = organisations_of(viewer)
    shown = ~Q(stage=Stage.DRAFT) & (Q(service__provider__in=own) | Q(certifier__in=own))
    return Contract.objects.filter(Q(subscriber__in=own) | shown).select_related(
        "service__provider", "subscriber", "certifier", "monitor"
    )


def checks_visible_to(viewer: Viewer) -> QuerySet[Check]:
    retests = Q(monitor__contract=None, monitor__service__provider__in=organisations_of(viewer))
    return Check.objects.filter(retests | Q(monitor__contract__in=contracts_visible_to(viewer)))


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
