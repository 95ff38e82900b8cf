"""What the demo's scenes are made from: an account for each role, and the examples."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

from portal.accounts.models import User
from portal.demo.examples.catalogue import Example
from portal.demo.examples.host import HOSTED, ExampleHost
from registry.descriptions.files.bundle import Bundle
from registry.services.addresses import portal_policy
from registry.services.details import Details
from registry.specifications.reading import Files, Reading, Upload
from registry.specifications.uploads import read_upload

EMAIL = "demo@audition.example"
PASSWORD = "audition-demo"


class Role(NamedTuple):
    title: str
    email: str
    organisation: str
    task: str


ROLES = {
    "provider": Role("Provider", EMAIL, "Example Services Ltd", "Read findings, get certified"),
    "body": Role(
        "Standards body", "body@audition.example", "Example Library Forum", "Finish a draft"
    ),
    "certifier": Role(
        "Certifier", "certifier@audition.example", "Example Test Lab", "Decide two reviews"
    ),
    "subscriber": Role(
        "Subscriber", "subscriber@audition.example", "Example Shop", "Choose and watch services"
    ),
    "operator": Role("Operator", "operator@audition.example", "Example Portal", "Answer a request"),
}


class Cast(NamedTuple):
    provider: User
    body: User
    certifier: User
    subscriber: User
    operator: User


def endpoint_of(slug: str) -> str:
    return ExampleHost(settings.DEMO_PORT).endpoint(slug)


def files_of(example: Example) -> Files:
    return files_in(example.specification)


def files_in(folder: Path) -> Files:
    files, prefix = Bundle.from_paths([folder]).files, f"{folder.as_posix()}/"
    return [(name.removeprefix(prefix), content) for name, content in files.items()]


@cache
def reading_of(*files: tuple[str, bytes]) -> Reading:
    return read_upload(Upload(list(files)), portal_policy())


def details_of(slug: str) -> Details:
    example = HOSTED[slug]
    return Details(
        endpoint=endpoint_of(slug),
        name=example.title,
        description=example.description,
        side_effects=True,
        public_files=True,
    )
