"""A provider's page for its service: consent, maintenance and the certificate's re-tests."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from certification.certificates.standing import in_force
from certification.contracts import consent, interfaces, maintenance, retesting, scheduler
from frontend.forms.contracts import InterfaceForm, MaintenanceForm, OfferForm
from frontend.views.acting import applied, attempt
from frontend.views.common import SignedInRequest, owned
from frontend.views.confirming import form_page
from frontend.views.contracts.reading import watched
from registry.services import control


@form_page
def monitoring(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    service, user = owned(request, service_id), request.user
    path = interfaces.path_of(service)
    initial = model_to_dict(consent.offer_of(service)) | {"interface_path": path}
    ways: dict[str, tuple[Any, Callable[..., object]]] = {
        "offer": (OfferForm, partial(consent.set_offer, service, user)),
        "maintenance": (MaintenanceForm, partial(maintenance.plan, service, user)),
        "interface": (InterfaceForm, partial(interfaces.set_path, service)),
    }
    shown = {}
    for name, (make, rule) in ways.items():
        shown[name] = make(
            request.POST if request.POST.get("way") == name else None, initial=initial
        )
        if applied(shown[name], rule):
            messages.success(request, "Saved.")
            return redirect("monitoring", service.id)
    certificate, live = in_force(service), consent.at(service, service.live)
    context = {
        "service": service,
        "forms": shown,
        "windows": maintenance.upcoming(service),
        "interface": interfaces.address_of(service, path),
        "proof": control.instructions(live),
        "certificate": certificate,
        "cure": certificate and retesting.cure_period(certificate),
        **watched(request, getattr(certificate, "monitor", None)),
    }
    return render(request, "contracts/monitoring.html", context)


@require_POST
@login_required
def retest(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    rule = partial(scheduler.retest_now, owned(request, service_id))
    attempt(request, rule, "A re-test has been asked for.")
    return redirect("monitoring", service_id)


@require_POST
@login_required
def prove(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    attempt(request, partial(consent.prove_live, owned(request, service_id)), "Control is proved.")
    return redirect("monitoring", service_id)


@require_POST
@login_required
def call_off(request: SignedInRequest, service_id: UUID, window_id: UUID) -> HttpResponse:
    window = get_object_or_404(owned(request, service_id).maintenance, id=window_id)
    attempt(request, partial(maintenance.call_off, window, request.user), "Checks go on.")
    return redirect("monitoring", service_id)
