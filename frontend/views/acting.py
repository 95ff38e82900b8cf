"""Applies a rule for a page, and tells the user how it went."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpRequest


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
