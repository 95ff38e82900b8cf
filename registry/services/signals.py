"""How the registry tells others. Each is sent with `service`, whose row is locked meanwhile."""

from django.dispatch import Signal

# The service may be tested, and `user` wants it to be. For a body's specification that is practice.
submitted = Signal()
# `user` asks that the service be certified against its body's specification, by `certifier` if any.
applied = Signal()
# What a run would do has changed. `claim` says whether what a certificate states has, too.
amended = Signal()
# The service was retired, or the version that it claims withdrawn, by `user` and for `reason`.
ended = Signal()
