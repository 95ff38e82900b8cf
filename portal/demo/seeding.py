"""The demo's account and services."""

from functools import cache
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction

from certification.runs.models import Run, State
from portal.accounts.models import User
from portal.accounts.organisations import found_organisation
from portal.demo.examples.catalogue import EXAMPLES, Example
from portal.demo.examples.host import ExampleHost
from registry.descriptions.bundle import Bundle
from registry.services.addresses import portal_policy
from registry.services.models import Service
from registry.services.submission import Details, submit
from registry.specifications.reading import Files, Reading, Upload
from registry.specifications.uploads import read_upload

EMAIL = "demo@audition.example"
PASSWORD = "audition-demo"
PROVIDER = "Example Services Ltd"


def endpoint_of(slug: str) -> str:
    return ExampleHost(settings.DEMO_PORT).endpoint(slug)


def files_of(example: Example) -> Files:
    files = Bundle.from_paths([example.specification]).files
    folder = f"{example.specification.as_posix()}/"
    return [(name.removeprefix(folder), content) for name, content in files.items()]


@transaction.atomic
def open_demo() -> None:
    """All or nothing, so the account's existence shows that the services were submitted."""
    user, new = User.objects.get_or_create(email=EMAIL)
    if not user.check_password(PASSWORD):
        user.set_password(PASSWORD)
    user.is_active = True
    user.save()
    if new:
        _submit_examples(user)
    _mend_endpoints()


@transaction.atomic
def close_demo() -> None:
    """Anyone may have signed in as the demo's user, so its sessions and tokens end too."""
    for user in User.objects.filter(email=EMAIL):
        user.set_unusable_password()
        user.is_active = False
        user.save()
        user.tokens.all().delete()


def _submit_examples(user: User) -> None:
    @cache
    def reading(*files: tuple[str, bytes]) -> Reading:
        return read_upload(Upload(list(files)), portal_policy())

    provider = found_organisation(user, PROVIDER)
    for example in EXAMPLES.values():
        if example.in_demo:
            details = Details(
                endpoint=endpoint_of(example.slug),
                name=example.title,
                description=example.description,
                side_effects=True,
            )
            submit(provider, details, reading(*files_of(example)))


def _mend_endpoints() -> None:
    """Follows the examples to a new port, for when the old one was taken."""
    demo_services = Service.objects.filter(provider__members__email=EMAIL)
    for service in demo_services.filter(endpoint__startswith="http://127.0.0.1:"):
        slug = urlsplit(service.endpoint).path.strip("/")
        if slug in EXAMPLES and service.endpoint != endpoint_of(slug):
            for rows in (Service.objects.all(), Run.objects.exclude(state=State.FINISHED)):
                rows.filter(endpoint=service.endpoint).update(endpoint=endpoint_of(slug))
