"""Breaks a valid envelope in ways that no value can.

Each result is well-formed XML, since WS-I lets a service answer anything else with a bare
status 400 (R1113), which would read as ungraceful. Each also keeps an element in its body:
without one it calls no operation, and some toolkits fail before the service has a say.
"""

from collections.abc import Iterator

from lxml import etree

from certification.engine.bindings.soap.envelopes import open_envelope
from registry.descriptions.files.xml import Element, local, namespace_of, qualified, tag_of


def garblings(envelope: bytes) -> Iterator[tuple[str, bytes]]:
    for garble in (_unknown_element, _out_of_order, _foreign_child, _stray_text):
        opened = open_envelope("text/xml", envelope)
        if len(opened.body) and (phrase := garble(opened.body[0])):
            yield phrase, etree.tostring(opened.root, encoding="UTF-8", xml_declaration=True)


def _unknown_element(top: Element) -> str:
    top.tag = qualified(namespace_of(tag_of(top)), "NoSuchOperation")
    return "an unknown element in the body"


def _out_of_order(top: Element) -> str | None:
    if len(top) < 2 or top[0].tag == top[-1].tag:
        return None
    top.insert(0, top[-1])
    return f"<{local(tag_of(top[0]))}> before <{local(tag_of(top[1]))}>"


def _foreign_child(top: Element) -> str | None:
    if not len(top):
        return None
    name = local(tag_of(top[0]))
    top[0].tag = qualified("urn:audition:elsewhere", name)
    return f"<{name}> in the wrong namespace"


def _stray_text(top: Element) -> str | None:
    if not len(top):
        return None
    top[-1].tail = "stray"
    return f"stray text in <{local(tag_of(top))}>"
