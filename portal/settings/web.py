"""The Django project: its apps and pages."""

import warnings
from urllib.parse import urlsplit

import django_stubs_ext

from portal.settings.environment import PORTAL_URL, PROXIES

django_stubs_ext.monkeypatch()

SANDBOX_PRELOAD = [
    "certification.runs.job",
    "certification.runs.warmth",
    "certification.jobs.attempts",
    "certification.outlines.job",
    "certification.mocks.job",
    "certification.proxies.job",
    "certification.selections.jobs",
    "certification.selections.reading",
    "certification.facets.taping",
    "certification.facets.writing",
    "certification.processes.work.actions",
    "certification.contracts.jobs",
    "registry.specifications.drafting",
    "registry.descriptions.formats.drawings.selection",
]

DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", urlsplit(PORTAL_URL).hostname or ""]
CSRF_TRUSTED_ORIGINS = [PORTAL_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PORTAL_URL.startswith("https:")
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "audition_session", "audition_csrf"
SECURE_HSTS_SECONDS = 31_536_000 if SESSION_COOKIE_SECURE else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE and bool(PROXIES)  # only a proxy can tell the scheme
SECURE_SSL_HOST = urlsplit(PORTAL_URL).netloc
DATA_UPLOAD_MAX_NUMBER_FILES = 2_000
ROOT_URLCONF = "portal.urls"
TIME_ZONE = "UTC"
USE_I18N = False
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "portal",
    "portal.accounts",
    "portal.demo",
    "registry.specifications",
    "registry.standards",
    "registry.services",
    "registry.uddi",
    "certification.limits",
    "certification.runs",
    "certification.jobs",
    "certification.certificates",
    "certification.reviews",
    "certification.facets",
    "certification.contracts",
    "certification.alerts",
    "certification.proxies",
    "certification.selections",
    "certification.processes",
    "certification.mocks",
    "certification.supervision",
    "certification.custody",
    "frontend",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "frontend.guards.observing.observe",
    "django.middleware.security.SecurityMiddleware",
    "frontend.guards.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "frontend.guards.throttling.limit_requests",
    "frontend.guards.roles.RoleMiddleware",
    "frontend.guards.middleware.in_readers_zone",
    "frontend.guards.middleware.look_names_up_once",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "portal.demo.views.context",
            ],
            "builtins": [
                "frontend.templatetags.filters",
                "frontend.websockets.tickets",
                "frontend.templatetags.moments",
                "frontend.templatetags.navigation",
                "django.contrib.humanize.templatetags.humanize",
            ],
        },
    }
]

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # straight from the package, with no collecting step
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")
