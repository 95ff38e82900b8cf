"""Hands a file to the reader of its notation."""

import re

from registry.descriptions.files.documents import Mapping
from registry.descriptions.files.xml import Element
from registry.descriptions.formats.drawings.chart import Chart
from registry.descriptions.formats.drawings.graphwalker import is_graphwalker, read_graphwalker
from registry.descriptions.formats.drawings.markdown import has_blocks, read_markdown
from registry.descriptions.formats.drawings.mermaid import is_mermaid, read_mermaid
from registry.descriptions.formats.drawings.plantuml import read_plantuml
from registry.descriptions.formats.drawings.xmi import read_xmi


def read_charts(file: str, source: Element | Mapping | str) -> list[Chart]:
    """None for a file without a state machine, such as a class diagram."""
    if isinstance(source, Mapping):
        return read_graphwalker(file, source) if is_graphwalker(source) else []
    if not isinstance(source, str):
        return read_xmi(file, source)
    text = re.sub(r"\r\n?", "\n", source).replace("\xa0", " ")
    if is_mermaid(text):
        return read_mermaid(file, text)
    return read_markdown(file, text) if has_blocks(text) else read_plantuml(file, text)
