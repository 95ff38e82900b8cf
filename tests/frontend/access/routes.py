"""The areas, and the addresses that they say can be read."""

from importlib import import_module
from pkgutil import iter_modules

from tests.frontend.access import areas

AREAS = {
    each.name: import_module(f"{areas.__name__}.{each.name}")
    for each in iter_modules(areas.__path__)
}


def readable(name):
    """Each address of the area that answers a GET, with the roles that it admits."""
    stated = AREAS[name].EXPECTED.items()
    return {address: sorted(methods["get"]) for address, methods in stated if methods.get("get")}
