"""The REST API and its description."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "frontend.api.access.BearerAuthentication",
        "frontend.api.access.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "frontend.paging.Numbered",
    "DEFAULT_SCHEMA_CLASS": "frontend.api.description.ScopedSchema",
    "EXCEPTION_HANDLER": "frontend.api.errors.handle_exception",
    "PAGE_SIZE": 50,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Audition",
    "DESCRIPTION": "Submit services, follow their auditions and read certificates.",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "POSTPROCESSING_HOOKS": [],  # choices stay in place, so that two named `status` cannot clash
}
