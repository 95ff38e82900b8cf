"""The record button, the recording proxy, and a recording's page."""

from functools import partial
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from certification.contracts.consent import may_test
from certification.facets import recordings, relaying
from certification.facets.access import aim, recordings_of
from frontend.endpoints.hosted import call_of, inert
from frontend.forms.facets import ListenForm, RecordForm
from frontend.views.acting import applied, attempt
from frontend.views.common import SignedInRequest
from frontend.views.confirming import posted
from frontend.views.facets.facet import provides, seen
from registry.services.models import Service

LATEST_CALLS = 10


def _prospects(request: SignedInRequest, service: Service) -> dict[str, object]:
    """What a page says before it has the service called."""
    context = {"service": service, "is_provider": provides(request.user, service)}
    try:
        return context | {"side_effects": aim(service, request.user.organisation)["side_effects"]}
    except ValidationError as error:
        must_ask = not may_test(service, request.user.organisation)
        return context | {"obstacle": error.messages[0], "must_ask": must_ask}


@login_required
def start(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    service = seen(request, service_id)
    form = RecordForm(request.user, {}, posted(request))
    if recording := applied(form, recordings.record, service, request.user):
        return redirect(recording)
    return render(request, "facets/record.html", _prospects(request, service) | {"form": form})


@login_required
def listen(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    service = seen(request, service_id)
    form = ListenForm(posted(request))
    if recording := applied(form, recordings.listen, service, request.user):
        return redirect(recording)
    return render(request, "facets/listen.html", _prospects(request, service) | {"form": form})


@require_safe
@never_cache
@login_required
def detail(request: SignedInRequest, recording_id: UUID) -> HttpResponse:
    recording = get_object_or_404(recordings_of(request.user), id=recording_id)
    context = {
        "recording": recording,
        "service": recording.service,
        "run": recording.run,
        "kept": recording.passages.count(),
        "latest": recording.passages.defer("sealed").order_by("-id")[:LATEST_CALLS],
    }
    return render(request, "facets/recording.html", context)


@require_POST
@login_required
def finish(request: SignedInRequest, recording_id: UUID) -> HttpResponse:
    recording = get_object_or_404(recordings_of(request.user), id=recording_id)
    attempt(request, partial(recordings.finish, recording), "The proxy is closed.")
    return redirect(recording)


@require_POST
@login_required
def discard(request: SignedInRequest, recording_id: UUID) -> HttpResponse:
    recording = get_object_or_404(recordings_of(request.user), id=recording_id)
    attempt(request, partial(recordings.discard, recording, request.user), "Nothing was kept.")
    return redirect(recording)


@csrf_exempt
def proxy(request: HttpRequest, token: str) -> HttpResponse:
    """It answers as a hosted mock does, so no service can be certified through it."""
    return inert(relaying.answer(token, call_of(request, token)))
