"""Which components a component uses, and whether those are defined and within the limits."""

from collections.abc import Iterator

from registry.descriptions.files.xml import local, namespace_of, qualified
from registry.descriptions.formats.xsd.arrays import ARRAY_TYPE, ARRAYS
from registry.descriptions.formats.xsd.builtins import built_in
from registry.descriptions.formats.xsd.nodes import SOAP_ENCODING, XSD, Node
from registry.descriptions.formats.xsd.schemas import Key, Schemas
from registry.descriptions.problems import Problem, did_you_mean

POINTERS = frozenset(
    {"type", "ref", "base", "itemType", "memberTypes", "substitutionGroup", ARRAY_TYPE}
)
MOST_NAMES_COMPARED = 2_000
# A definition is expanded into those that build on it, so a few lines could take without end.
EXPANDING = ("group", "attributeGroup", "extension", "restriction", "list", "union")
MAX_EXPANSIONS = 10_000
MAX_CHAIN = 50


def references(component: Node) -> Iterator[tuple[Node, Key]]:
    namespace = namespace_of(str(component.element.tag))
    for element in component.element.iter(f"{{{namespace}}}*"):
        for attribute, text in element.items():
            if attribute in POINTERS:
                user = Node(element, component.source)
                sort = user.kind if attribute in ("ref", "substitutionGroup") else "type"
                for word in text.partition("[")[0].split():
                    yield user, (sort, user.resolve(word))


def needs_no_definition(key: Key) -> bool:
    """Built-in types, encoded arrays, and the `xs:schema` element that .NET's data sets hold."""
    sort, name = key
    if sort == "type":
        return name in ARRAYS or built_in(name) is not None
    if sort == "attribute":
        return namespace_of(name) == SOAP_ENCODING and local(name) == "arrayType"
    return sort == "element" and namespace_of(name) == XSD


class References:
    def __init__(self, schemas: Schemas) -> None:
        self.schemas = schemas
        self._sound: set[Key] = set()
        self._direct: dict[Key, list[tuple[Node, Key]]] = {}
        self._extents: dict[Key, tuple[int, int]] = {}
        self._problems: dict[tuple[Node, Key], Problem] = {}

    def defect(self, user: Node, key: Key) -> Problem | None:
        """The first dangling name or oversize definition that `key` leads to, at any depth."""
        seen: set[Key] = set()
        waiting = [(user, key)]
        while waiting:
            user, key = waiting.pop()
            if key in seen or key in self._sound or needs_no_definition(key):
                continue
            if self.schemas.find(*key) is None:
                return self._dangling(user, key)
            if excess := self._excess(key):
                return excess
            seen.add(key)
            waiting += self._uses(key)
        self._sound |= seen
        return None

    def defects_in(self, key: Key) -> list[Problem]:
        if excess := self._excess(key):
            return [excess]
        return [
            self._dangling(user, used)
            for user, used in self._uses(key)
            if self.schemas.find(*used) is None and not needs_no_definition(used)
        ]

    def _excess(self, key: Key) -> Problem | None:
        expansions, chain = self._extent(key, 0)
        if expansions <= MAX_EXPANSIONS and chain <= MAX_CHAIN:
            return None
        return self.schemas.components[key].problem(
            f"{key[0]} '{local(key[1])}' builds on more than {MAX_EXPANSIONS:,} definitions, "
            f"or on a chain of more than {MAX_CHAIN}."
        )

    def _extent(self, key: Key, level: int) -> tuple[int, int]:
        """How many definitions it expands to, and its longest chain of them."""
        if key not in self._extents:
            if level > MAX_CHAIN:
                return 1, level
            self._extents[key] = 0, 0  # met again on the way, it is circular, which libxml2 reports
            below = [
                self._extent(used, level + 1)
                for user, used in self._uses(key)
                if used in self.schemas.components
                and user.kind in EXPANDING
                and next(user.element.iterancestors("{*}element"), None) is None
            ]
            if below:
                sizes, chains = zip(*below, strict=True)
                self._extents[key] = len(below) + sum(sizes), 1 + max(chains)
        return self._extents[key]

    def _uses(self, key: Key) -> list[tuple[Node, Key]]:
        if key not in self._direct:
            self._direct[key] = list(references(self.schemas.components[key]))
        return self._direct[key]

    def _dangling(self, user: Node, key: Key) -> Problem:
        if (user, key) not in self._problems:
            message = f"no {key[0]} '{local(key[1])}' is defined{self._advice(*key)}"
            self._problems[user, key] = user.problem(message)
        return self._problems[user, key]

    def _advice(self, sort: str, name: str) -> str:
        namespace = namespace_of(name)
        if ":" in local(name):
            return f": the prefix '{name.partition(':')[0]}' is not declared."
        where = f" in the namespace '{namespace}'." if namespace else " without a namespace."
        if location := self.schemas.missing.get(namespace):
            return f"{where} Supply the missing '{location}'."
        if len(self.schemas.components) > MOST_NAMES_COMPARED:
            return where
        known = [each for kind, each in self.schemas.components if kind == sort]
        for each in [*known, qualified(XSD, local(name))]:
            if local(each) == local(name) and (each in known or built_in(each)):
                other = f"in '{namespace_of(each)}'" if namespace_of(each) else "in no namespace"
                return f"{where} There is one {other}: check the prefix."
        if namespace != XSD and all(each.namespace != namespace for each in self.schemas.sources):
            return f"{where} Import a schema for that namespace."
        return where + did_you_mean(local(name), map(local, known))
