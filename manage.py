#!/usr/bin/env python
"""Django's commands, on the portal's settings."""

import os

from django.core.management import execute_from_command_line

from portal.runtime.heap import move_in

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
    move_in()
    execute_from_command_line()
