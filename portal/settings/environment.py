"""What the operator sets."""

from ipaddress import ip_network
from os import environ
from pathlib import Path

from portal.keyfile import secret_key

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
