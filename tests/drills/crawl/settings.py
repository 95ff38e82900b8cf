"""For a server without workers, on whichever database the drill has put in its file."""

import os
from ipaddress import ip_network

from tests.settings import *  # noqa: F403

ALLOWED_HOSTS = ["127.0.0.1"]
ALLOWED_NETWORKS = (ip_network("127.0.0.0/8"),)  # or no service would offer a run
ROOT_URLCONF = f"{__package__}.urls"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": os.environ["CRAWLED"]}}
