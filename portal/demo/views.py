"""What the pages offer only in the demo."""

from typing import Any

from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest

from frontend.downloads import zip_download
from portal.demo.examples.catalogue import EXAMPLES
from portal.demo.seeding import PASSWORD, ROLES, endpoint_of, files_of


def context(request: HttpRequest) -> dict[str, Any]:
    if not settings.DEMO_PORT:
        return {}
    examples = [(example, endpoint_of(slug)) for slug, example in EXAMPLES.items()]
    return {"demo": {"roles": ROLES.values(), "password": PASSWORD, "examples": examples}}


def specification(request: HttpRequest, slug: str) -> FileResponse:
    if not settings.DEMO_PORT or slug not in EXAMPLES:
        raise Http404
    example = EXAMPLES[slug]
    return zip_download(files_of(example), f"{example.specification.name}.zip")
