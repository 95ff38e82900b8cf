"""Settings for both deployments. docs/deployment.md lists the variables."""

import warnings
from ipaddress import ip_network
from os import environ
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import django_stubs_ext

from portal.keyfile import secret_key

django_stubs_ext.monkeypatch()

DATA_DIR = Path(environ.get("AUDITION_DATA") or "audition-data").resolve()
DATABASE_URL = environ.get("DATABASE_URL", "")
REDIS_URL = environ.get("REDIS_URL", "")
PORTAL_URL = (environ.get("AUDITION_URL") or "http://127.0.0.1:8000").rstrip("/")
SECRET_KEY = environ.get("AUDITION_SECRET_KEY") or secret_key(DATA_DIR)
ALLOWED_NETWORKS = tuple(
    ip_network(each, strict=False)
    for each in environ.get("AUDITION_ALLOW_NETWORK", "").replace(",", " ").split()
)
DEMO_PORT = int(environ.get("AUDITION_DEMO_PORT", 0))  # of the examples; set by `serve --demo`
CALL_SECONDS = float(environ.get("AUDITION_CALL_SECONDS", 10))
RUN_SECONDS = float(environ.get("AUDITION_RUN_SECONDS", 1800))
SANDBOX_PRELOAD = [
    "certification.runs.job",
    "certification.outlines.job",
    "certification.mocks.job",
    "registry.specifications.drafting",
    "registry.descriptions.drawings.selection",
]

DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", urlsplit(PORTAL_URL).hostname or ""]
CSRF_TRUSTED_ORIGINS = [PORTAL_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PORTAL_URL.startswith("https:")
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "audition_session", "audition_csrf"
SECURE_HSTS_SECONDS = 31_536_000 if SESSION_COOKIE_SECURE else 0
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
    "registry.services",
    "certification.runs",
    "certification.certificates",
    "certification.mocks",
    "frontend",
    "allauth",
    "allauth.account",
    "rest_framework",
    "drf_spectacular",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "frontend.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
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
            "builtins": ["frontend.filters", "django.contrib.humanize.templatetags.humanize"],
        },
    }
]

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # straight from the package, with no collecting step
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")

DATABASES: dict[str, Any] = {
    "default": dj_database_url.parse(DATABASE_URL)
    if DATABASE_URL
    else {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "audition.sqlite3",
        # A deferred transaction that starts to write fails at once instead of waiting its turn.
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
    }
}

CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "portal.layer.ThreadSafeLayer"}}
CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
CELERY_BROKER_TRANSPORT_OPTIONS = {} if REDIS_URL else {"polling_interval": 0.02}
if REDIS_URL:
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL]},
    }
    CACHES = {
        "default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": REDIS_URL}
    }
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # the sweep rings again
CELERY_WORKER_POOL = "threads"  # a task only waits for its sandbox
CELERY_WORKER_CONCURRENCY = int(environ.get("AUDITION_RUNS_AT_ONCE", 4))
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # keeps no file
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in {
        "certification.runs.tasks.sweep": 3,
        "certification.mocks.tasks.sweep": 3,
        "certification.certificates.tasks.expire": 60,
        "registry.specifications.tasks.discard_kept_files": 3600,
    }.items()
}

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "dashboard"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_PREVENT_ENUMERATION = False  # hiding that an address is taken needs a mail server
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_SIGNUP_FORM_CLASS = "portal.accounts.forms.SignupForm"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "frontend.api.access.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "frontend.api.errors.handle_exception",
    "PAGE_SIZE": 50,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Audition",
    "DESCRIPTION": "Submit services, follow their auditions and read certificates.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "ENUM_NAME_OVERRIDES": {
        "ServiceStatus": "registry.services.models.Status",
        "CertificateStatus": "certification.certificates.models.Standing",
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
