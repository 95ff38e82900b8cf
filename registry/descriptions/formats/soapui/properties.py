"""Turns SoapUI's properties into variables, and its expansions into placeholders."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from registry.descriptions.files.xml import Element
from registry.descriptions.formats.soapui.elements import (
    REQUEST_STEPS,
    Unrunnable,
    child,
    children,
    enabled,
    is_on,
    name_of,
    properties_of,
    text,
)
from registry.descriptions.formats.soapui.passwords import SECRET_NAME, Passwords
from registry.descriptions.literal.selection import path_flaw
from registry.descriptions.literal.templates import PARAMS, quoted, split
from registry.descriptions.model.suite import Template

MAX_DEPTH = 20
MAX_TEXT = 128 << 20
LEAST_COST = 500  # of one expansion or step, in characters
OUTSIDE = ("#Global#", "#System#", "#Env#")
MESSAGES = {
    "response": "Response",
    "responseasxml": "Response",
    "request": "Request",
    "rawrequest": "Request",
}
EXPANSION = re.compile(r"(#\w+#|[^#]+#|)([^#]*)#?(.*)", re.DOTALL)
SET_BY_SCRIPT = re.compile(r"""setPropertyValue\s*\(\s*["']([^"']+)["']""")


class Ledger:
    """What the cases of a project share. Like SoapUI, it ignores case in a property's name."""

    def __init__(self, root: Element) -> None:
        self.root, self.passwords = root, Passwords()
        self.suites = children(root, "testSuite")
        self.given: set[str] = set()  # by the cases read so far
        self.written: defaultdict[Element | None, set[str]] = defaultdict(set)
        scripts = (each.text or "" for each in root.iter("{*}script", "scriptText"))
        self.scripted = {name.lower() for each in scripts for name in SET_BY_SCRIPT.findall(each)}
        self._spent = 0
        self._saved: dict[Element, dict[str, tuple[str, str]]] = {}
        for suite in self.suites:
            for case in children(suite, "testCase"):
                self._note_writes(Properties(self, Draft(), suite, case))

    def spend(self, characters: int = 0) -> None:
        """Properties within properties, and cases within cases, can multiply without end."""
        self._spent += LEAST_COST + characters
        if self._spent > MAX_TEXT:
            raise Unrunnable(f"makes the project grow past {MAX_TEXT >> 20} MB")

    def saved(self, owner: Element) -> dict[str, tuple[str, str]]:
        if owner not in self._saved:
            found = properties_of(child(owner, "config") if owner.get("type") else owner)
            self._saved[owner] = {name.lower(): (name, value) for name, value in found.items()}
        return self._saved[owner]

    def _note_writes(self, case: "Properties") -> None:
        for step in enabled(children(case.case, "testStep")):
            for each in enabled(children(child(step, "config"), "transfers")):
                target = case.owners.get(text(each, "targetStep"))
                self.written[target].add(text(each, "targetType").lower())


@dataclass
class Draft:
    """The variables of the case being read, with those of the cases that it runs."""

    variables: dict[str, str] = field(default_factory=dict)
    opening: dict[str, Template] = field(default_factory=dict)  # set before the first step
    takes: dict[str, None] = field(default_factory=dict)
    gives: dict[str, None] = field(default_factory=dict)
    assigned: set[str] = field(default_factory=set)


class Properties:
    """As one case sees them. `prefix` keeps apart those of a case that another runs."""

    def __init__(
        self, ledger: Ledger, draft: Draft, suite: Element, case: Element, prefix: str = ""
    ) -> None:
        self.ledger, self.draft, self.case, self.prefix = ledger, draft, case, prefix
        self.steps = children(case, "testStep")
        scopes = {"#Project#": ledger.root, "#TestSuite#": suite, "#TestCase#": case}
        self.owners = {name_of(each): each for each in self.steps} | scopes
        self.position = 0  # of the step being read
        self._depth = 0
        self._shared = {ledger.root: "Project", suite: f"TestSuite{ledger.suites.index(suite) + 1}"}

    def expand(self, saved: str, inline: bool = False) -> Template:
        """With `inline`, a property that never changes is written out, as part of the template."""
        self.ledger.spend(len(saved))
        if self._depth > MAX_DEPTH:
            raise Unrunnable("uses a property that refers to itself")
        self._depth += 1
        try:
            return "".join(
                quoted(plain) + ("" if inside is None else self._expansion(inside, inline))
                for plain, inside in split(saved)
            )
        finally:
            self._depth -= 1

    def read(self, holder: str, name: str, path: str = "", inline: bool = False) -> Template:
        if path and (flaw := path_flaw(path := self.expand(path, inline=True))):
            raise Unrunnable(f"has a fault: {flaw}")
        tail = f"#{path}}}" if path else "}"
        if [inside for _, inside in split(f"${{{tail}")] != [tail[:-1], None]:
            raise Unrunnable("has a path with a stray brace")
        if holder in OUTSIDE:
            return f"${{{PARAMS}{identifier(name)}{tail}"
        owner = self.owner(holder)
        if owner.get("type") in REQUEST_STEPS and name.lower() in MESSAGES:
            return f"${{{self._message(owner, MESSAGES[name.lower()])}{tail}"
        variable = self.variable(owner, name)
        is_known, saved = name.lower() in self.ledger.saved(owner), self._saved(owner, name)[1]
        if owner in self._shared and variable not in self.draft.assigned:
            if name.lower() in self.ledger.scripted:
                raise Unrunnable(f"needs the property '{name}', which a script sets")
            if variable in self.ledger.given:
                self.draft.takes[variable] = None
                return f"${{{variable}{tail}"
        if not (self.is_written(owner, name) or variable in self.draft.assigned):
            if not is_known and owner.get("type"):
                raise Unrunnable(f"needs '{name}' of the step '{holder}', which is not supported")
            if not is_known:  # SoapUI's runner takes these from its command line
                return f"${{{PARAMS}{identifier(name)}{tail}"
            if not path and (inline or "${" in saved or SECRET_NAME.search(name)):
                return self.ledger.passwords.hidden(name, self.expand(saved, inline))
        self.declare(variable, saved)
        return f"${{{variable}{tail}"

    def declare(self, variable: str, saved: str) -> None:
        draft = self.draft
        if variable in draft.variables or variable in draft.takes:
            return
        is_plain = "${" not in saved and not SECRET_NAME.search(variable)
        is_plain = is_plain and self.ledger.passwords.hidden_in(saved) == saved
        draft.variables[variable] = saved if is_plain else ""
        if not (is_plain or variable in draft.assigned):
            value = self.ledger.passwords.hidden_in(self.expand(saved))
            draft.opening[variable] = self.ledger.passwords.hidden(variable.split(".")[-1], value)

    def assign(self, owner: Element, name: str) -> str:
        self.draft.assigned.add(variable := self.variable(owner, name))
        if owner in self._shared:
            self.draft.gives[variable] = None
        return variable

    def is_written(self, owner: Element, name: str) -> bool:
        return name.lower() in self.ledger.written[owner]

    def owner(self, holder: str) -> Element:
        if holder not in self.owners:
            raise Unrunnable(f"refers to '{holder}', which is no step of this case")
        return self.owners[holder]

    def variable(self, owner: Element, name: str) -> str:
        own = self.prefix + "TestCase" if owner is self.case else self.step_name(owner)
        return f"{self._shared.get(owner, own)}.{identifier(self._saved(owner, name)[0])}"

    def step_name(self, step: Element) -> str:
        name = self.prefix + identifier(name_of(step))
        return f"step {name}".strip() if not name or f"{name}.".startswith(PARAMS) else name

    def _saved(self, owner: Element, name: str) -> tuple[str, str]:
        return self.ledger.saved(owner).get(name.lower(), (name.lower(), ""))

    def _message(self, step: Element, which: str) -> str:
        is_later = which == "Request" and self.steps.index(step) > self.position
        if is_on(step, "disabled") or is_later:
            raise Unrunnable(f"needs the {which.lower()} of '{name_of(step)}', which has not run")
        return f"{self.step_name(step)}.{which}"

    def _expansion(self, inside: str, inline: bool) -> Template:
        if inside.startswith("="):
            raise Unrunnable("holds a script, and scripts are never run")
        parts = EXPANSION.fullmatch(inside)
        assert parts
        holder, name, path = parts.groups()
        if "${" in holder + name:
            raise Unrunnable(
                "works out the name of a property from another, which is not supported"
            )
        if not holder.startswith("#"):
            holder = holder.removesuffix("#")
            if holder not in self.owners and not path:  # a bare name, perhaps with a path
                name, path = (holder, name) if holder else (name or path, "")
                holder = self._holder_of(name)
        return self.read(holder, name, path, inline)

    def _holder_of(self, name: str) -> str:
        """A bare name is sought in the nearest Properties step, and then ever further out."""
        near = [*self.steps[: self.position][::-1], *self.steps[self.position :]]
        holders = [name_of(each) for each in enabled(near) if each.get("type") == "properties"]
        for holder in (*holders, "#TestCase#", "#TestSuite#", "#Project#"):
            owner = self.owners[holder]
            if name.lower() in self.ledger.saved(owner) or self.is_written(owner, name):
                return holder
        return OUTSIDE[0]


def identifier(name: str) -> str:
    """Without the characters that have a meaning in a placeholder."""
    return re.sub(r"[#{}$]", "_", name)
