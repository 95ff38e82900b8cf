"""Changes an interface as another team might have written it, with a word list of its own."""

import re
from random import Random

from certification.engine.selection.signatures import Leaf, Signature

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
# Plain English alternatives, whether or not matching knows them.
OTHER_WORDS = {
    "get": ("fetch", "retrieve", "pull", "request", "give"),
    "list": ("enumerate", "all", "index", "browse"),
    "create": ("add", "new", "build", "generate"),
    "add": ("append", "insert", "attach"),
    "delete": ("remove", "erase", "clear", "kill"),
    "remove": ("delete", "detach", "strip"),
    "update": ("modify", "revise", "save", "edit"),
    "set": ("assign", "store", "configure"),
    "find": ("locate", "search", "seek"),
    "search": ("find", "query", "scan"),
    "check": ("verify", "inspect"),
    "user": ("member", "person"),
    "id": ("key", "identifier", "ref"),
    "name": ("title", "label"),
    "info": ("details", "data"),
}
PREFIXES, SUFFIXES = ("do", "ws", "exec", "my"), ("V2", "Op", "Request", "Ex", "Async")
WIDER = {
    ("integer", "int"): [("integer", "long"), ("integer", ""), ("number", "decimal")],
    ("integer", "long"): [("integer", ""), ("integer", "int")],
    ("integer", ""): [("integer", "long"), ("number", "")],
    ("number", "float"): [("number", "double")],
    ("number", "double"): [("number", "decimal"), ("number", "float")],
    ("number", "decimal"): [("number", "double")],
    ("number", ""): [("number", "double"), ("number", "decimal")],
    ("text", ""): [("text", "token")],
}
RENAMINGS = ("restyled", "affixed", "reworded", "turned", "abbreviated", "meaningless")
SHARE_OF_FIELDS = 0.3  # that are renamed; as many again are retyped


def mutated(signatures: list[Signature], random: Random) -> list[tuple[Signature, str]]:
    """Each under a new title, with the kind of renaming. `name` still tells which it was."""
    found = []
    for each in signatures:
        kind = random.choice(RENAMINGS)
        title = renamed(each.title, kind, random)
        inputs, outputs = _message(each.inputs, random), _message(each.outputs, random)
        found.append((each._replace(title=title, inputs=inputs, outputs=outputs), kind))
    random.shuffle(found)
    return found


def renamed(name: str, kind: str, random: Random) -> str:
    words = [each.lower() for each in WORD.findall(name)] or [name]
    if kind == "restyled":
        return random.choice("_-").join(words)
    if kind == "meaningless":
        return "".join(random.choices("bcdfgklmnprstvz", k=6))
    if kind == "reworded":
        words = [random.choice(OTHER_WORDS.get(each, (each,))) for each in words]
    elif kind == "turned":
        words = [*words[1:], words[0]]
    elif kind == "abbreviated":
        at = max(range(len(words)), key=lambda index: len(words[index]))
        word = words[at]
        words[at] = random.choice((word[:3], word[:4], word[0] + re.sub("[aeiou]", "", word[1:])))
    spelt = words[0] + "".join(each.title() for each in words[1:])
    if kind == "affixed" or spelt.casefold() == name.casefold():
        prefixed = random.choice(PREFIXES) + spelt[:1].upper() + spelt[1:]
        return random.choice((prefixed, spelt + random.choice(SUFFIXES)))
    return spelt


def _message(leaves: tuple[Leaf, ...], random: Random) -> tuple[Leaf, ...]:
    nest = ("data",) * (random.random() < SHARE_OF_FIELDS)
    changed = [_leaf(each, random) for each in leaves]
    random.shuffle(changed)
    return tuple(each._replace(path=(*nest, *each.path)) for each in changed)


def _leaf(leaf: Leaf, random: Random) -> Leaf:
    if leaf.path and random.random() < SHARE_OF_FIELDS:
        name = renamed(leaf.path[-1], random.choice(RENAMINGS), random)
        leaf = leaf._replace(path=(*leaf.path[:-1], name))
    if (wider := WIDER.get((leaf.kind, leaf.detail))) and random.random() < SHARE_OF_FIELDS:
        kind, detail = random.choice(wider)
        leaf = leaf._replace(kind=kind, detail=detail)
    return leaf
