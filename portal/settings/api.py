"""The REST API and its description."""

from typing import Any

_DETAIL = {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]}


def _refusal(meaning: str, schema: dict[str, Any] = _DETAIL) -> dict[str, Any]:
    return {"description": meaning, "content": {"application/json": {"schema": schema}}}


REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "frontend.api.access.BearerAuthentication",
        "frontend.api.access.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "frontend.api.negotiation.Lenient",
    "DEFAULT_PAGINATION_CLASS": "frontend.paging.Numbered",
    "DEFAULT_SCHEMA_CLASS": "frontend.api.description.Described",
    "EXCEPTION_HANDLER": "frontend.api.errors.handle_exception",
    "PAGE_SIZE": 50,
}
SPECTACULAR_SETTINGS: dict[str, Any] = {
    "TITLE": "Audition",
    "DESCRIPTION": (
        "Submit services, follow their auditions and read certificates. "
        "A list comes 50 rows to a page: follow `next` until it is null. "
        "A call that starts long work answers 202 with the run or job to poll."
    ),
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "POSTPROCESSING_HOOKS": [],  # choices stay in place, so that two named `status` cannot clash
    "APPEND_COMPONENTS": {
        "responses": {  # of every operation
            "400": _refusal(
                "Refused. The keys are the fields at fault, or `non_field_errors`, each with its "
                "messages. A request that cannot be read gets `detail`.",
                {"type": "object"},
            ),
            "401": _refusal("The token is missing, unknown, expired or revoked."),
            "403": _refusal("Your role or the token's scopes do not allow this."),
            "404": _refusal("You may not see it, or it is not there."),
            "429": _refusal("You are past a limit. Wait `Retry-After` seconds."),
        }
    },
}
