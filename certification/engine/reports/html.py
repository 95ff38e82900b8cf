"""A report as one web page, which loads nothing and runs nothing."""

from base64 import b64encode
from collections import defaultdict
from datetime import UTC, datetime
from hashlib import sha256
from http.client import responses
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from certification.engine.reports.display import duration, plural, pretty
from certification.engine.results import STATUS_ORDER, Covered, Report
from registry.descriptions.wording import clipped, count, printable

# Findings keep their whole exchanges. Those that show mere coverage must not bloat the page.
MOST_WITNESSES = 300
LONGEST_WITNESS = 2_000


def html(name: str, report: Report) -> str:
    style = files(__package__).joinpath("page", "report.css").read_text("utf-8")
    witnessed = [each for each in report.coverage if each.witness][:MOST_WITNESSES]
    return (
        _environment()
        .get_template("report.html")
        .render(
            name=name,
            report=report,
            kinds=_by_kind(report.coverage),
            witnessed=set(map(id, witnessed)),
            longest_witness=LONGEST_WITNESS,
            written=datetime.now(UTC),
            style=Markup(style),
            style_digest=b64encode(sha256(style.encode()).digest()).decode(),
        )
    )


def _by_kind(coverage: list[Covered]) -> dict[str, list[Covered]]:
    kinds: dict[str, list[Covered]] = defaultdict(list)
    for item in coverage:
        kinds[item.kind].append(item)
    return {
        k: sorted(items, key=lambda e: STATUS_ORDER.index(e.status)) for k, items in kinds.items()
    }


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, "page"),
        autoescape=True,
        finalize=_visible,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(id=id, reasons=responses)
    environment.filters.update(
        {each.__name__: each for each in (clipped, count, duration, plural, pretty)}
    )
    return environment


def _visible(value: object) -> object:
    """Spells out the characters that could hide or reorder the text around them."""
    if type(value) is not str:
        return value
    lines = value.replace("\r\n", "\n").split("\n")
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in lines)
