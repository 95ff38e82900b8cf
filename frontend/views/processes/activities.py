"""One activity, where it can be isolated or a fault injected."""

from functools import partial
from uuid import UUID

from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from certification.processes import isolating, testing
from certification.processes.models import Case, ProcessVersion
from frontend.downloads import download
from frontend.forms.processes import InjectForm, IsolateForm
from frontend.views.acting import applied
from frontend.views.common import SignedInRequest, named_in_query
from frontend.views.confirming import form_page
from frontend.views.processes.common import answered, button, page, render_tab, version_of
from frontend.views.processes.painting import dead_in


@form_page
def activity(request: SignedInRequest, version_id: UUID, number: int) -> HttpResponse:
    version = version_of(request, version_id)
    if not 0 < number <= len(version.summary["activities"]):
        raise Http404
    facts = version.summary["activities"][number - 1]
    key, pressed = facts["id"], request.POST.get("do")
    back = f"{version.get_absolute_url()}#activity-{number}"
    isolation = version.isolations.filter(activity=key).first()
    context = {"activity": facts, "back": back, "isolation": isolation}
    if pressed == "restore" and isolation:
        isolating.restore(version, key)
        messages.success(request, f"{key} is no longer isolated.")
        return redirect(back)
    if facts["kind"] == "invoke":
        context["inject"] = inject = InjectForm(request.POST if pressed == "inject" else None)
        if job := applied(inject, testing.inject, version, request.user, [key]):
            return redirect(job)
    if facts["kind"] in isolating.ISOLABLE:
        offer = isolating.offer(version, key)
        initial = vars(isolation) if isolation else offer
        form = IsolateForm(offer, initial, request.POST if pressed == "isolate" else None)
        if applied(form, isolating.isolate, version, key):
            messages.success(request, f"{key} is isolated. The transformed BPEL can be downloaded.")
            return redirect(version)
        context["isolate"] = form
    context["is_dead"] = key in dead_in(version)
    return render_tab(request, "activity", version, "drawing", **context)


@button
def inject_everywhere(request: SignedInRequest, version_id: UUID) -> HttpResponseBase:
    version = version_of(request, version_id)
    return answered(request, partial(testing.inject, version, request.user), version)


@page
def isolated(request: SignedInRequest, version_id: UUID) -> HttpResponseBase:
    version = version_of(request, version_id)
    case = named_in_query(request, "case", version.process.cases.all())
    return answered(request, partial(transformed, version, case), version)


def transformed(version: ProcessVersion, case: Case | None) -> FileResponse:
    return download(isolating.transformed(version, case), isolating.file_name(version))
