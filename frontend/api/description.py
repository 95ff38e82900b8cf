"""The API's description, for programs and for people."""

from inspect import cleandoc
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.openapi import AutoSchema
from rest_framework.permissions import SAFE_METHODS

from frontend.api.access import IsOperator
from frontend.api.resource import SHOWN
from frontend.guards.middleware import POLICY


class Described(AutoSchema):
    """An operation's summary is the first line of its handler's docstring.

    A list that has none takes its class's. Other inherited handlers are in the view's `summaries`.
    """

    def get_summary(self) -> str:
        return self._told().partition("\n")[0]

    def get_description(self) -> str:  # type: ignore[override]
        parts = [self._told().partition("\n")[2].strip()]
        if IsOperator in self.view.permission_classes:
            parts.append("Only for the operator, whose token needs the scope `operator`.")
        elif self.method not in SAFE_METHODS and (scope := getattr(self.view, "scope", None)):
            parts.append(f"A token needs the scope `{scope}`.")
        return "\n\n".join(filter(None, parts))

    def get_operation(self, *arguments: Any, **named: Any) -> dict[str, Any] | None:
        if operation := super().get_operation(*arguments, **named):
            for status in settings.SPECTACULAR_SETTINGS["APPEND_COMPONENTS"]["responses"]:
                operation["responses"][status] = {"$ref": f"#/components/responses/{status}"}
        return operation

    def _get_response_for_code(self, serializer: Any, *more: Any, **named: Any) -> Any:
        view: Any = self.view
        meant = view.get_serializer() if serializer is SHOWN else serializer
        return super()._get_response_for_code(meant, *more, **named)  # type: ignore[no-untyped-call]

    def _told(self) -> str:
        action = getattr(self.view, "action", "")
        own = getattr(self.view, "summaries", {}).get(action) or getattr(self.view, action).__doc__
        return cleandoc(own or (action == "list" and type(self.view).__doc__) or "")


@require_safe
def browsable(request: HttpRequest) -> HttpResponse:
    response = render(request, "api.html")
    # Swagger UI's stylesheet holds its icons.
    response["Content-Security-Policy"] = f"{POLICY}; img-src 'self' data:"
    return response
