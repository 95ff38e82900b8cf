"""The table of limits gives the figures that the code has."""

import re
from datetime import timedelta
from importlib import import_module
from pathlib import Path

from portal.settings.incoming import INCOMING_LIMITS

HERE = Path(__file__).parent
PAGE = (HERE.parents[1] / "docs/reference/limits.md").read_text()
ROWS = dict(re.findall(r"^\| (.+?) \| (.+) \|$", PAGE, re.MULTILINE))
UNITS = {"KB": 1 << 10, "MB": 1 << 20, "GB": 1 << 30, "minute": 60, "hour": 3600, "day": 86_400}


def figures(text):
    """In bytes, seconds or plain numbers."""
    found = re.findall(rf"(\d[\d,]*|\ban?\b)(?: ({'|'.join(UNITS)}))?", text)
    return {int(re.sub(r"\D", "", n) or 1) * UNITS.get(unit, 1) for n, unit in found}


def values(constant):
    if isinstance(constant, timedelta):
        return {constant.total_seconds()}
    return set(constant.values()) if isinstance(constant, dict) else {constant}


def test_each_row_has_the_figures_of_its_constants():
    wrong = []
    for line in (HERE / "limits.txt").read_text().splitlines()[1:]:
        row, source = line.split(" | ")
        module, *names = source.split()
        for name in names:
            if not values(constant := getattr(import_module(module), name)) <= figures(ROWS[row]):
                wrong.append(f"{row}: {name} is {constant}")
    assert wrong == []


def test_each_incoming_rate_has_its_row():
    for name, rate in INCOMING_LIMITS.items():
        [text] = (ROWS[each] for each in ROWS if each.startswith(f"`{name}`"))
        assert {rate.amount, rate.get_expiry()} <= figures(text), name
