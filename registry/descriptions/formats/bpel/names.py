"""What is in scope at one place of a process, and the expressions that use it."""

from collections import ChainMap
from dataclasses import dataclass, field, replace
from typing import TypeVar

from registry.descriptions.files.xml import local, namespace_of
from registry.descriptions.formats.bpel.catalogue import Catalogue, refuse
from registry.descriptions.formats.bpel.data import (
    Alias,
    Declaration,
    Expression,
    Link,
    Location,
    PartnerLink,
    Property,
    Variable,
)
from registry.descriptions.formats.bpel.model import BPEL, BPEL_11
from registry.descriptions.formats.bpel.xpath import Syntax, XPathError, parse
from registry.descriptions.formats.xsd.nodes import Node
from registry.descriptions.problems import Problem, SpecificationError, did_you_mean
from registry.descriptions.values.shapes import Flag

Declared = TypeVar("Declared", bound=Declaration)
FUNCTIONS = {
    **dict.fromkeys(("boolean", "not", "true", "false", "lang"), "boolean"),
    **dict.fromkeys(("contains", "starts-with"), "boolean"),
    **dict.fromkeys(("number", "count", "sum", "floor", "ceiling", "round"), "number"),
    **dict.fromkeys(("string-length", "position", "last"), "number"),
    **dict.fromkeys(("string", "concat", "substring", "substring-before"), "string"),
    **dict.fromkeys(("substring-after", "normalize-space", "translate"), "string"),
    **dict.fromkeys(("name", "local-name", "namespace-uri"), "string"),
    "id": "nodes",
}
XPATH_1 = (
    "urn:oasis:names:tc:wsbpel:2.0:sublang:xpath1.0",
    "http://www.w3.org/TR/1999/REC-xpath-19991116",
)
NOUNS = {
    "PartnerLink": "partner link",
    "CorrelationSet": "correlation set",
    "Exchange": "message exchange",
}


@dataclass
class Reading:
    """What is gathered while one process is read."""

    catalogue: Catalogue
    file: str
    is_old: bool
    warnings: list[Problem] = field(default_factory=list)
    extensions: dict[str, Problem] = field(default_factory=dict)
    style_sheets: dict[str, str | None] = field(default_factory=dict)
    links: list[PartnerLink] = field(default_factory=list)
    properties: dict[Node, Property] = field(default_factory=dict)
    ids: set[str] = field(default_factory=set)

    def note_extension(self, node: Node, what: str, treatment: str) -> None:
        self.extensions.setdefault(what, node.problem(f"{what} is a vendor extension. {treatment}"))


