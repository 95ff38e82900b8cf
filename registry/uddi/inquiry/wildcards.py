"""UDDI's wildcards: `%` for any text, `_` for one character, and `\\` to take either as it is."""

import re
from fnmatch import fnmatchcase
from typing import Any

from django.db.models import Lookup, TextField

PIECE = re.compile(r"\\(?P<escaped>[%_\\])|(?P<wild>[%_])|(?P<plain>.)", re.DOTALL)


def literally(text: str) -> str:
    return re.sub(r"[%_\\]", r"\\\g<0>", text)


def as_like(pattern: str) -> str:
    return PIECE.sub(lambda m: m["wild"] or literally(m["escaped"] or m["plain"]), pattern)


def as_glob(pattern: str) -> str:
    def translated(piece: re.Match[str]) -> str:
        if wild := piece["wild"]:
            return "*" if wild == "%" else "?"
        return re.sub(r"[*?[]", r"[\g<0>]", piece["escaped"] or piece["plain"])

    return PIECE.sub(translated, pattern)


def matches(pattern: str, text: str) -> bool:
    return fnmatchcase(text, as_glob(pattern))


@TextField.register_lookup
class Wildcards(Lookup[Any]):
    lookup_name = "wildcards"

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} LIKE %s", [*parameters, as_like(self.rhs)]

    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        """SQLite's LIKE ignores case."""
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} GLOB %s", [*parameters, as_glob(self.rhs)]
