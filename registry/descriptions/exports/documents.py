"""Writes YAML that `documents` reads back as the same values."""

from decimal import Decimal
from typing import Any

import yaml

from registry.descriptions.files.documents import plain_value
from registry.descriptions.values.validity import written

ENDLESS = 1 << 30


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow)


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    style = "|" if "\n" in text else None if plain_value(text) == text else "'"
    is_odd = not text.replace("\n", "").replace("\t", "").isprintable()
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, '"' if is_odd else style)


def _number(dumper: _Dumper, number: Decimal | float) -> yaml.Node:
    text = written(number if isinstance(number, Decimal) else Decimal(repr(number)).normalize())
    return dumper.represent_scalar(f"tag:yaml.org,2002:{'float' if '.' in text else 'int'}", text)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(Decimal, _number)
_Dumper.add_representer(float, _number)


def dump(data: Any, on_one_line: bool = False) -> str:
    text = yaml.dump(
        data,
        Dumper=_Dumper,
        sort_keys=False,
        allow_unicode=True,
        width=ENDLESS,
        default_flow_style=on_one_line,
    )
    return text.strip() if on_one_line else text
