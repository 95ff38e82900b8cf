"""The partners of a process."""

from functools import partial
from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from certification.processes import partnering
from certification.processes.models import Partner, ProcessVersion
from frontend.forms.processes import PartnerForm
from frontend.views.acting import applied, attempt
from frontend.views.common import SignedInRequest
from frontend.views.confirming import form_page, posted
from frontend.views.processes.common import button, page, render_tab, version_of


@page
def partners(request: SignedInRequest, version_id: UUID) -> HttpResponse:
    version = version_of(request, version_id)
    rows = [
        {
            "partner": each,
            "operations": version.summary["partners"][each.link],
            "protocols": version.summary["protocols"].get(each.link),
            "obstacle": (obstacle := partnering.obstacle(each)),
            "proof": obstacle and partnering.proof_of(each),
        }
        for each in partnering.partners_of(version)
    ]
    return render_tab(request, "partners", version, "partners", rows=rows)


@form_page
def partner(request: SignedInRequest, version_id: UUID, number: int) -> HttpResponse:
    version = version_of(request, version_id)
    form = PartnerForm(request.user, chosen := _numbered(version, number), posted(request))
    if applied(form, partnering.set_partner, chosen):
        return redirect("process_partners", version.id)
    return render_tab(request, "partner", version, "partners", form=form, partner=chosen)


@button
def prove(request: SignedInRequest, version_id: UUID, number: int) -> HttpResponse:
    version = version_of(request, version_id)
    attempt(request, partial(partnering.prove, _numbered(version, number)), "Control is proved.")
    return redirect("process_partners", version.id)


def _numbered(version: ProcessVersion, number: int) -> Partner:
    if not 0 < number <= len(found := partnering.partners_of(version)):
        raise Http404
    return found[number - 1]
