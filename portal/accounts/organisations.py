"""Who belongs where, and in which role."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from portal.accounts import audit, mail
from portal.accounts.models import Membership, Organisation, Role, User, Viewer
from portal.accounts.rights import require_admin, require_operator
from portal.accounts.sign_in import question_rights


@transaction.atomic
def found_organisation(founder: User, name: str) -> Organisation:
    """The founder is its admin, and acts for it from now on."""
    organisation = Organisation.objects.create(name=name)
    Membership.objects.create(user=founder, organisation=organisation, role=Role.ADMIN)
    audit.record(founder, "organisation.founded", organisation, f"Founded {name}.", [organisation])
    return organisation


def organisations_of(viewer: Viewer) -> list[Organisation]:
    """The one that the viewer acts for, if any. A socket that asks again learns of a removal.

    It is no subquery, since the database plans best when it knows whose rows are wanted.
    """
    if not isinstance(viewer, User):
        return []
    if viewer.acting_as:
        return [viewer.acting_as.organisation]
    memberships = viewer.memberships.filter(user__is_active=True).select_related("organisation")
    return [each.organisation for each in memberships.order_by("-chosen_at")[:1]]


def acts_for(viewer: Viewer, organisation_id: UUID) -> bool:
    return any(each.id == organisation_id for each in organisations_of(viewer))


def memberships_of(user: User) -> QuerySet[Membership]:
    """A token knows only of its own."""
    memberships = user.memberships.select_related("organisation").order_by("organisation__name")
    return memberships.filter(id=user.membership.id) if user.token else memberships


def members_of(organisation: Organisation) -> QuerySet[Membership]:
    return organisation.memberships.select_related("user").order_by("user__email")


def switch(membership: Membership) -> None:
    Membership.objects.filter(id=membership.id).update(chosen_at=timezone.now())


def locked(organisation: Organisation) -> Organisation:
    """As it is now. Changes to one organisation's rights take turns."""
    return Organisation.objects.select_for_update(no_key=True).get(id=organisation.id)


@transaction.atomic
def rename(admin: User, name: str) -> None:
    require_admin(admin)
    organisation = locked(admin.organisation)
    is_fixed = organisation.capacities or organisation.capacity_requests.exists()
    if is_fixed and name != organisation.name:
        raise ValidationError(
            {
                "name": "The operator grants a capacity to a name, so a standards body or "
                "certifier, or one that has asked to be, keeps its name. Ask the operator to "
                "change it."
            }
        )
    _rename(admin, organisation, name)


@transaction.atomic
def rename_as_operator(operator: User, organisation: Organisation, name: str) -> None:
    require_operator(operator)
    _rename(operator, locked(organisation), name)


def _rename(actor: User, organisation: Organisation, name: str) -> None:
    if name == organisation.name:
        return
    text = f"Renamed {organisation} to {name}."
    audit.record(actor, "organisation.renamed", organisation, text, [organisation])
    organisation.name = name
    organisation.save(update_fields=["name"])


@transaction.atomic
def change_role(admin: User, member: Membership, role: str) -> None:
    require_admin(admin)
    if role == member.role:
        return
    if role != Role.ADMIN:
        _keep_an_admin(member)
        member.invitations.all().delete()  # or a link kept back would restore the role
    text = f"Changed the role of {member} from {member.role} to {role}."
    Membership.objects.filter(id=member.id).update(role=role)
    question_rights(member)
    audit.record(admin, "member.role_changed", member.user, text, [member.organisation])


@transaction.atomic
def remove(actor: User, member: Membership) -> None:
    """Anyone may leave. The member's tokens and invitations end with the membership."""
    user, organisation = member.user, member.organisation
    is_leaving = user.id == actor.id
    if not is_leaving:
        require_admin(actor)
    _keep_an_admin(member)
    member.delete()
    if is_leaving:
        audit.record(actor, "member.left", user, f"Left {organisation}.", [organisation])
    else:
        text = f"Removed {user} from {organisation}."
        audit.record(actor, "member.removed", user, text, [organisation])
        news = f"{actor} removed you from {organisation}. Your tokens for it no longer work."
        mail.tell(User.objects.filter(id=user.id), f"You were removed from {organisation}", news)
    keep_a_home(user)


def keep_a_home(user: User) -> None:
    """For one who has just lost a membership, which may have been their last."""
    if not User.objects.select_for_update(no_key=True).get(id=user.id).memberships.exists():
        found_organisation(user, f"{user.email.partition('@')[0][:64]}'s organisation")


def _keep_an_admin(member: Membership) -> None:
    admins = locked(member.organisation).memberships.filter(role=Role.ADMIN, user__is_active=True)
    if not admins.exclude(id=member.id).exists():
        raise ValidationError(
            f"{member.user} is the last admin of {member.organisation}. "
            "Make another member an admin first."
        )
