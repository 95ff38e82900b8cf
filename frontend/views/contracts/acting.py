"""Drafting a contract, and what its parties do with it."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from certification.contracts import agreeing, asking, consent, drafting, scheduler, trials
from certification.contracts.access import contracts_visible_to, require_role
from certification.contracts.models import Contract, Stage
from frontend.forms import contracts as forms
from frontend.forms.supplies import SuppliesForm
from frontend.views.acting import applied, attempt
from frontend.views.common import SignedInRequest
from frontend.views.confirming import confirm, form_page, posted
from frontend.views.contracts.reading import contract_for
from portal.accounts.models import User
from registry.descriptions.formats.agreements.reader import MOST_BYTES
from registry.services.listing import visible_to

# Each is a rule, the fields that it takes, and what the user is told.
ACTIONS: dict[str, tuple[Callable[..., object], tuple[str, ...], str]] = {
    "try": (trials.try_contract, (), "The trial has started."),
    "propose": (agreeing.propose, (), "Its terms are now fixed, and the provider has been told."),
    "accept": (agreeing.accept, (), "The contract is agreed."),
    "decline": (agreeing.decline, ("reason",), "The subscriber has been told."),
    "end": (agreeing.end, ("reason",), "The contract has ended."),
    "discard": (agreeing.discard, (), "The draft is discarded."),
    "check": (scheduler.check_now, (), "A check has been asked for."),
    "take-on": (agreeing.take_on, (), "You now run this contract."),
    "take-back": (agreeing.take_back, (), "The subscriber runs this contract itself."),
    "remove-objective": (drafting.remove_objective, ("name",), "The objective is removed."),
}


def import_file(contract: Contract, user: User, file: "UploadedFile[Any]") -> None:
    drafting.import_levels(contract, user, file.name or "file", file.read(MOST_BYTES + 1))


@form_page
def new(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    service = get_object_or_404(visible_to(request.user), id=service_id)
    offer = consent.offer_of(service)
    offered = list(drafting.suite_choices(service, request.user.organisation))
    wanted = max(offer.shortest_interval, drafting.USUAL_INTERVAL)
    initial = {
        "suites": request.GET.getlist("suite") or offered[:1],
        "interval": min((each for each in forms.INTERVALS if each >= wanted), default=None),
    }
    form = forms.TermsForm(request.user, service, None, posted(request), initial=initial)

    def rule(**terms: Any) -> Contract:
        return drafting.draft(service, request.user, drafting.Terms(**terms))

    if contract := applied(form, rule):
        return redirect(contract)
    must_ask = not (offered or consent.may_test(service, request.user.organisation))
    context = {"form": form, "service": service, "offer": offer, "must_ask": must_ask}
    return render(request, "contracts/form.html", context)


@require_POST
@login_required
def ask_for_trials(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    service = get_object_or_404(visible_to(request.user), id=service_id)
    rule = partial(asking.ask_for_trials, service, request.user)
    attempt(request, rule, f"{service.provider} has been asked to allow trials.")
    return redirect(service)


@form_page
def edit(request: SignedInRequest, contract_id: UUID) -> HttpResponse:
    contract = _draft_for(request, contract_id)
    form = forms.TermsForm(request.user, contract.service, contract, posted(request))

    def rule(**terms: Any) -> None:
        drafting.redraft(contract, request.user, drafting.Terms(**terms))

    context = {"service": contract.service, "offer": consent.offer_of(contract.service)}
    back = contract.get_absolute_url()
    return confirm(request, "contracts/form.html", form, rule, back, contract=contract, **context)


@form_page
def supplies(request: SignedInRequest, contract_id: UUID) -> HttpResponse:
    contract = contract_for(request, contract_id)
    require_role(request.user, contract, "subscriber", "runner")
    form = SuppliesForm(request.user, drafting.carried_supplies(contract), posted(request))
    rule = partial(agreeing.renew_supplies, contract, request.user)
    back = contract.get_absolute_url()
    return confirm(request, "contracts/credentials.html", form, rule, back, contract=contract)


@form_page
def levels(request: SignedInRequest, contract_id: UUID) -> HttpResponse:
    """Three forms, of which the button that was pressed names one."""
    contract, way = _draft_for(request, contract_id), request.POST.get("way")
    ways: dict[str, tuple[Callable[..., Any], Callable[..., object]]] = {
        "type": (partial(forms.ObjectiveForm, contract), drafting.add_objective),
        "measure": (forms.BaselineForm, trials.measure),
        "import": (forms.ImportForm, import_file),
    }
    shown = {}
    for name, (make, rule) in ways.items():
        data = (request.POST, request.FILES) if name == way else ()
        shown[name] = make(*data, auto_id=f"{name}-%s")
        if applied(shown[name], rule, contract, request.user):
            if name == "measure":
                messages.success(request, "Measuring. The objectives will appear here.")
            return redirect(contract)
    may_try = consent.may_test(contract.service, contract.subscriber)
    context = {"contract": contract, "forms": shown, "may_try": may_try}
    return render(request, "contracts/levels.html", context)


@require_POST
@login_required
def act(request: SignedInRequest, contract_id: UUID, action: str) -> HttpResponse:
    contract = contract_for(request, contract_id)
    if action not in ACTIONS:
        raise Http404
    rule, fields, success = ACTIONS[action]
    given = (request.POST.get(name, "") for name in fields)
    attempt(request, partial(rule, contract, request.user, *given), success)
    is_visible = contracts_visible_to(request.user).filter(id=contract_id).exists()
    return redirect(contract if is_visible else "contracts")


def _draft_for(request: SignedInRequest, contract_id: UUID) -> Contract:
    contract = contract_for(request, contract_id)
    if contract.stage != Stage.DRAFT:
        raise Http404
    return contract
