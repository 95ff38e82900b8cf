"""Settings for both deployments. docs/reference/settings.md lists the variables."""

# ruff: noqa: F403
from portal.settings.accounts import *
from portal.settings.api import *
from portal.settings.database import *
from portal.settings.environment import *
from portal.settings.incoming import *
from portal.settings.jobs import *
from portal.settings.logs import *
from portal.settings.mail import *
from portal.settings.web import *
