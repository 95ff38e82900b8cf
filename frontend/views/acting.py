"""Applies a rule for a page, and tells the user how it went."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    HttpResponseRedirect,
)
from django.shortcuts import resolve_url


def attempt(request: HttpRequest, rule: Callable[[], object], success: str) -> bool:
    """For a button: a refusal shows at the top of the next page."""
    try:
        rule()
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return False
    messages.success(request, success)
    return True


def applied(form: BaseForm, rule: Callable[..., Any], *leading: object) -> Any:
    """For a form, whose fields are the rule's last arguments. A refusal shows in the form.

    Gives what the rule gave, or True for nothing, or False if it did not apply.
    """
    if not form.is_valid():
        return False
    try:
        return rule(*leading, **form.cleaned_data) or True
    except ValidationError as error:
        form.add_error(None, error)
        return False


def or_back(
    request: HttpRequest, respond: Callable[[], HttpResponseBase], *back: Any
) -> HttpResponseBase:
    """The response, or else the way back with the reason for none."""
    try:
        return respond()
    except ValidationError as error:
        return turned_back(request, error, *back)


def turned_back(request: HttpRequest, error: ValidationError, *back: Any) -> HttpResponse:
    """`back` is what `redirect` takes. The refusal shows at the top of that page."""
    messages.error(request, " ".join(error.messages))
    return HttpResponseRedirect(resolve_url(*back))
