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
parse("1", Names())  # builds the grammar's tables
