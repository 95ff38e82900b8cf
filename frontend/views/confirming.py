"""A page that asks for one decision, and keeps what was typed if the rule refuses it."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from frontend.views.acting import applied


def form_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    return require_http_methods(["GET", "HEAD", "POST"])(login_required(view))


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def confirm(
    request: HttpRequest,
    template: str,
    form: forms.Form,
    rule: Callable[..., object],
    back: str,
    **context: Any,
) -> HttpResponse:
    """The rule is called with the form's fields."""
    if applied(form, rule):
        return redirect(back)
    return render(request, template, {"form": form, "back": back, **context})
