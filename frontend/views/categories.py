"""A provider chooses its service's categories."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from frontend.forms.categories import CategoriesForm
from frontend.views.common import SignedInRequest, owned
from frontend.views.confirming import posted
from registry.uddi.categories import categories_of, set_categories
from registry.uddi.directory import categories

SUGGESTIONS = 20


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    service = owned(request, service_id)
    form = CategoriesForm(
        posted(request), initial={"categories": "\n".join(categories_of(service))}
    )
    if form.is_valid():
        try:
            set_categories(service, form.cleaned_data["categories"].splitlines())
        except ValidationError as error:
            form.add_error("categories", error)
        else:
            messages.success(request, "The categories are saved.")
            return redirect(service)
    context = {"service": service, "form": form, "popular": categories()[:SUGGESTIONS]}
    return render(request, "categories/edit.html", context)
