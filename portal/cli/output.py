"""Where results go: to a file, or to standard output. Remarks go to standard error."""

import argparse
import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from portal.cli.status import UsageError
from registry.descriptions.wording import printable


def describe_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def describe_out(parser: argparse.ArgumentParser, what: str) -> None:
    about = f"where to write {what}; default: standard output"
    parser.add_argument("--out", type=Path, metavar="FILE", help=about)


def say(lines: Iterable[str]) -> None:
    print(*map(printable, lines), sep="\n", flush=True)


def remark(lines: Iterable[object], label: str = "") -> None:
    for line in lines:
        print(label + printable(str(line)), file=sys.stderr, flush=True)


def warn(warnings: Iterable[object]) -> None:
    remark(warnings, "warning: ")


def as_json(data: Any) -> str:
    return json.dumps(data, indent=2) + "\n"


def write(path: Path | None, content: str | bytes) -> None:
    """Without a path, to standard output."""
    content = content.encode() if isinstance(content, str) else content
    if path is None:
        sys.stdout.flush()
        sys.stdout.buffer.write(content.removesuffix(b"\n") + b"\n")
        sys.stdout.flush()
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise _unwritable(path, error.strerror) from error


def check_writable(path: Path) -> None:
    """Found out before any call, and without losing what the file holds."""
    if not os.path.lexists(path):
        write(path, b"")
        path.unlink()
    elif path.is_dir():
        raise _unwritable(path, "It is a folder")
    elif not os.access(path, os.W_OK):
        raise _unwritable(path, "Permission denied")


def _unwritable(path: Path, cause: str | None) -> UsageError:
    return UsageError(f"{path} cannot be written: {cause}. Name another file.")
