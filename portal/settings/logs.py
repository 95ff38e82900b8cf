"""Logs go to standard error: JSON for a collector in production, and else few plain lines."""

from portal.settings.environment import DATABASE_URL, choice

LOG_FORMAT = choice("AUDITION_LOG_FORMAT", "json" if DATABASE_URL else "plain", "json", "plain")
_level = choice(
    "AUDITION_LOG_LEVEL", "info" if DATABASE_URL else "warning", "info", "warning", "error"
).upper()

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {"()": "portal.telemetry.logs.Json"},
        "plain": {"()": "portal.telemetry.logs.Plain"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": LOG_FORMAT}},
    # Libraries stay quiet, since below this level they write out addresses and tasks' arguments.
    "root": {"handlers": ["stderr"], "level": "ERROR" if _level == "ERROR" else "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        **{name: {"level": _level} for name in ("portal", "registry", "certification", "frontend")},
    },
}
