"""The hosted mock, its tab on the specification's page, and the tab for strength."""

from functools import partial

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from certification.engine.bindings.serving import in_plain_text
from certification.mocks import hosting, measuring, trials
from certification.mocks.job import PARAMETER
from frontend.endpoints.hosted import call_of, inert
from frontend.holders import Holder, address_of, for_owners
from frontend.views.acting import attempt, turned_back
from frontend.views.common import SignedInRequest
from frontend.views.specifications import render_tab


@csrf_exempt
def serve(request: HttpRequest, token: str) -> HttpResponse:
    if mock := hosting.mock_at(token):
        return inert(hosting.answer(mock, call_of(request, token)))
    return inert(in_plain_text(404, "There is no mock at this address."))


@never_cache
@for_owners
def address(request: SignedInRequest, holder: Holder) -> HttpResponse:
    if request.method == "POST":
        hosting.move(holder.specification)
        messages.success(request, "The mock has a new address, and starts afresh.")
        return redirect(request.path)
    mock = hosting.mock_of(holder.specification)
    tried = trials.trials_of(holder.specification)
    return render_tab(request, "mock", holder, mock=mock, parameter=PARAMETER, trials=tried)


@require_POST
@for_owners
def trial(request: SignedInRequest, holder: Holder) -> HttpResponse:
    rule = partial(trials.request_trial, holder.specification, request.POST.get("profile", ""))
    attempt(request, rule, "The result appears below. You can leave this page meanwhile.")
    return redirect(address_of(holder, "mock_address"))


@never_cache
@for_owners
def strength(request: SignedInRequest, holder: Holder) -> HttpResponse:
    if request.method == "POST":
        try:
            measuring.request_measurement(holder.specification)
        except ValidationError as error:
            return turned_back(request, error, request.path)
        return redirect(request.path)
    measurement = measuring.measurement_of(holder.specification)
    return render_tab(request, "strength", holder, measurement=measurement)
