"""What holds a specification: a service or a body's version. Pages and API serve both alike."""

import shlex
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.text import slugify

from frontend.downloads import download, zip_download
from portal.accounts.models import Viewer
from portal.accounts.organisations import acts_for
from portal.sandbox.plain import Plain
from registry.services import submission
from registry.services.listing import visible_to
from registry.services.models import Service, Status
from registry.specifications.depicting import FORMS
from registry.specifications.derived import export_of, published_files
from registry.specifications.reading import Reading
from registry.standards import publishing
from registry.standards.catalogue import versions_visible_to
from registry.standards.models import Version

Holder = Service | Version
View = Callable[..., Any]


def address_of(holder: Holder, name: str, *arguments: object) -> str:
    space = "version:" if isinstance(holder, Version) else ""
    return reverse(f"{space}{name}", args=[holder.id, *arguments])


def version_in(holder: Holder) -> Version | None:
    return holder if isinstance(holder, Version) else holder.version


def owns_files(viewer: Viewer, holder: Holder) -> bool:
    """A body's files are its own only on its version's pages, never through a service."""
    if isinstance(holder, Service) and holder.version_id:
        return False
    return acts_for(viewer, holder.specification.owner_id)


def is_editable(holder: Holder) -> bool:
    return holder.is_draft if isinstance(holder, Version) else holder.status != Status.RETIRED


def admitted(viewer: Viewer, holder: Holder, as_owner: bool = False) -> Holder:
    """For one who may see the holder itself. Raises `Http404` unless they may see its files."""
    is_open = isinstance(holder, Version) or holder.has_open_files
    if (as_owner or not is_open) and not owns_files(viewer, holder):
        raise Http404
    return holder


def for_readers(view: View, as_owner: bool = False) -> View:
    """Hands the view the holder that its address names."""

    @wraps(view)
    def with_holder(request: HttpRequest, **keys: Any) -> Any:
        if version_id := keys.pop("version_id", None):
            holder: Holder = get_object_or_404(versions_visible_to(request.user), id=version_id)
        else:
            holder = get_object_or_404(visible_to(request.user), id=keys.pop("service_id"))
        return view(request, admitted(request.user, holder, as_owner), **keys)

    return with_holder


def for_owners(view: View) -> View:
    return login_required(for_readers(view, as_owner=True))


def revise(holder: Holder, reading: Reading, params: Mapping[str, str]) -> Holder:
    """`reading` was made from the specification that `holder` had when it was loaded."""
    if isinstance(holder, Version):
        return publishing.revise(holder, reading)
    return submission.revise(holder, reading, params)


def entry_of(holder: Holder, part: str, number: int) -> Plain:
    """One of the specification's operations, protocols or suites."""
    entries = holder.specification.summary[part]
    if not 1 <= number <= len(entries):
        raise Http404
    return dict(entries[number - 1])


def drawing_of(holder: Holder, number: int) -> Plain:
    if not (protocol := entry_of(holder, "protocols", number))["drawn"]:
        raise Http404
    return protocol


def lint_of(holder: Holder, protocol: Plain) -> list[Plain]:
    """The warnings about its file, and the gaps that an export brought along from a drawing."""
    warnings = holder.specification.summary["warnings"]
    return [
        each
        for each in warnings
        if each["file"] == protocol["file"] or any(each["message"] in g for g in protocol["gaps"])
    ]


def warnings_for(viewer: Viewer, holder: Holder) -> list[Plain]:
    """Only the provider learns the names of files that merely came along."""
    summary = holder.specification.summary
    hidden = set(summary["unused"]) if summary["unused"] and not _gets_all(viewer, holder) else ()
    return [each for each in summary["warnings"] if each["file"] not in hidden]


def may_download(viewer: Viewer, holder: Holder) -> bool:
    """For one who may read the specification."""
    return not holder.specification.summary["confidential"] or _gets_all(viewer, holder)


def archive_of(viewer: Viewer, holder: Holder) -> FileResponse:
    """Raises `ValidationError` if the copy for others cannot be made."""
    if not may_download(viewer, holder):
        raise Http404
    stored = holder.specification
    files = stored.contents() if _gets_all(viewer, holder) else published_files(stored)
    return zip_download(files, zip_name(holder))


def zip_name(holder: Holder) -> str:
    stem = slugify(str(version_in(holder) or "").replace(".", "-"))
    return f"{stem or 'specification'}.zip"


def run_command(holder: Holder) -> str:
    """How to test an endpoint with the downloaded files."""
    words = ["audition", "run", zip_name(holder), "--endpoint", "URL", "--allow-side-effects"]
    for name in holder.specification.summary["params"]:
        words += ["--param", f"{name}=VALUE"]
    return shlex.join(words)


def exported(viewer: Viewer, holder: Holder, part: str, number: int, form: str) -> FileResponse:
    """A SoapUI project's requests may hold passwords, so its suites are as private as it is."""
    if form not in FORMS.get(part, ()) or (part == "suites" and not may_download(viewer, holder)):
        raise Http404
    stem = slugify(entry_of(holder, part, number)["name"])[:60] or "exported"
    suffix = f"{part.removesuffix('s')}.yaml" if form == "yaml" else form
    return download(export_of(holder.specification, part, number, form), f"{stem}.{suffix}")


def _gets_all(viewer: Viewer, holder: Holder) -> bool:
    """A body's files go out whole, so that a run in-house tests what the portal tests."""
    return bool(version_in(holder)) or owns_files(viewer, holder)
