"""The portal's own settings, embedded, whatever the environment says."""

import os
from unittest.mock import patch

with patch.dict(os.environ, {"AUDITION_SECRET_KEY": "only for tests"}, clear=True):
    from portal.settings import *  # noqa: F403

ALLOWED_HOSTS = ["testserver"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
ACCOUNT_RATE_LIMITS = False
INCOMING_LIMITS = {}
CALL_SECONDS = 1.0
