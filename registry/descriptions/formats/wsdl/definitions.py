"""Gathers the messages, port types, bindings and services of WSDL files that import each other."""

from collections import deque

from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.xml import local, namespace_of, qualified, tag_of
from registry.descriptions.formats.xsd.nodes import SCHEMA_TAGS, XSD, Node, Source
from registry.descriptions.formats.xsd.schemas import Schemas
from registry.descriptions.problems import Place, Problem, SpecificationError, did_you_mean

WSDL = "http://schemas.xmlsoap.org/wsdl/"
SORTS = {"message": "message", "portType": "port type", "binding": "binding", "service": "service"}
MOST_NAMES_COMPARED = 500


class Definitions:
    """`roots` come in reading order: those that no other imports first."""

    def __init__(self, bundle: Bundle, names: list[str]) -> None:
        self.schemas = Schemas(bundle)
        self.warnings = self.schemas.warnings
        self.roots: list[Node] = []
        self.named: dict[str, dict[str, Node]] = {sort: {} for sort in SORTS}
        self._by_local_name: dict[tuple[str, str], Node] = {}
        self._imported: set[str] = set()
        self._unmet: list[Node] = []
        self._read(names)
        self.roots.sort(key=lambda root: root.source.file in self._imported)
        for root in self.roots:
            self._index(root)
        present = {root.source.namespace for root in self.roots}
        for link in self._unmet:
            if link.get("location") and link.get("namespace") not in present:
                self.schemas.note_missing(link, link.get("namespace"), link.get("location"))
        self.schemas.complete()

    def find(self, sort: str, user: Node, attribute: str) -> Node | Problem:
        """What an attribute names. Like other toolkits, this forgives a wrong prefix."""
        name = user.reference(attribute)
        if found := self.named[sort].get(name):
            return found
        plain = local(name).rpartition(":")[2]
        if found := self._by_local_name.get((sort, plain)):
            message = (
                f"'{user.get(attribute)}' has the wrong prefix; "
                f"it is taken to mean the {SORTS[sort]} at {found.place}."
            )
            self.warnings.append(user.problem(message, "R2101"))
            return found
        advice = ""
        if location := self.schemas.missing.get(namespace_of(name)):
            advice = f" Supply the missing '{location}'."
        elif len(self.named[sort]) <= MOST_NAMES_COMPARED:
            advice = did_you_mean(plain, map(local, self.named[sort]))
        return user.problem(f"no {SORTS[sort]} '{plain}' is defined.{advice}")

    def _read(self, names: list[str]) -> None:
        waiting, seen = deque(names), set(names)
        while waiting:
            file = waiting.popleft()
            element = self.schemas.root_of(file)
            if element.tag in SCHEMA_TAGS:
                self.schemas.add(file, element)
                continue
            if element.tag != qualified(WSDL, "definitions"):
                message = f"this holds <{local(tag_of(element))}>, not WSDL 1.1 <definitions>."
                raise SpecificationError.at(Place(file, element.sourceline), message)
            root = Node(element, Source(file, element, element.get("targetNamespace", "").strip()))
            self.roots.append(root)
            for target in self._imports(root):
                self._imported.add(target)
                if target not in seen:
                    seen.add(target)
                    waiting.append(target)

    def _imports(self, root: Node) -> list[str]:
        targets = []
        for link in root.children("import"):
            location = link.get("location")
            if location and (target := self.schemas.bundle.follow(root.source.file, location)):
                targets.append(target)
            else:
                self._unmet.append(link)
        return targets

    def _index(self, root: Node) -> None:
        for node in root.children(*SORTS):
            kind, name = node.kind, node.name
            self.named[kind].setdefault(qualified(root.source.namespace, name), node)
            self._by_local_name.setdefault((kind, name), node)
        for types in root.children("types"):
            for element in types.element.iterchildren(*SCHEMA_TAGS):
                self.schemas.add(root.source.file, element)
            for element in types.element.iterchildren(qualified(XSD, "import")):
                self.schemas.link(Node(element, root.source))
