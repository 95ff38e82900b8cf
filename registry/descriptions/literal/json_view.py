"""JSON as SoapUI shows it to XPath: a `Response` with an element per key and an `e` per item."""

import re
from typing import Any

from lxml import etree

from registry.descriptions.files.xml import Element

NAMESPACE = "urn:audition:json"
NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")


class View:
    """`values` gives what each element stands for. Raises `ValueError` for text that XML bars."""

    def __init__(self, document: Any, root: str) -> None:
        self.root = etree.Element(f"{{{NAMESPACE}}}{root}")
        self.values: dict[Element, Any] = {}
        self.is_whole = True
        self._fill(self.root, document)

    def _fill(self, element: Element, value: Any) -> None:
        self.values[element] = value
        if isinstance(value, dict | list):
            parts = sorted(value.items()) if isinstance(value, dict) else [("e", e) for e in value]
            for name, each in parts:
                if NAME.fullmatch(name):
                    self._fill(etree.SubElement(element, f"{{{NAMESPACE}}}{name}"), each)
                else:
                    self.is_whole = False
        elif value is not None:
            element.text = str(value).lower() if isinstance(value, bool) else str(value)
