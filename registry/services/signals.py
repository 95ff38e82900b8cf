"""How the registry tells others. Each is sent with `service`, whose row is locked meanwhile."""

from django.dispatch import Signal

# The service may be tested, and its provider wants it to be.
submitted = Signal()
# What a run would do has changed. `claim` says whether what a certificate states has, too.
amended = Signal()
