"""One way to read an element's type, values and references, in XMI 1.0, 1.1, 1.2 and 2.x.

XMI 2 names a child after the property that it fills. XMI 1 wraps it in an element such as
`UML:Transition.guard` and names the child after its type.
"""

from collections.abc import Iterator
from urllib.parse import unquote

from registry.descriptions.files.xml import Element, local, tag_of

ASIDES = {"Extension", "extension", "extensions", "eAnnotations", "difference"}
TEXT_HOLDERS = ("specification", "expression", "expr", "script", "when", "changeExpression")


def name_of(element: Element) -> str:
    """The last word of the tag: a property's name, or in XMI 1 also a type's."""
    return local(tag_of(element)).rpartition(":")[2].rpartition(".")[2]


def type_of(element: Element) -> str:
    return _own(element, "type").rpartition(":")[2] or name_of(element)


def is_reference(element: Element) -> bool:
    return bool(_own(element, "idref") or element.get("href"))


def definitions(parent: Element, without: tuple[str, ...] = ()) -> Iterator[Element]:
    """What lies within, in order, less references, tools' own data and what `without` holds."""
    waiting = list(reversed(parent))
    while waiting:
        element = waiting.pop()
        if name_of(element) not in ASIDES and not is_reference(element):
            yield element
            if type_of(element) not in without:
                waiting += reversed(element)


def _own(element: Element, *names: str) -> str:
    """An attribute of XMI itself, such as `xmi:id`, whichever version's namespace it is in."""
    for key, value in element.items():
        if key.startswith(("{", "xmi.")) and local(key).removeprefix("xmi.") in names:
            return value
    return ""


def _in_ocl(expression: Element) -> str:
    """An expression may say the same in several languages."""
    languages, bodies = (
        [(each.text or "").strip() for each in expression if name_of(each) == name]
        for name in ("language", "body")
    )
    pairs = zip(languages, bodies, strict=False)
    return next((body for language, body in pairs if language.upper().startswith("OCL")), "")


class Model:
    def __init__(self, root: Element) -> None:
        self.root = root
        self.is_old = root.get("xmi.version") is not None
        self._by_id: dict[str, Element] = {}
        for element in (*definitions(root), *root.iter("*")):
            if key := _own(element, "id"):
                self._by_id.setdefault(key, element)

    def all(self, element: Element, *names: str) -> list[Element]:
        """The values of these properties. A reference that leads nowhere stands for itself."""
        keys = (key for name in names for key in element.get(name, "").split())
        found = [target for key in keys if (target := self._target(key)) is not None]
        for child in element:
            if name_of(child) in names:
                found += map(self._resolved, child if self.is_old else [child])
        return list(dict.fromkeys(found))

    def one(self, element: Element | None, *names: str) -> Element | None:
        return None if element is None else next(iter(self.all(element, *names)), None)

    def has(self, element: Element, *names: str) -> bool:
        return any(map(element.get, names)) or bool(self.all(element, *names))

    def value(self, element: Element | None, name: str) -> str:
        if element is None:
            return ""
        children = (each for each in element if name_of(each) == name)
        written = (each.get("xmi.value") or each.get("value") or each.text for each in children)
        return (element.get(name) or next(written, None) or "").strip()

    def text(self, element: Element | None, depth: int = 4) -> str:
        """The text of a constraint, an expression or a behaviour, wherever the tool puts it."""
        if element is None or not depth:
            return ""
        if text := _in_ocl(element) or self.value(element, "body") or self.value(element, "value"):
            return text
        if (inner := self.one(element, *TEXT_HOLDERS)) is not None:
            return self.text(inner, depth - 1) or self.value(inner, "name")
        plain = (self.value(element, name) for name in (*TEXT_HOLDERS, "symbol"))
        absent = {"LiteralInteger": "0", "LiteralReal": "0", "LiteralBoolean": "false"}
        return next(filter(None, plain), absent.get(type_of(element), ""))

    def _resolved(self, element: Element) -> Element:
        key = _own(element, "idref") or element.get("href", "")
        target = self._target(key) if key else None
        return element if target is None else target

    def _target(self, key: str) -> Element | None:
        if "/" in key and key.removeprefix("#").startswith("/"):
            return self._at_path(key.removeprefix("#").split("/")[1:])
        return self._by_id.get(key.rpartition("#")[2])

    def _at_path(self, steps: list[str]) -> Element | None:
        """Without ids, Eclipse refers to `//Machine/Region/State` or `//@region.0/@subvertex.1`."""
        found = self.root
        if local(tag_of(found)) == "XMI":
            steps = [f"@.{steps[0] or 0}", *steps[1:]]
        for step in filter(None, steps):
            name, _, index = step[1:].partition(".")
            if step.startswith("@"):
                alike = [each for each in found if name in ("", name_of(each))]
                alike = alike[int(index) if index.isdecimal() and len(index) < 9 else 0 :]
            else:
                alike = [each for each in found if each.get("name") == unquote(step)]
            if not alike:
                return None
            found = alike[0]
        return found
