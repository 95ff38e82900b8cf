"""A finding as a shell script of curl commands."""

import re
from collections.abc import Iterator
from shlex import quote

from certification.engine.conversations.turns import KEPT_BODY_BYTES, Turn
from certification.engine.identifiers.fields import field_name
from certification.engine.reproducers.links import Link, given_by, spliced, uses_of
from certification.engine.results import Step
from registry.descriptions.values.paths import Path
from registry.descriptions.wording import printable

START = """\
#!/bin/sh
# {message}
# Arguments go on to curl, so credentials can be added: sh finding.sh -H 'Authorization: ...'
set -e
jar=$(mktemp)
trap 'rm -f "$jar"' EXIT
field() {{
  printf '%s' "$answer" | tr -d '\\n' | grep -oE "[<:\\"]$1(\\": *\\"?|( [^<>]*)?>)[^\\"<,}}]+" |
    head -n 1 | sed -E 's/.*[>":] *//'
}}"""


def curl_script(message: str, turns: list[Turn], steps: list[Step]) -> str:
    if any(len(turn.request.body or b"") > KEPT_BODY_BYTES for turn in turns):
        return ""
    uses, lines = uses_of(turns), [START.format(message=printable(message))]
    for index, (turn, step) in enumerate(zip(turns, steps, strict=True)):
        lines.append(f"\n# {index + 1}. {printable(step.call)} -> {printable(step.outcome)}")
        if turn.waited:
            lines.append(f"sleep {max(turn.pause, turn.waited):.2f}")
        command = " \\\n  ".join(_words(turn, uses[index]))
        lines += [f"answer=$({command})", "printf '%s\\n\\n' \"$answer\""]
        for link in given_by(uses, index):
            # Any character of the name that is special to grep matches itself as a dot.
            name = re.sub(r"\W", ".", field_name(link.path))
            lines.append(f"{link.name}=$(field {quote(name)})")
    return "\n".join(lines) + "\n"


def _words(turn: Turn, used: dict[Path, Link]) -> Iterator[str]:
    def word(text: str) -> str:
        return spliced(text, used, lambda part: quote(part) if part else "", '"${{{}}}"') or "''"

    request = turn.request
    method = "--head" if request.method == "HEAD" else f"-X {request.method}"
    yield f'curl -sS -g --path-as-is -b "$jar" -c "$jar" "$@" {method} {word(request.url)}'
    for header in request.headers:
        yield f"-H {word(header)}"
    if request.body:
        yield f"--data-raw {word(request.body.decode(errors='replace'))}"
