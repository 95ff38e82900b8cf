"""The manual's pages, and the fenced examples in them."""

import re
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).parents[2]
PAGES = sorted([*CHECKOUT.glob("*.md"), *(CHECKOUT / "docs").rglob("*.md")])
FENCE = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


class Example(NamedTuple):
    language: str
    title: str
    text: str


def name_of(page):
    return page.relative_to(CHECKOUT).as_posix()


def examples_in(page):
    return [Example(*found) for found in FENCE.findall(page.read_text())]


def example(title):
    """The text of the block with this title, for a test that runs it in a setting of its own."""
    [text] = [each.text for page in PAGES for each in examples_in(page) if each.title == title]
    return text


def prose_of(page):
    return FENCE.sub("", page.read_text())
