"""Gathers the global components of a WSDL's schemas, through their imports and includes."""

from collections import deque
from contextlib import suppress
from functools import cached_property
from typing import TypeAlias

from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.xml import Element, local, parse, qualified, tag_of
from registry.descriptions.formats.xsd.nodes import SCHEMA_TAGS, XSD, XSD_DRAFTS, Node, Source
from registry.descriptions.formats.xsd.standard import STANDARD, standard_schema
from registry.descriptions.problems import Problem, SpecificationError

Key: TypeAlias = tuple[str, str]  # the sort of a component, and its qualified name

SORTS = {
    "simpleType": "type",
    "complexType": "type",
    **{kind: kind for kind in ("element", "attribute", "group", "attributeGroup")},
}
LINKS = ("import", "include", "redefine", "override")
REDEFINED = ".original"


class Schemas:
    """The first definition of a name wins. `missing` has the failed import of each namespace."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.components: dict[Key, Node] = {}
        self.sources: list[Source] = []
        self.warnings: list[Problem] = []
        self.missing: dict[str, str] = {}
        self._roots: dict[str, Element] = {}
        self._seen: set[tuple[Element, str]] = set()
        self._links: deque[Node] = deque()
        self._redefinitions: list[Node] = []
        self._standard_left = set(STANDARD)

    def root_of(self, file: str) -> Element:
        if file not in self._roots:
            self._roots[file] = parse(file, self.bundle.files[file])
        return self._roots[file]

    def add(self, file: str, root: Element, includer: str = "") -> None:
        """Takes one schema. What it names is taken by `complete`."""
        own = root.get("targetNamespace", "").strip()
        namespace = own or includer
        if (root, namespace) in self._seen or namespace in (XSD, *XSD_DRAFTS):
            return
        self._seen.add((root, namespace))
        source = Source(file, root, namespace, chameleon=namespace != own)
        self.sources.append(source)
        for node in Node(root, source).children():
            if (kind := node.kind) in LINKS:
                self.link(node)
            elif kind in SORTS and (name := node.name):
                first = self.components.setdefault((SORTS[kind], qualified(namespace, name)), node)
                if first is not node:
                    self._note_repeat(first, node)

    def link(self, node: Node) -> None:
        self._links.append(node)

    def complete(self) -> None:
        unmet = []
        while self._links:
            while self._links:
                link = self._links.popleft()
                if not self._follow(link):
                    unmet.append(link)
            self._supply([link for link in unmet if link.kind == "import"])
        present = {source.namespace for source in self.sources}
        for link in unmet:
            location, namespace = link.get("schemaLocation"), link.get("namespace")
            if link.kind != "import":
                self.note_missing(link, link.source.namespace, location)
            elif location and namespace not in present and namespace not in STANDARD:
                self.note_missing(link, namespace, location)
        while self._redefinitions:
            self._redefine(self._redefinitions.pop())

    def find(self, sort: str, name: str) -> Node | None:
        if found := self.components.get((sort, name)):
            return found
        namespace = name.rpartition("}")[0][1:]
        if namespace in self._standard_left:
            self._standard_left.remove(namespace)
            if content := standard_schema(namespace):
                self.add(namespace, parse(namespace, content))
                self._links.clear()  # they lead to other standard schemas, which come when used
        return self.components.get((sort, name))

    def note_missing(self, link: Node, namespace: str, location: str) -> None:
        self.missing.setdefault(namespace, location)
        message = (
            f"the {link.kind} '{location}' is missing. "
            "Save that file beside this one, or add it to the upload."
        )
        self.warnings.append(link.problem(message))

    def _note_repeat(self, first: Node, node: Node) -> None:
        if node.source.file not in STANDARD and _outline(first) != _outline(node):
            message = f"{node.kind} '{node.name}' is defined again; the one at {first.place} holds."
            self.warnings.append(node.problem(message))

    def _follow(self, link: Node) -> bool:
        location = link.get("schemaLocation")
        file = self.bundle.follow(link.source.file, location) if location else None
        if file is None:
            return False
        root = self.root_of(file)
        schemas = [root] if root.tag in SCHEMA_TAGS else list(root.iter(*SCHEMA_TAGS))
        if not schemas:
            message = f"'{location}' holds <{local(tag_of(root))}>, not a schema."
            self.warnings.append(link.problem(message, "R2004"))
        for schema in schemas:
            self.add(file, schema, "" if link.kind == "import" else link.source.namespace)
        self._redefinitions += link.children(*SORTS)
        return bool(schemas)

    def _supply(self, imports: list[Node]) -> None:
        """An import such as `?xsd=1` names no file, but a given schema may have its namespace."""
        wanted = {link.get("namespace") for link in imports}
        wanted -= {source.namespace for source in self.sources}
        for file, root in self._given_schemas if wanted else ():
            if root.get("targetNamespace", "") in wanted:
                self.bundle.followed.add(file)
                self.add(file, root)

    @cached_property
    def _given_schemas(self) -> list[tuple[str, Element]]:
        found = []
        for file in self.bundle.given:
            with suppress(SpecificationError):  # protocols and suites are no XML
                if self.root_of(file).tag in SCHEMA_TAGS:
                    found.append((file, self.root_of(file)))
        return found

    def _redefine(self, node: Node) -> None:
        """Where a redefinition names itself it means the original, which is therefore renamed."""
        sort, name = key = _key(node)
        if original := self.components.get(key):
            suffix = REDEFINED
            while (sort, name + suffix) in self.components:
                suffix += REDEFINED
            self.components[sort, name + suffix] = original
            attribute = "base" if sort == "type" else "ref"
            for user in node.descendants():
                if user.reference(attribute) == name and user.kind not in ("element", "attribute"):
                    user.element.set(attribute, user.get(attribute) + suffix)
        self.components[key] = node


def _key(node: Node) -> Key:
    return SORTS[node.kind], qualified(node.source.namespace, node.name)


def _outline(node: Node) -> list[list[tuple[str, str]]]:
    """Enough to tell a second definition from a mere copy with other prefixes."""
    return [
        sorted((key, value.rpartition(":")[2]) for key, value in each.items())
        for each in node.element.iter()
        if each.attrib
    ]
