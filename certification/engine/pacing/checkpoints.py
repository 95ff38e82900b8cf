"""Writes down what a paused run has learnt, and reads it into a new stage.

Only a run's own process loads one. The specification is read anew, and referred to by position.
Our classes are referred to by their names in `KINDS`, so that their modules may move.
"""

import io
import pickle
import zlib
from contextlib import suppress
from copy import copy
from dataclasses import fields, is_dataclass, replace
from time import monotonic, time
from typing import Any

from certification.engine.pacing.stored_kinds import KINDS
from certification.engine.running.learnt import Learnt
from certification.engine.running.stage import Stage
from certification.engine.verdicts.coverage import Item
from registry.descriptions.expressions.nodes import Node
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.values.unread import Unread

LEARNT = [each.name for each in fields(Learnt)]


def written(stage: Stage) -> bytes:
    state = {
        "learnt": {name: getattr(stage, name) for name in LEARNT},
        "items": list(stage.coverage.items.values()),
        "marks": stage.coverage.marks,
        "secrets": stage.signer.secrets,
        "reuses": stage.client.reuse_connections,
        "epoch": time() - monotonic(),
    }
    file = io.BytesIO()
    _Writer(file, _fixtures(stage)).dump(state)
    return zlib.compress(file.getvalue(), 1)


def resume(stage: Stage, checkpoint: bytes) -> None:
    """The stage must already list what is to be covered."""
    try:
        state = _Reader(io.BytesIO(zlib.decompress(checkpoint)), _fixtures(stage)).load()
        learnt = {name: state["learnt"][name] for name in LEARNT}
        items = [
            (item, {each.name: getattr(kept, each.name) for each in fields(Item)})
            for item, kept in zip(stage.coverage.items.values(), state["items"], strict=True)
        ]
    except (AttributeError, ImportError, LookupError, TypeError, ValueError):
        stage.findings.note("Audition was upgraded while the run was paused, so it began again.")
        return
    vars(stage).update(learnt)
    for item, values in items:
        for name, value in values.items():
            setattr(item, name, value)
    stage.coverage.marks, stage.client.reuse_connections = state["marks"], state["reuses"]
    for secret in state["secrets"]:
        stage.signer.conceal(secret)
    stage.bookmarks.reopen()
    _reorient(stage, state["epoch"] - (time() - monotonic()))


def _reorient(stage: Stage, shift: float) -> None:
    """This may be another machine's clock, and anything may have happened to the service."""
    shared = stage.shared
    shared.is_anchored = bool(stage.setup)
    shared.standing = shared.standing and [
        replace(
            each,
            entered=each.entered.later(shift),
            resets={name: span.later(shift) for name, span in each.resets.items()},
        )
        for each in shared.standing
    ]


def _fixtures(stage: Stage) -> list[object]:
    specification = stage.specification
    return [
        *stage.operations.values(),
        *specification.interface.operations.values(),
        *stage.planners,
        *(part for each in specification.protocols for part in (*each.transitions, *each.edges)),
        *specification.cases,
    ]


class _Writer(pickle.Pickler):
    def __init__(self, file: io.BytesIO, fixtures: list[object]) -> None:
        super().__init__(file)
        self._keys: dict[int, int | str] = {id(each): at for at, each in enumerate(fixtures)}
        self._keys |= {id(kind): name for name, kind in KINDS.items()}

    def persistent_id(self, value: Any) -> int | str | None:
        return self._keys.get(id(value))

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Node) and is_dataclass(value):  # without what it was compiled to
            return type(value), tuple(getattr(value, f.name) for f in fields(value) if f.init)
        if isinstance(value, Unread):  # as its plain value, since a parser's tree cannot be kept
            with suppress(Undefined):
                return copy, (value.at(()),)
            return copy, (None,)
        return NotImplemented


class _Reader(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, fixtures: list[object]) -> None:
        super().__init__(file)
        self._fixtures = fixtures

    def persistent_load(self, key: Any) -> object:
        return KINDS[key] if isinstance(key, str) else self._fixtures[key]
