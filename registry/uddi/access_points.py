"""The address that a caller is given for a service."""

from registry.services.addresses import without_query
from registry.uddi.callers import Caller
from registry.uddi.models import Entry


def access_point(caller: Caller, binding: Entry, address: str) -> str:
    """Every access point in every answer passes through here."""
    return address if caller.owns(binding) else without_query(address)
