"""The address that a caller is given for a service."""

from registry.services.addresses import without_query
from registry.services.proxies import address_of
from registry.uddi.callers import Caller
from registry.uddi.models import Entry


def access_point(caller: Caller, binding: Entry, address: str) -> str:
    """Every access point in every answer passes through here. Others get the live endpoint."""
    if caller.auditioned and binding.service_id and binding.service_id != caller.auditioned:
        return address_of(caller.auditioned, binding.service_id)
    if caller.owns(binding):  # as it was saved, so that it can be saved again
        return address
    return without_query((binding.service and binding.service.live_endpoint) or address)
