"""The inbox of alerts, the addresses that they go to, and the delivery log."""

from functools import partial
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from certification.alerts import destinations, inbox, outbox
from certification.alerts.channels import CHANNELS
from certification.alerts.models import Notice
from certification.contracts.access import checks_visible_to, contracts_visible_to
from certification.contracts.models import Check, Monitor, Outcome
from frontend.forms.alerts import DestinationForm, MuteForm
from frontend.views.acting import attempt
from frontend.views.common import SignedInRequest, page_of
from frontend.views.confirming import confirm, form_page, posted

STATES = {"open": "Open", "resolved": "Resolved"}


@require_safe
@login_required
def alerts(request: SignedInRequest) -> HttpResponse:
    notices = inbox.notices_of(request.user).defer("alert__failures")
    if state := asked if (asked := request.GET.get("state", "")) in STATES else "":
        notices = notices.filter(is_open=state == "open")
    context = {"page": page_of(request, notices), "state": state, "states": STATES.items()}
    return render(request, "alerts/inbox.html", context)


@require_safe
@login_required
def banner(request: SignedInRequest) -> HttpResponse:
    return render(request, "alerts/banner.html")


@form_page
def detail(request: SignedInRequest, alert_id: UUID) -> HttpResponse:
    notice = _notice(request, alert_id)
    deliveries = destinations.deliveries_of(request.user).filter(alert=alert_id)
    return confirm(
        request,
        "alerts/alert.html",
        MuteForm(posted(request)),
        partial(inbox.mute, notice, request.user),
        request.path,
        notice=notice,
        alert=notice.alert,
        deliveries=deliveries,
        contract=contracts_visible_to(request.user).filter(id=notice.alert.subject).first(),
        check=_latest_check(request, notice.alert.subject),
    )


@require_POST
@login_required
def acknowledge(request: SignedInRequest, alert_id: UUID) -> HttpResponse:
    notice = _notice(request, alert_id)
    told = "It no longer tops every page. You will still hear when it is resolved."
    attempt(request, partial(inbox.acknowledge, notice, request.user), told)
    return redirect(notice.alert)


@form_page
def addresses(request: SignedInRequest) -> HttpResponse:
    may_write = request.user.membership.may_write
    known = [
        (each, CHANNELS[each.channel].title, may_write and destinations.signing_key(each))
        for each in destinations.destinations_of(request.user)
    ]
    return confirm(
        request,
        "alerts/addresses.html",
        DestinationForm(posted(request)),
        partial(destinations.add, request.user),
        reverse("destinations"),
        destinations=known,
        page=page_of(request, destinations.deliveries_of(request.user)),
    )


@require_POST
@login_required
def change_address(request: SignedInRequest, destination_id: UUID, action: str) -> HttpResponse:
    user, code = request.user, request.POST.get("code", "")
    found = get_object_or_404(destinations.destinations_of(user), id=destination_id)
    actions = {
        "confirm": (partial(destinations.confirm, found, user, code), "It now gets your alerts."),
        "resend": (partial(destinations.send_code, found), "The code is on its way."),
        "remove": (partial(destinations.remove, found, user), "The address is removed."),
    }
    if action not in actions:
        raise Http404
    attempt(request, *actions[action])
    return redirect("destinations")


@require_POST
@login_required
def retry(request: SignedInRequest, delivery_id: UUID) -> HttpResponse:
    delivery = get_object_or_404(destinations.deliveries_of(request.user), id=delivery_id)
    attempt(request, partial(outbox.retry, delivery), "It will be sent again.")
    return redirect("destinations")


def _latest_check(request: SignedInRequest, subject: UUID) -> Check | None:
    monitor = Monitor.objects.filter(Q(contract=subject) | Q(certificate=subject)).first()
    checks = checks_visible_to(request.user).filter(monitor=monitor)
    return checks.exclude(outcome=Outcome.PENDING).first()


def _notice(request: SignedInRequest, alert_id: UUID) -> Notice:
    return get_object_or_404(inbox.notices_of(request.user), alert=alert_id)
