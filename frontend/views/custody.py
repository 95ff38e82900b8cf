"""The page on which an organisation's admins export or delete its data."""

from tempfile import TemporaryFile

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from certification.custody import erasing
from certification.custody.exporting import export_organisation
from frontend.downloads import ZIP, LargeFile
from frontend.forms.accounts import DeletionForm
from frontend.views.acting import applied
from frontend.views.common import SignedInRequest
from frontend.views.confirming import form_page, posted
from portal.accounts.models import User


def export_of(admin: User) -> FileResponse:
    file = TemporaryFile()  # noqa: SIM115  # the response closes it
    export_organisation(admin, file)
    file.seek(0)
    name = f"audition-export-{timezone.now():%Y-%m-%d}.zip"
    return LargeFile(file, as_attachment=True, filename=name, content_type=ZIP)


@require_POST
@login_required
def export(request: SignedInRequest) -> FileResponse:
    return export_of(request.user)


@form_page
def data(request: SignedInRequest) -> HttpResponse:
    organisation, form = request.user.organisation, DeletionForm(posted(request))
    if applied(form, erasing.delete_organisation, request.user):
        messages.success(request, f"{organisation} was deleted.")
        return redirect("account")
    context = {"form": form, "stakes": erasing.stakes_of(organisation)}
    return render(request, "organisations/data.html", context)
