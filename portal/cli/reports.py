"""The files in which `run` and `submit` leave a run's report."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from certification.engine.reports.junit import junit
from certification.engine.results import Report
from portal.cli.output import as_json, check_writable, write
from portal.cli.status import UsageError

STANDARD_OUTPUT = Path("-")
SOURCE_SUFFIXES = (".wsdl", ".xsd", ".yaml", ".yml", ".zip", ".xmi", ".puml")


def _json(_name: str, report: Report) -> str:
    return as_json(asdict(report))


def _html(name: str, report: Report) -> str:
    from certification.engine.reports.html import html  # Jinja is slow to import

    return html(name, report)


FORMS: dict[str, tuple[str, Callable[[str, Report], str | bytes]]] = {
    "json": ("as JSON", _json),
    "junit": ("as JUnit XML", junit),
    "html": ("as one web page", _html),
}


def describe_reports(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reports", "A FILE of - is standard output.").add_argument
    for form, (words, _) in FORMS.items():
        add(f"--{form}", type=Path, metavar="FILE", help=f"write the report {words}")
    about = "write each finding as a suite and as a curl script"
    add("--reproducers", type=Path, metavar="DIR", help=about)


class ReportFiles:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self._paths = {form: path for form in FORMS if (path := getattr(arguments, form))}
        self._folder: Path | None = arguments.reproducers
        self.takes_output = STANDARD_OUTPUT in self._paths.values()
        if len({path.absolute() for path in self._paths.values()}) < len(self._paths):
            raise UsageError("Two reports would go to one file. Give each its own.")
        inputs = {Path(each).absolute() for each in arguments.paths}
        for form, path in self._paths.items():
            # As in `run --json a.wsdl`, since other commands' --json takes no file.
            if path.is_file() and (path.suffix in SOURCE_SUFFIXES or path.absolute() in inputs):
                raise UsageError(f"--{form} would overwrite {path}. Name a file for the report.")

    def prepare(self) -> None:
        """Finds a bad path before the run, and leaves no earlier report to be misread."""
        for path in set(self._paths.values()) - {STANDARD_OUTPUT}:
            check_writable(path)
            if path.is_file() and not path.is_symlink():
                path.unlink()
        if self._folder:
            check_writable(self._folder / "finding-1.sh")

    def write(self, name: str, report: Report) -> None:
        for form, path in self._paths.items():
            with suppress(BrokenPipeError):
                write(None if path == STANDARD_OUTPUT else path, FORMS[form][1](name, report))
        for number, finding in enumerate(report.findings, 1):
            for suffix, text in (("suite.yaml", finding.suite), ("sh", finding.curl)):
                if text and self._folder:
                    write(self._folder / f"finding-{number}.{suffix}", text)
