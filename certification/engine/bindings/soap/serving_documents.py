"""Serves a WSDL and what it imports, pointed at the address that serves them."""

from contextlib import suppress
from copy import deepcopy
from functools import cached_property

from lxml import etree

from certification.engine.bindings.serving import Reply, in_plain_text
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.xml import Element, parse
from registry.descriptions.problems import SpecificationError

IMPORTS = ("{*}import", "{*}include", "{*}redefine")


class Documents:
    """The WSDL is at `?wsdl`, and its imports at `?wsdl=1` and on. No other file is served."""

    def __init__(self, bundle: Bundle, root: str) -> None:
        self._bundle = Bundle(bundle.files.items())  # without a source, so it loads nothing more
        self._root = root

    def reply(self, number: str, address: str) -> Reply:
        if (original := self._documents.get(number or "0")) is None:
            return in_plain_text(404, "There is no such document. Start from ?wsdl.")
        root = deepcopy(original)
        for element in root.iter("{*}address"):
            if element.get("location") is not None:
                element.set("location", address)
        for element, attribute, location in _references(root):
            if location.startswith("?wsdl="):
                element.set(attribute, address + location)
        content = etree.tostring(root, xml_declaration=True, encoding="UTF-8")
        return Reply(200, [("Content-Type", "text/xml; charset=utf-8")], content)

    @cached_property
    def _documents(self) -> dict[str, Element]:
        found = {}
        names = list(filter(None, [self._bundle.follow("", self._root)]))
        for number, name in enumerate(names):  # which grows meanwhile
            with suppress(SpecificationError):
                found[str(number)] = root = parse(name, self._bundle.files[name])
                for element, attribute, location in _references(root):
                    if target := self._bundle.follow(name, location):
                        names += [target] * (target not in names)
                        element.set(attribute, f"?wsdl={names.index(target)}")
        return found


def _references(root: Element) -> list[tuple[Element, str, str]]:
    return [
        (element, attribute, location)
        for element in root.iter(*IMPORTS)
        for attribute in ("location", "schemaLocation")
        if (location := element.get(attribute))
    ]
