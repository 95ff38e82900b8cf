"""Text that every correct stack takes."""

import base64
import re
import string
from collections.abc import Callable, Iterator
from random import Random
from uuid import UUID

from certification.engine.values.patterns import Pen, writer_of
from certification.engine.values.source import Source
from registry.descriptions.values.shapes import Text, Value

LONGEST = 1_024  # a maximum beyond this is not approached
LONGEST_NEEDED = 1 << 20
SAFE_TO_GUESS = 16
UNUSUAL = ("Zoë Żółć 東京", "a<&>\"'b", "Ab 1-2_3.4", "é", "<")
SPACED = "a  b"  # inner spaces are data, unless the schema collapses them
KEEPS_SPACES = {"", "string", "normalizedString"}
FREE_TEXT = {"", "string", "normalizedString", "token", "anySimpleType"}
UNTIDY = re.compile(r"^\s|\s$|\s\s|[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

# Each takes a word and a number. Hosts and addresses are those reserved for documentation.
FORMS: dict[str, Callable[[str, int], str]] = {
    **dict.fromkeys(("email", "idn-email"), lambda word, n: f"{word}@example.com"),
    **dict.fromkeys(("hostname", "idn-hostname"), lambda word, n: f"{word[:63]}.example.com"),
    **dict.fromkeys(
        ("anyURI", "uri", "url", "iri", "uri-reference", "iri-reference", "uri-template"),
        lambda word, n: f"https://example.com/{word}",
    ),
    **dict.fromkeys(("uuid", "guid", "uuid4"), lambda word, n: str(UUID(int=n, version=4))),
    "ipv4": lambda word, n: f"192.0.2.{n % 254 or 254}",
    "ipv6": lambda word, n: f"2001:db8::{n % 0xFFFF or 1:x}",
    "json-pointer": lambda word, n: f"/{word}",
    "relative-json-pointer": lambda word, n: f"0/{word}",
    "language": lambda word, n: ("de", "en", "fr", "en-GB", "pt-BR")[n % 5],
    "byte": lambda word, n: base64.b64encode(word.encode()).decode(),
    **dict.fromkeys(
        ("int32", "int64", "uint32", "uint64", "integer", "decimal", "number", "double"),
        lambda word, n: str(n % 1_000),
    ),
}
BINARY: dict[str, Callable[[bytes], str]] = {
    "base64Binary": lambda data: base64.b64encode(data).decode(),
    "hexBinary": lambda data: data.hex().upper(),
}


class Texts(Source[Text]):
    def __init__(self, shape: Text) -> None:
        super().__init__(shape)
        self.least = min(shape.min_length, LONGEST_NEEDED)
        declared = LONGEST if shape.max_length is None else shape.max_length
        self.most = max(self.least, min(declared, LONGEST))

    def fits(self, value: Value) -> bool:
        is_tidy = isinstance(value, str) and not UNTIDY.search(value.replace(SPACED, "a"))
        return is_tidy and super().fits(value)

    def landmarks(self) -> Iterator[str]:
        lengths = [min(max(self.least, 1), self.most), self.least]
        if self.shape.max_length is not None:
            lengths += [self.most, max(self.most - 1, 0)]
        if self.least:
            lengths.append(self.least + 1)
        for length in lengths:
            if length or self.shape.format in FREE_TEXT:
                yield from self._plain(length)
        if self.shape.format in FREE_TEXT and not self.shape.patterns:
            yield from (text.ljust(self.least, "a") for text in UNUSUAL[:3])
            if self.shape.format in KEEPS_SPACES:
                yield SPACED.ljust(self.least, "a")
            if self.most < len(UNUSUAL[0]):
                yield from (text.ljust(self.least, "a") for text in UNUSUAL[3:])
        elif self.shape.format in FREE_TEXT:
            yield from self._longest_matches()

    def ordinary(self, random: Random) -> str:
        length = self.length_for(3, 12, random)
        word = "".join(random.choices(string.ascii_lowercase, k=length))
        return self._formed(word, random.getrandbits(128) if self.shape.format else 0)

    def length_for(self, least: int, most: int, random: Random) -> int:
        least = min(max(least, self.least, 1), self.most)
        return super().length_for(least, min(most, self.most), random)

    def _formed(self, word: str, number: int) -> str:
        if form := FORMS.get(self.shape.format):
            return form(word, number)
        encode = BINARY.get(self.shape.format)
        return encode(word.encode()) if encode else word

    def _plain(self, length: int) -> Iterator[str]:
        """The plainest text of about this length."""
        spare = length
        if self.shape.format in FORMS:
            # Mail and host names have limits of their own, whatever the schema allows.
            spare = min(max(length - len(self._formed("", 1)), 1), 60)
        formed = [self._formed("a" * spare, 1)]
        if self.shape.format == "anyURI":
            formed.append("a" * length)
        # A long text that nearly matches can keep a pattern backtracking for ever.
        candidates = formed if not self.shape.patterns or length <= SAFE_TO_GUESS else []
        for writer in map(writer_of, self.shape.patterns):
            text = writer.write(length, Pen(Random(0), True, {}))
            if length > writer.most:  # a pattern without anchors may stand in a longer text
                candidates += [text.ljust(length, "a"), text.rjust(length, "a")]
            candidates.append(text)
        if (found := next(filter(self.fits, candidates), None)) is not None:
            yield found

    def _longest_matches(self) -> Iterator[str]:
        for writer in map(writer_of, self.shape.patterns):
            if writer.most <= self.most:
                yield writer.write(writer.most, Pen(Random(0), True, {}))
