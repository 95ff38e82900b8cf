"""Opens the demo's accounts and stages its scenes, or closes it again."""

from urllib.parse import urlsplit

from django.db import transaction

from certification.runs.models import Run, State
from portal.accounts.models import ApiToken, User
from portal.accounts.organisations import found_organisation
from portal.demo.examples.host import HOSTED
from portal.demo.scenes import auditions, choosing, drift, processes, programme, travel
from portal.demo.seeding import PASSWORD, ROLES, Cast, Role, endpoint_of
from registry.services.models import Service

SCENES = (auditions, drift, programme, travel, processes, choosing)
EMAILS = [role.email for role in ROLES.values()]


@transaction.atomic
def open_demo() -> None:
    """All or nothing, so the accounts' existence shows that the scenes were staged."""
    accounts = User.objects.filter(email__in=EMAILS)
    if not accounts.exists():
        cast = Cast(**{name: _account(role, name == "operator") for name, role in ROLES.items()})
        for scene in SCENES:
            scene.stage(cast)
    # Hashing is slow on purpose, so the one password is hashed once. A new hash ends sessions.
    first = accounts.get(email=EMAILS[0])
    if not first.check_password(PASSWORD):
        first.set_password(PASSWORD)
    accounts.update(password=first.password, is_active=True)
    _mend_endpoints()
    travel.configure()


@transaction.atomic
def close_demo() -> None:
    """Anyone may have signed in to its accounts, so their sessions and tokens end too."""
    for user in User.objects.filter(email__in=EMAILS):
        user.set_unusable_password()
        user.is_active = False
        user.save()
    ApiToken.objects.filter(membership__user__email__in=EMAILS).delete()


def _account(role: Role, is_operator: bool) -> User:
    user = User.objects.create(email=role.email, is_operator=is_operator)
    found_organisation(user, role.organisation)
    return user


def _mend_endpoints() -> None:
    """Follows the examples to a new port, for when the old one was taken."""
    demo_services = Service.objects.filter(provider__members__email__in=EMAILS)
    for service in demo_services.filter(endpoint__startswith="http://127.0.0.1:"):
        slug = urlsplit(service.endpoint).path.strip("/")
        if slug in HOSTED and service.endpoint != endpoint_of(slug):
            for rows in (Service.objects.all(), Run.objects.exclude(state=State.FINISHED)):
                rows.filter(endpoint=service.endpoint).update(endpoint=endpoint_of(slug))
            if service.live_endpoint:
                service.refresh_from_db()
                service.live_endpoint = endpoint_of(slug.removesuffix("-test"))
                service.save(update_fields=["live_endpoint"])
