"""Finds the state diagrams in a Markdown page."""

import re
from collections.abc import Iterator

from registry.descriptions.formats.drawings.chart import Chart
from registry.descriptions.formats.drawings.mermaid import is_mermaid, read_mermaid
from registry.descriptions.formats.drawings.plantuml import read_plantuml

FENCE = re.compile(r"[ \t]*(?:`{3,}|~{3,}|:::)[ {.]*(\w*)")


def has_blocks(text: str) -> bool:
    return bool(re.search(r"^[ \t]*(?:```|~~~|::: ?mermaid)", text, re.MULTILINE))


def read_markdown(file: str, text: str) -> list[Chart]:
    charts = []
    for language, first_line, block in _blocks(text):
        if is_mermaid(block):
            charts += read_mermaid(file, block, first_line)
        elif language in ("plantuml", "puml", "uml") or "@startuml" in block:
            charts += read_plantuml(file, block, first_line)
    for chart in charts:
        chart.incidental = file.lower().endswith((".md", ".markdown", ".mdx"))
    return charts


def _blocks(text: str) -> Iterator[tuple[str, int, str]]:
    lines, opened = text.split("\n"), None
    for index, line in enumerate(lines):
        if fence := FENCE.match(line):
            if opened:
                yield opened[0], opened[1] + 1, "\n".join(lines[opened[1] : index])
            opened = None if opened else (fence[1].lower(), index + 1)
