"""What the pages of a process share."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.forms import Form
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from certification.processes import access
from certification.processes.models import ProcessJob, ProcessVersion
from frontend.guards.roles import View
from frontend.views.acting import turned_back
from frontend.views.common import SignedInRequest


def page(view: View) -> View:
    return require_safe(login_required(view))


def button(view: View) -> View:
    return require_POST(login_required(view))


def version_of(request: SignedInRequest, version_id: UUID) -> ProcessVersion:
    return get_object_or_404(access.versions_of(request.user), id=version_id)


def render_tab(
    request: SignedInRequest, template: str, version: ProcessVersion, tab: str, **context: Any
) -> HttpResponse:
    process = version.process
    frame = {"process": process, "version": version, "latest": process.latest, "tab": tab}
    frame["may_write"] = request.user.membership.may_write
    return render(request, f"processes/{template}.html", frame | context)


def given(form: Form) -> dict[str, Any]:
    """For a form whose fields are only choices, which a refusal need not show again."""
    if not form.is_valid():
        raise ValidationError([f"{form[key].label}: {e[0]}" for key, e in form.errors.items()])
    return form.cleaned_data


def answered(
    request: SignedInRequest, rule: Callable[[], ProcessJob | HttpResponseBase], *back: Any
) -> HttpResponseBase:
    """Leads to the job that the rule starts, or gives its download. A refusal leads `back`."""
    try:
        answer = rule()
    except ValidationError as error:
        return turned_back(request, error, *back)
    return redirect(answer) if isinstance(answer, ProcessJob) else answer