@dataclass
class Names:
    reading: Reading
    owner: str = ""  # the id of the nearest activity that has a name
    suppresses_join_failure: bool = False
    exits_on_standard_fault: bool = False
    known: ChainMap[tuple[type, str], Declaration] = field(default_factory=ChainMap)

    def inner(self) -> "Names":
        return replace(self, known=self.known.new_child())

    def declare(self, declaration: Declared) -> Declared:
        self.known[type(declaration), declaration.name] = declaration
        return declaration

    def find(self, sort: type[Declared], node: Node, name: str) -> Declared:
        found = self.known.get((sort, name))
        if not isinstance(found, sort):
            noun = NOUNS.get(sort.__name__, sort.__name__.lower())
            hint = did_you_mean(name, (each for kind, each in self.known if kind is sort))
            refuse(node, f"no {noun} '{name}' is declared here.{hint}")
        return found

    def variable(self, node: Node, attribute: str) -> Variable | None:
        return self.find(Variable, node, node.get(attribute)) if node.get(attribute) else None

    def location(self, node: Node, name: str, part: str = "") -> Location:
        variable = self.find(Variable, node, name)
        parts = variable.form.parts
        if part and part not in parts:
            refuse(node, f"'{name}' has no part '{part}'.{did_you_mean(part, parts)}")
        return Location(variable, part or (None if variable.form.message else ""))

    def property(self, user: Node, text: str) -> Property:
        catalogue = self.reading.catalogue
        node = catalogue.extension("property", user, text)
        if node not in self.reading.properties:
            aliases = {
                _alias_key(catalogue, each): self._alias(each)
                for each in catalogue.extensions("propertyAlias")
                if each.get("propertyName").rpartition(":")[2] == node.name
                and catalogue.extension("property", each, each.get("propertyName")) == node
            }
            shape = catalogue.types.named(node.reference("type"))
            self.reading.properties[node] = Property(node.name, shape, aliases)
        return self.reading.properties[node]

    def property_of(self, node: Node, name: str, text: str) -> Location:
        variable = self.find(Variable, node, name)
        alias = self.property(node, text).aliases.get(variable.form.key)
        if alias is None:
            refuse(node, f"no propertyAlias says where '{name}' holds '{text}'. Add one.")
        return replace(self.location(node, name, alias.part), query=alias.query)

    def _alias(self, node: Node) -> Alias:
        part, root = node.get("part"), node.reference("element")
        if node.get("messageType"):
            kind = self.reading.catalogue.message(node, "messageType").parts.get(part)
            root = kind.tag if kind else ""
        return Alias(part, self.query(node, part, root))

    def query(self, node: Node, part: str, root: str) -> Expression | None:
        """`root` is the tag of the element in which it starts."""
        holder = node.child("query")
        text = own_text(holder) if holder else node.get("query")
        if not text.strip():
            return None
        return _anchored(self.expression(holder or node, text, "queryLanguage"), part, root)

    def held(self, node: Node, name: str) -> Expression | None:
        """An expression in a child element, or as BPEL4WS 1.1 has it, in an attribute."""
        if child := node.child(name):
            return self.expression(child, own_text(child))
        text = node.element.get(name)
        return None if text is None else self.expression(node, text, is_join="join" in name)

    def expression(
        self, node: Node, text: str, language: str = "expressionLanguage", is_join: bool = False
    ) -> Expression:
        """A defect is kept for the run, where the standard makes it a fault."""
        prefixes = {prefix: name for prefix, name in node.element.nsmap.items() if prefix}
        found = Expression(
            " ".join(text.split()), Syntax("literal", value=""), prefixes, node.place
        )
        named = node.get(language) or node.source.root.get(language, XPATH_1[0])
        if is_newer := named not in XPATH_1:
            treatment = "It is read as XPath 1.0, with XPath 2.0's comparisons of booleans."
            self.reading.note_extension(node, f"the language {named}", treatment)
        try:
            binder = _Binder(self, node, is_join or node.kind == "joinCondition", is_newer)
            tree = binder.bind(parse(text))
            if language != "queryLanguage" and not self.reading.is_old and _needs_context(tree):
                remedy = "Put a $ before a variable, or quotes around text."
                refuse(node, f"a path in '{found.text}' starts with no variable. {remedy}")
            found.tree = tree
        except XPathError as error:
            found.error = f"'{found.text}' is not XPath 1.0: {error}."
        except SpecificationError as error:
            found.error = error.problems[0].message
        if found.error:
            self.reading.warnings.append(node.problem(found.error))
        return found


def own_text(node: Node) -> str:
    """Without that of its documentation, or of an editor's notes."""
    return (node.element.text or "") + "".join(each.tail or "" for each in node.element)


def _needs_context(tree: Syntax) -> bool:
    """Only a query and a predicate have a context node."""
    return tree.op in ("context", "root") or (
        tree.op != "step" and any(map(_needs_context, tree.args))
    )


def _anchored(query: Expression, part: str, root: str) -> Expression:
    """Engines disagree on where `/` is: above the message, the part or its element, or at that."""
    head, *steps = query.tree.args if query.tree.op == "path" else [query.tree]
    if head.op != "root" or (steps and steps[0].value[0] == "//"):
        return query
    names = [each.value[1].rpartition(":")[2] for each in steps]
    ways = (["message", part, local(root)], ["message", part], [part, local(root)], [part])
    start = next((each for each in (*ways, [local(root)]) if names[: len(each)] == each), [])
    steps = steps[len(start) :]
    return replace(query, tree=Syntax("path", (Syntax("context"), *steps)))


