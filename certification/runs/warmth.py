"""Loaded by the sandbox's server, so that no child pays for what is put off until its first use.

That would be most of the cost of a short run.
"""

from importlib import import_module

from registry.descriptions.expressions.parser import Names, parse

for name in (
    "certification.engine.bindings.rest.binding",
    "certification.engine.bindings.soap.binding",
    "elementpath.regex",
    "encodings.idna",
    "registry.descriptions.formats.openapi.reader",
    "registry.descriptions.formats.wsdl.reader",
):
    import_module(name)
# The grammar's tables are built on first use, and so is the scanner for each place in it.
parse(
    "if not a.b[0] > -1 * size(c) and d = 'e' then f@pre + 1 else [g] endif or h->size()", Names()
)
