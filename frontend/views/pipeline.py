"""A service's tab with the commands that audition it from a pipeline."""

import shlex
from uuid import UUID

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from frontend.holders import run_command
from frontend.views.common import SignedInRequest, owned


@require_safe
@login_required
def pipeline(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    service = owned(request, service_id)
    # By its id, since a service can be renamed.
    where = ["--portal", settings.PORTAL_URL, "--service", str(service.id)]
    context = {
        "service": service,
        "submit": shlex.join(["audition", "submit", *where, "--junit", "audition.xml"]),
        "run": run_command(service),
    }
    return render(request, "services/pipeline.html", context)