def _alias_key(catalogue: Catalogue, alias: Node) -> str:
    if alias.get("messageType"):
        return catalogue.message(alias, "messageType").key
    sort = "element" if alias.get("element") else "type"
    return f"{sort} {alias.reference(sort)}"


@dataclass
class _Binder:
    names: Names
    node: Node
    is_join: bool
    is_newer: bool

    def bind(self, tree: Syntax) -> Syntax:
        if tree.op == "variable" and self.is_join:
            return Syntax("reference", value=self.names.find(Link, self.node, tree.value))
        if tree.op == "variable":
            name, _, part = tree.value.partition(".")
            return self._reference(self.names.location(self.node, name, part))
        tree = replace(tree, args=tuple(map(self.bind, tree.args)))
        if (
            tree.op in ("=", "!=")
            and any(map(_is_flag, tree.args))
            and any(map(_is_text, tree.args))
        ):
            message = (
                "a boolean variable is compared with text, and any text counts as true, "
                "even 'false'. Compare it with true() or false()."
            )
            self.names.reading.warnings.append(self.node.problem(message))
        if tree.op in ("=", "!=") and any(_is_truth(each) for each in tree.args):
            return replace(tree, args=tuple(map(self._beside_a_boolean, tree.args)))
        return self._call(tree) if tree.op == "call" and tree.value not in FUNCTIONS else tree

    def _beside_a_boolean(self, tree: Syntax) -> Syntax:
        if tree.op == "path" and not self.is_newer:
            message = (
                "in XPath 1.0, comparing a node with true() or false() asks only whether the "
                "node exists. Compare it with 'true' or 'false'."
            )
            self.names.reading.warnings.append(self.node.problem(message))
        return Syntax("flag", (tree,)) if tree.op == "path" and self.is_newer else tree

    def _reference(self, location: Location) -> Syntax:
        if location.part is None:
            refuse(self.node, f"{location} is a message. Name a part, as in {location}.part.")
        return Syntax("reference", value=location)

    def _call(self, tree: Syntax) -> Syntax:
        names, node = self.names, self.node
        name = node.resolve(tree.value)
        words = [each.value for each in tree.args if isinstance(each.value, str)]
        words = words if all(each.op == "literal" for each in tree.args) else []
        match local(name) if namespace_of(name) in (BPEL, BPEL_11) else "", words:
            case "getVariableProperty", [variable, text]:
                return self._reference(names.property_of(node, variable, text))
            case "getVariableData", [variable, *rest] if len(rest) < 3:
                location = names.location(node, variable, *rest[:1])
                reference = self._reference(location)
                for text in rest[1:]:
                    location.query = _anchored(
                        names.expression(node, text, "queryLanguage"), rest[0], location.kind.tag
                    )
                return reference
            case "getLinkStatus", [link]:
                return Syntax("reference", value=names.find(Link, node, link))
            case "doXslTransform", _ if len(tree.args) % 2 == 0 and tree.args:
                return self._transform(tree)
            case "", _:
                treatment = "Tests give it the value 1; in a served process it is a fault."
                names.reading.note_extension(node, f"the function {tree.value}()", treatment)
                return Syntax("vendor", value=tree.value)
        return refuse(node, f"{tree.value}() is no function of BPEL, or has the wrong arguments.")

    def _transform(self, tree: Syntax) -> Syntax:
        reading, first = self.names.reading, tree.args[0]
        if first.op != "literal":
            refuse(self.node, "doXslTransform() needs the style sheet's name in quotes.")
        name = str(first.value)
        reading.style_sheets[name] = reading.catalogue.bundle.follow(reading.file, name)
        if not reading.style_sheets[name]:
            reading.warnings.append(self.node.problem(f"the style sheet '{name}' is missing."))
        return Syntax("xslt", tree.args[1:], name)


def _is_flag(tree: Syntax) -> bool:
    place = tree.value
    is_whole = isinstance(place, Location) and not (place.query or place.kind.element)
    return is_whole and isinstance(place.kind.shape, Flag)


def _is_text(tree: Syntax) -> bool:
    return tree.op == "literal" and isinstance(tree.value, str) and tree.value not in ("", "true")


def _is_truth(tree: Syntax) -> bool:
    return tree.op == "call" and tree.value in ("true", "false")
