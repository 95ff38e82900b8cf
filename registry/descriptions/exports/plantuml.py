"""Writes a protocol as a PlantUML state diagram."""

import re

from registry.descriptions.exports.documents import dump
from registry.descriptions.exports.labels import lettering
from registry.descriptions.exports.native import protocol_extras
from registry.descriptions.model.protocol import Protocol

# Markup, line breaks, the start of a comment, and the preprocessor's functions.
SPECIAL = re.compile(r"<(?=[/\w<&$#])|[\\%\x00-\x1f\x85\u2028\u2029]|/(?=')")


def plantuml(protocol: Protocol) -> str:
    keys = {state: f"s{number}" for number, state in enumerate(protocol.states, 1)}
    lines = [f'@startuml "{_name(protocol.name)}"', "hide empty description"]
    if extras := protocol_extras(protocol):
        lines += ["/'", _comment(extras), "'/"]
    lines += [f'state "{_name(state)}" as {key}' for state, key in keys.items()]
    lines.append(f"[*] --> {keys[protocol.initial]}")
    for edge in protocol.edges:
        label = lettering(edge.transition)
        source, text = keys[edge.source], _escaped(str(label))
        if edge.transition.to:
            lines.append(f"{source} --> {keys[edge.target]} : {text}")
        else:  # written inside its state, where only a slash or a bracket marks it as a transition
            is_marked = label.post or label.changes or label.tags
            lines.append(f"{source} : {text}{'' if is_marked else ' /'}")
    lines += [f"{keys[state]} --> [*]" for state in protocol.final]
    return "\n".join([*lines, "@enduml", ""])


def _comment(extras: dict[str, object]) -> str:
    return dump({"audition": extras}).rstrip("\n").replace("'/", "'<U+002F>")


def _escaped(text: str) -> str:
    return SPECIAL.sub(lambda match: f"<U+{ord(match[0]):04X}>", text)


def _name(text: str) -> str:
    return re.sub(
        r'":?|:| (?= )', lambda m: "".join(f"<U+{ord(c):04X}>" for c in m[0]), _escaped(text)
    )
