"""Checks an envelope against a message of the WSDL, and reads its fields."""

import base64
from urllib.parse import unquote

from lxml import etree

from certification.engine.bindings.soap.encoded import encoded_breach, inline_references
from certification.engine.bindings.soap.envelopes import Envelope
from certification.engine.bindings.soap.reader import Reader, is_nil
from certification.engine.bindings.soap.unread import Pickers, UnreadMessage
from registry.descriptions.files.xml import Element, local, namespace_of, tag_of
from registry.descriptions.formats.wsdl.messages import Message, Part
from registry.descriptions.formats.xsd.complaints import described
from registry.descriptions.formats.xsd.model import XmlField
from registry.descriptions.formats.xsd.validator import Validator
from registry.descriptions.values.shapes import Fields, Group

RPC_RESULT = "{http://www.w3.org/2003/05/soap-rpc}result"
ROOT = "{http://schemas.xmlsoap.org/soap/encoding/}root"


class Mismatch(Exception):
    """The body is not this message at all, so it has no fields to read."""


class MessageReader:
    def __init__(self, message: Message, reader: Reader, validator: Validator) -> None:
        self.message = message
        self._validator = validator
        self._pickers = Pickers(reader.record(message.body))
        self._header = reader.record(message.header)
        self._tags = [_tags(part, message) for part in message.parts]
        self._is_plain = bool(message.holder) and not (
            message.wrapper or message.encoded or message.parts[0].type_name
        )

    def read(self, envelope: Envelope) -> tuple[Fields | None, str]:
        """The fields, and how the message is invalid."""
        content, breach = self.skim(envelope)
        return content.read() if content else None, breach

    def skim(self, envelope: Envelope) -> tuple[UnreadMessage | None, str]:
        """As `read`, but the fields of the body are left for later."""
        message = self.message
        check = self._check_encoded if message.encoded else self._check_literal
        try:
            content, breach = check(envelope)
        except Mismatch as mismatch:
            return None, str(mismatch)
        if message.headers:
            breach = self._read_header(envelope, content.known) or breach
        if message.attachments:
            content.known |= _attached(list(message.attachments), envelope)
        return content, breach

    def _check_literal(self, envelope: Envelope) -> tuple[UnreadMessage, str]:
        message, body = self.message, envelope.body
        _note_encoding_style(envelope)
        if self._is_plain and len(body) == 1 and (only := body[0]).tag in self._tags[0]:
            return UnreadMessage(self._pickers, only), self._validator.breach(only)
        if message.wrapper:
            holder = self._wrapper(envelope)
            self._order_accessors(holder, envelope)
            breach = self._parts_breach(holder)
        else:
            self._name_typed_parts(body)
            breach = self._parts_breach(body)
            holder = body[0] if message.holder else body
        return UnreadMessage(self._pickers, holder), breach

    def _parts_breach(self, holder: Element) -> str:
        where, children = local(tag_of(holder)), list(holder)
        for child, tags in zip(children, self._tags, strict=False):
            if child.tag not in tags:
                found, wanted = tag_of(child), tags[0]
                if local(found) == local(wanted):
                    raise Mismatch(f"{where} holds {described(found)}, not {described(wanted)}")
                raise Mismatch(f"{where} holds <{local(found)}>, not <{local(wanted)}>")
        if len(children) < len(self._tags):
            raise Mismatch(f"{where}: <{local(self._tags[len(children)][0])}> is missing")
        if extra := children[len(self._tags) :]:
            return f"{where}/{local(tag_of(extra[0]))}: this element is not expected here"
        pairs = zip(children, self.message.parts, strict=True)
        return next(filter(None, (self._validator.breach(e, p.type_name) for e, p in pairs)), "")

    def _name_typed_parts(self, body: Element) -> None:
        """In document style, toolkits disagree on what to call a part that has only a type."""
        parts = self.message.parts
        if len(parts) == 1 and parts[0].type_name:
            is_named = len(body) == 1 and local(tag_of(body[0])) == parts[0].name
            own = self.message.body.fields if self.message.holder else {}
            if not is_named and (len(body) != 1 or local(tag_of(body[0])) in own):
                accessor = body.makeelement(parts[0].name, nsmap=body.nsmap)
                accessor.text, accessor[:] = body.text, list(body)
                body.append(accessor)
        for child, part in zip(body, parts, strict=False):
            if part.type_name:
                child.tag = part.name

    def _wrapper(self, envelope: Envelope) -> Element:
        wanted, body = self.message.wrapper, envelope.body
        if len(body) != 1:
            raise Mismatch(f"Body holds {len(body)} elements, not one <{local(wanted)}>")
        found = tag_of(body[0])
        if local(found) != local(wanted):
            # WSDL 1.1 itself gives the wrapper the operation's name, without `Response`.
            if local(found) not in (local(wanted).removesuffix("Response"), self.message.name):
                raise Mismatch(f"Body holds <{local(found)}>, not <{local(wanted)}>")
            phrase = f"the wrapper is <{local(found)}>, not <{local(wanted)}>"
            envelope.departures.append(("R2729", phrase))
        elif found != wanted and self.message.names_namespace:
            raise Mismatch(f"Body holds {described(found)}, not {described(wanted)}")
        return body[0]

    def _order_accessors(self, wrapper: Element, envelope: Envelope) -> None:
        """Gives each accessor the tag and the place that we write, and notes what WS-I forbids."""
        etree.strip_elements(wrapper, RPC_RESULT)
        positions = {part.name: n for n, part in enumerate(self.message.parts)}
        for child in list(wrapper):
            name = local(tag_of(child))
            if name not in positions:
                continue
            part = self.message.parts[positions[name]]
            if part.element and len(child) == 1 and child[0].tag == part.element != child.tag:
                wrapper.replace(child, child[0])
            elif part.element:
                child.tag = part.element
            else:
                if child.tag != name:
                    envelope.departures.append(("R2735", f"the part <{name}> has a namespace"))
                    child.tag = name
                if is_nil(child):
                    envelope.departures.append(("R2211", f"the part <{name}> is nil"))
        ranks = {tag: n for n, tags in enumerate(self._tags) for tag in tags}
        ordered = sorted(wrapper, key=lambda child: ranks.get(tag_of(child), len(ranks)))
        if ordered != list(wrapper) and [child.tag for child in ordered] == list(ranks):
            envelope.departures.append(("R2301", "the parts are not in the message's order"))
            wrapper[:] = ordered

    def _check_encoded(self, envelope: Envelope) -> tuple[UnreadMessage, str]:
        message, holder = self.message, envelope.body
        if message.holder:
            roots = (each for each in holder if each.get(ROOT) not in ("0", "false"))
            if (first := next(roots, None)) is None:
                raise Mismatch(f"Body: <{local(message.holder)}> is missing")
            holder = first
        if dangling := inline_references(envelope.root, holder):
            raise Mismatch(dangling)
        etree.strip_elements(holder, RPC_RESULT)
        if message.wrapper and len(holder) and message.parts:
            # The name of the return value means nothing; it is the one that comes first.
            names = {local(tags[0]) for tags in self._tags}
            unnamed = names - {local(tag_of(child)) for child in holder}
            if local(tag_of(holder[0])) not in names and local(self._tags[0][0]) in unnamed:
                holder[0].tag = self._tags[0][0]
        if not message.holder:
            holder[:] = holder[: len(message.parts)]
        content = UnreadMessage(self._pickers, holder)
        return content, encoded_breach(message.body, content.body, local(tag_of(holder)))

    def _read_header(self, envelope: Envelope, fields: Fields) -> str:
        blocks = {} if envelope.header is None else {each.tag: each for each in envelope.header}
        breach = ""
        for part in self.message.headers:
            block = blocks.get(part.element or part.name)
            if block is None:
                phrase = f"the header <{local(part.element or part.name)}> is missing"
                envelope.departures.append(("R2738", phrase))
            elif not self.message.encoded and self._validator.breach(block, part.type_name):
                # Any header may carry mustUnderstand and the like, declared or not.
                for key in [
                    key for key in block.attrib if namespace_of(key) == envelope.version.namespace
                ]:
                    del block.attrib[key]
                breach = breach or self._validator.breach(block, part.type_name)
        header = {} if envelope.header is None else self._header.read(envelope.header)
        fields[self.message.header_field] = header
        return breach and f"Header/{breach}"


def _tags(part: Part, message: Message) -> list[str]:
    """The elements that may stand for a part."""
    member = part.member(message.types)
    fields = list(member) if isinstance(member, Group) else [member]
    return [each.tag for each in fields if isinstance(each, XmlField)]


def _note_encoding_style(envelope: Envelope) -> None:
    style = envelope.version.encoding_style
    if envelope.root.get(style) or envelope.body.get(style):
        envelope.departures.append(("R1005", "a literal envelope has an encodingStyle"))
    for child in envelope.body:
        if child.attrib.pop(style, None):
            envelope.departures.append(("R1006", "a literal body has an encodingStyle"))


def _attached(names: list[str], envelope: Envelope) -> Fields:
    """By the part's name in the Content-ID, as WS-I has it, or else in order."""
    by_name = {unquote(each.content_id.partition("=")[0]): each for each in envelope.attachments}
    in_order = dict(zip(names, envelope.attachments, strict=False))
    found = {name: by_name.get(name) or in_order.get(name) for name in names}
    return {name: base64.b64encode(part.content).decode() for name, part in found.items() if part}
