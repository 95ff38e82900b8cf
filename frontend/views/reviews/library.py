"""A certifier's library."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.forms import Form
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_safe

from certification.reviews import library
from certification.reviews.models import Material
from frontend.downloads import zip_download
from frontend.forms.reviews import MaterialForm
from frontend.views.common import SignedInRequest, page_of
from frontend.views.confirming import confirm, form_page, posted


def archive_of(material: Material) -> FileResponse:
    return zip_download(material.pairs(), f"{material.kind}.zip")


@form_page
def shelf(request: SignedInRequest) -> HttpResponse:
    if not request.user.organisation.is_certifier:
        raise Http404
    form = MaterialForm(posted(request), request.FILES or None)

    def rule(name: str, **_: object) -> None:
        library.shelve(request.user, form.contents(), name)

    page = page_of(request, library.library_of(request.user))
    return confirm(request, "reviews/library.html", form, rule, reverse("library"), page=page)


@require_safe
@login_required
def files(request: SignedInRequest, material_id: UUID) -> FileResponse:
    return archive_of(get_object_or_404(library.library_of(request.user), id=material_id))


@form_page
def remove(request: SignedInRequest, material_id: UUID) -> HttpResponse:
    material = get_object_or_404(library.library_of(request.user), id=material_id)
    return confirm(
        request,
        "reviews/unshelve.html",
        Form(posted(request)),
        lambda: library.unshelve(material, request.user),
        reverse("library"),
        material=material,
    )
